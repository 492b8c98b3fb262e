"""A race at one moment, frozen."""

from dataclasses import dataclass
from functools import cached_property
from html import escape

import numpy as np

from race_tui.models.loss import Loss
from race_tui.models.pool import Pool
from race_tui.race.estimate.estimate import Estimate
from race_tui.race.goal import Goal
from race_tui.race.moves import Move, Skip
from race_tui.race.ranking import Ranking
from race_tui.race.settings import Settings
from race_tui.race.standing import NEVER, Milestone, Standing
from race_tui.race.verdict import words
from race_tui.race.verdict.figures import Against, Decision
from race_tui.race.verdict.new_rows import new_rows
from race_tui.race.verdict.scoring import Scoring
from race_tui.race.verdict.status import Level, Status
from race_tui.race.verdict.verdict import Facts, QuestionsLeft, Scope, Scored, Verdict
from race_tui.support.arrays import Ints
from race_tui.table.table import Table


@dataclass(frozen=True)
class ModelEstimate:
    """A guess at one model's true loss. It never eliminates a model or ends a race."""

    loss: float
    range: tuple[float, float]
    """Likely to hold the true loss nine times in ten."""
    chance: float
    """That no model beats this one."""


@dataclass(frozen=True)
class ModelStanding:
    """Where one model stands, in errors or in the user's penalties."""

    name: str
    risk: tuple[float, float]
    """The least and the most that it can lose on the table."""
    regret: float
    """How far it can at worst be behind the best model."""
    eliminated_at: int | None
    dominated_by: str | None
    estimate: ModelEstimate


@dataclass(frozen=True, eq=False, repr=False)
class Snapshot:
    """It never changes, so it can cross between threads. Arrays are in the loss's units."""

    table: Table
    pool: Pool
    settings: Settings
    loss: Loss
    goal: Goal
    status: Status
    level: Level
    choice: int
    """The leader, by number. A published strategy may race for another, `ranking.leader`."""
    scope: Scope
    standing: Standing
    ranking: Ranking
    """Every cell that is open and not skipped, also once the race has ended."""
    moves: tuple[Move, ...]
    """The answers, skips and stated limits in force, oldest first."""
    skipped: tuple[Skip, ...]
    """Those whose cells are still open."""
    course: tuple[Milestone, ...]
    """From step 0 to this one."""
    open_cells: int
    budget_left: int | None
    is_exact: bool
    """Whether the bounds are the tightest there are. They are always safe."""
    estimate: Estimate
    scoring: Scoring
    rows_to_measure: int
    """A forecast; 0 unless the next questions are a measurement's."""
    questions_left: QuestionsLeft
    is_drawn: bool
    """Whether the first question belongs to a row drawn at random."""
    reason: str
    """Why the first question is asked, to follow "it is"."""

    def __repr__(self) -> str:
        return "\n".join(words.sentences(self.verdict))

    def _repr_html_(self) -> str:
        return "".join(f"<p>{escape(line)}</p>" for line in words.sentences(self.verdict))

    @cached_property
    def verdict(self) -> Verdict:
        scoring, names = self.scoring, self.pool.names
        has_learners = self.scope.scoring is Scored.OUT_OF_FOLD
        facts = Facts(
            chance=float(self.estimate.share[self.choice]),
            undominated=len(self.undominated),
            tied=tuple(self.tied),
            spent=self.spent,
            questions_left=self.questions_left,
            waits_on_skipped=self.waits_on_skipped,
            cost=scoring.cost,
            sample_size=scoring.sample_size,
            guesses_shares=not scoring.sample_size and self.table.label.open.mean() > 0.02,
            rows_to_measure=self.rows_to_measure,
            rare=scoring.rare_class(names),
            against=self._against(),
            new_rows=new_rows(scoring, names),
            gain_left=scoring.gain_left,
            answers_teach=has_learners and bool(self.table.label.open.any()),
        )
        standing = self.status, self.level, self.leader, self.step, self.scope
        goal = self.settings, self.loss, self.tolerance
        return Verdict(*standing, *goal, self.guarantee, scoring.score, scoring.baseline, facts)

    def _against(self) -> Against | None:
        names, challenger = self.pool.names, self.choice
        if (incumbent := self.goal.incumbent) is None:
            return None
        outcome = Decision.BETTER
        if challenger == incumbent:
            outcome, is_incumbent = Decision.KEEP, np.arange(len(names)) == incumbent
            challenger = int(np.lexsort([self.estimate.loss, is_incumbent])[0])
        if self.level is Level.ESTIMATE:
            outcome = Decision.UNDECIDED
        lead = self.scoring.lead(challenger, incumbent, outcome, self.tolerance)
        return Against(names[incumbent], outcome, names[challenger], lead)

    @property
    def tolerance(self) -> int:
        """`settings.within` in the loss's units."""
        return self.goal.tolerance

    @property
    def step(self) -> int:
        return len(self.course) - 1

    @property
    def spent(self) -> float:
        return self.course[-1].spent

    @property
    def leader(self) -> str:
        return self.pool.names[self.choice]

    @property
    def winner(self) -> str | None:
        return self.leader if self.status.has_winner else None

    @property
    def outcome(self) -> Decision | None:
        """Whether the winner displaces the model in use; None if the settings name none."""
        return None if (against := self._against()) is None else against.outcome

    @property
    def answers_left(self) -> int:
        """A forecast of the answers until the first ending: a proof, confidence or the budget."""
        left = self.questions_left
        ends = left.proof, left.confidence, self.budget_left
        if self.status is Status.MEASURING:
            ends = self.rows_to_measure, None, self.budget_left
        return min(end for end in ends if end is not None)

    @property
    def guarantee(self) -> int:
        """The most units by which the leader can be behind the best model."""
        return int(self.standing.regret[self.choice])

    @property
    def undominated(self) -> list[str]:
        return self._named(self.standing.undominated)

    @property
    def tied(self) -> list[str]:
        """The models with exactly the leader's loss, whatever the open cells hold."""
        pairs, leader = self.standing.pairs, self.choice
        level = np.flatnonzero((pairs[leader] >= 0) & (pairs[:, leader] >= 0))
        return self._named(level[level != leader])

    @property
    def waits_on_skipped(self) -> bool:
        """Whether cells are skipped, and J is 0 for every question that is not."""
        may_help = (question.separates for question in self.ranking)
        return self.status.is_asking and bool(self.skipped) and not any(may_help)

    @property
    def runners(self) -> list[ModelStanding]:
        return [self.runner(model) for model in range(len(self.pool))]

    def runner(self, model: int) -> ModelStanding:
        standing, names = self.standing, self.pool.names
        step, by = int(standing.eliminations.step[model]), standing.eliminations.by[model]
        amount, guess, unit = self.loss.amount, self.estimate, float(self.loss.unit)
        risk = amount(standing.low[model]), amount(standing.high[model])
        loss, low, high = (
            float(np.clip(round(float(of[model]) * unit, 2), *risk))
            for of in (guess.loss, guess.low, guess.high)
        )
        return ModelStanding(
            names[model],
            risk,
            amount(standing.regret[model]),
            None if step == NEVER else step,
            None if step == NEVER else names[by],
            ModelEstimate(loss, (low, high), round(float(guess.chance[model]), 3)),
        )

    def _named(self, models: Ints) -> list[str]:
        return [self.pool.names[model] for model in models]
