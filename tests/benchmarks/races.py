"""The problems that the speed benchmarks race on, and how a step is timed."""

import gc

import numpy as np
from sklearn.datasets import make_classification

from race_tui import Blurring, Race, Recipe, blur, reply, table_from_arrays, train_pool
from race_tui.race.moves import Move
from race_tui.race.simulation.blurring import Simulation
from tests.benchmarks.timing import seconds


def synthetic(rows: int) -> tuple[np.ndarray, np.ndarray]:
    return make_classification(rows, n_features=20, n_informative=10, random_state=0)


def blurred(rows: int, what: str) -> Simulation:
    points, labels = synthetic(rows)
    return blur(table_from_arrays(points, labels=labels), Blurring(what, train_share=1))


def started(simulation: Simulation, recipe: Recipe) -> Race:
    race = Race(simulation.table, train_pool(simulation.table, recipe))
    race.snapshot()
    return race


def step(race: Race, move: Move) -> None:
    """From an answer to the next full ranking."""
    race.make(move)
    race.snapshot().ranking[:20]


def step_times(race: Race, simulation: Simulation, most: float = np.inf) -> list[float]:
    """The seconds of each step, until the race ends or has taken `most`."""
    # Else Python now and then spends 0.1 s on the imported libraries.
    gc.freeze()
    times = []
    while len(times) < most and race.status == "running":
        move = reply(simulation.truth, race.snapshot().ranking[0])
        times.append(seconds(step, race, move))
    return times
