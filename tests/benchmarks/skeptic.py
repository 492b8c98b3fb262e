"""Exact maximality in one shared pass, against one tree walk per comparison."""

import time
import tracemalloc
from itertools import product
from timeit import repeat

import numpy as np

from race_tui.skeptic import CredalTree
from race_tui.skeptic.sets.dependent import MOST_LABELS, MOST_UNDECIDED
from race_tui.skeptic.sets.vectors import VectorSet, signs_of, spelled
from tests.benchmarks.result import Result

LABELS = 10


def separate_walks(bounds) -> tuple[list[str], float]:
    """The maximal set by Proposition 3 as published, and the seconds spent in its walks alone."""
    tree = CredalTree(bounds)
    leaves = signs_of(list(VectorSet("*" * LABELS)), LABELS).astype(float)
    beaten = np.zeros(len(leaves), dtype=bool)
    seconds = 0.0
    for signs in map(np.array, product((-1.0, 0.0, 1.0), repeat=LABELS)):
        gains = leaves @ signs
        start = time.perf_counter()
        lower = tree.lower_expectation(gains)
        seconds += time.perf_counter() - start
        if lower > 0:
            beaten |= gains == -abs(signs).sum()
    return [spelled(code, LABELS) for code in np.flatnonzero(~beaten)], seconds


def measure() -> list[Result]:
    # Each label leans towards the one before it, so all are undecided and nothing can be skipped.
    bounds = np.random.default_rng(0).uniform(0, 0.01, (2**LABELS - 1, 1)) + np.array([0, 0.01])
    bounds[0], bounds[1::2], bounds[2::2] = (0.1, 0.9), bounds[1::2] + 0.01, bounds[2::2] + 0.97
    assert CredalTree(bounds).outer == "*" * LABELS
    maximal, slow = separate_walks(bounds)
    assert list(CredalTree(bounds).decide()) == maximal
    fast = float(np.median(repeat(lambda: CredalTree(bounds).decide(), number=1, repeat=21)))

    # Decided labels cost most when they come first.
    largest = np.tile([0.3, 0.7], (2**MOST_LABELS - 1, 1))
    largest[: 2 ** (MOST_LABELS - MOST_UNDECIDED) - 1] = 0.7, 0.8
    tracemalloc.start()
    CredalTree(largest).decide()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return [
        Result(
            f"exact inference on {LABELS} labels, times faster", slow / fast, 100, at_least=True
        ),
        Result("memory allocated at the limit, as a share of 2 GiB", peak / 2**31, 1),
    ]
