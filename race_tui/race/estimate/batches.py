"""Ways to keep the work on a large table bounded."""

from collections.abc import Iterator

import numpy as np

from race_tui.support.arrays import Ints

_ENTRIES_AT_ONCE = 1_000_000


def in_batches(rows: Ints, entries_per_row: int) -> Iterator[Ints]:
    step = 1 + _ENTRIES_AT_ONCE // max(entries_per_row, 1)
    return (rows[start : start + step] for start in range(0, len(rows), step))


def at_most(count: int, rows: Ints, rng: np.random.Generator) -> Ints:
    """All of the rows, or a random `count` of them in rising order."""
    return rows if len(rows) <= count else np.sort(rng.choice(rows, count, replace=False))
