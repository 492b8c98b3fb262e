"""A race while other programs keep every core busy, against the same race on one BLAS thread.

It runs from Python, where only the engine can limit the threads, and is timed by the wall clock.
"""

import os
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from statistics import median

from race_tui import Recipe
from tests.benchmarks.races import blurred, started, step_times
from tests.benchmarks.result import Result
from tests.benchmarks.timing import THREAD_VARIABLES

FAMILIES = ("svm", "logistic", "learners")
ROWS, STEPS, ROUNDS = 1_000, 100, 3


@contextmanager
def busy_cores() -> Iterator[None]:
    spin = f"import os\nwhile os.getppid() == {os.getpid()}: pass"
    with ExitStack() as stack:
        for _ in range(os.cpu_count()):
            stack.callback(stack.enter_context(subprocess.Popen([sys.executable, "-c", spin])).kill)
        yield


def wall_seconds(family: str) -> float:
    """Training, the first question and some steps, but no import."""
    started(blurred(100, "features"), Recipe(family))
    simulation, start = blurred(ROWS, "features"), time.perf_counter()
    step_times(started(simulation, Recipe(family)), simulation, STEPS)
    return time.perf_counter() - start


def slowdown(family: str) -> float:
    """Each race has a process of its own, since the libraries read the variables as they load."""
    unlimited = {name: text for name, text in os.environ.items() if name not in THREAD_VARIABLES}
    limited = unlimited | dict.fromkeys(THREAD_VARIABLES, "1")
    command = [sys.executable, "-m", "tests.benchmarks.busy", family]

    def run(environment: dict[str, str]) -> float:
        return float(subprocess.check_output(command, env=environment))

    return median(run(unlimited) / run(limited) for _ in range(ROUNDS))


def measure() -> list[Result]:
    with busy_cores():
        return [
            Result(f"busy cores, {family}: default threads / one thread", slowdown(family), 1.2)
            for family in FAMILIES
        ]


if __name__ == "__main__":
    print(wall_seconds(sys.argv[1]))
