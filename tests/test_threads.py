"""The engine keeps BLAS on one thread while it works, and then gives the threads back."""

import scipy.linalg  # noqa: F401
from threadpoolctl import threadpool_info, threadpool_limits

from race_tui import Race, Recipe, blur, read_table, train_pool


def blas_threads():
    return {each["num_threads"] for each in threadpool_info() if each["user_api"] == "blas"}


def test_training_and_bounding_use_one_thread():
    table, seen = blur(read_table("iris").table).table, {}

    def progress(task, done, total):
        seen.setdefault(task, set()).update(blas_threads())

    with threadpool_limits(2, "blas"):
        Race(table, train_pool(table, Recipe("logistic", size=3), progress), progress=progress)
        assert blas_threads() == {2}
    assert len(seen) > 1 and all(threads == {1} for threads in seen.values())
