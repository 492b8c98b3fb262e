"""Keep matrix products on one thread.

Ours are small, so more threads gain little, and they lose a great deal when other programs keep the
cores busy. One thread also makes a sum's rounding the same on every run.
"""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from functools import cache
from threading import Lock

from threadpoolctl import ThreadpoolController

_lock, _limit = Lock(), ExitStack()
_holders = 0


@cache
def _libraries() -> ThreadpoolController:
    # Only loaded libraries are found, and scikit-learn will use SciPy's own BLAS.
    import scipy.linalg  # noqa: F401

    return ThreadpoolController().select(user_api="blas")


@contextmanager
def one_thread() -> Iterator[None]:
    """Limit BLAS to one thread in the whole process, until the last user has left.

    It also works as a decorator.
    """
    global _holders
    with _lock:
        _holders += 1
        if _holders == 1:
            # Every step comes through here, and `limit` takes several times as long.
            for library in _libraries().lib_controllers:
                if (threads := library.num_threads) > 1:
                    library.set_num_threads(1)
                    _limit.callback(library.set_num_threads, threads)
    try:
        yield
    finally:
        with _lock:
            _holders -= 1
            if not _holders:
                _limit.close()
