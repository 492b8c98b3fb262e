"""The app's one background thread, and the tasks through which screens give it work.

A task only returns a result; the screen owns the state.
"""

import threading
import time
from collections.abc import Callable
from functools import partial
from queue import SimpleQueue
from typing import Any, TypeVar, cast

from textual.message_pump import MessagePump

from race_tui.support.errors import InputError, SaveError
from race_tui.support.progress import Progress, unwatched

Refusal = InputError | SaveError
Result = TypeVar("Result")

_SECONDS_BETWEEN_REPORTS = 0.05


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


class Task:
    """Work that is dropped when it is cancelled or replaced, or when its owner has gone.

    Work that has begun stops at its next report of progress, which otherwise goes to `watcher`.
    With `draws_first`, it waits until the screen is drawn, which it would slow down.
    """

    def __init__(
        self, owner: MessagePump, watcher: Progress = unwatched, *, draws_first: bool = False
    ) -> None:
        self._owner, self._watcher, self._draws_first = owner, watcher, draws_first
        self._turn, self._last_report = 0, 0.0

    def cancel(self) -> None:
        self._turn += 1

    def run(
        self,
        work: Callable[[Progress], Result],
        then: Callable[[Result], object],
        refused: Callable[[Refusal], object] | None = None,
        *,
        replaces: bool = True,
        must_finish: bool = False,
    ) -> None:
        """The result goes to `then` on the app's thread. With no `refused`, a refusal ends the app.

        Work that `must_finish`, such as a save, is done whatever follows.
        """
        self._turn += replaces
        turn, owner = self._turn, self._owner
        engine: EngineThread = cast(Any, owner.app).engine

        def if_wanted(act: Callable[[], object]) -> None:
            if turn == self._turn:
                act()

        def hand_over(act: Callable[..., object], *values: object) -> None:
            if not engine.is_closed:
                owner.call_later(if_wanted, partial(act, *values))

        def progress(task: str, done: int, total: int) -> None:
            if turn != self._turn or engine.is_closed:
                raise Cancelled
            if done == total or time.monotonic() - self._last_report > _SECONDS_BETWEEN_REPORTS:
                self._last_report = time.monotonic()
                hand_over(self._watcher, task, done, total)

        def job() -> None:
            try:
                if must_finish or (turn == self._turn and owner.is_attached):
                    hand_over(then, work(unwatched if must_finish else progress))
            except (InputError, SaveError) as error:
                if refused is None:
                    raise
                hand_over(refused, error)

        if self._draws_first:
            owner.call_after_refresh(engine.submit, job, must_finish)
        else:
            engine.submit(job, must_finish)
