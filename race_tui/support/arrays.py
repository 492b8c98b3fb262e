"""Short names for array types, and a few operations that numpy lacks."""

from collections.abc import Hashable, Iterable, Iterator, Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.floating[Any]]
Ints = NDArray[np.integer[Any]]
Bools = NDArray[np.bool_]
Words = NDArray[np.uint64]
"""Sets of up to 64 things, one bit each."""
Arrays = Mapping[str, NDArray[Any]]
"""By name, as an .npz file holds them."""
_ENTRIES_AT_ONCE = 1_000_000


def ranges(starts: Ints, sizes: Ints) -> Ints:
    """`arange(start, start + size)` for each start and size, concatenated."""
    offsets: Ints = np.repeat(starts - (np.cumsum(sizes) - sizes), sizes)
    return offsets + np.arange(len(offsets))


def pair_up(keys: Ints, sorted_keys: Ints, key_count: int) -> tuple[Ints, Ints]:
    """A join: the indices (i, j) of every pair with `keys[i] == sorted_keys[j]`."""
    sizes = np.bincount(sorted_keys, minlength=key_count)
    starts = np.cumsum(sizes) - sizes
    return np.repeat(np.arange(len(keys)), sizes[keys]), ranges(starts[keys], sizes[keys])


def run_starts(keys: Ints) -> Ints:
    """The index at which each run of equal keys starts."""
    is_first = np.ones(len(keys), dtype=bool)
    np.not_equal(keys[1:], keys[:-1], out=is_first[1:])
    return np.flatnonzero(is_first)


def first_equal(keys: Iterable[Hashable]) -> Ints:
    """For each key, the index of the first key that equals it."""
    first: dict[Hashable, int] = {}
    return np.array([first.setdefault(key, at) for at, key in enumerate(keys)], dtype=int)


def pack(flags: Bools) -> Words:
    """Pack the last axis, whose length is a multiple of 64, into 64-bit words."""
    return np.packbits(flags, axis=-1, bitorder="little").view(np.uint64)


def in_batches(rows: Ints, entries_per_row: int) -> Iterator[Ints]:
    """Runs of the rows that keep the work on a large table within bounds."""
    step = 1 + _ENTRIES_AT_ONCE // max(entries_per_row, 1)
    return (rows[start : start + step] for start in range(0, len(rows), step))


def at_most(count: int, rows: Ints, rng: np.random.Generator) -> Ints:
    """All of the rows, or a random `count` of them in rising order."""
    return rows if len(rows) <= count else np.sort(rng.choice(rows, count, replace=False))
