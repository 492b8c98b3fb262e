"""Tells a key that is pressed again from one that is held.

A terminal reports no release, and a held key's first repeat comes about when a quick second press
would. But only a repeat has another on its heels, so a press in doubt waits a moment for that.
"""

import math
from collections.abc import Callable

from textual import events
from textual.message_pump import MessagePump
from textual.timer import Timer

SECONDS_TO_FIRST_REPEAT = 0.7
SECONDS_BETWEEN_REPEATS = 0.15
"""Both are at most. Nobody reads a question in the latter."""


class Presses:
    def __init__(self, owner: MessagePump) -> None:
        self._owner = owner
        self._key, self._time, self._gap = "", 0.0, math.inf
        self._waiting: tuple[Timer, Callable[[], object]] | None = None

    @property
    def is_held(self) -> bool:
        return self._gap < SECONDS_BETWEEN_REPEATS

    def note(self, event: events.Key) -> None:
        """Call it for every key, before that key is acted on."""
        self._gap = event.time - self._time if event.key == self._key else math.inf
        self._key, self._time = event.key, event.time
        self._end_wait()

    def unless_held(self, act: Callable[[], object]) -> None:
        """Act on the last key, as soon as it is known not to be a repeat."""
        if self._gap >= SECONDS_TO_FIRST_REPEAT:
            act()
        elif not self.is_held:
            self._waiting = self._owner.set_timer(SECONDS_BETWEEN_REPEATS, self._end_wait), act

    def _end_wait(self) -> None:
        if self._waiting is not None:
            (timer, act), self._waiting = self._waiting, None
            timer.stop()
            if not self.is_held:
                act()
