"""The time from an answer to the next full ranking, against one query of scikit-activeml."""

from collections.abc import Callable
from statistics import median

import numpy as np
from skactiveml.classifier import SklearnClassifier
from skactiveml.pool import QueryByCommittee
from sklearn.linear_model import LogisticRegression

from race_tui import Recipe, blur, read_table
from race_tui.race.simulation.blurring import Simulation
from tests.benchmarks.races import blurred, started, step_times, synthetic
from tests.benchmarks.result import Result
from tests.benchmarks.timing import median_seconds, seconds


def peer_query(rows: int) -> Callable:
    """One query of a fitted committee of 100, with four labels in five missing."""
    points, labels = synthetic(rows)
    rng = np.random.default_rng(0)
    samples = rng.integers(rows // 5, size=(100, rows // 5))
    committee = [
        SklearnClassifier(LogisticRegression(), classes=[0, 1]).fit(points[some], labels[some])
        for some in samples
    ]
    partly = np.where(np.arange(rows) < rows // 5, labels, np.nan)
    strategy = QueryByCommittee(random_state=0)
    return lambda: strategy.query(points, partly, committee, fit_ensemble=False)


def yardstick(rows: int) -> float:
    return median_seconds(peer_query(rows), 9)


def _beside_queries(simulation: Simulation) -> tuple[list[float], float]:
    """The steps, and the median query. They take turns, since the machine's speed drifts."""
    race, query = started(simulation, Recipe()), peer_query(len(simulation.table))
    steps, queries = [], []
    while race.status == "running":
        queries.append(seconds(query))
        steps += step_times(race, simulation, 200)
    return steps, median(queries)


def _times(simulation: Simulation, recipe: Recipe) -> list[float]:
    return step_times(started(simulation, recipe), simulation)


def measure() -> list[Result]:
    labels, large_query = _beside_queries(blurred(10_000, "labels"))
    table = blurred(1_000, "features")
    intervals, query = _beside_queries(table)
    trees = median(_times(table, Recipe("tree")))
    cancer = blur(read_table("breast-cancer").table)
    few, many = (median(_times(cancer, Recipe(size=size))) for size in (100, 1000))
    return [
        Result("labels, 10,000 rows: query / median step", large_query / median(labels), 25, True),
        Result("intervals, 1,000 rows: query / median step", query / median(intervals), 4, True),
        Result("intervals, 1,000 rows: slowest step / query", max(intervals) / query, 1),
        Result("breast-cancer: median step, 1,000 models / 100", many / few, 30),
        Result("intervals, 1,000 rows: median step, trees / SVMs", trees / median(intervals), 5),
    ]
