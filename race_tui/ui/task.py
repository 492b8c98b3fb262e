"""Work on the engine thread whose result stops mattering once the person moves on."""

from collections.abc import Callable
from contextlib import suppress
from functools import partial
from typing import TypeVar

from textual import events
from textual.message_pump import MessagePump

from race_tui.support.progress import Progress
from race_tui.ui.shell import ShellApp

Result = TypeVar("Result")


class Cancelled(BaseException):
    """Unwinds work that is no longer wanted."""


class Task:
    """One piece of work at a time. Asking for another, or cancelling, drops the last one.

    Work that has begun stops at its next report of progress. The owner gets `Progressed`.
    """

    def __init__(self, owner: MessagePump) -> None:
        self._owner = owner
        self._turn = 0

    def cancel(self) -> None:
        self._turn += 1

    def run(self, work: Callable[[Progress], Result], then: Callable[[Result], object]) -> None:
        """Run `work` on the engine thread, and `then` on the app's."""
        self._queuing(work, then)()

    def _queuing(
        self, work: Callable[[Progress], Result], then: Callable[[Result], object]
    ) -> Callable[[], None]:
        """Cancel the last work now, and return a function that queues the new one."""
        self.cancel()
        turn, app = self._turn, self._owner.app
        assert isinstance(app, ShellApp)
        report = app.engine.progress(self._owner)

        def progress(task: str, done: int, total: int) -> None:
            if turn != self._turn:
                raise Cancelled
            report(task, done, total)

        def deliver(result: Result) -> None:
            if turn == self._turn:
                then(result)

        def job() -> events.Callback | None:
            with suppress(Cancelled):
                if turn == self._turn and self._owner.is_attached:
                    return events.Callback(partial(deliver, work(progress)))
            return None

        return partial(app.engine.submit, self._owner, job)
