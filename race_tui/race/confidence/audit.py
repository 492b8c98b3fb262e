"""When to draw a row, for which leader, and when the race may stop as confident."""

from dataclasses import dataclass
from functools import cached_property
from itertools import groupby, takewhile
from math import ceil, log

import numpy as np

from race_tui.race.confidence.draws import Draw, Draws
from race_tui.race.confidence.plan import Contest, Plan, plan
from race_tui.race.confidence.wealth import Bets, opening_wealth
from race_tui.race.knowledge import Knowledge
from race_tui.race.proof.row_terms import RowTerms
from race_tui.race.strategies.base import Strategy
from race_tui.support.arrays import Bools, Floats, Ints

SEARCH, LONGEST_SEARCH = 20, 100
"""The fewest and the most answers spent on finding a good leader before the first bet."""
_READY = 0.1
"""Bets start once the leader's estimated chance of being outside the tolerance is this low."""
_DOUBTED = 0.1
"""Above this chance, another leader is considered."""
_SWITCH = 0.7
"""A new round starts if it is forecast to take at most this share of the present one's draws."""
_MOST_PENDING = 5_000
"""Each draw is logged with a bet per rival, so a sheet of a whole table stops drawing here."""
_DRAW_STREAM = 11


@dataclass(frozen=True)
class AuditProgress:
    """How far the confident stop has come."""

    draws: int
    """Made and settled, for the present leader."""
    share: float
    """Of the evidence needed against the hardest rival, from 0 to 1."""
    is_drawn: bool
    """Whether the first question belongs to a drawn row."""


@dataclass(frozen=True, eq=False)
class Situation:
    """What an audit looks at: the race at one moment."""

    knowledge: Knowledge
    terms: RowTerms
    strategy: Strategy
    """For its guesses, which are built only if a draw is planned."""
    draws: Draws
    askable: Bools
    """Per question: open and not skipped."""
    prices: Floats
    """Per question."""
    step: int
    tolerance: int
    confidence: float
    seed: int


