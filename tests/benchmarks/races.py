"""The problems that the speed benchmarks race on, and how a step is timed."""

import gc
import time

import numpy as np
from sklearn.datasets import make_classification

from race_tui import Blurring, Race, Recipe, blur, reply, table_from_arrays, train_pool
from race_tui.race.simulation.blurring import Simulation


def synthetic(rows: int) -> tuple[np.ndarray, np.ndarray]:
    return make_classification(rows, n_features=20, n_informative=10, random_state=0)


def blurred(rows: int, what: str) -> Simulation:
    points, labels = synthetic(rows)
    return blur(table_from_arrays(points, labels=labels), Blurring(what, train_share=1))


def started(simulation: Simulation, recipe: Recipe) -> Race:
    race = Race(simulation.table, train_pool(simulation.table, recipe))
    race.snapshot()
    return race


def step_times(race: Race, simulation: Simulation, most: float = np.inf) -> list[float]:
    """From each answer to the next full ranking, with the default strategy."""
    # Else Python now and then spends 0.1 s on the imported libraries. timeit leaves that out too.
    gc.freeze()
    times = []
    while len(times) < most and race.status == "running":
        move = reply(simulation.truth, race.snapshot().ranking[0])
        start = time.perf_counter()
        race.make(move)
        race.snapshot().ranking[:20]
        times.append(time.perf_counter() - start)
    return times
