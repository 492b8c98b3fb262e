"""A race on 10,000 rows against one on 1,000, each in a fresh process."""

import resource
import sys
import time
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from statistics import median

from race_tui import Recipe
from tests.benchmarks.races import blurred, started, step_times
from tests.benchmarks.result import Result


def peak_bytes() -> int:
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * (
        1 if sys.platform == "darwin" else 1024
    )


def _costs(rows: int) -> tuple[float, float, int]:
    simulation = blurred(rows, "features")
    started(blurred(50, "features"), Recipe(size=2))  # So that no import is timed.
    start = time.perf_counter()
    race = started(simulation, Recipe())
    return time.perf_counter() - start, median(step_times(race, simulation, 1_000)), peak_bytes()


def measure() -> list[Result]:
    with ProcessPoolExecutor(1, get_context("spawn"), max_tasks_per_child=1) as fresh:
        small, large = fresh.map(_costs, (1_000, 10_000))
    costs = zip(("set-up", "median step", "peak memory"), large, small, strict=True)
    return [
        *(Result(f"intervals: {what}, 10,000 rows / 1,000", a / b, 12) for what, a, b in costs),
        Result("intervals, 10,000 rows: peak memory in GiB", large[2] / 2**30, 2),
    ]
