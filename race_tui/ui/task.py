"""Work on the engine thread whose result stops mattering once the person moves on."""

import time
from collections.abc import Callable
from functools import partial
from typing import cast

from textual.message_pump import MessagePump

from race_tui.support.progress import Progress, unwatched
from race_tui.ui.engine_thread import Cancelled, Refusal, Result
from race_tui.ui.shell import ShellApp

_SECONDS_BETWEEN_REPORTS = 0.05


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
    ) -> None:
        """As `EngineThread.submit`. Unless it `replaces` the earlier work, it follows that."""
        self._turn += replaces
        turn, owner, engine = self._turn, self._owner, cast(ShellApp, self._owner.app).engine

        def if_wanted(act: Callable[..., object], *values: object) -> None:
            if turn == self._turn:
                act(*values)

        def progress(task: str, done: int, total: int) -> None:
            if turn != self._turn or engine.is_closed:
                raise Cancelled
            if done == total or time.monotonic() - self._last_report > _SECONDS_BETWEEN_REPORTS:
                self._last_report = time.monotonic()
                engine.hand_over(owner, if_wanted, self._watcher, task, done, total)

        def job() -> Result:
            if turn != self._turn or not owner.is_attached:
                raise Cancelled
            return work(progress)

        outcomes = partial(if_wanted, then), refused and partial(if_wanted, refused)
        if self._draws_first:
            owner.call_after_refresh(engine.submit, owner, job, *outcomes)
        else:
            engine.submit(owner, job, *outcomes)