class Audit:
    """The draws judged at one moment. It changes nothing, and is made anew after each change."""

    def __init__(self, situation: Situation) -> None:
        self._now = now = situation
        self._unit = float(now.knowledge.loss.unit)
        self._gap = (now.tolerance + 1) * self._unit
        self._goal = -log(1 - now.confidence)
        self._cells_left = self._per_row(np.ones(len(now.askable)))
        # Draws from before an undo wait until the race is as far again.
        self._draws = list(takewhile(lambda draw: draw.step <= now.step, now.draws.made))
        self._rounds: list[Bets] = []
        self.pending: list[Draw] = []
        """The draws whose rows are still to be asked about, in order."""
        self._settled = 0
        retractions, first = now.draws.retractions(), 0
        for _, group in groupby(self._draws, key=lambda draw: draw.round):
            draws = list(group)
            self._judge(draws, retractions[first : first + len(draws)])
            first += len(draws)

    def _per_row(self, of_questions: Floats) -> Floats:
        knowledge = self._now.knowledge
        weights = of_questions * self._now.askable
        return np.bincount(knowledge.questions.row, weights, len(knowledge.table)).astype(float)

    def _judge(self, draws: list[Draw], retractions: Ints) -> None:
        """Add a round. Its draws count in order, up to the first one that is pending."""
        knowledge, rows = self._now.knowledge, [draw.row for draw in draws]
        lowest, highest = (terms[rows] for terms in self._now.terms.of(draws[0].leader))
        swing = 2 * self._unit * float(knowledge.loss.worst.max())
        bets = Bets.of(draws, lowest * self._unit, retractions, swing)
        is_open = ((lowest < highest) & (bets.rates > 0)).any(axis=1) & (self._cells_left[rows] > 0)
        waiting = np.flatnonzero(is_open).tolist()
        self._settled = 0 if self.pending else min(waiting, default=len(draws))
        self.pending += [draws[at] for at in waiting]
        self._rounds.append(bets)

    @cached_property
    def leader(self) -> int | None:
        """The model that the last round bets on, unless that round can no longer end the race."""
        if not self._draws or self._gap < self._rounds[-1].gaps[0, 0]:
            return None
        leader = self._draws[-1].leader
        return leader if self._now.knowledge.standing.is_undominated[leader] else None

    @cached_property
    def _needed(self) -> Floats:
        """Per model, the log of the factor that its wealth lacks; 0 once it has been enough."""
        opening = opening_wealth(self._rounds[:-1], len(self._now.knowledge.pool))
        wealth = np.vstack([opening, opening + self._rounds[-1].growth(self._gap)[: self._settled]])
        return np.where(wealth.max(axis=0) >= self._goal, 0, self._goal - wealth[-1])

    def _needed_against(self, leader: int, needed: Floats) -> Floats:
        """`needed`, with 0 for the rivals that the bounds clear. The best model is undominated."""
        standing = self._now.knowledge.standing
        is_threat = standing.is_undominated & (standing.pairs[:, leader] < -self._now.tolerance)
        return np.asarray(needed * is_threat)

    @property
    def is_confident(self) -> bool:
        return self.leader is not None and not self._needed_against(self.leader, self._needed).any()

    def progress(self) -> AuditProgress:
        is_drawn = bool(self.pending) and not self.is_confident
        if self.leader is None:
            return AuditProgress(0, 0.0, is_drawn)
        needed = self._needed_against(self.leader, self._needed)
        share = max(0.0, 1 - float(needed.max()) / self._goal)
        return AuditProgress(self._settled, share, is_drawn)

    def _plan(self, leader: int, needed: Floats) -> Plan | None:
        """None if no row is left that could tell."""
        now, guesses, unit = self._now, self._now.strategy.guesses, np.float32(self._unit)
        rivals = np.flatnonzero(self._needed_against(leader, needed))
        lowest, highest = (terms.take(rivals, axis=1) for terms in now.terms.of(leader))
        rows = np.flatnonzero((lowest < highest).any(axis=1) & (self._cells_left > 0))
        if not len(rows):
            return None
        floors, widths = (
            lowest[rows].astype(np.float32),
            (highest - lowest)[rows].astype(np.float32),
        )
        mean, square = (part.take(rivals, axis=1) for part in guesses.differences(leader, rows))
        return plan(
            Contest(
                leader,
                rivals,
                rows,
                rises=np.minimum(np.maximum(mean - floors, 0.01 * widths), widths) * unit,
                variances=np.maximum(square - mean**2, 0) * (widths > 0) * unit**2,
                allowance=-self._gap - lowest.sum(axis=0, dtype=float) * self._unit,
                needed=needed[rivals],
                uncertainty=guesses.outlook().apart(leader)[1][rivals] * self._unit,
                prices=np.maximum(self._per_row(now.prices)[rows], 1e-9),
            )
        )

    @cached_property
    def _choice(self) -> tuple[Plan | None, int]:
        """The plan for the next draw, and its round: the present one or a new one."""
        number = self._draws[-1].round if self._draws else -1
        present = None if self.leader is None else self._plan(self.leader, self._needed)
        if self.pending:
            return present, number
        favourite = self._now.strategy.guesses.estimate().leader
        needed = self._goal - opening_wealth(self._rounds, len(self._now.knowledge.pool))
        if present is not None and not self._may_be_quicker(favourite, needed):
            return present, number
        new = self._plan(favourite, needed)
        if new is not None and (present is None or new.draws_left <= _SWITCH * present.draws_left):
            return new, number + 1
        return present, number

    def _may_be_quicker(self, favourite: int, needed: Floats) -> bool:
        """Whether a new round is worth planning: for a fresh stake, or for a doubted leader."""
        assert self.leader is not None
        if favourite == self.leader:
            return bool((needed < self._needed).any())
        return self._chance_of_being_outside(self.leader) > _DOUBTED

    def _chance_of_being_outside(self, model: int) -> float:
        outlook = self._now.strategy.guesses.outlook()
        drawn = (outlook.means + outlook.deviations).round()
        best = drawn[:, self._now.knowledge.standing.undominated].min(axis=1)
        return float((drawn[:, model] - best > self._now.tolerance).mean())

    @property
    def _is_searching(self) -> bool:
        """Until the first draw, the strategy looks for a leader that is likely to be cleared."""
        now = self._now
        if self._draws or now.step >= LONGEST_SEARCH:
            return False
        favourite = now.strategy.guesses.estimate().leader
        return now.step < SEARCH or self._chance_of_being_outside(favourite) > _READY

    def answers_left(self) -> int | None:
        """A forecast; None if the bets have no row to draw."""
        if self.pending:
            last = self.pending[-1]
            return max(last.forecast - (self._now.step - last.step), 1)
        chosen, _ = self._choice
        return None if chosen is None else self._forecast(chosen)

    def _forecast(self, chosen: Plan) -> int:
        per_draw = chosen.chances @ self._cells_left[chosen.contest.rows]
        return max(SEARCH - self._now.step, 0) + ceil(chosen.draws_left * per_draw)

    @property
    def pending_questions(self) -> int:
        return int(self._cells_left[list({draw.row for draw in self.pending})].sum())

    def next_draws(self, questions: int = 1) -> list[Draw]:
        """Draws under one plan, until this many questions are pending. There may be none."""
        now = self._now
        rows = {draw.row for draw in self.pending}
        count = self.pending_questions
        is_behind = len(self._draws) < len(now.draws.made)
        if count >= questions or is_behind or self._is_searching:
            return []
        chosen, number = self._choice
        if chosen is None or self._is_proof_quicker(chosen):
            return []
        draws: list[Draw] = []
        below = np.cumsum(chosen.chances)
        # A row that comes up again counts again, and costs no question.
        while count < questions and len(self.pending) + len(draws) < min(
            3 * questions, _MOST_PENDING
        ):
            lot = np.random.default_rng([now.seed, _DRAW_STREAM, len(self._draws) + len(draws)])
            at = int(np.searchsorted(below[:-1], lot.random() * below[-1], side="right"))
            draws.append(self._draw(chosen, at, number))
            if draws[-1].row not in rows:
                rows.add(draws[-1].row)
                count += self._cells_left[draws[-1].row]
        return draws

    def _is_proof_quicker(self, chosen: Plan) -> bool:
        now = self._now
        to_proof = now.strategy.guesses.answers_to_proof(chosen.contest.leader, now.tolerance)
        return to_proof < self._forecast(chosen)

    def _draw(self, chosen: Plan, at: int, number: int) -> Draw:
        contest, (rates, bases) = chosen.contest, chosen.bets
        row = int(contest.rows[at])
        return Draw(
            row=row,
            chance=float(chosen.chances[at]),
            step=self._now.step,
            round=number,
            leader=contest.leader,
            gap=self._gap,
            rivals=contest.rivals,
            rate=rates,
            base=bases[at].copy(),
            floor=self._now.terms.of(contest.leader)[0][row, contest.rivals] * self._unit,
            forecast=self._forecast(chosen),
        )
