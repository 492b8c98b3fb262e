from dataclasses import dataclass

import numpy as np
import pytest

from race_tui.errors import InputError
from race_tui.experiments import checkpoints
from race_tui.experiments.runner import Runner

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
def test_results_do_not_depend_on_the_workers(tmp_path, workers):
    assert run(workers=workers, folder=tmp_path) == EXPECTED


@pytest.mark.filterwarnings("ignore:.*tasks")
def test_an_interrupted_run_goes_on_where_it_stopped(tmp_path):
    def interrupt(task, done, total):
        if done == 2:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        run(progress=interrupt, folder=tmp_path)
    assert run(folder=tmp_path) == EXPECTED
    assert CALLS == [2, 3, 4]


def test_other_data_other_source_or_a_damaged_checkpoint_is_run_again(tmp_path, monkeypatch):
    run(folder=tmp_path)
    run([JOBS[0], Job(JOBS[1].data + 1, 1)], folder=tmp_path)
    assert CALLS == [1]
    for path in tmp_path.iterdir():
        path.write_bytes(path.read_bytes()[:-3])
    assert run(folder=tmp_path) == EXPECTED
    monkeypatch.setattr(checkpoints, "source_digest", lambda: "edited")
    run(folder=tmp_path)
    assert CALLS == [0, 1, 2, 3, 4]


def test_a_dask_cluster_gives_the_same_results(tmp_path):
    from distributed import LocalCluster

    with LocalCluster(
        n_workers=1,
        threads_per_worker=1,
        processes=False,
        protocol="tcp://",
        host="127.0.0.1",
        dashboard_address=None,
        scheduler_kwargs={"dashboard": False, "dashboard_address": "127.0.0.1:0"},
    ) as cluster:
        assert run(scheduler=cluster.scheduler_address, folder=tmp_path) == EXPECTED
        assert cluster.scheduler.n_tasks >= len(JOBS)


def test_a_malformed_scheduler_address_is_named(tmp_path):
    with pytest.raises(InputError, match="nonsense://"):
        run(scheduler="nonsense://", folder=tmp_path)
