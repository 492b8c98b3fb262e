"""The one background thread of the app. Screens give it work through a `Task`."""

import threading
from collections.abc import Callable
from queue import SimpleQueue

from race_tui.support.errors import InputError, SaveError

Refusal = InputError | SaveError


class Cancelled(BaseException):
    """Unwinds work that is no longer wanted."""


class EngineThread:
    """Runs jobs one at a time, in order. An exception goes to `on_failure`, and drops the rest."""

    def __init__(self, on_failure: Callable[[Exception], object]) -> None:
        self.is_closed, self._on_failure = False, on_failure
        self._jobs = SimpleQueue[tuple[Callable[[], object], bool, threading.Event] | None]()
        self._last_job = self._last_save = threading.Event()
        self._last_job.set()
        # A daemon, unlike an executor's thread, lets the program end in the middle of a long job.
        threading.Thread(target=self._serve, name="engine", daemon=True).start()

    @property
    def busy(self) -> bool:
        return not self._last_job.is_set()

    def submit(self, job: Callable[[], object], must_finish: bool = False) -> None:
        """Quitting drops every job but those that `must_finish`, such as saving an answer."""
        if not self.is_closed:
            self._last_job = threading.Event()
            self._last_save = self._last_job if must_finish else self._last_save
            self._jobs.put((job, must_finish, self._last_job))

    def close(self) -> None:
        """Take no more jobs, and wait only for those that must finish."""
        self.is_closed = True
        self._jobs.put(None)
        self._last_save.wait()

    def _serve(self) -> None:
        has_failed = False
        for job, must_finish, done in iter(self._jobs.get, None):
            try:
                if not has_failed and (must_finish or not self.is_closed):
                    job()
            except Cancelled:
                pass
            except Exception as error:
                has_failed = True
                self._on_failure(error)
            done.set()
