"""A race with a log: nothing has happened until it is on disk."""

from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import replace
from datetime import UTC, datetime
from pathlib import Path
from typing import Any, Self

import msgspec

from race_tui.models.families import pool_to_data
from race_tui.race.moves import Answer, Move, Skip
from race_tui.race.race import Race
from race_tui.race.settings import Settings
from race_tui.race.simulation.oracle import reply
from race_tui.race.snapshot import Snapshot
from race_tui.session.endings import accuracy_of_endings
from race_tui.session.problem import Problem
from race_tui.session.storage import format as lines
from race_tui.session.storage.format import AnyEvent, Asked, Oracle, Outcome, Who
from race_tui.session.storage.loading import Entry, in_force, load, make_again
from race_tui.session.storage.log import Writer, read_log
from race_tui.session.storage.paths import claim
from race_tui.session.storage.tables import store_cell, store_table
from race_tui.support.errors import InputError
from race_tui.support.progress import Progress, unwatched
from race_tui.support.text import printable
from race_tui.table.cells import Cell


class Session:
    """Every change raises InputError or SaveError and leaves all as it was, or is saved."""

    def __init__(
        self,
        path: Path,
        problem: Problem,
        race: Race,
        entries: list[Entry],
        outcome: Outcome,
        writer: Writer | None,
        notices: Sequence[str] = (),
    ) -> None:
        self.path, self.problem, self.race = path, problem, race
        self.entries = entries
        """The logged form of each of `race.moves`."""
        self.outcome, self.notices = outcome, tuple(notices)
        self._writer = writer
        self._pending: list[AnyEvent] | None = None

    @classmethod
    def create(
        cls,
        problem: Problem,
        settings: Settings | None = None,
        path: str | Path | None = None,
        progress: Progress = unwatched,
        entries: Sequence[Entry] = (),
    ) -> Self:
        """Start a session, perhaps from another one's first `entries`."""
        settings = (settings or Settings()).for_columns(problem.table, problem.header)
        race = Race(problem.table, problem.pool, settings, progress)
        header = _header(problem, race)
        kept: list[Entry] = []
        for entry in entries:
            make_again(race, entry)
            kept.append(msgspec.structs.replace(entry, outcome=_outcome(race, problem)))
        # A race that cannot even rank its questions leaves no file behind.
        progress("Ranking the questions", 0, 1)
        race.snapshot()
        with ExitStack() as on_failure:
            writer = claim(None if path is None else Path(path), problem.name)
            on_failure.callback(writer.close)
            writer.begin(header, kept)
            on_failure.pop_all()
        outcome = kept[-1].outcome if kept else header.outcome
        return cls(writer.path, problem, race, kept, outcome, writer)

    @classmethod
    def open(cls, path: str | Path, *, write: bool = False, progress: Progress = unwatched) -> Self:
        path, writer = Path(path), None
        with ExitStack() as on_failure:
            if write and path.is_file():
                writer = Writer(path)
                on_failure.callback(writer.close)
            log = read_log(path, lines.Header)
            problem, race, entries = load(path, log, progress)
            if writer is not None:
                writer.follow(log)
            on_failure.pop_all()
        notices = []
        if log.torn_line is not None:
            notices.append(
                f"{path}, line {log.torn_line}: dropped an incomplete last line, "
                "from a write that was cut short and never confirmed"
            )
        outcome = log.events[-1].outcome if log.events else log.header.outcome
        return cls(path, problem, race, entries, outcome, writer, notices)

    def close(self) -> None:
        if self._writer is not None:
            self._writer.close()
            self._writer = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        self.close()

    @property
    def oracle(self) -> Oracle:
        return _oracle(self.problem)

    def snapshot(self) -> Snapshot:
        return self.race.snapshot()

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

    def make(self, move: Move, by: Who, seen: Snapshot | None = None) -> None:
        """Make a checked move. `seen` is the race as it stood when the question was put."""
        cell = {"row": move.row, "column": move.column, "asked": self._asked(move, seen)}
        with self.all_or_nothing():
            self.race.make(move)
            if isinstance(move, Answer):
                value = store_cell(move.after)
                self._note(lines.Answered, by, value=value, correction=move.is_correction, **cell)
            else:
                self._note(lines.Skipped, by, **cell)

    def undo(self, *, by: Who = "python") -> Move:
        """Take back the last answer or skip."""
        with self.all_or_nothing():
            move = self.race.undo()
            self._note(lines.Undone, by)
        return move

    def requeue(self, skips: Sequence[Skip] | None = None, *, by: Who = "python") -> None:
        """Ask these skipped cells again, or all of them."""
        skips = self.race.skipped if skips is None else skips
        if not skips:
            raise InputError("no cell is skipped")
        with self.all_or_nothing():
            for skip in skips:
                self.race.requeue(skip)
            self._note(lines.Requeued, by, cells=[(skip.row, skip.column) for skip in skips])

    def set_limits(self, budget: int | None, within: float | str, *, by: Who = "python") -> None:
        with self.all_or_nothing():
            self.race.set_limits(budget, within)
            self._note(lines.Limited, by, budget=budget, within=within)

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
        entries = self.entries[: self.moves_until(step)]
        problem = replace(self.problem, truth=None) if by_hand else self.problem
        settings = replace(self.race.settings, strategy=strategy or self.race.settings.strategy)
        if settings.strategy != (old := self.race.settings.strategy):
            entries = [_ranked_by(entry, old) for entry in entries]
        branch = Session.create(problem, settings, path, progress, entries)
        branch.notices = self.notices
        return branch

    def moves_until(self, step: int) -> int:
        """How many moves came before the answer that ended `step`."""
        ends = [at for at, entry in enumerate(self.entries) if isinstance(entry, lines.Answered)]
        if not 0 <= step <= len(ends):
            raise InputError(f"{self.path} has steps 0 to {len(ends)}, not {step}")
        return [*ends, len(self.entries)][step]

    @contextmanager
    def all_or_nothing(self) -> Iterator[None]:
        """The changes made inside are saved in one write, or all taken back."""
        if self._pending is not None:
            yield
            return
        if self._writer is None:
            raise InputError(f"{self.path} is closed, or open for reading only")
        moves, settings, self._pending = self.race.moves, self.race.settings, []
        try:
            yield
            if self._pending:
                self._writer.append(self._pending)
        except Exception:
            self.race.go_to(moves)
            self.race.set_limits(settings.budget, settings.within)
            raise
        except BaseException:
            # Ctrl+C can land anywhere, so only the file can be trusted from here on.
            self.close()
            raise
        else:
            for event in self._pending:
                in_force(self.entries, event)
                self.outcome = event.outcome
        finally:
            self._pending = None

    def _note(self, kind: type[AnyEvent], by: Who, **fields: Any) -> None:
        assert self._pending is not None
        outcome = _outcome(self.race, self.problem)
        self._pending.append(kind(time=_now(), by=by, outcome=outcome, **fields))

    def _asked(self, move: Move, seen: Snapshot | None) -> Asked:
        snapshot, leader = seen or self.snapshot(), self.snapshot().leader
        question = snapshot.ranking.find(*self.race.locate(move.row, move.column))
        if question is None or not question.known.is_open:
            return Asked(leader, 0.0, 0, (), False)
        is_first = snapshot.ranking[:1] == [question]
        return Asked(leader, question.score, int(question.narrows), question.separates, is_first)


