"""A race with a log: nothing has happened until it is on disk."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import replace
from datetime import UTC, datetime
from functools import cache, partial
from importlib.metadata import version
from pathlib import Path
from typing import Any, Self

import msgspec

from race_tui.race.race import Race
from race_tui.race.recording.changes import Change, Who
from race_tui.race.settings import Settings
from race_tui.race.simulation.oracle import reply
from race_tui.race.verdict.status import Status
from race_tui.race.verdict.verdict import Scored, Verdict
from race_tui.session.endings import accuracy_of_endings, kept_estimator
from race_tui.session.problem import Problem
from race_tui.session.storage.cache import BoundsCache
from race_tui.session.storage.events import Logbook, change_of, event_of, ranked_by
from race_tui.session.storage.format import Accuracy, Answered, AnyEvent, Oracle, Outcome
from race_tui.session.storage.header import header_of, load_draw_seed, load_problem, load_settings
from race_tui.session.storage.log import Log, Writer, damaged
from race_tui.session.storage.paths import claim
from race_tui.support.arrays import Arrays
from race_tui.support.errors import InputError
from race_tui.support.progress import Progress, unwatched
from race_tui.support.text import printable


class Session(Race):
    """Every change is saved, or raises InputError or SaveError and leaves all as it was."""

    path: Path
    opening: Outcome
    """The outcome on the first line."""

    def __init__(
        self,
        problem: Problem,
        settings: Settings | None = None,
        progress: Progress = unwatched,
        draw_seed: int | None = None,
    ) -> None:
        """A session with no file yet. It can be read and given a goal, and `begin` saves it."""
        settings = (settings or Settings()).for_columns(problem.table, problem.header)
        if draw_seed is None and problem.truth is not None:
            draw_seed = settings.seed or 0
        super().__init__(
            problem.table, problem.pool, settings, progress, draw_seed=draw_seed, lazy=True
        )
        scoring = Scored.of(problem.pool, problem.recipe)
        self._scope = replace(self._scope, scoring=scoring, limits=problem.limits)
        self.problem, self.first_settings, self.logbook = problem, settings, Logbook()
        self.notices: tuple[str, ...] = ()
        self._writer: Writer | None = None
        self._cache: BoundsCache | None = None
        self._pending: list[tuple[Callable[..., AnyEvent], Change]] = []
        """The events of the coming write, which lack only its time and outcome."""
        self._is_saving = False

    @classmethod
    def create(
        cls,
        problem: Problem,
        settings: Settings | None = None,
        path: str | Path | None = None,
        progress: Progress = unwatched,
    ) -> Self:
        return cls(problem, settings, progress).begin(path, progress)

    def begin(self, path: str | Path | None = None, progress: Progress = unwatched) -> Self:
        """Create the file. With no `path`, it is named after the time and the data."""
        # A race that cannot even rank its questions leaves no file behind.
        self.work_out_bounds()
        progress("Ranking the questions", 0, 1)
        self.snapshot()
        events, self.opening = self.logbook.events, self._outcome_now()
        if events:
            events[-1] = msgspec.structs.replace(events[-1], outcome=self.opening, more=False)
            self.opening = Outcome(0, Status.RUNNING, self.course[0].undominated)
        seed = self.record.draw_seed
        header = header_of(self.problem, self.first_settings, seed, self.opening, _now())
        with ExitStack() as on_failure:
            writer = claim(None if path is None else Path(path), self.problem.name)
            on_failure.callback(writer.close)
            line = writer.begin(header, events)
            on_failure.pop_all()
        self.path, self._writer, self._cache = writer.path, writer, BoundsCache(line)
        return self

    @classmethod
    def open(
        cls,
        path: str | Path,
        *,
        write: bool = False,
        progress: Progress = unwatched,
        lazy: bool = False,
    ) -> Self:
        """With `lazy`, no bound is worked out until one is wanted."""
        path, writer = Path(path), None
        with ExitStack() as on_failure:
            if write and path.is_file():
                writer = Writer(path)
                on_failure.callback(writer.close)
            log = Log(path)
            header, session = log.header(), None
            events = [log.event(number) for number in range(2, len(log.lines) + 1)]
            try:
                problem, settings = load_problem(header), load_settings(header)
                session = cls(problem, settings, progress, load_draw_seed(header))
                session._follow(events)
            except ValueError as error:
                line = 1 if session is None else len(session.logbook.events) + 2
                raise damaged(path, line, error) from None
            session.path, session.opening = path, header.outcome
            session._writer, session._cache = writer, BoundsCache(log.lines[0])
            if writer is not None:
                writer.follow(log)
            if not lazy:
                session.work_out_bounds()
                session.keep_bounds()
            on_failure.pop_all()
        if log.tail.strip():
            session.notices = (
                f"{path}, line {len(log.lines) + 1}: dropped an incomplete last write, "
                "which was cut short and never confirmed",
            )
        return session

    def _follow(self, events: Sequence[AnyEvent]) -> None:
        """Make the changes that a log holds. Raises ValueError at the first that does not fit."""
        models = {name: at for at, name in enumerate(self.problem.pool.names)}
        for event in events:
            self._make(change := change_of(event, self, models))
            self.logbook.add(event, change)

    def close(self) -> None:
        if self._writer is not None:
            self._writer.close()
            self._writer = None
            self.keep_bounds()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        self.close()

    @property
    def race(self) -> Race:
        """The session itself, under the name that programs know."""
        return self

    @property
    def oracle(self) -> Oracle:
        return "keyboard" if self.problem.truth is None else "simulated"

    @property
    def outcome(self) -> Outcome:
        """As the last line has it."""
        events = self.logbook.events
        return events[-1].outcome if events else self.opening

    def saved_verdict(self) -> Verdict:
        """From the last line. Bounds are worked out only if another release wrote it."""
        last = self.outcome if self.outcome.release == _release() else self._outcome_now()
        assert last.leader is not None and last.regret is not None
        return Verdict(
            status=last.status,
            level=last.status.level,
            leader=last.leader,
            step=self.step,
            scope=self.scope,
            settings=self.settings,
            loss=self.loss,
            tolerance=self.tolerance,
            guarantee=last.regret,
            score=last.score,
            baseline=last.baseline,
        )

    def accuracy_at(self, step: int) -> Accuracy | None:
        """On the test rows. It is known only for the last step."""
        return self.outcome.test_accuracy if step == self.outcome.step else None

    def estimator(self, name: str | None = None) -> Any:
        """The leading learner, or the named one, as a fitted scikit-learn pipeline."""
        return kept_estimator(self.pool, name or self.saved_verdict().leader, self.table, self.loss)

    def ask_truth(self, rank: int = 0) -> None:
        """Let the simulated oracle reply to the question at this place in the ranking."""
        if self.problem.truth is None:
            raise InputError("this session has no hidden truth; its oracle is a person")
        self.make(reply(self.problem.truth, self.snapshot().ranking[rank]), "simulated")

    def aim(self, goal: Settings) -> None:
        if self._cache is not None or self.logbook.events:
            raise InputError("the session has begun; use set_goal")
        super().aim(goal)
        self.first_settings = self.settings

    def branch(
        self,
        step: int,
        *,
        strategy: str | None = None,
        by_hand: bool = False,
        path: str | Path | None = None,
        progress: Progress = unwatched,
    ) -> "Session":
        """A new session that starts as this one stood at `step`. This one is not touched."""
        events, settings = self.logbook.events[: self.events_until(step)], self.first_settings
        problem = replace(self.problem, truth=None) if by_hand else self.problem
        if strategy not in (None, settings.strategy):
            events = [ranked_by(event, settings.strategy) for event in events]
            settings = replace(settings, strategy=str(strategy))
        branch = Session(problem, settings, progress, self.record.draw_seed)
        branch._follow(events)
        branch.notices = self.notices
        return branch.begin(path, progress)

    def events_until(self, step: int) -> int:
        """How many events came before the answer that ended `step`."""
        ends = [at for at, entry in self.logbook.in_force.items() if isinstance(entry, Answered)]
        if not 0 <= step <= len(ends):
            raise InputError(f"{self.path} has steps 0 to {len(ends)}, not {step}")
        return [*ends, len(self.logbook.events)][step]

    def _logged(self, changes: Iterator[Change], by: Who, person: str | None) -> Iterator[Change]:
        # Every question of a sheet is logged as it was ranked before the first answer.
        seen = cache(self.snapshot)
        person = printable(person or "").strip() or None
        for change in changes:
            event = partial(event_of(change, self, seen), by=by, person=person)
            self._pending.append((event, change))
            yield change

    @contextmanager
    def _saving(self) -> Iterator[None]:
        if self._writer is None:
            raise InputError("the session is closed, or open for reading only")
        earlier, is_nested = len(self._pending), self._is_saving
        self._is_saving = True
        try:
            yield
            if self._pending and not is_nested:
                self._write(self._writer)
        except BaseException as error:
            del self._pending[earlier:]
            if isinstance(error, KeyboardInterrupt | SystemExit):
                # Ctrl+C can land anywhere, so only the file can be trusted from here on.
                self._cache = None
                self.close()
            raise
        finally:
            self._is_saving = is_nested

    def _write(self, writer: Writer) -> None:
        outcome, time = self._outcome_now(), _now()
        brief = Outcome(outcome.step, outcome.status, outcome.undominated)
        (*first, last), changes = zip(*self._pending, strict=True)
        events = [event(time=time, outcome=brief, more=True) for event in first]
        events.append(last(time=time, outcome=outcome))
        writer.append(events)
        self._pending = []
        for event, change in zip(events, changes, strict=True):
            self.logbook.add(event, change)

    def _outcome_now(self) -> Outcome:
        """Where the race stands, with all that a listing or an export wants to know."""
        accuracy = score = baseline = None
        if not self.status.is_asking:
            end = self.snapshot()
            accuracy = accuracy_of_endings(end, self.problem)
            score, baseline = end.scoring.score, end.scoring.baseline
        return Outcome(
            self.step,
            self.status,
            len(self.standing.undominated),
            accuracy,
            self.pool.names[self.leader],
            int(self.standing.regret[self.leader]),
            _release(),
            score,
            baseline,
        )

    def _usable_cache(self) -> BoundsCache | None:
        """The cache knows only of saved moves, and of the classes that the header has."""
        has_news = self._pending or self.record.start is not self.record.original
        return None if has_news else self._cache

    def _saved_bounds(self) -> Arrays | None:
        cache = self._usable_cache()
        saved = cache.load(self.logbook.entries) if cache else None
        return saved if saved and saved["revisions"] <= len(self.record.revisions) else None

    def keep_bounds(self) -> None:
        """Put them in the disk cache, if they have been worked out."""
        if (cache := self._usable_cache()) and self._engine:
            cache.store(self.logbook.entries, self._now().engine.to_arrays())


def _now() -> str:
    return datetime.now(UTC).isoformat(timespec="milliseconds")


@cache
def _release() -> str:
    return version("race-tui")
