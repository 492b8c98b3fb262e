"""The one background thread of an app. Jobs only return results; the screens own the state."""

import threading
from collections.abc import Callable
from contextlib import suppress
from queue import SimpleQueue
from typing import TypeVar

from textual.message_pump import MessagePump

from race_tui.support.errors import InputError, SaveError

Result = TypeVar("Result")
Refusal = InputError | SaveError


class Cancelled(BaseException):
    """Unwinds work that is no longer wanted."""


class EngineThread:
    """Runs jobs one at a time, in the order given. Every `ShellApp` has one, as `engine`.

    An exception that nobody takes drops the later jobs, and goes to `on_failure`.
    """

    def __init__(self, on_failure: Callable[[Exception], object]) -> None:
        self.is_closed = self._has_failed = False
        self._on_failure = on_failure
        self._jobs = SimpleQueue[Callable[[], None] | None]()
        self._last_job = self._last_save = threading.Event()
        self._last_job.set()
        # A daemon, unlike an executor's thread, lets the program end in the middle of a long job.
        threading.Thread(target=self._serve, name="engine", daemon=True).start()

    @property
    def busy(self) -> bool:
        return not self._last_job.is_set()

    def submit(
        self,
        owner: MessagePump,
        work: Callable[[], Result],
        then: Callable[[Result], object] | None = None,
        refused: Callable[[Refusal], object] | None = None,
        *,
        must_finish: bool = False,
    ) -> None:
        """Queue `work`. Its result goes to `then`, or its refusal to `refused`, in `owner`'s turn.

        Quitting drops every job but those that `must_finish`, such as saving an answer.
        """

        def job() -> None:
            try:
                if not self._has_failed and (must_finish or not self.is_closed):
                    self.hand_over(owner, then, work())
            except Exception as error:
                if refused and isinstance(error, Refusal):
                    self.hand_over(owner, refused, error)
                else:
                    self._has_failed = True
                    self._on_failure(error)

        if not self.is_closed:
            self._last_job = threading.Event()
            self._last_save = self._last_job if must_finish else self._last_save
            self._jobs.put(job)
            self._jobs.put(self._last_job.set)

    def hand_over(
        self, owner: MessagePump, then: Callable[..., object] | None, *values: object
    ) -> None:
        """From a job: have `then` called with `values` on the app's thread."""
        if then and not self.is_closed:
            owner.call_later(then, *values)

    def close(self) -> None:
        """Take no more jobs, and wait only for those that must finish."""
        self.is_closed = True
        self._jobs.put(None)
        self._last_save.wait()

    def _serve(self) -> None:
        while job := self._jobs.get():
            with suppress(Cancelled):
                job()
