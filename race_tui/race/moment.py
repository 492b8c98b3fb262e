"""What follows from a record: the status, the leader, the rows to draw and the ranking."""

from dataclasses import dataclass
from functools import cached_property
from itertools import compress

import numpy as np

from race_tui.race.confidence.audit import LONGEST_SEARCH, Audit
from race_tui.race.engine import Engine
from race_tui.race.estimate.forecast import range_to_confidence, range_to_proof
from race_tui.race.goal import Goal
from race_tui.race.measure.sample import Sample
from race_tui.race.measure.survey import Survey
from race_tui.race.ranking import Ranking
from race_tui.race.settings import Settings
from race_tui.race.snapshot import Snapshot
from race_tui.race.verdict.scoring import Scoring
from race_tui.race.verdict.status import Level, Status
from race_tui.race.verdict.verdict import QuestionsLeft, Scope
from race_tui.support.arrays import Bools, Ints
from race_tui.table.table import Table

_DRAWN = "in a row drawn at random, so that the stated confidence holds"
_MEASURED = "in a row drawn at random, to measure the score"


@dataclass(frozen=True, eq=False)
class Moment:
    """The race between two changes. Each part is worked out when it is first wanted."""

    engine: Engine
    settings: Settings
    goal: Goal
    scope: Scope

    def __post_init__(self) -> None:
        engine, budget = self.engine, self.settings.budget
        engine.course.follow(engine.record.revisions)
        left = None if budget is None else max(budget - engine.record.tests, 0)
        engine.strategy.answers_left, engine.strategy.revisions = left, engine.record.revisions
        engine.strategy.askable, engine.strategy.incumbent = self.askable, self.goal.incumbent
        if self.settings.confidence is not None:
            engine.hypotheses(self.goal)

    @cached_property
    def table(self) -> Table:
        record = self.engine.record
        return self.engine.knowledge.table if record.named is record.original else record.table()

    @cached_property
    def askable(self) -> Bools:
        """Per question: open and not skipped."""
        knowledge = self.engine.knowledge
        askable = knowledge.is_open.copy()
        askable[self._skipped] = False
        return askable

    @cached_property
    def _skipped(self) -> Ints:
        places = np.array(list(self.engine.record.skipped.values()), dtype=int).reshape(-1, 2)
        return np.asarray(self.engine.knowledge.questions.at[tuple(places.T)])

    @cached_property
    def audit(self) -> Audit | None:
        if (confidence := self.settings.confidence) is None or self._proven is not None:
            return None
        return Audit(self.engine, self.goal, confidence, self.askable)

    @cached_property
    def _proven(self) -> int | None:
        return self.goal.proven(self.engine.knowledge.standing)

    @cached_property
    def level(self) -> Level:
        if self._proven is not None:
            return Level.PROVEN
        return Level.CONFIDENT if self.audit and self.audit.is_confident else Level.ESTIMATE

    @cached_property
    def status(self) -> Status:
        is_spent = self.engine.strategy.answers_left == 0
        if self.level is not Level.ESTIMATE:
            is_measuring = len(self._rows_to_measure) and not is_spent
            return Status.MEASURING if is_measuring else Status(self.level)
        if is_spent:
            return Status.BUDGET
        has_more = np.count_nonzero(self.engine.knowledge.is_open) > len(self.engine.record.skipped)
        return Status.RUNNING if has_more or self.askable.any() else Status.STALLED

    @cached_property
    def leader(self) -> int:
        """The proven model, else the one that the bets are on, else the estimate's best."""
        if self._settled_on is not None:
            return self._settled_on
        guess = self.engine.strategy.guesses.outlook().estimate
        return self.goal.favourite(self.engine.knowledge.standing, guess.leader, guess.loss)

    @cached_property
    def _settled_on(self) -> int | None:
        return self._proven if self.audit is None else self.audit.leader

    @cached_property
    def _raced_for(self) -> int:
        """Whom the questions are about. A published strategy has its own rule for that."""
        is_free = self._settled_on is None and self.goal.incumbent is None
        return self.engine.strategy.leader() if is_free else self.leader

    @cached_property
    def _measured(self) -> list[int]:
        """The leader, and the model in use if that is another that the same rows can score."""
        other = None if self.engine.knowledge.loss.items else self.goal.incumbent
        return [self.leader] if other in (None, self.leader) else [self.leader, int(other)]

    @cached_property
    def survey(self) -> Survey | None:
        """The measurement's strata, from when the model is chosen or a budget's search is over."""
        engine, margin, budget = self.engine, self.settings.measure, self.settings.budget
        if engine.record.survey is not None or margin is None:
            return engine.record.survey
        has_searched = budget is not None and engine.record.tests >= min(budget / 2, LONGEST_SEARCH)
        if not (has_searched or self.level is not Level.ESTIMATE) or self._is_certain_enough:
            return None
        if self.settings.random_labels and not len(self._sample_of(None).next_rows(margin)):
            return None
        guesses, left = engine.strategy.guesses, engine.strategy.answers_left
        return None if left == 0 else engine.measurer.survey(self._measured, guesses, margin, left)

    @cached_property
    def _is_certain_enough(self) -> bool:
        """Whether the bounds alone give the leader's score within the margin."""
        knowledge, leader = self.engine.knowledge, self.leader
        width = knowledge.standing.high[leader] - knowledge.standing.low[leader]
        most = knowledge.loss.greatest(knowledge.boxes.labels)
        return not knowledge.loss.has_penalties and width <= 2 * (self.settings.measure or 0) * most

    def _sample_of(self, survey: Survey | None) -> Sample:
        measurer = self.engine.measurer
        return measurer.sample(survey, self._measured, self.askable, self.settings.measure)

    @cached_property
    def _sample(self) -> Sample | None:
        return self._sample_of(self.survey) if self.survey or self.settings.random_labels else None

    @cached_property
    def _rows_to_measure(self) -> Ints:
        sample, margin = self._sample, self.settings.measure
        if not (self.survey and sample and margin) or self._is_certain_enough:
            return np.empty(0, dtype=int)
        return sample.next_rows(margin)

    @property
    def is_auditing(self) -> bool:
        """Whether the next questions are the confident stop's to draw."""
        return self.status is Status.RUNNING and not len(self._rows_to_measure)

    @cached_property
    def _drawn(self) -> tuple[Ints, Bools]:
        """The drawn rows that are still to be asked about, in order, and the questions to ask."""
        if len(rows := self._rows_to_measure):
            return rows, self.engine.measurer.wanted(self._measured, self.askable)
        pending = self.audit.pending if self.audit and not self.audit.is_confident else []
        return np.array([draw.row for draw in pending], dtype=int), self.askable

    @property
    def drawn_questions(self) -> int:
        rows, wanted = self._drawn
        return int(np.isin(self.engine.knowledge.questions.row[wanted], rows).sum())

    @cached_property
    def tolerance(self) -> int:
        """What the questions aim for: 0 once the leader only has the model in use left to beat."""
        is_near = self.engine.knowledge.standing.regret[self._raced_for] <= self.goal.tolerance
        return 0 if is_near and self._proven is None else self.goal.tolerance

    @cached_property
    def snapshot(self) -> Snapshot:
        engine = self.engine
        knowledge, record = engine.knowledge, engine.record
        guesses = engine.strategy.guesses
        still_open = knowledge.is_open[self._skipped].tolist()
        return Snapshot(
            table=self.table,
            pool=engine.pool,
            settings=self.settings,
            loss=knowledge.loss,
            goal=self.goal,
            status=self.status,
            level=self.level,
            choice=self.leader,
            scope=self.scope,
            standing=knowledge.standing,
            ranking=self._ranking(),
            moves=tuple(record.moves),
            skipped=tuple(compress(record.skipped, still_open)),
            course=engine.course.by_step(),
            open_cells=int(np.count_nonzero(knowledge.is_open)),
            budget_left=engine.strategy.answers_left,
            is_exact=knowledge.is_exact,
            estimate=guesses.outlook().estimate,
            scoring=Scoring(knowledge, guesses, self._sample, self.settings, self.leader),
            rows_to_measure=len(self._rows_to_measure),
            questions_left=self._questions_left(),
            is_drawn=bool(len(self._drawn[0])),
            reason=self._reason(),
        )

    def _reason(self) -> str:
        if len(self._drawn[0]):
            return _MEASURED if len(self._rows_to_measure) else _DRAWN
        return self.engine.strategy.reason_now(self._raced_for, self.tolerance)

    def _ranking(self) -> Ranking:
        engine, leader = self.engine, self._raced_for
        knowledge, strategy = engine.knowledge, engine.strategy
        effects = engine.effects.at(leader)
        if len(self._rows_to_measure):
            # A drawn row's label comes first, and then the cells that can move the leader.
            scores = np.where(knowledge.questions.position == len(self.table.features), 1.0, 0.5)
            if strategy.guesses.has_open_features:
                scores += effects.values() / (2 * len(engine.pool) + 2)
        elif strategy.needs_values:
            scores = strategy.scores(leader, effects.values(), self.tolerance)
        else:
            values = knowledge.unsettled[knowledge.questions.row].astype(np.int16)
            scores = strategy.scores(leader, values, self.tolerance)
        order, scores = engine.ties.sort(scores / np.maximum(engine.prices, 1e-9), self.askable)
        order = self._drawn_first(order)
        return Ranking(
            self.table, knowledge.questions, engine.pool.names, leader, order, scores, effects
        )

    def _drawn_first(self, order: Ints) -> Ints:
        """The cells of pending draws go to the front, draw by draw."""
        rows, wanted = self._drawn
        if not len(rows):
            return order
        turn = np.full(len(self.table), len(rows))
        np.minimum.at(turn, rows, np.arange(len(rows)))
        turns = turn[self.engine.knowledge.questions.row[order]]
        drawn = np.flatnonzero((turns < len(rows)) & wanted[order])
        drawn = drawn[np.argsort(turns[drawn], kind="stable")]
        return np.concatenate([order[drawn], np.delete(order, drawn)])

    def _questions_left(self) -> QuestionsLeft:
        knowledge, proof = self.engine.knowledge, 0
        if self._proven is None:
            guesses = self.engine.strategy.guesses
            proof = max(guesses.answers_to_proof(self._raced_for, self.tolerance), 1)
        to_proof = range_to_proof(knowledge, proof)
        if self.settings.confidence is None:
            return QuestionsLeft(proof, None, to_proof, None)
        if self.audit is None or self.audit.is_confident:
            return QuestionsLeft(proof, 0, to_proof, (0, 0))
        confident = min(proof, self.audit.answers_left() or proof)
        return QuestionsLeft(proof, confident, to_proof, range_to_confidence(confident, to_proof))
