"""The strata of a measurement. They are fixed before its first draw, and never taken back."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from race_tui.support.arrays import Bools, Floats, Ints


def deviations(doubts: Floats) -> Floats:
    """The standard deviations of mistakes that have these chances. None is taken to be 0."""
    return np.sqrt(doubts * (1 - doubts) + 1e-3)


@dataclass(frozen=True, eq=False)
class Survey:
    """Any strata give a valid sample. Good ones, of rows that are alike, give a small one."""

    strata: Ints
    """Per row, numbered from 0 with none empty."""
    doubts: Floats
    """Per stratum, the guessed share of rows that the model gets wrong."""
    first: tuple[int, ...] = ()
    """Rows that were picked at random already. They are the first draws of their strata."""

    @classmethod
    def of(
        cls,
        doubts: Floats,
        kinds: Ints,
        is_settled: Bools,
        pieces: int,
        sampled: Sequence[Ints] = (),
    ) -> Self:
        """Split each kind of row by doubt, into about this many pieces in all.

        Each piece gets an equal share of the rows' standard deviations, and so of the draws
        (Cochran, Sampling Techniques, 5A.7). The settled rows are a stratum of their own, except
        in a set of rows that is `sampled`: that is a stratum, and they are its first draws.
        """
        # Rows of one kind and one doubt stay together.
        level = np.unique(2 * kinds + doubts.round(4), return_inverse=True)[1]
        shares = np.bincount(level, deviations(doubts) * ~is_settled)
        middles = (shares.cumsum() - shares / 2) / (shares.sum() or 1)
        piece = (pieces * middles).astype(int)[level]
        keys = np.where(is_settled, -1, piece * (kinds.max() + 1) + kinds)
        first: list[int] = []
        for rows in sampled:
            keys[rows] = keys.max() + 1
            first += rows[is_settled[rows]].tolist()
        strata = np.unique(keys, return_inverse=True)[1]
        means = np.bincount(strata, doubts) / np.bincount(strata)
        return cls(strata, means.round(4), tuple(first))

    def among(self, counts: Bools) -> "Survey":
        """With the rows that do not count moved to a stratum of their own."""
        kept, strata = np.unique(np.where(counts, self.strata, -1), return_inverse=True)
        return replace(self, strata=strata, doubts=self.doubts[kept])