def _ranked_by(entry: Entry, strategy: str) -> Entry:
    asked = msgspec.structs.replace(entry.asked, strategy=entry.asked.strategy or strategy)
    return msgspec.structs.replace(entry, asked=asked)


def _now() -> str:
    return datetime.now(UTC).isoformat(timespec="milliseconds")


def _oracle(problem: Problem) -> Oracle:
    return "keyboard" if problem.truth is None else "simulated"


def _outcome(race: Race, problem: Problem) -> Outcome:
    has_ended = race.status != "running" and problem.test is not None
    accuracy = accuracy_of_endings(race.snapshot(), problem) if has_ended else None
    return Outcome(race.step, race.status, len(race.standing.undominated), accuracy)


def _header(problem: Problem, race: Race) -> lines.Header:
    truth, test = (None if t is None else store_table(t) for t in (problem.truth, problem.test))
    return lines.Header(
        format=lines.FORMAT,
        version=lines.VERSION,
        created=_now(),
        data=printable(problem.name),
        oracle=_oracle(problem),
        settings=race.settings,
        outcome=_outcome(race, problem),
        notes=list(problem.notes),
        recipe=problem.recipe,
        table=store_table(problem.table),
        pool=pool_to_data(problem.pool),
        truth=truth,
        test=test,
    )
