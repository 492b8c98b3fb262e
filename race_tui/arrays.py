"""Short names for array types, and two ways to index that numpy lacks."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.floating[Any]]
Ints = NDArray[np.integer[Any]]
Bools = NDArray[np.bool_]


def ranges(starts: Ints, sizes: Ints) -> Ints:
    """The range of each size from each start, end to end."""
    return np.repeat(starts - (np.cumsum(sizes) - sizes), sizes) + np.arange(sizes.sum())


def pair_up(keys: Ints, sorted_keys: Ints, key_count: int) -> tuple[Ints, Ints]:
    """Every pair of places, one in each array, that hold the same key."""
    sizes = np.bincount(sorted_keys, minlength=key_count)
    starts = np.cumsum(sizes) - sizes
    return np.repeat(np.arange(len(keys)), sizes[keys]), ranges(starts[keys], sizes[keys])
