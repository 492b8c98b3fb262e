"""A race on 10,000 rows against one on 1,000, each in a fresh process."""

from statistics import median

from race_tui import Recipe
from tests.benchmarks.races import blurred, started, step_times
from tests.benchmarks.result import Result
from tests.benchmarks.timing import in_fresh_processes, peak_bytes, timed


def _costs(rows: int) -> tuple[float, float, int]:
    simulation = blurred(rows, "features")
    started(blurred(50, "features"), Recipe(size=2))  # So that no import is timed.
    set_up, race = timed(started, simulation, Recipe())
    return set_up, median(step_times(race, simulation, 1_000)), peak_bytes()


def measure() -> list[Result]:
    small, large = in_fresh_processes(_costs, (1_000, 10_000))
    costs = zip(("set-up", "median step", "peak memory"), large, small, strict=True)
    return [
        *(Result(f"intervals: {what}, 10,000 rows / 1,000", a / b, 12) for what, a, b in costs),
        Result("intervals, 10,000 rows: peak memory in GiB", large[2] / 2**30, 2),
    ]
