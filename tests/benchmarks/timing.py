"""How every benchmark measures time and memory.

Time is CPU time, which other programs hardly disturb. Only the first frame and the race on busy
cores are timed by the wall clock, since there the waiting is the point.
"""

import resource
import sys
import time
import tracemalloc
from collections.abc import Callable, Iterable
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from statistics import median

THREAD_VARIABLES = ("OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "OMP_NUM_THREADS")


def cpu_time() -> float:
    """Seconds used so far by this process and by its children that have ended."""
    children = resource.getrusage(resource.RUSAGE_CHILDREN)
    return time.process_time() + children.ru_utime + children.ru_stime


def timed(work: Callable, *arguments) -> tuple:
    """The seconds that `work(*arguments)` takes, and what it returns."""
    start = cpu_time()
    result = work(*arguments)
    return cpu_time() - start, result


def seconds(work: Callable, *arguments) -> float:
    return timed(work, *arguments)[0]


def median_seconds(work: Callable, repeats: int) -> float:
    return median(seconds(work) for _ in range(repeats))


def peak_bytes() -> int:
    """The most memory that this process has held."""
    unit = 1 if sys.platform == "darwin" else 1024
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * unit


def allocated_bytes(work: Callable, *arguments) -> int:
    """The most memory that `work(*arguments)` itself holds at once."""
    tracemalloc.start()
    work(*arguments)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak


def in_fresh_processes(work: Callable, arguments: Iterable) -> list:
    """`work` on each argument, in turn, so that each has a `peak_bytes` of its own."""
    with ProcessPoolExecutor(1, get_context("spawn"), max_tasks_per_child=1) as fresh:
        return list(fresh.map(work, arguments))
