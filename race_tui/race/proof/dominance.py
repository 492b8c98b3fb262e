"""The rules by which one model eliminates another."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from race_tui.models.linear.pool import LinearPool
from race_tui.models.linear.published import PublishedPool
from race_tui.models.pool import Pool
from race_tui.race.proof.bounds import Bounds
from race_tui.race.proof.effects import Separations, exact_separations, published_separations
from race_tui.support.arrays import Ints
from race_tui.support.errors import Fix, InputError


def _interval_gaps(bounds: Bounds) -> Ints:
    gaps = bounds.low[:, None] - bounds.high
    np.fill_diagonal(gaps, 0)
    return gaps


def check_published(kind: type[Pool], classes: int) -> None:
    if not issubclass(kind, LinearPool) or classes != 2:
        raise InputError(
            "'published' compares the scores of linear models of two classes, and so cannot "
            "compare these models",
            field="dominance",
            fixes=[Fix("dominance", "exact", "to compare any models")],
        )


def _as_published(pool: Pool) -> Pool:
    check_published(type(pool), len(pool.layout.classes))
    assert isinstance(pool, LinearPool)
    return PublishedPool(pool.names, pool.layout, pool.planes)


@dataclass(frozen=True)
class Dominance:
    """A rule of elimination. Every rule is safe, and the default one is the tightest."""

    judge: Callable[[Pool], Pool] = lambda pool: pool
    """The pool as this rule studies it."""
    pairs: Callable[[Bounds], Ints] = lambda bounds: bounds.pairs
    separations: Separations = exact_separations
    is_exact_on_numbers: bool = True
    is_exact_on_choices: bool = True
    """On open categories and labels."""


DOMINANCE = {
    "exact": Dominance(),
    "published": Dominance(
        judge=_as_published, separations=published_separations, is_exact_on_numbers=False
    ),
    "intervals": Dominance(
        pairs=_interval_gaps, is_exact_on_numbers=False, is_exact_on_choices=False
    ),
}
