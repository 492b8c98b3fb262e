"""The journal of a saved race: it reads a log's events, and writes one for every change."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from datetime import UTC, datetime
from functools import cache, partial
from importlib.metadata import version

from race_tui.race.moves import Answer, Skip
from race_tui.race.race import Race
from race_tui.race.recording.course import Checkpoint
from race_tui.race.recording.journal import Change, Journal, apply
from race_tui.race.recording.record import RaceRecord
from race_tui.race.settings import Settings
from race_tui.race.snapshot import Snapshot
from race_tui.session.endings import accuracy_of_endings
from race_tui.session.problem import Problem
from race_tui.session.storage.cache import BoundsCache
from race_tui.session.storage.events import change_of, event_of
from race_tui.session.storage.format import (
    AnyEvent,
    Asked,
    Entry,
    Outcome,
    Requeued,
    Skipped,
    Undone,
    Who,
)
from race_tui.session.storage.log import Writer
from race_tui.support.errors import InputError
from race_tui.support.progress import Progress

_EVENTS_PER_REPORT = 500


class BadEventError(ValueError):
    """An event does not fit those before it. Its arguments are its index and the cause."""


class Logbook(Journal):
    """It creates the race with itself as the journal, so that every change is logged."""

    def __init__(
        self, problem: Problem, settings: Settings, events: Sequence[AnyEvent], progress: Progress
    ) -> None:
        """`settings` are those at the start."""
        self.problem, self.first_settings = problem, settings
        self.events: list[AnyEvent] = []
        self.entries: list[Entry] = []
        """The events of the moves in force."""
        self.in_force: list[int] = []
        """Where each of `entries` stands in `events`."""
        self.writer: Writer | None = None
        self.cache: BoundsCache | None = None
        self.by: Who = "python"
        self.seen: Snapshot | None = None
        """The race as it stood when the questions that are now being answered were put."""
        self.requeued: list[tuple[int, int]] = []
        """Where each requeued skip stands in `events`, and where its requeue does."""
        self._pending: list[Callable[..., AnyEvent]] = []
        """The events of the coming write, which lack only its time and outcome."""
        self._is_saving = False
        self.record = RaceRecord(problem.table)
        models = {name: at for at, name in enumerate(problem.pool.names)}
        for index, event in enumerate(events):
            if index and index % _EVENTS_PER_REPORT == 0:
                progress("Reading the session", index, len(events))
            try:
                settings = apply(change_of(event, self.record, models), self.record, settings)
            except ValueError as error:
                raise BadEventError(index, error) from None
            self._add(event)
        self.race = Race(
            problem.table, problem.pool, settings, progress, record=self.record, journal=self
        )

    def start_with(self, settings: Settings) -> None:
        if self.cache is not None or self.events:
            raise InputError("the session has begun; use set_limits or set_confidence")
        self.first_settings = settings

    def _add(self, event: AnyEvent) -> None:
        if isinstance(event, Entry):
            self.in_force.append(len(self.events))
            self.entries.append(event)
        elif isinstance(event, Undone):
            del self.in_force[-1], self.entries[-1]
        elif isinstance(event, Requeued):
            cells = set(event.cells)
            gone = {at for at in self.in_force if _skips(self.events[at], cells)}
            self.requeued += [(at, len(self.events)) for at in gone]
            self.in_force = [at for at in self.in_force if at not in gone]
            self.entries = [entry for entry in self.entries if not _skips(entry, cells)]
        self.events.append(event)

    @contextmanager
    def saving(self) -> Iterator[None]:
        if self.writer is None:
            raise InputError("the session is closed, or open for reading only")
        earlier, is_nested = len(self._pending), self._is_saving
        self._is_saving = True
        try:
            yield
            if self._pending and not is_nested:
                self._write(self.writer)
        except BaseException as error:
            del self._pending[earlier:]
            if isinstance(error, KeyboardInterrupt | SystemExit):
                # Ctrl+C can land anywhere, so only the file can be trusted from here on.
                self.cache = None
                self.close()
            raise
        finally:
            self._is_saving = is_nested

    def _write(self, writer: Writer) -> None:
        outcome, time = self.outcome(), now()
        brief = Outcome(outcome.step, outcome.status, outcome.undominated)
        *first, last = self._pending
        events = [event(time=time, outcome=brief, more=True) for event in first]
        events.append(last(time=time, outcome=outcome))
        writer.append(events)
        self._pending = []
        for event in events:
            self._add(event)

    def note(self, change: Change) -> None:
        asked = self._asked(change) if isinstance(change, Answer | Skip) else None
        models = self.problem.pool.names
        self._pending.append(partial(event_of, change, asked, self.record, models, by=self.by))

    def _asked(self, move: Answer | Skip) -> Asked:
        snapshot, place = self.seen or self.race.snapshot(), self.race.locate(move.row, move.column)
        ranking = snapshot.ranking
        question = ranking.find(*place)
        if question is None or not question.known.is_open:
            return Asked(snapshot.leader, 0.0, 0, (), False)
        is_first = ranking.order[:1].tolist() == [ranking.questions.at[place]]
        return Asked(
            snapshot.leader,
            question.score,
            int(question.narrows),
            question.separates,
            is_first,
            reason=snapshot.reason if is_first else None,
        )

    def outcome(self) -> Outcome:
        """Where the race stands, with all that a listing or an export wants to know."""
        race, accuracy = self.race, None
        if race.status != "running" and self.problem.test is not None:
            accuracy = accuracy_of_endings(race.snapshot(), self.problem)
        return Outcome(
            race.step,
            race.status,
            len(race.standing.undominated),
            accuracy,
            race.pool.names[race.leader],
            int(race.standing.regret[race.leader]),
            release(),
        )

    def checkpoint(self) -> Checkpoint | None:
        # The cache knows only of saved moves, and of the classes that the header has.
        if self.cache is None or self._pending or self.record.start is not self.record.original:
            return None
        checkpoint = self.cache.load(self.entries)
        if checkpoint is None or len(checkpoint.milestones) > len(self.record.revisions) + 1:
            return None
        return checkpoint

    def keep_bounds(self) -> None:
        if self.cache is None or self.record.start is not self.record.original:
            return
        if (checkpoint := self.race.checkpoint()) is not None:
            self.cache.store(self.entries, checkpoint)

    def close(self) -> None:
        if self.writer is not None:
            self.writer.close()
            self.writer = None
            self.keep_bounds()


def _skips(event: AnyEvent, cells: set[tuple[str, str]]) -> bool:
    return isinstance(event, Skipped) and (event.row, event.column) in cells


def now() -> str:
    return datetime.now(UTC).isoformat(timespec="milliseconds")


@cache
def release() -> str:
    return version("race-tui")
