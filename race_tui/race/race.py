"""The race: it takes answers and gives snapshots. It knows of no file, screen or hidden truth."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import AbstractContextManager, ExitStack, contextmanager, nullcontext
from dataclasses import replace
from typing import Any, cast, get_args

from race_tui.options.race import GOAL
from race_tui.race.engine import Engine
from race_tui.race.moves import Answer, Limits, Move, Ranges, Skip
from race_tui.race.recording.changes import Change, Requeue, SetGoal, Undo, Who
from race_tui.race.recording.new_names import read_answer
from race_tui.race.settings import Settings
from race_tui.race.state import RaceState
from race_tui.support.errors import InputError
from race_tui.support.progress import unwatched
from race_tui.support.threads import one_thread
from race_tui.table.cells import Cell, Interval


class Race(RaceState):
    """Models racing on a table.

    The next question depends only on the moves in force and the random draws so far, so undoing or
    resuming changes nothing. Every change goes through `apply`, which makes it whole or not at all.
    """

    _is_trial = False

    def fork(self) -> "Race":
        """A race in memory with the same moves and no draws. It starts from this one's bounds."""
        table = self.record.original
        twin = Race(table, self._pool_and_loss(table)[0], self._settings, lazy=True)
        twin.record, twin._scope = self.record.copy(), self._scope
        saved = self._now().engine.to_arrays()
        twin._engine = Engine(twin.record, self.pool, self.loss, self._settings, unwatched, saved)
        return twin

    def check_answer(
        self, row: str, column: str, given: Cell | str | float, *, correct: bool = False
    ) -> Answer:
        """The move that an answer would be. Nothing changes."""
        record, place = self.record, self.locate(row, column)
        values = record.column(place[1])
        cell = read_answer(given, values, record.named, may_be_new=correct)
        if values.name != record.start.label_name and not self.pool.reads_features:
            raise InputError(
                "these models are known by their predictions, so features cannot change"
            )
        return record.check_answer(place, cell, correct=correct)

    def answer(
        self,
        row: str,
        column: str,
        given: Cell | str | float,
        *,
        correct: bool = False,
        by: str = "python",
    ) -> None:
        """Narrow a cell. With `correct`, replace what it holds, even by a new class or category."""
        self.make(self.check_answer(row, column, given, correct=correct), by)

    def skip(self, row: str, column: str, *, by: str = "python") -> None:
        self.make(Skip(row, column), by)

    def state_limits(self, limits: Ranges, *, by: Who = "python") -> None:
        """Cut the open cells of number columns to what a person knows that they can hold."""
        ranges = {
            name: ends if isinstance(ends, Interval) else Interval(*map(float, ends))
            for name, ends in limits.items()
        }
        self.make(Limits(ranges), by)

    def undo(self, *, by: Who = "python") -> Move:
        """Take back the last answer, skip or stated limits."""
        moves = self.moves
        self.make(Undo(), by)
        return moves[-1]

    def requeue(self, skips: Sequence[Skip] | None = None, *, by: Who = "python") -> None:
        """Ask these skipped cells again, or all of them."""
        if not (skips := self.snapshot().skipped if skips is None else skips):
            raise InputError("no cell is skipped")
        self.make(Requeue(tuple(skips)), by)

    def set_goal(self, *, by: Who = "python", **goal: Any) -> None:
        """Replace settings that say when to stop, such as `budget` and `confidence`."""
        if fixed := goal.keys() - set(GOAL):
            raise InputError("this cannot change during a race", field=min(fixed))
        checked = replace(self._settings, **goal)
        self.make(SetGoal({name: getattr(checked, name) for name in goal}), by)

    def set_limits(self, budget: int | None, within: float | str) -> None:
        self.set_goal(budget=budget, within=within)

    def set_confidence(self, confidence: float | None) -> None:
        self.set_goal(confidence=confidence)

    def aim(self, goal: Settings) -> None:
        """Take the settings of `goal` that say when to stop, as if they were set from the start.

        The bounds and the guesses do not depend on these, and are kept.
        """
        self._make(SetGoal({name: getattr(goal, name) for name in GOAL}))

    def make(self, change: Change, by: str = "python") -> None:
        """`by` is an interface or, from a program, the name of a person."""
        if by in get_args(Who):
            self.apply([change], cast(Who, by))
        else:
            self.apply([change], "python", str(by))

    @one_thread()
    def apply(
        self, changes: Iterable[Change], by: Who = "python", person: str | None = None
    ) -> None:
        """Make all of these or none. Each is taken from `changes` after the last one was made."""
        with self.all_or_nothing():
            # The strata that the questions came from are kept before the first answer to one.
            if self.record.survey is None and (survey := self._now().survey):
                self._make_all([survey], by, None)
            self._make_all(changes, by, person)
            self._draw_until(1, by)

    @one_thread()
    def draw(self, questions: int, *, by: Who = "python") -> int:
        """Draw rows for the confident stop until this many questions are pending, as for a sheet.

        It gives the number of drawn questions, a measurement's too, which come first in the
        ranking.
        """
        self._draw_until(questions, by)
        return self._now().drawn_questions

    def _draw_until(self, questions: int, by: Who) -> None:
        while (audit := self._now().audit) and not self._is_trial and self._now().is_auditing:
            if not (draws := audit.next_draws(questions)):
                break
            with self.all_or_nothing():
                self._make_all(draws, by, None)
            if questions > 1:
                break

    def _make_all(self, changes: Iterable[Change], by: Who, person: str | None) -> None:
        checked = (
            self.record.checked(change) if isinstance(change, Answer | Skip | Limits) else change
            for change in changes
        )
        for change in checked if self._is_trial else self._logged(checked, by, person):
            self._make(change)

    def _logged(self, changes: Iterator[Change], by: Who, person: str | None) -> Iterator[Change]:
        """A session notes each change here, just before it is made."""
        return changes

    def _saving(self) -> AbstractContextManager[None]:
        """A session writes what was noted inside this, which may be nested."""
        return nullcontext()

    @contextmanager
    def all_or_nothing(self) -> Iterator[None]:
        """The changes made inside count together, or are all taken back."""
        with ExitStack() as on_failure:
            on_failure.callback(self._way_back())
            with nullcontext() if self._is_trial else self._saving():
                yield
            on_failure.pop_all()

    @contextmanager
    def trial(self) -> Iterator[None]:
        """The changes made inside draw no row, are not logged, and are all taken back."""
        go_back, was_trial = self._way_back(), self._is_trial
        self._is_trial = True
        try:
            yield
        finally:
            self._is_trial = was_trial
            go_back()

    def _way_back(self) -> Callable[[], None]:
        """A function that returns the race to where it now stands."""
        # Saved bounds are for the saved moves, so they are fetched before those change.
        self._now()
        record, moves, settings = self.record, self.moves, self._settings
        draws, survey = len(record.draws.made), record.survey
        return lambda: self.go_to(moves, record.draws, draws, survey, settings)
