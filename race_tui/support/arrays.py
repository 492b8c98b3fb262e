"""Short names for array types, and a few operations that numpy lacks."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.floating[Any]]
Ints = NDArray[np.integer[Any]]
Bools = NDArray[np.bool_]
Words = NDArray[np.uint64]
"""Sets of up to 64 things, one bit each."""


def ranges(starts: Ints, sizes: Ints) -> Ints:
    """The range of each size from each start, end to end."""
    offsets: Ints = np.repeat(starts - (np.cumsum(sizes) - sizes), sizes)
    return offsets + np.arange(len(offsets))


def pair_up(keys: Ints, sorted_keys: Ints, key_count: int) -> tuple[Ints, Ints]:
    """Every pair of places, one in each array, that hold the same key."""
    sizes = np.bincount(sorted_keys, minlength=key_count)
    starts = np.cumsum(sizes) - sizes
    return np.repeat(np.arange(len(keys)), sizes[keys]), ranges(starts[keys], sizes[keys])


def pack(flags: Bools) -> Words:
    """Each 64 flags of the last axis as one word."""
    return np.packbits(flags, axis=-1, bitorder="little").view(np.uint64)


def unpack(words: Words) -> Bools:
    return np.unpackbits(words.view(np.uint8), axis=-1, bitorder="little").view(bool)
