"""Work that a panel wants once its frame is drawn, so that the frame does not wait for it."""

from collections.abc import Callable
from functools import partial
from typing import TypeVar

from textual import events
from textual.widget import Widget

from race_tui.race.race import Race
from race_tui.ui.race.frame import Frame
from race_tui.ui.shell import ShellApp

Result = TypeVar("Result")


class Afterwork:
    """One piece of work at a time. Asking for another drops the last, begun or not."""

    def __init__(self, owner: Widget) -> None:
        self._owner = owner
        self._turn = 0

    def cancel(self) -> None:
        self._turn += 1

    def ask(
        self,
        frame: Frame,
        work: Callable[[Race], Result],
        then: Callable[[Result], object],
        *,
        step: int | None = None,
    ) -> None:
        """Run `work` on the engine thread, on the race of the frame or of an earlier step."""
        self.cancel()
        turn, app = self._turn, self._owner.app
        assert isinstance(app, ShellApp)

        def deliver(result: Result) -> None:
            if turn == self._turn:
                then(result)

        def job() -> events.Callback | None:
            if turn != self._turn or not self._owner.is_attached:
                return None
            race = frame.race_at(frame.snapshot.step if step is None else step)
            return None if race is None else events.Callback(partial(deliver, work(race)))

        self._owner.call_after_refresh(app.engine.submit, self._owner, job)
