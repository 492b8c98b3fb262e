"""Runs an experiment's independent jobs, and goes on where an interrupted run stopped.

Finished jobs are kept as MessagePack, which unlike JSON holds NaN, and unlike `joblib.Memory`'s
pickles cannot run code.
"""

import hashlib
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import BrokenExecutor
from contextlib import suppress
from dataclasses import dataclass
from fractions import Fraction
from functools import partial
from typing import TypeVar

import numpy as np
from msgspec import DecodeError, msgpack

from race_tui.support import cache
from race_tui.support.errors import InputError
from race_tui.support.progress import Progress, unwatched

Job = TypeVar("Job")
Result = TypeVar("Result")
_Finished = tuple[int, bytes]
"""A job's number and its encoded result."""

_CONNECT_SECONDS = 10
_WORKER_DIED = (
    "a worker process died, most often for lack of memory. Finished work is kept: run the same "
    "command again, with fewer jobs at once"
)


@dataclass(frozen=True)
class Runner:
    """Where jobs run and who watches. None of it changes a result."""

    workers: int | None = 1
    """How many processes; None for one per core."""
    scheduler: str | None = None
    """The address of a Dask cluster to run on instead."""
    progress: Progress = unwatched

    def run(
        self,
        task: str,
        work: Callable[[Job], Result],
        jobs: Sequence[Job],
        result_type: type[Result],
    ) -> list[Result]:
        """`[work(job) for job in jobs]`, reported to `progress` as `task`.

        `work` is a module-level function of its job alone, so a job carries its seed and its
        data: dataclasses (a Table is one), arrays, containers, text and numbers. A result is
        plain data that msgspec can decode as `result_type`, such as a dataclass of numbers and
        lists. An array in it comes back as a list, so annotate it as one.
        """
        folder = cache.cache_folder("experiments")
        origin = (cache.source_digest(), work.__module__, work.__qualname__)
        paths = [folder / f"{_digest((origin, job))}.msgpack" for job in jobs]
        results = {}
        for at, path in enumerate(paths):
            with suppress(OSError, DecodeError):
                results[at] = msgpack.decode(path.read_bytes(), type=result_type)
        self.progress(task, len(results), len(jobs))
        run = partial(_run, cache.source_digest(), work)
        if waiting := [partial(run, at, job) for at, job in enumerate(jobs) if at not in results]:
            run_all = self._on_processes if self.scheduler is None else self._on_cluster
            for at, data in run_all(waiting):
                cache.keep(paths[at], data)
                results[at] = msgpack.decode(data, type=result_type)
                self.progress(task, len(results), len(jobs))
        cache.prune(folder)
        return [results[at] for at in range(len(jobs))]

    def _on_processes(self, calls: Sequence[Callable[[], _Finished]]) -> Iterator[_Finished]:
        import joblib

        workers = min(len(calls), self.workers or joblib.cpu_count())
        with joblib.parallel_config("loky", n_jobs=workers, inner_max_num_threads=1):
            parallel = joblib.Parallel(return_as="generator_unordered", batch_size=1)
        try:
            yield from parallel(joblib.delayed(call)() for call in calls)
        except BrokenExecutor:
            raise ChildProcessError(_WORKER_DIED) from None

    def _on_cluster(self, calls: Sequence[Callable[[], _Finished]]) -> Iterator[_Finished]:
        try:
            from distributed import Client, KilledWorker, as_completed

            client = Client(self.scheduler, timeout=_CONNECT_SECONDS)  # type: ignore[no-untyped-call]
        except ImportError:
            cause = "needs the library dask[distributed]; install it"
            raise InputError(cause, field="scheduler") from None
        except (OSError, ValueError) as error:
            cause = f"cannot reach a cluster at {self.scheduler}: {error}"
            raise InputError(cause, field="scheduler") from None
        # joblib's own Dask backend would run the jobs here if the cluster had a single thread.
        with client:
            futures = [client.submit(call, pure=False) for call in calls]
            try:
                for future in as_completed(futures):  # type: ignore[no-untyped-call]
                    yield future.result()
            except KilledWorker:
                raise ChildProcessError(_WORKER_DIED) from None


def _digest(job: object) -> str:
    content = msgpack.encode(job, enc_hook=_content, order="deterministic")
    return hashlib.sha256(content).hexdigest()


def _content(value: object) -> object:
    if isinstance(value, np.ndarray) and not value.dtype.hasobject:
        return value.dtype.str, value.shape, value.tobytes()
    if isinstance(value, np.generic | Fraction | str):
        return repr(value)
    # A path is refused too: its name says nothing about what the file holds.
    raise TypeError(f"a job cannot hold a {type(value).__name__}")


def _run(source: str, work: Callable[[Job], object], at: int, job: Job) -> _Finished:
    # The limit reaches only loaded libraries, and scikit-learn will load SciPy's own BLAS.
    import scipy.linalg  # noqa: F401
    from threadpoolctl import threadpool_limits

    if cache.source_digest() != source:
        raise InputError(
            "the workers have another race-tui, numpy or scikit-learn than this program; install "
            "the same versions for both"
        )
    # A sum's rounding depends on how many threads share it.
    with threadpool_limits(1):
        return at, msgpack.encode(work(job), enc_hook=lambda array: array.tolist())
