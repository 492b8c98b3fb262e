"""The stateful parts of a race: its bounds, its strategy and their caches."""

from functools import cached_property

import numpy as np

from race_tui.models.loss import Loss
from race_tui.models.pool import Pool
from race_tui.race.confidence.bands import Bands
from race_tui.race.confidence.hypotheses import Hypotheses, LossGaps
from race_tui.race.goal import Goal
from race_tui.race.knowledge import Knowledge
from race_tui.race.measure.measurer import Measurer
from race_tui.race.places import edited, value_columns
from race_tui.race.proof.effect_cache import Effects
from race_tui.race.ranking import Ties
from race_tui.race.recording.course import Course
from race_tui.race.recording.record import RaceRecord
from race_tui.race.settings import Settings
from race_tui.race.strategies import strategy_named
from race_tui.support.arrays import Arrays
from race_tui.support.progress import Progress

_MEMO = "memo_"


class Engine:
    """The parts that last from step to step. They redo only what a change has touched."""

    def __init__(
        self,
        record: RaceRecord,
        pool: Pool,
        loss: Loss,
        settings: Settings,
        progress: Progress,
        saved: Arrays | None,
    ) -> None:
        """`saved` is what `to_arrays` gave after some first part of the record."""
        self.record, self.pool = record, pool
        done = record.revisions[: int(saved["revisions"])] if saved else []
        self.knowledge = knowledge = Knowledge(
            edited(record.start, (edit for revision in done for edit in revision.edits)),
            pool,
            loss,
            settings.dominance,
            progress,
            start=record.start,
            saved=saved,
        )
        self.course = Course(knowledge, settings.price, done, saved)
        self.course.follow(record.revisions, progress)
        self.strategy = strategy_named(settings.strategy)(knowledge, settings.fixed_seed)
        self.strategy.reused = np.flatnonzero(record.start.is_label_reused).tolist()
        self.strategy.memo = {
            name.removeprefix(_MEMO): each
            for name, each in (saved or {}).items()
            if name.startswith(_MEMO)
        }
        self.effects = Effects(knowledge)
        self.ties = Ties(len(knowledge.questions), settings.fixed_seed)
        prices = [settings.price(column.name) for column in value_columns(record.start)]
        self.prices = np.array(prices, dtype=np.float32)[knowledge.questions.position]
        """Per question."""
        self._hypotheses: Hypotheses | None = None
        self._has_random_labels = settings.random_labels

    @cached_property
    def measurer(self) -> Measurer:
        return Measurer(
            self.knowledge, self.ties.rank_of, self.record.draw_seed, self._has_random_labels
        )

    def to_arrays(self) -> Arrays:
        memo = {_MEMO + name: each for name, each in self.strategy.memo.items()}
        return self.knowledge.to_arrays() | self.course.to_arrays() | memo

    def hypotheses(self, goal: Goal) -> Hypotheses:
        """What a confident stop bets against. Raises InputError where there can be none."""
        if self._hypotheses is None:
            kind = LossGaps if self.knowledge.loss.metric.is_additive else Bands
            self._hypotheses = kind(self.knowledge, goal.incumbent)
        return self._hypotheses
