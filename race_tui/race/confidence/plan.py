"""Each row's chance of being drawn and the size of each bet, chosen to finish soonest.

A bet multiplies a wealth by `base + rate * rise / chance`, for the drawn row's base, rise and
chance. It is fair if `sum(chance * base) + rate * allowance` is 1, and `Plan.bets` makes it so.
Everything else here rests on guesses, and a bad guess only slows the race.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from race_tui.race.confidence.draws import shortened
from race_tui.support.arrays import Floats, Ints

_LEAST_BASE = 0.1
"""Lower bound on a bet's factor, before it is made fair."""
_MISTRUST = 0.25
"""Shrinkage of the estimated margin, as in fractional Kelly betting: overbetting costs most."""
_SPREAD = 0.15
"""Weight of a row's squared mean rise, beside its variance, in its sampling probability."""
_MODEST_MARGIN = 0.5
"""Bets assume that the leader is ahead by at least this many standard deviations. If it is not
ahead at all, no size of bet would win."""
_RATE_BITS = 5
_PASSES, _SAMPLED_GROUPS = 3, 192


@dataclass(frozen=True, eq=False)
class Contest:
    """A leader against the hypotheses that are not yet rejected, on the rows that can still tell.

    A row's rise is its part of a hypothesis's sum, less the lowest that this can be. If the
    hypothesis is true, its rises sum to at most its `allowance`. Rows that are alike may be
    planned as one group, and then share its chance.
    """

    leader: int
    hypotheses: Ints
    rows: Ints
    """Group after group."""
    sizes: Ints
    """Per group, its count of rows."""
    terms: Floats
    """Groups by hypotheses, like `rises` and `variances`: what a bet on one row is judged by."""
    rises: Floats
    """Guessed, and 0 or more: one row's, times the group's size."""
    variances: Floats
    allowance: Floats
    """Per hypothesis, like `needed` and `uncertainty`."""
    needed: Floats
    """The log of the factor by which its wealth has yet to grow."""
    uncertainty: Floats
    """The standard deviation of the guess at its summed rises."""
    prices: Floats
    """Per group, what settling one row is expected to cost."""
    later_draws: float = 0
    """A forecast, for the hypotheses that wait their turn to be bet on."""


@dataclass(frozen=True, eq=False)
class Plan:
    """How to draw and bet in a contest."""

    contest: Contest
    chances: Floats
    """Per group of the contest. Each is above 0, and they sum to 1."""
    wanted_rates: Floats
    """Per hypothesis, before the bets are made fair."""
    trust: Floats
    """Per hypothesis, the shrinkage factor on its estimated rises."""
    draws_left: float
    """A forecast."""

    @cached_property
    def row_chances(self) -> Floats:
        """Per row of the contest."""
        return np.asarray((self.chances / self.contest.sizes).repeat(self.contest.sizes))

    @cached_property
    def bets(self) -> tuple[Floats, Floats]:
        """The rates by hypothesis, and the bases as groups by hypotheses."""
        contest = self.contest
        heights, odds = _two_outcomes(contest.rises, contest.variances)
        stakes = heights * self.wanted_rates.astype(np.float32) / np.float32(self.chances[:, None])
        bases = _best_bases(stakes, odds * self.trust.astype(np.float32)).astype(float)
        allowance, mean_base = np.maximum(contest.allowance, 0), self.chances @ bases
        rates = shortened(
            self.wanted_rates / (mean_base + self.wanted_rates * allowance), _RATE_BITS
        )
        return rates, bases * ((1 - rates * allowance) / mean_base)


def plan(contest: Contest) -> Plan:
    """Minimise the longest expected stopping time, by multiplicative weights on the hypotheses."""
    needed, totals = np.maximum(contest.needed, 0.1), contest.rises.sum(axis=0, dtype=float) + 1e-9
    margins = np.maximum(totals - contest.allowance, _MODEST_MARGIN * contest.uncertainty)
    # Normalised by the summed rises, so that the plan is invariant to the scale of the loss.
    margins = (margins / totals).clip(1e-4, 0.95)
    spread = (contest.variances + _SPREAD * contest.rises**2) / np.float32(totals**2)
    spread += 1e-3 * spread.mean(axis=0) + 1e-20
    weights, trust, rates = needed / margins**2, 1 - _MISTRUST * margins, 1 / (1 - margins)
    for _ in range(_PASSES):
        weighted = spread @ np.float32(weights / weights.max())
        chances = np.sqrt(weighted / contest.prices, dtype=float) + 1e-30
        chances /= chances.sum()
        rates, growth, leaving = _tried(contest, chances, 1 - margins, trust, rates)
        draws = 1 / (np.maximum(growth, 0) / needed + leaving + 1e-9)
        weights *= np.maximum(draws / draws.max(), 0.2) ** 1.5
    return Plan(contest, chances, rates / totals, trust, float(draws.max()))


def _two_outcomes(rises: Floats, variances: Floats) -> tuple[Floats, Floats]:
    """The two-point distribution on 0 and a height that has these moments: heights and chances."""
    squares = variances + rises**2 + 1e-30
    return squares / np.maximum(rises, 1e-15) * (rises > 0), rises**2 / squares


def _best_bases(stakes: Floats, odds: Floats) -> Floats:
    """Kelly's choice of the factor b for no rise, when a rise gives b + stake."""
    rest = 1 - np.minimum(stakes, 1e3)
    bases: Floats = (rest + np.sqrt(rest**2 + 4 * (1 - odds) * (1 - rest))) / 2
    return np.maximum(bases, _LEAST_BASE)


def _tried(
    contest: Contest, chances: Floats, allowance: Floats, trust: Floats, rates: Floats
) -> tuple[Floats, Floats, Floats]:
    """Per hypothesis: better `rates`, their log growth, and the share of rises that a draw settles.

    `allowance` and `rates` are in shares of the summed rises. It samples the groups systematically.
    """
    groups, shares = np.arange(len(chances)), chances
    if len(chances) > _SAMPLED_GROUPS:
        shares = np.full(_SAMPLED_GROUPS, 1 / _SAMPLED_GROUPS)
        groups = np.searchsorted(chances.cumsum(), shares.cumsum() - shares / 2)
    rises, chances = contest.rises[groups].astype(float), chances[groups]
    heights, odds = _two_outcomes(rises, contest.variances[groups])
    per_rate = heights / np.maximum(shares / chances @ rises, 1e-30) / chances[:, None]
    odds = odds * trust
    # Newton's method, from above, for the rate at which the best bases are just fair.
    rates = np.minimum(2 * rates, 1 / allowance)
    for _ in range(4):
        stakes = rates * per_rate
        bases = _best_bases(stakes, odds)
        slopes = (1 - odds - bases) / (2 * bases + stakes - 1) * (bases > _LEAST_BASE)
        excess = shares @ bases + rates * allowance - 1
        slope = shares @ (slopes * per_rate) + allowance
        step = np.where(slope > 0, excess / np.maximum(slope, 1e-12), -rates)
        rates = (rates - step).clip(rates / 4, 1 / allowance)
    stakes = rates * per_rate
    bases = _best_bases(stakes, odds)
    growth = shares @ (np.log(bases) + odds * np.log1p(stakes / bases))
    growth -= np.log(shares @ bases + rates * allowance)
    return rates, growth, (shares * chances / contest.sizes[groups]) @ (odds * per_rate)
