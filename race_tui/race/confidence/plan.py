"""Each row's chance of being drawn and the size of each bet, chosen to finish soonest.

Guesses steer this. A bad guess slows the race, but the bets stay fair.
"""

from dataclasses import dataclass

import numpy as np

from race_tui.support.arrays import Floats, Ints

_AT_RISK = 0.8
"""The most of its wealth that a rival can lose on one draw."""
_MISTRUST = 0.1
"""The share of a guessed rise's square that is added to its variance."""
_BALANCING_ROUNDS = 8


@dataclass(frozen=True, eq=False)
class Contest:
    """A leader against the rivals that are not yet cleared, on the rows that can still tell.

    A row's rise is loss(rival) - loss(leader), less the lowest that this can be. If the leader is
    outside the tolerance, the best model's rises sum to at most its `allowance`.
    """

    leader: int
    rivals: Ints
    rows: Ints
    floors: Floats
    """Rows by rivals, like `rises` and `variances`: the lowest difference."""
    rises: Floats
    """Guessed, and 0 or more."""
    variances: Floats
    allowance: Floats
    """Per rival."""
    needed: Floats
    """Per rival, the log of the factor by which its wealth has yet to grow."""
    uncertainty: Floats
    """Per rival, the standard deviation of the guess at its summed rises."""
    prices: Floats
    """Per row, what settling it is expected to cost."""


@dataclass(frozen=True, eq=False)
class Plan:
    """How to draw and bet in a contest."""

    contest: Contest
    chances: Floats
    """Per row of the contest. Each is above 0, and they sum to 1."""
    rates: Floats
    """Per rival."""
    draws_left: float
    """A forecast."""
    is_hopeful: bool
    """Whether the leader is guessed to be within the tolerance of every rival."""

    def base(self, at: int) -> Floats:
        """Per rival, the factor if the row at this place is drawn and does not rise."""
        rises = self.contest.rises
        total = rises.sum(axis=0) - rises[at] / self.chances[at]
        return np.asarray(1 + self.rates * (total - self.contest.allowance))


def plan(contest: Contest) -> Plan:
    """Favour the rows of the slowest rivals, until all are expected to take about as long."""
    rises, needed = contest.rises, np.maximum(contest.needed, 0.1)
    guessed = rises.sum(axis=0) - contest.allowance
    # An unsure margin is bet on as a modest one: if it is none, no bet would win anyway.
    margin = np.maximum(guessed, 0.5 * contest.uncertainty + 1e-9)
    spread = contest.variances + _MISTRUST * rises**2
    spread += 1e-3 * spread.mean(axis=0) + 1e-12
    weights = needed / margin**2
    best = None
    for _ in range(_BALANCING_ROUNDS):
        chances = np.sqrt(spread @ weights / contest.prices)
        chances /= chances.sum()
        moment = (1 / chances) @ spread + margin**2
        worst_loss = (rises / chances[:, None]).max(axis=0) - guessed
        rates = np.minimum(margin / moment, _AT_RISK / np.maximum(worst_loss, 1e-9))
        growth = rates * margin - rates**2 * moment / 2
        # Rows leave as they are settled, so later draws tell more.
        draws = 1 / (growth / needed + (chances @ spread) / spread.sum(axis=0))
        if best is None or draws.max() < best.draws_left:
            best = Plan(contest, chances, rates, float(draws.max()), bool((guessed > 0).all()))
        weights = weights * (draws / draws.max()) ** 2 + 1e-12 * weights.max()
    assert best is not None
    return best
