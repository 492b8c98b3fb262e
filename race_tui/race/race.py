"""The race: it takes answers and gives snapshots. It knows of no file, screen or hidden truth."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import ExitStack, contextmanager

from race_tui.models.boxes import Layout
from race_tui.models.loss import Loss
from race_tui.models.pool import Pool
from race_tui.race.engine import Engine, Moment
from race_tui.race.explanation import Explanation, explain
from race_tui.race.moves import Answer, Move, Ranges, Skip
from race_tui.race.places import Place
from race_tui.race.proof.comparison import HeadToHead, head_to_head
from race_tui.race.proof.confusion import Confusion, confusion
from race_tui.race.recording.course import Checkpoint
from race_tui.race.recording.journal import (
    Change,
    Journal,
    Requeue,
    SetBudget,
    SetConfidence,
    Undo,
    apply,
)
from race_tui.race.recording.new_names import PoolAndLoss, read_answer
from race_tui.race.recording.record import RaceRecord
from race_tui.race.settings import Settings
from race_tui.race.snapshot import Snapshot, Status
from race_tui.race.standing import Milestone, Standing
from race_tui.support.errors import InputError
from race_tui.support.progress import Progress, unwatched
from race_tui.support.threads import one_thread
from race_tui.table.cells import Cell, Interval
from race_tui.table.table import Table


class Race:
    """Models racing on a table.

    The next question depends only on the moves in force and the random draws so far, so undoing or
    resuming changes nothing. A session passes the `record` that it has read and its `journal`;
    bounds are then worked out when they are first needed.
    """

    def __init__(
        self,
        table: Table,
        pool: Pool,
        settings: Settings | None = None,
        progress: Progress = unwatched,
        *,
        record: RaceRecord | None = None,
        journal: Journal | None = None,
    ) -> None:
        if Layout.of(table) != pool.layout:
            raise InputError("the pool was made for a table with other columns or classes")
        if pool.row_count not in (None, len(table)):
            raise InputError("the pool was made for a table with other rows")
        self._settings = (settings or Settings()).for_columns(table)
        self._record, self._journal = record or RaceRecord(table), journal or Journal()
        self._progress = progress
        self._pool_and_loss = PoolAndLoss(table, pool, self._settings.penalties)
        self._engine: Engine | None = None
        self._moment: Moment | None = None
        self._tolerance: tuple[float | str, Loss, int] | None = None
        self._is_trial = False
        if record is None:
            self.work_out_bounds()

    def work_out_bounds(self) -> None:
        """Work out the bounds now, instead of when they are first needed."""
        self._now()

    @property
    def settings(self) -> Settings:
        return self._settings

    @property
    def pool(self) -> Pool:
        return self._pool_and_loss.on(self._record.start)[0]

    @property
    def loss(self) -> Loss:
        return self._pool_and_loss.on(self._record.start)[1]

    @property
    def tolerance(self) -> int:
        """`settings.within` in the loss's units."""
        within, loss = self._settings.within, self.loss
        if self._tolerance is None or self._tolerance[:2] != (within, loss):
            self._tolerance = within, loss, self._settings.tolerance(loss, self._record.start)
        return self._tolerance[2]

    def _now(self) -> Moment:
        if self._moment is None:
            self._moment = self._catch_up()
        return self._moment

    @one_thread()
    def _catch_up(self) -> Moment:
        # An engine that Ctrl+C stops halfway through a change is not kept.
        record, engine, self._engine = self._record, self._engine, None
        if engine is None or engine.knowledge.start is not record.start:
            saved = self._journal.checkpoint() if engine is None else None
            engine = Engine(record, self.pool, self.loss, self._settings, self._progress, saved)
        moment = Moment(engine, self._settings, self.tolerance)
        self._engine, self._progress = engine, unwatched
        return moment

    @property
    def table(self) -> Table:
        """With the moves in force."""
        return self._record.table() if self._engine is None else self._now().table

    @property
    def step(self) -> int:
        return self._record.step

    @property
    def moves(self) -> tuple[Move, ...]:
        return tuple(self._record.moves)

    @property
    def skipped(self) -> tuple[Skip, ...]:
        """The skips whose cells are still open."""
        record = self._record
        return tuple(skip for skip, place in record.skipped.items() if record.cell(place).is_open)

    def is_skipped(self, skip: Skip) -> bool:
        return skip in self._record.skipped

    @property
    def limits(self) -> dict[str, Interval]:
        """Those stated during the race, by column."""
        return self._record.limits()

    @property
    def standing(self) -> Standing:
        return self._now().engine.knowledge.standing

    @property
    def course(self) -> tuple[Milestone, ...]:
        return self._now().engine.course.by_step()

    @property
    @one_thread()
    def status(self) -> Status:
        return self._now().status

    @property
    @one_thread()
    def leader(self) -> int:
        return self._now().leader

    @one_thread()
    def snapshot(self) -> Snapshot:
        return self._now().snapshot

    def checkpoint(self) -> Checkpoint | None:
        """The bounds as they stand, if they have been worked out."""
        if self._engine is None:
            return None
        engine = self._now().engine
        return engine.course.checkpoint(engine.strategy.memo)

    @one_thread()
    def explain(self, row: str, column: str, progress: Progress = unwatched) -> Explanation:
        return explain(self._now(), self.locate(row, column), progress)

    @one_thread()
    def head_to_head(self, model: int, other: int) -> HeadToHead:
        return head_to_head(self._now().engine.knowledge, model, other)

    @one_thread()
    def confusion(self, model: int) -> Confusion:
        return confusion(self._now().engine.knowledge, model)

    def standing_within(self, limits: Ranges) -> Standing:
        """Where the models would stand if these limits were stated. Nothing changes."""
        with self.trial():
            self.state_limits(limits)
            return self.standing

    def locate(self, row: str, column: str) -> Place:
        """A cell's row number and position, by names that may differ in case and spaces."""
        return self._record.locate(row, column)

    def check_answer(
        self, row: str, column: str, given: Cell | str | float, *, correct: bool = False
    ) -> Answer:
        """The move that an answer would be. Nothing changes."""
        record, place = self._record, self.locate(row, column)
        values = record.column(place[1])
        cell = read_answer(given, values, record.named, may_be_new=correct)
        if values.name != record.start.label_name and not self.pool.reads_features:
            raise InputError(
                "these models are known by their predictions, so features cannot change"
            )
        return record.check_answer(place, cell, correct=correct)

    def check_skip(self, row: str, column: str) -> Skip:
        return self._record.check_skip(self.locate(row, column))

    def answer(
        self, row: str, column: str, given: Cell | str | float, *, correct: bool = False
    ) -> None:
        """Narrow a cell. With `correct`, replace what it holds, even by a new class or category."""
        self.make(self.check_answer(row, column, given, correct=correct))

    def skip(self, row: str, column: str) -> None:
        self.make(self.check_skip(row, column))

    def state_limits(self, limits: Ranges) -> None:
        """Cut the open cells of number columns to what a person knows that they can hold."""
        self.make(self._record.check_limits(limits))

    def make(self, move: Move) -> None:
        self.make_all([move])

    def make_all(self, moves: Iterable[Move]) -> None:
        """Make all of these or none. Each is taken from `moves` after the last one was made."""
        self._change(self._record.checked(move) for move in moves)

    def undo(self) -> Move:
        """Take back the last answer, skip or stated limits."""
        if not self._record.moves:
            raise InputError("there is nothing to undo")
        move = self._record.moves[-1]
        self._change([Undo()])
        return move

    def requeue(self, skips: Sequence[Skip]) -> None:
        """Ask these skipped cells again."""
        self._change([Requeue(tuple(skips))])

    def set_limits(self, budget: int | None, within: float | str) -> None:
        checked = Settings(budget=budget, within=within)
        self._change([SetBudget(checked.budget, checked.within)])

    def set_confidence(self, confidence: float | None) -> None:
        self._change([SetConfidence(Settings(confidence=confidence).confidence)])

    def aim(self, goal: Settings) -> None:
        """Take the budget, tolerance and confidence of `goal`, as if set from the start.

        The bounds and the guesses do not depend on these, and are kept. A session that has a file
        refuses this.
        """
        settings = self._settings.with_goal_of(goal)
        self._journal.start_with(settings)
        self._settings, self._moment = settings, None

    @one_thread()
    def draw(self, questions: int) -> int:
        """Draw rows for the confident stop until this many questions are pending, as for a sheet.

        It gives the number of pending questions, which come first in the ranking. That is 0
        without a confidence, and during the first search.
        """
        while (audit := self._now().audit) and not self._is_trial and self.status == "running":
            if not (draws := audit.next_draws(questions)):
                break
            with self.all_or_nothing():
                for draw in draws:
                    self._apply(draw)
            if questions > 1:
                break
        audit = self._now().audit
        return 0 if audit is None else audit.pending_questions

    @one_thread()
    def _change(self, changes: Iterable[Change]) -> None:
        with self.all_or_nothing():
            for change in changes:
                self._apply(change)
            self.draw(1)

    def _apply(self, change: Change) -> None:
        self._journal.note(change)
        self._settings, self._moment = apply(change, self._record, self._settings), None

    @contextmanager
    def all_or_nothing(self) -> Iterator[None]:
        """The changes made inside count together, or are all taken back."""
        with ExitStack() as on_failure:
            on_failure.callback(self._way_back())
            with self._journal.saving():
                yield
            on_failure.pop_all()

    @contextmanager
    def trial(self) -> Iterator[None]:
        """The changes made inside draw no row, are not logged, and are all taken back."""
        go_back, outside = self._way_back(), (self._journal, self._is_trial)
        self._journal, self._is_trial = Journal(), True
        try:
            yield
        finally:
            self._journal, self._is_trial = outside
            go_back()

    def _way_back(self) -> Callable[[], None]:
        """A function that returns the race to where it now stands."""
        # Saved bounds are for the saved moves, so they are fetched before those change.
        self._now()
        record, moves, settings = self._record, self.moves, self._settings
        draws = len(record.draws.made)

        def go_back() -> None:
            record.go_to(moves)
            record.keep_draws(record.draws, draws)
            self._settings, self._moment = settings, None

        return go_back
