"""When to draw a row, for which leader, and when the race may stop as confident."""

from functools import cached_property
from itertools import groupby, takewhile
from math import ceil, log

import numpy as np

from race_tui.race.confidence.draws import Draw, shortened
from race_tui.race.confidence.plan import Plan, plan
from race_tui.race.confidence.wealth import Round, opening_wealth
from race_tui.race.engine import Engine
from race_tui.race.goal import Goal
from race_tui.support.arrays import Bools, Floats, Ints

SEARCH, LONGEST_SEARCH = 20, 100
"""The fewest and the most answers spent on finding a good leader before the first bet."""
_SEARCH_PER_DRAW = 0.5
"""A longer search goes on until its answers are this share of the draws forecast to follow."""
_DOUBTED = 0.1
"""Above this chance of being outside the tolerance, a leader is not bet on, or may be replaced."""
_SWITCH = 0.7
"""A new round starts if it is forecast to take at most this share of the present one's draws."""
_MOST_PENDING = 5_000
"""Each draw is logged with a bet per rival, so a sheet of a whole table stops drawing here."""
_DRAW_STREAM = 11


def lot(seed: int, number: int) -> float:
    """The uniform number behind a race's draw. It is the only randomness in an audit."""
    return np.random.default_rng([seed, _DRAW_STREAM, number]).random()


