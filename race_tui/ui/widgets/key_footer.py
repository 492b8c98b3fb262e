"""One line of the keys that apply just now."""

import math
from typing import Any

from textual import events
from textual.binding import ActiveBinding, Binding
from textual.content import Content
from textual.keys import format_key, key_to_character
from textual.screen import Screen
from textual.widget import Widget

from race_tui.support.text_table import width_of
from race_tui.ui.widgets.spans import Span, content

_KEPT_LAST = ("back", "command_palette", "help", "quit")


def key_name(binding: Binding) -> str:
    modifiers, key = binding.parse_key()
    name = key if key in ("enter", "tab", "space") else format_key(key)
    return binding.key_display or "+".join([*modifiers, name]).replace("ctrl+", "^")


def is_typed(screen: Screen[Any], binding: Binding) -> bool:
    """Whether the screen would take the binding's key as text, so that it runs no command."""
    return screen.check_consume_key(binding.key, key_to_character(binding.key))


class KeyFooter(Widget):
    """Shows the active bindings that have `show=True`, each action once. A click presses one.

    `check_action` returning False hides a key and None dims it; call `refresh_bindings` when its
    answer changes. The screen's keys come first, then those of the widgets from the outside in.
    Keys that do not fit are dropped from the right, but never help and quit, so list the important
    bindings first and keep descriptions to a word or two.
    """

    ALLOW_SELECT = False
    DEFAULT_CSS = "KeyFooter { dock: bottom; height: 1; background: $panel; text-wrap: nowrap; }"

    def __init__(self, *first: str) -> None:
        """The actions named in `first` come before all others."""
        super().__init__()
        self._first = first

    def on_mount(self) -> None:
        self.screen.bindings_updated_signal.subscribe(self, lambda _: self.refresh())

    def render(self) -> Content:
        return content([span for active in self._shown() for span in _spans(active)])

    def on_click(self, event: events.Click) -> None:
        end = 0
        for active in self._shown():
            end += _width(active)
            if event.x < end:
                self.app.simulate_key(active.binding.key)
                return

    def _shown(self) -> list[ActiveBinding]:
        by_action: dict[str, ActiveBinding] = {}
        for active in sorted(self.screen.active_bindings.values(), key=_depth):
            binding = active.binding
            if binding.show and binding.description and not is_typed(self.screen, binding):
                first = by_action.setdefault(binding.action, active)
                if first.binding.key.startswith("ctrl+"):  # A plain key is the one to show.
                    by_action[binding.action] = active
        last = [by_action.pop(action) for action in _KEPT_LAST if action in by_action]
        shown = [by_action.pop(action) for action in self._first if action in by_action]
        shown += by_action.values()
        while shown and sum(map(_width, shown + last)) > self.size.width + 1:
            shown.pop()
        return shown + last


def _depth(active: ActiveBinding) -> float:
    return len(active.node.ancestors) or math.inf  # The app has no ancestor, and comes last.


def _spans(active: ActiveBinding) -> list[Span]:
    return [
        Span(f" {key_name(active.binding)}", "accent" if active.enabled else "muted"),
        Span(f" {active.binding.description} ", "plain" if active.enabled else "muted"),
    ]


def _width(active: ActiveBinding) -> int:
    return sum(width_of(span.text) for span in _spans(active))
