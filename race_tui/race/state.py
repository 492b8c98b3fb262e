"""A race for reading: its record, and what is worked out from that when it is wanted."""

import secrets
from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache, partial

from race_tui.models.boxes import Layout
from race_tui.models.loss import Loss
from race_tui.models.pool import Pool
from race_tui.models.training import recipe_of
from race_tui.race.confidence.draws import Draw, Draws
from race_tui.race.engine import Engine
from race_tui.race.explanation import Consequence, explain
from race_tui.race.goal import Goal, model_named
from race_tui.race.measure.survey import Survey
from race_tui.race.moment import Moment
from race_tui.race.moves import Move, limit_texts
from race_tui.race.places import Place
from race_tui.race.proof.confusion import Confusion, confusion
from race_tui.race.recording.changes import Change, Requeue, SetGoal, Undo
from race_tui.race.recording.new_names import pool_and_loss
from race_tui.race.recording.record import RaceRecord
from race_tui.race.settings import Settings
from race_tui.race.snapshot import Snapshot
from race_tui.race.standing import Milestone, Standing
from race_tui.race.verdict.status import Status
from race_tui.race.verdict.verdict import Scope, Scored
from race_tui.support.arrays import Arrays
from race_tui.support.errors import InputError
from race_tui.support.progress import Progress, unwatched
from race_tui.support.threads import one_thread
from race_tui.table.table import Table


class RaceState:
    """It checks and logs no change. `Race` does that."""

    def __init__(
        self,
        table: Table,
        pool: Pool,
        settings: Settings | None = None,
        progress: Progress = unwatched,
        *,
        draw_seed: int | None = None,
        lazy: bool = False,
    ) -> None:
        """The draws follow `draw_seed`, else the settings' seed, else one from the system.

        With `lazy`, no bound is worked out until one is wanted.
        """
        if Layout.of(table) != pool.layout:
            raise InputError("the pool was made for a table with other columns or classes")
        if pool.row_count not in (None, len(table)):
            raise InputError("the pool was made for a table with other rows")
        self._settings = (settings or Settings()).for_columns(table)
        seeds = draw_seed, self._settings.seed, secrets.randbits(53)
        self.record = RaceRecord(table, next(seed for seed in seeds if seed is not None))
        """The moves and draws, for reading only."""
        self._progress = progress
        self._pool_and_loss = lru_cache(2)(partial(pool_and_loss, pool, self._settings.loss(table)))
        scored = Scored.of(pool, recipe_of(pool, table))
        self._scope = Scope(table.label.name, self.loss.items or len(table), len(pool), scored)
        against = self._settings.against
        self._incumbent = None if against is None else model_named(pool.names, against, "against")
        self._engine: Engine | None = None
        self._moment: Moment | None = None
        self._tolerance: tuple[float | str, Loss, int] | None = None
        if not lazy:
            self.work_out_bounds()

    def work_out_bounds(self) -> None:
        """Work out the bounds now, instead of when they are first needed."""
        self._now()

    @property
    def settings(self) -> Settings:
        return self._settings

    @property
    def pool(self) -> Pool:
        return self._pool_and_loss(self.record.start)[0]

    @property
    def loss(self) -> Loss:
        return self._pool_and_loss(self.record.start)[1]

    @property
    def tolerance(self) -> int:
        """`settings.within` in the loss's units."""
        within, loss = self._settings.within, self.loss
        if self._tolerance is None or self._tolerance[:2] != (within, loss):
            self._tolerance = within, loss, self._settings.tolerance(loss, self.record.start)
        return self._tolerance[2]

    @property
    def scope(self) -> Scope:
        limits = limit_texts(self.record.limits())
        return replace(self._scope, limits=(*self._scope.limits, *limits))

    def _now(self) -> Moment:
        if self._moment is None:
            self._moment = self._catch_up()
        return self._moment

    @one_thread()
    def _catch_up(self) -> Moment:
        # An engine that Ctrl+C stops halfway through a change is not kept.
        record, engine, self._engine = self.record, self._engine, None
        if engine is None or engine.knowledge.start is not record.start:
            saved = self._saved_bounds() if engine is None else None
            engine = Engine(record, self.pool, self.loss, self._settings, self._progress, saved)
        moment = Moment(engine, self._settings, Goal(self.tolerance, self._incumbent), self.scope)
        self._engine, self._progress = engine, unwatched
        return moment

    @property
    def table(self) -> Table:
        """With the moves in force."""
        return self.record.table() if self._engine is None else self._now().table

    @property
    def step(self) -> int:
        return self.record.step

    @property
    def moves(self) -> tuple[Move, ...]:
        return tuple(self.record.moves)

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

    @one_thread()
    def explain(self, row: str, column: str, progress: Progress = unwatched) -> list[Consequence]:
        return explain(self._now(), self.locate(row, column), progress)

    @one_thread()
    def confusion(self, model: int) -> Confusion:
        return confusion(self._now().engine.knowledge, model)

    def locate(self, row: str, column: str) -> Place:
        """A cell's row number and position, by names that may differ in case and spaces."""
        return self.record.locate(row, column)

    def _saved_bounds(self) -> Arrays | None:
        """Bounds that were worked out earlier for the moves in force, if there are any."""
        return None

    def _make(self, change: Change) -> None:
        self._moment = None
        match change:
            case SetGoal(values):
                self._settings = replace(self._settings, **values)
            case Undo():
                self.record.undo()
            case Requeue(skips):
                self.record.requeue(skips)
            case Survey():
                self.record.survey = change
            case Draw():
                self.record.draws.made.append(change)
            case _:
                self.record.make(change)

    def go_to(
        self,
        moves: Sequence[Move],
        draws: Draws,
        count: int,
        survey: Survey | None,
        settings: Settings,
    ) -> None:
        """Stand at these moves and the first `count` of these draws. Nothing is logged."""
        self.record.go_to(moves)
        self.record.keep_draws(draws, count)
        self.record.survey, self._settings, self._moment = survey, settings, None
