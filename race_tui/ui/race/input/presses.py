"""Which key presses count: not those made before a question is read, nor a held key's repeats.

A terminal does not report releases, and a held key's first repeat looks like a quick second press.
Only a repeat is followed at once by another, so such a press waits briefly to see.
"""

import math
from collections.abc import Callable

from textual import events
from textual.message import Message
from textual.timer import Timer
from textual.widget import Widget

SECONDS_TO_FIRST_REPEAT = 0.7
SECONDS_BETWEEN_REPEATS = 0.15
"""The longest that a keyboard is assumed to take for each."""
SECONDS_TO_READ = 0.15
"""Nobody reads a question sooner after it is drawn."""


class Presses:
    """Judges the last key by the time at which the terminal reported it."""

    def __init__(self, owner: Widget) -> None:
        self._owner = owner
        self._key, self._time, self._gap = "", 0.0, math.inf
        self._waiting: tuple[Timer, Callable[[], object]] | None = None
        self._readable_from = math.inf
        self._showing = 0

    @property
    def is_held(self) -> bool:
        return self._gap < SECONDS_BETWEEN_REPEATS

    @property
    def is_early(self) -> bool:
        """Whether the key came before the question in view could be read."""
        return self._time < self._readable_from

    def note(self, event: events.Key | events.Paste | events.Click) -> None:
        """Call it for every key, paste and answering click, before that is acted on."""
        key = event.key if isinstance(event, events.Key) else ""
        self._gap = event.time - self._time if key and key == self._key else math.inf
        self._key, self._time = key, event.time
        self._end_wait()

    def forget(self) -> None:
        """Call it when another screen had the keys. A command from the palette is never early."""
        self._key, self._time, self._gap = "", math.inf, math.inf

    def await_question(self) -> None:
        """Every key is early from now on."""
        self._readable_from = math.inf
        self._showing += 1

    def show_question(self) -> None:
        """Every key is early until the screen has been drawn, and read."""
        self.await_question()
        self._owner.call_after_refresh(self._drawn, self._showing)

    def unless_held(self, act: Callable[[], object]) -> None:
        """Act on the last key, as soon as it is known not to be a repeat."""
        if self._gap >= SECONDS_TO_FIRST_REPEAT:
            act()
        elif not self.is_held:
            self._waiting = self._owner.set_timer(SECONDS_BETWEEN_REPEATS, self._end_wait), act

    def _drawn(self, showing: int) -> None:
        if showing == self._showing:
            # A message is stamped by the clock that stamps the keys.
            self._readable_from = Message().time + SECONDS_TO_READ

    def _end_wait(self) -> None:
        if self._waiting is not None:
            (timer, act), self._waiting = self._waiting, None
            timer.stop()
            if not self.is_held:
                act()
