"""Telling a letter that is a command from one that starts a word, such as a mistyped class."""

import math
from collections.abc import Callable

from textual import events
from textual.timer import Timer
from textual.widget import Widget

SECONDS_WITHIN_A_WORD = 0.5
"""The longest pause between two keys of one word."""

_MOST_ALIKE = 2
"""No word starts with one letter three times, so the third press shows that it is a command."""
_EDITING_KEYS = ("enter", "backspace", "escape")


class LetterGate:
    """Holds back a letter that is a command, until it is clear that it was pressed on its own.

    If more text follows, the letter goes to `write`. Otherwise the app gets the same event again,
    with the time that it had, and the gate lets it pass.
    """

    def __init__(self, owner: Widget, write: Callable[[events.Key], object]) -> None:
        self._owner, self._write = owner, write
        self._waiting: list[events.Key] = []
        self._timer: Timer | None = None
        self._word_until = -math.inf
        self._is_open = False

    async def takes(self, key: events.Key, *, is_command: bool) -> bool:
        """Call it for every key. `is_command` says whether it would run one."""
        if self._is_open:
            return False
        if self._waiting:
            return await self._follow(key)
        is_in_word, is_letter = key.time < self._word_until, (key.character or "").isalpha()
        if is_command and key.is_printable and is_in_word:
            self._write_all([key])
        elif is_command and is_letter:
            self._hold(key)
        else:
            goes_on = is_letter or (is_in_word and key.is_printable)
            self._word_until = key.time + SECONDS_WITHIN_A_WORD if goes_on else -math.inf
            return False
        return True

    async def _follow(self, key: events.Key) -> bool:
        last = self._waiting[-1]
        is_soon = key.time - last.time < SECONDS_WITHIN_A_WORD
        if is_soon and key.key == last.key:
            self._hold(key)
            if len(self._waiting) > _MOST_ALIKE:
                await self._run_commands()
            return True
        if is_soon and (key.is_printable or key.key in _EDITING_KEYS):
            self._write_all(self._take_waiting())
        else:
            await self._run_commands()
        # Either may have changed what the key means, or which screen gets it.
        await self._owner.app.on_event(key)
        return True

    def _hold(self, key: events.Key) -> None:
        self._waiting = [*self._take_waiting(), key]
        # The app's timer runs between keys, and never in the middle of one.
        self._timer = self._owner.app.set_timer(SECONDS_WITHIN_A_WORD, self._run_commands)

    def _take_waiting(self) -> list[events.Key]:
        if self._timer is not None:
            self._timer.stop()
        keys, self._waiting = self._waiting, []
        return keys

    def _write_all(self, keys: list[events.Key]) -> None:
        for key in keys:
            self._write(key)
        self._word_until = keys[-1].time + SECONDS_WITHIN_A_WORD

    async def _run_commands(self) -> None:
        self._is_open = True
        for key in self._take_waiting():
            if self._owner.is_attached and self._owner.screen.is_active:
                await self._owner.app.on_event(key)
        self._is_open = False