class Audit:
    """The draws judged at one moment. It changes nothing, and is made anew after each change."""

    def __init__(self, engine: Engine, goal: Goal, confidence: float, askable: Bools) -> None:
        """`askable` marks the questions that are open and not skipped."""
        self._engine, self._knowledge, record = engine, engine.knowledge, engine.record
        self._goal, self._hypotheses = goal, engine.hypotheses(goal)
        self._askable, self._step = askable, record.step
        self._gap = (goal.tolerance + 1) * float(self._knowledge.loss.unit)
        self._enough = -log(1 - confidence)
        self._cells_left = self._per_row(np.ones(len(askable)))
        # After an undo, ignore the draws that were made at later steps.
        self._draws = list(takewhile(lambda draw: draw.step <= self._step, record.draws.made))
        self._rounds: list[Round] = []
        self.pending: list[Draw] = []
        """The draws whose rows are still to be asked about, in order."""
        self._settled = 0
        retractions, first = record.draws.retractions(), 0
        for _, group in groupby(self._draws, key=lambda draw: draw.round):
            draws = list(group)
            self._judge(draws, retractions[first : first + len(draws)])
            first += len(draws)

    def _per_row(self, of_questions: Floats) -> Floats:
        knowledge, weights = self._knowledge, of_questions * self._askable
        return np.bincount(knowledge.questions.row, weights, len(knowledge.table)).astype(float)

    def _judge(self, draws: list[Draw], retractions: Ints) -> None:
        """Add a round. Its draws count in order, up to the first one that is pending."""
        bets = Round(draws, self._hypotheses, retractions)
        is_askable = self._cells_left[[draw.row for draw in draws]] > 0
        waiting = np.flatnonzero(bets.is_open & is_askable).tolist()
        self._settled = 0 if self.pending else min(waiting, default=len(draws))
        self.pending += [draws[at] for at in waiting]
        self._rounds.append(bets)

    @cached_property
    def leader(self) -> int | None:
        """The model that the last round bets on, unless that round can no longer end the race."""
        if not self._draws or self._gap < self._rounds[-1].first_gap:
            return None
        leader = self._draws[-1].leader
        return leader if self._goal.can_win(self._knowledge.standing, leader) else None

    @cached_property
    def _needed(self) -> Floats:
        """Per hypothesis, the log of the factor that its wealth lacks; 0 once it was enough."""
        opening = opening_wealth(self._rounds[:-1], len(self._hypotheses))
        growth, peak = self._rounds[-1].growth(self._gap, self._settled)
        return np.where(opening + peak >= self._enough, 0, self._enough - opening - growth)

    @cached_property
    def _most_needed(self) -> float:
        """Of the hypotheses that the bounds leave."""
        if self.leader is None:
            return self._enough
        return float((self._needed * self._hypotheses.possible(self._goal, self.leader)).max())

    @property
    def is_confident(self) -> bool:
        return self._most_needed == 0

    def _plan(self, leader: int, needed: Floats) -> Plan | None:
        """None if no row is left that could tell."""
        engine, hypotheses = self._engine, self._hypotheses
        prices = np.maximum(self._per_row(engine.prices), 1e-9) * (self._cells_left > 0)
        needed = needed * hypotheses.possible(self._goal, leader)
        contest = hypotheses.contest(self._goal, leader, needed, engine.strategy.guesses, prices)
        return None if contest is None else plan(contest)

    @cached_property
    def _favourite(self) -> int:
        estimate = self._engine.strategy.guesses.outlook().estimate
        return self._goal.favourite(self._knowledge.standing, estimate.leader, estimate.loss)

    @cached_property
    def _choice(self) -> tuple[Plan | None, int]:
        """The plan for the next draw, and its round: the present one or a new one."""
        number = self._draws[-1].round if self._draws else -1
        present = None if self.leader is None else self._plan(self.leader, self._needed)
        if self.pending:
            return present, number
        needed = self._enough - opening_wealth(self._rounds, len(self._hypotheses))
        if present is not None and not self._may_be_quicker(needed):
            return present, number
        new = self._plan(self._favourite, needed)
        if new is not None and (present is None or new.draws_left <= _SWITCH * present.draws_left):
            return new, number + 1
        return present, number

    def _may_be_quicker(self, needed: Floats) -> bool:
        """Whether a new round is worth planning: for a fresh stake, or for a doubted leader."""
        assert self.leader is not None
        if self._favourite == self.leader:
            return bool((needed < self._needed).any())
        return self._favourite == self._goal.incumbent or self._is_doubted(self.leader)

    def _is_doubted(self, model: int) -> bool:
        outlook = self._engine.strategy.guesses.outlook()
        return outlook.chance_beyond(model, self._goal.tolerance) > _DOUBTED

    @property
    def _search_left(self) -> int:
        """Of the shortest search. Labels that an earlier race asked for count towards it."""
        return max(SEARCH - self._step - len(self._engine.strategy.reused), 0)

    @property
    def _is_searching(self) -> bool:
        """Until the first draw, the strategy looks for a leader that is likely to win."""
        if self._draws:
            return False
        if self._step < LONGEST_SEARCH and (
            self._search_left > 0 or self._is_doubted(self._favourite)
        ):
            return True
        longest = self._hypotheses.search_factor * LONGEST_SEARCH
        if self._step >= longest or (chosen := self._choice[0]) is None:
            return False
        return self._step < _SEARCH_PER_DRAW * chosen.draws_left

    def answers_left(self) -> int | None:
        """A forecast; None if the bets have no row to draw."""
        if self.pending:
            last = self.pending[-1]
            return max(last.forecast - (self._step - last.step), 1)
        chosen, _ = self._choice
        return None if chosen is None else self._forecast(chosen)

    def _forecast(self, chosen: Plan) -> int:
        per_draw = chosen.row_chances @ self._cells_left[chosen.contest.rows]
        return self._search_left + ceil((chosen.draws_left + chosen.contest.later_draws) * per_draw)

    def next_draws(self, questions: int = 1) -> list[Draw]:
        """Draws under one plan, until this many questions are pending. There may be none."""
        rows = {draw.row for draw in self.pending}
        count = self._cells_left[list(rows)].sum()
        is_behind = len(self._draws) < len(self._engine.record.draws.made)
        if count >= questions or is_behind or self._is_searching:
            return []
        chosen, number = self._choice
        if chosen is None or self._is_proof_quicker(chosen):
            return []
        draws: list[Draw] = []
        below = np.cumsum(chosen.row_chances)
        questions = max(questions, self._hypotheses.rows_per_plan)
        most = min(3 * questions, _MOST_PENDING) - len(self.pending)
        # A row that comes up again counts again, and costs no question.
        while count < questions and len(draws) < most:
            point = lot(self._engine.record.draw_seed, len(self._draws) + len(draws)) * below[-1]
            at = int(np.searchsorted(below[:-1], point, side="right"))
            draws.append(self._draw(chosen, at, number))
            if draws[-1].row not in rows:
                rows.add(draws[-1].row)
                count += self._cells_left[draws[-1].row]
        return draws

    def _is_proof_quicker(self, chosen: Plan) -> bool:
        if not self._hypotheses.gives_way_to_proof:
            return False
        guesses, leader = self._engine.strategy.guesses, chosen.contest.leader
        return guesses.answers_to_proof(leader, self._goal.tolerance) < self._forecast(chosen)

    def _draw(self, chosen: Plan, at: int, number: int) -> Draw:
        contest, (rates, bases) = chosen.contest, chosen.bets
        group = np.searchsorted(contest.sizes.cumsum(), at, side="right")
        return Draw(
            row=int(contest.rows[at]),
            chance=float(chosen.row_chances[at]),
            step=self._step,
            round=number,
            leader=contest.leader,
            gap=self._gap,
            on=contest.hypotheses,
            rate=rates,
            base=shortened(bases[group]),
            term=contest.terms[group].copy(),
            forecast=self._forecast(chosen),
        )
