"""Work that a panel wants once its frame is drawn, so that the frame does not wait for it."""

from collections.abc import Callable
from typing import TypeVar

from race_tui.race.race import Race
from race_tui.support.progress import Progress
from race_tui.ui.race.frame import Frame
from race_tui.ui.task import Cancelled, Task

Result = TypeVar("Result")


class FrameTask(Task):
    """A task on a frame's race."""

    def ask(
        self,
        frame: Frame,
        work: Callable[[Race, Progress], Result],
        then: Callable[[Result], object],
        *,
        step: int | None = None,
    ) -> None:
        """Run `work` on the engine thread, on the race of the frame or of an earlier step."""

        def on_the_race(progress: Progress) -> Result:
            race = frame.race_at(frame.snapshot.step if step is None else step)
            if race is None:
                raise Cancelled
            return work(race, progress)

        self._owner.call_after_refresh(self._queuing(on_the_race, then))
