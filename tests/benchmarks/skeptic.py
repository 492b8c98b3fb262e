"""Exact decisions against one tree walk per comparison, and the ensemble against plain forests."""

from itertools import product

import numpy as np
from sklearn.datasets import make_multilabel_classification
from sklearn.ensemble import RandomForestClassifier

from race_tui.skeptic import CredalTree, EnsembleCredalClassifier
from race_tui.skeptic.sets.dependent import MOST_LABELS, MOST_UNDECIDED
from race_tui.skeptic.sets.vectors import VectorSet, signs_of, spelled
from tests.benchmarks.result import Result
from tests.benchmarks.timing import allocated_bytes, cpu_time, median_seconds, timed

LABELS = 10
F1_LABELS = 8


def separate_walks(bounds) -> tuple[list[str], float]:
    """The maximal set by Proposition 3 as published, and the seconds spent in its walks alone."""
    tree = CredalTree(bounds)
    leaves = signs_of(list(VectorSet("*" * LABELS)), LABELS).astype(float)
    beaten = np.zeros(len(leaves), dtype=bool)
    seconds = 0.0
    for signs in map(np.array, product((-1.0, 0.0, 1.0), repeat=LABELS)):
        gains = leaves @ signs
        walk, lower = timed(tree.lower_expectation, gains)
        seconds += walk
        if lower > 0:
            beaten |= gains == -abs(signs).sum()
    return [spelled(code, LABELS) for code in np.flatnonzero(~beaten)], seconds


def f1_speedup() -> float:
    """Against walking the tree for every pair of vectors, until one beats the other."""
    centres = np.random.default_rng(0).random((2**F1_LABELS - 1, 1))
    tree = CredalTree(np.clip(centres + np.array([-0.25, 0.25]), 0, 1))
    ones = (signs_of(list(VectorSet("*" * F1_LABELS)), F1_LABELS) > 0).astype(float)
    scores = 2 * ones @ ones.T / np.maximum(ones.sum(axis=1) + ones.sum(axis=1)[:, None], 1)
    scores[0, 0] = 1
    start = cpu_time()
    maximal = [
        spelled(code, F1_LABELS)
        for code, own in enumerate(scores)
        if not any(tree.lower_expectation(other - own) > 1e-12 for other in scores)
    ]
    middle = cpu_time()
    assert list(tree.maximal_f1()) == maximal
    return (middle - start) / (cpu_time() - middle)


def ensemble_cost() -> float:
    """Fitting and predicting with all the members, against one random forest per label."""
    X, y = make_multilabel_classification(1500, 100, n_classes=10, random_state=0)
    start = cpu_time()
    EnsembleCredalClassifier().fit(X[:1000], y[:1000]).predict(X[1000:])
    middle = cpu_time()
    for label in y[:1000].T:
        RandomForestClassifier(random_state=0).fit(X[:1000], label).predict_proba(X[1000:])
    return (middle - start) / (cpu_time() - middle)


def measure() -> list[Result]:
    # Each label leans towards the one before it, so all are undecided and nothing can be skipped.
    bounds = np.random.default_rng(0).uniform(0, 0.01, (2**LABELS - 1, 1)) + np.array([0, 0.01])
    bounds[0], bounds[1::2], bounds[2::2] = (0.1, 0.9), bounds[1::2] + 0.01, bounds[2::2] + 0.97
    assert CredalTree(bounds).outer == "*" * LABELS
    maximal, slow = separate_walks(bounds)
    assert list(CredalTree(bounds).decide()) == maximal
    fast = median_seconds(lambda: CredalTree(bounds).decide(), 21)

    # Decided labels cost most when they come first.
    largest = np.tile([0.3, 0.7], (2**MOST_LABELS - 1, 1))
    largest[: 2 ** (MOST_LABELS - MOST_UNDECIDED) - 1] = 0.7, 0.8
    peak = allocated_bytes(lambda: CredalTree(largest).decide())
    return [
        Result(
            f"exact inference on {LABELS} labels, times faster", slow / fast, 100, at_least=True
        ),
        Result("memory allocated at the limit, as a share of 2 GiB", peak / 2**31, 1),
        Result(f"exact F1 on {F1_LABELS} labels, times faster", f1_speedup(), 10, at_least=True),
        Result("the ensemble's time, as a share of one forest per label", ensemble_cost(), 1),
    ]
