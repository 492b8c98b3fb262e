"""Plays steps one after another, at a speed that the person sets."""

import time
from collections.abc import Callable

from textual.binding import Binding, BindingType
from textual.timer import Timer

from race_tui.ui.race.app import RaceScreen

_STEPS_PER_SECOND = (0.5, 1, 2, 3, 6, 12, 25, 100)

PLAYING: list[BindingType] = [
    Binding("space", "play", "play", tooltip="Play or pause", priority=True),
    Binding("space", "pause", "pause", tooltip="Play or pause", priority=True),
    Binding("plus,equals_sign", "speed(1)", "speed", key_display="+/-", tooltip="Faster or slower"),
    Binding("minus", "speed(-1)", show=False),
]


class Player:
    """The next step is timed only once the last is shown, so a slow engine builds no backlog."""

    def __init__(self, screen: RaceScreen, step: Callable[[], object], speed: float) -> None:
        self.is_playing = False
        self._screen, self._step = screen, step
        self._speed = _STEPS_PER_SECOND.index(speed)
        self._timer: Timer | None = None
        self._last_step = time.monotonic()

    @property
    def state(self) -> str:
        speed = f"{_STEPS_PER_SECOND[self._speed]:g} steps/s"
        return f"▶ playing, {speed}" if self.is_playing else f"paused, {speed}"

    def change_speed(self, direction: int) -> None:
        if 0 <= self._speed + direction < len(_STEPS_PER_SECOND):
            self._speed += direction
        else:
            self._screen.app.warn(f"This is the {'fastest' if direction > 0 else 'slowest'} speed.")

    def schedule(self) -> None:
        if self._timer is not None:
            self._timer.stop()
        if self.is_playing:
            due = self._last_step + 1 / _STEPS_PER_SECOND[self._speed]
            self._timer = self._screen.set_timer(max(0.01, due - time.monotonic()), self._tick)

    def _tick(self) -> None:
        # Under the help or a dialog it waits, and the screen schedules again when it is back.
        if self.is_playing and self._screen.is_active:
            self._last_step = time.monotonic()
            self._step()
