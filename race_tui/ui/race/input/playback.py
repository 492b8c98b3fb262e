"""The one control that plays steps, for simulations and replays alike."""

import time
from typing import ClassVar

from textual.binding import Binding, BindingType
from textual.containers import Vertical
from textual.message import Message
from textual.timer import Timer
from textual.widget import Widget

_STEPS_PER_SECOND = (0.5, 1, 2, 3, 6, 12, 25, 100)


class Playback(Vertical):
    """Gives its children the keys to play and pause, and posts `Due` when a step should follow.

    Its owner calls `schedule` once that step is shown, so a slow engine builds no backlog.
    """

    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("space", "play", "play", tooltip="Play or pause"),
        Binding("space", "pause", "pause", tooltip="Play or pause"),
        Binding("plus,equals_sign", "speed(1)", "speed", False, "+/-", tooltip="Faster or slower"),
        Binding("minus", "speed(-1)", show=False),
    ]

    class Due(Message):
        """It is time for the next step."""

    class Switched(Message):
        """It has started, stopped or changed its speed."""

    def __init__(self, *children: Widget, speed: float) -> None:
        super().__init__(*children)
        self.is_playing = False
        self.can_play = True
        self._speed = _STEPS_PER_SECOND.index(speed)
        self._timer: Timer | None = None
        self._last_step = time.monotonic()

    @property
    def state(self) -> str:
        speed = f"{_STEPS_PER_SECOND[self._speed]:g} steps/s"
        return f"▶ playing, {speed} (+/-)" if self.is_playing else f"paused, {speed} (+/-)"

    def on_mount(self) -> None:
        self.app.screen_change_signal.subscribe(self, lambda screen: self.schedule())

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        return self.can_play and (action == "speed" or self.is_playing == (action == "pause"))

    def action_play(self) -> None:
        self._switch(is_playing=True)

    def action_pause(self) -> None:
        if self.is_playing:
            self._switch(is_playing=False)

    def action_speed(self, direction: int) -> None:
        self._speed = min(max(self._speed + direction, 0), len(_STEPS_PER_SECOND) - 1)
        self._switch(self.is_playing)

    def schedule(self) -> None:
        if self._timer is not None:
            self._timer.stop()
        if self.is_playing:
            due = self._last_step + 1 / _STEPS_PER_SECOND[self._speed]
            self._timer = self.set_timer(max(0.01, due - time.monotonic()), self._tick)

    def _switch(self, is_playing: bool) -> None:
        self.is_playing = is_playing
        self.schedule()
        self.refresh_bindings()
        self.post_message(self.Switched())

    def _tick(self) -> None:
        # Under the help or a dialog it waits, and is scheduled again when that closes.
        if self.is_playing and self.screen is self.app.screen:
            self._last_step = time.monotonic()
            self.post_message(self.Due())
