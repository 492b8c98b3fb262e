"""A race with a log: nothing has happened until it is on disk."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import AbstractContextManager, ExitStack, contextmanager
from dataclasses import replace
from pathlib import Path
from typing import Any, Self

import msgspec

from race_tui.race.moves import Move, Ranges, Skip
from race_tui.race.settings import Settings
from race_tui.race.simulation.oracle import reply
from race_tui.race.snapshot import Snapshot
from race_tui.session.endings import kept_estimator
from race_tui.session.logbook import BadEventError, Logbook, now, release
from race_tui.session.problem import Problem
from race_tui.session.storage.cache import BoundsCache
from race_tui.session.storage.format import (
    Accuracy,
    Answered,
    AnyEvent,
    Entry,
    Header,
    Oracle,
    Outcome,
    Skipped,
    Who,
)
from race_tui.session.storage.header import header_of, load_problem, load_settings
from race_tui.session.storage.log import Writer, damaged, read_log
from race_tui.session.storage.paths import claim
from race_tui.support.errors import InputError
from race_tui.support.progress import Progress, unwatched
from race_tui.table.cells import Cell


class Session:
    """Every change raises InputError or SaveError and leaves all as it was, or is saved.

    That also holds for changes made through `race`. `by` says who makes one, for the history.
    """

    def __init__(
        self, path: Path, logbook: Logbook, opening: Outcome, notices: Sequence[str] = ()
    ) -> None:
        self.path, self.problem, self.race = path, logbook.problem, logbook.race
        self.logbook, self.notices = logbook, tuple(notices)
        self.opening = opening
        """The outcome on the first line."""

    @classmethod
    def create(
        cls,
        problem: Problem,
        settings: Settings | None = None,
        path: str | Path | None = None,
        progress: Progress = unwatched,
        events: Sequence[AnyEvent] = (),
    ) -> Self:
        """Start a session, perhaps from another one's first `events`."""
        settings = (settings or Settings()).for_columns(problem.table, problem.header)
        return cls.begin(Logbook(problem, settings, events, progress), path, progress)

    @classmethod
    def begin(
        cls, logbook: Logbook, path: str | Path | None = None, progress: Progress = unwatched
    ) -> Self:
        """Create the file of a race that has none yet, keeping the bounds it has worked out."""
        problem, settings, events = logbook.problem, logbook.first_settings, logbook.events
        race = logbook.race
        opening = Outcome(0, "running", race.course[0].undominated)
        # A race that cannot even rank its questions leaves no file behind.
        progress("Ranking the questions", 0, 1)
        race.snapshot()
        if events:
            events[-1] = msgspec.structs.replace(events[-1], outcome=logbook.outcome(), more=False)
        else:
            opening = logbook.outcome()
        with ExitStack() as on_failure:
            writer = claim(None if path is None else Path(path), problem.name)
            on_failure.callback(writer.close)
            digest = writer.begin(header_of(problem, settings, opening, now()), events)
            on_failure.pop_all()
        logbook.writer, logbook.cache = writer, BoundsCache(digest)
        return cls(writer.path, logbook, opening)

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
            log = read_log(path, Header)
            try:
                settings = load_settings(log.header.settings)
                logbook = Logbook(load_problem(log.header), settings, log.events, progress)
            except BadEventError as error:
                raise damaged(path, error.args[0] + 2, error.args[1]) from None
            except ValueError as error:
                raise damaged(path, 1, error) from None
            logbook.writer, logbook.cache = writer, BoundsCache(log.header_digest)
            if writer is not None:
                writer.follow(log)
            if not lazy:
                logbook.race.work_out_bounds()
                logbook.keep_bounds()
            on_failure.pop_all()
        notices = []
        if log.torn_line is not None:
            notices.append(
                f"{path}, line {log.torn_line}: dropped an incomplete last write, "
                "which was cut short and never confirmed"
            )
        return cls(path, logbook, log.header.outcome, notices)

    def close(self) -> None:
        self.logbook.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        self.close()

    @property
    def oracle(self) -> Oracle:
        return "keyboard" if self.problem.truth is None else "simulated"

    @property
    def entries(self) -> list[Entry]:
        """The logged form of each of `race.moves`."""
        return self.logbook.entries

    @property
    def outcome(self) -> Outcome:
        """As the last line has it."""
        events = self.logbook.events
        return events[-1].outcome if events else self.opening

    def result(self) -> Outcome:
        """The outcome with its leader. Bounds are needed only if another release saved it."""
        return self.outcome if self.outcome.release == release() else self.logbook.outcome()

    def accuracy_at(self, step: int) -> Accuracy | None:
        """On the test rows. It is known only for the last step."""
        return self.outcome.test_accuracy if step == self.outcome.step else None

    def snapshot(self) -> Snapshot:
        return self.race.snapshot()

    def estimator(self, name: str | None = None) -> Any:
        """The leading learner, or the named one, as a fitted scikit-learn pipeline."""
        race = self.race
        return kept_estimator(race.pool, name or str(self.result().leader), race.table, race.loss)

    def all_or_nothing(self) -> AbstractContextManager[None]:
        """The changes made inside are saved in one write, or all taken back."""
        return self.race.all_or_nothing()

    @contextmanager
    def _acting(self, by: Who, seen: Snapshot | None = None) -> Iterator[None]:
        self.logbook.by, self.logbook.seen = by, seen
        try:
            yield
        finally:
            self.logbook.by, self.logbook.seen = "python", None

    def answer(
        self,
        row: str,
        column: str,
        given: Cell | str | float,
        *,
        correct: bool = False,
        by: Who = "python",
    ) -> None:
        self.make(self.race.check_answer(row, column, given, correct=correct), by)

    def skip(self, row: str, column: str, *, by: Who = "python") -> None:
        self.make(self.race.check_skip(row, column), by)

    def ask_truth(self, rank: int = 0) -> None:
        """Let the simulated oracle reply to the question at this place in the ranking."""
        if self.problem.truth is None:
            raise InputError("this session has no hidden truth; its oracle is a person")
        self.make(reply(self.problem.truth, self.snapshot().ranking[rank]), "simulated")

    def make(self, move: Move, by: Who = "python") -> None:
        with self._acting(by):
            self.race.make(move)

    def make_all(self, moves: Iterable[Move], by: Who = "python") -> None:
        """Save all of these or none. Each is logged with the score that it had before the first."""
        with self._acting(by, self.snapshot()):
            self.race.make_all(moves)

    def undo(self, *, by: Who = "python") -> Move:
        """Take back the last answer, skip or stated limits."""
        with self._acting(by):
            return self.race.undo()

    def requeue(self, skips: Sequence[Skip] | None = None, *, by: Who = "python") -> None:
        """Ask these skipped cells again, or all of them."""
        skips = self.race.skipped if skips is None else skips
        if not skips:
            raise InputError("no cell is skipped")
        with self._acting(by):
            self.race.requeue(skips)

    def set_limits(self, budget: int | None, within: float | str, *, by: Who = "python") -> None:
        """Replace the budget and the tolerance."""
        with self._acting(by):
            self.race.set_limits(budget, within)

    def set_confidence(self, confidence: float | None, *, by: Who = "python") -> None:
        with self._acting(by):
            self.race.set_confidence(confidence)

    def state_limits(self, limits: Ranges, *, by: Who = "python") -> None:
        """Say what number columns can hold. The verdict then rests on that."""
        with self._acting(by):
            self.race.state_limits(limits)

    def draw_sheet(self, questions: int, *, by: Who = "python") -> int:
        """As `Race.draw`: how many of the ranking's first questions are drawn ones."""
        with self._acting(by):
            return self.race.draw(questions)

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
        events = self.logbook.events[: self.events_until(step)]
        problem = replace(self.problem, truth=None) if by_hand else self.problem
        settings = self.logbook.first_settings
        if strategy not in (None, settings.strategy):
            events = [_ranked_by(event, settings.strategy) for event in events]
            settings = replace(settings, strategy=str(strategy))
        branch = Session.create(problem, settings, path, progress, events)
        branch.notices = self.notices
        return branch

    def events_until(self, step: int) -> int:
        """How many events came before the answer that ended `step`."""
        events = self.logbook.events
        ends = [at for at in self.logbook.in_force if isinstance(events[at], Answered)]
        if not 0 <= step <= len(ends):
            raise InputError(f"{self.path} has steps 0 to {len(ends)}, not {step}")
        return [*ends, len(events)][step]


def _ranked_by(event: AnyEvent, strategy: str) -> AnyEvent:
    if not isinstance(event, Answered | Skipped):
        return event
    asked = msgspec.structs.replace(event.asked, strategy=event.asked.strategy or strategy)
    return msgspec.structs.replace(event, asked=asked)
