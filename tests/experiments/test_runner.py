import os
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pytest

from race_tui.experiments.runner import Runner
from race_tui.support import cache
from race_tui.support.errors import InputError

CALLS = []


@dataclass(frozen=True)
class Job:
    data: np.ndarray
    seed: int


@dataclass
class Outcome:
    values: list[float]
    bound: float


def work(job):
    CALLS.append(job.seed)
    return Outcome(job.data @ np.random.default_rng(job.seed).random(3), np.inf)


JOBS = [Job(np.arange(6.0).reshape(2, 3), seed) for seed in range(5)]
EXPECTED = [Outcome(work(job).values.tolist(), np.inf) for job in JOBS]


def run(jobs=JOBS, **settings):
    CALLS.clear()
    return Runner(**settings).run("testing", work, jobs, Outcome)


@pytest.mark.parametrize("workers", [1, 2])
def test_results_do_not_depend_on_the_workers(workers):
    assert run(workers=workers) == EXPECTED


@pytest.mark.filterwarnings("ignore:.*tasks")
def test_an_interrupted_run_goes_on_where_it_stopped():
    def interrupt(task, done, total):
        if done == 2:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        run(progress=interrupt)
    assert run() == EXPECTED
    assert CALLS == [2, 3, 4]


def test_other_data_other_source_or_a_damaged_checkpoint_is_run_again(monkeypatch):
    run()
    run([JOBS[0], Job(JOBS[1].data + 1, 1)])
    assert CALLS == [1]
    for path in cache.cache_folder("experiments").iterdir():
        path.write_bytes(path.read_bytes()[:-3])
    assert run() == EXPECTED
    monkeypatch.setattr(cache, "source_digest", lambda: "edited")
    run()
    assert CALLS == [0, 1, 2, 3, 4]


def die(job):
    os._exit(9)


def test_a_dead_worker_is_reported_in_words():
    with pytest.raises(ChildProcessError, match="a worker process died"):
        Runner(workers=2).run("testing", die, JOBS, Outcome)


def test_a_job_cannot_name_a_file_in_place_of_its_content():
    with pytest.raises(TypeError, match="cannot hold a"):
        run([Job(Path("data.csv"), 0)])


def test_old_checkpoints_are_removed():
    run(JOBS[:1])
    (old,) = cache.cache_folder("experiments").iterdir()
    run(JOBS[1:3])
    os.utime(old, (0, 0))
    run(JOBS[3:])
    run()
    assert CALLS == [0]


@pytest.mark.parametrize("error", [OSError("timed out"), ValueError("unknown address scheme")])
def test_a_cluster_that_cannot_be_reached_is_named(monkeypatch, error):
    def client(address, timeout):
        raise error

    monkeypatch.setattr("distributed.Client", client)
    with pytest.raises(InputError, match=f"cannot reach a cluster at nonsense://: {error}"):
        run(scheduler="nonsense://")
