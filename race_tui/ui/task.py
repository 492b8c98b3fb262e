"""A screen's work on the engine thread. It only returns a result; the screen owns the state."""

import time
from collections.abc import Callable
from functools import partial
from typing import TypeVar, cast

from textual.message_pump import MessagePump

from race_tui.support.errors import InputError, SaveError
from race_tui.support.progress import Progress, unwatched
from race_tui.ui.engine_thread import Cancelled, Refusal
from race_tui.ui.shell import ShellApp

Result = TypeVar("Result")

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
        must_finish: bool = False,
    ) -> None:
        """The result goes to `then` on the app's thread. With no `refused`, a refusal ends the app.

        Work that `must_finish`, such as a save, is done whatever follows.
        """
        self._turn += replaces
        turn, owner, engine = self._turn, self._owner, cast(ShellApp, self._owner.app).engine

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
