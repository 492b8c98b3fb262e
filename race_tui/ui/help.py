"""The help screen and the command palette. Both are read from the bindings."""

from collections.abc import Iterator, Sequence
from functools import partial
from typing import Any, ClassVar, NamedTuple

from textual.app import ComposeResult, SystemCommand
from textual.binding import ActiveBinding, Binding, BindingType
from textual.containers import Horizontal, VerticalScroll
from textual.dom import DOMNode
from textual.screen import ModalScreen, Screen
from textual.widgets import Static

from race_tui.ui.widgets.key_footer import KeyFooter, is_typed, key_name
from race_tui.ui.widgets.spans import Span, content


class HelpSection(NamedTuple):
    """A heading and a paragraph of the help screen."""

    title: str
    text: str
    """Plain text, wrapped to the screen. A newline starts a new line."""


def bindings_of(screen: Screen[Any]) -> Iterator[Binding]:
    """Our own bindings on the screen, its app and its widgets, whether or not they apply now."""
    nodes: list[DOMNode] = [screen, *screen.walk_children(), screen.app]
    for base in dict.fromkeys(base for node in nodes for base in type(node).__mro__):
        if not base.__module__.startswith("textual."):
            yield from Binding.make_bindings(vars(base).get("BINDINGS", ()))


def commands_of(screen: Screen[Any]) -> Iterator[SystemCommand]:
    """The palette's commands: each of our bindings that applies now and has a description."""
    ours = {(binding.description, binding.action) for binding in bindings_of(screen)}
    keys: dict[str, list[ActiveBinding]] = {}
    for active in screen.active_bindings.values():
        name, action = active.binding.description, active.binding.action
        if name and active.enabled and (name, action) in ours and action != "command_palette":
            keys.setdefault(action, []).append(active)
    for action, actives in keys.items():
        node, binding, _, tooltip = actives[0]
        title = binding.description.capitalize()
        if tooltip:
            title += f": {tooltip[0].lower()}{tooltip[1:]}"
        names = (key_name(each.binding) for each in actives if not is_typed(screen, each.binding))
        yield SystemCommand(title, " ".join(names), partial(screen.app.run_action, action, node))


def keys_of(screen: Screen[Any]) -> dict[str, str]:
    """What each key of the app, the screen and its widgets does.

    A binding's `tooltip` is its line of help, else its `description`; one with neither is left
    out. Bindings with the same line share it. Keys that do not apply just now are listed too.
    """
    keys: dict[str, dict[str, None]] = {}
    for binding in bindings_of(screen):
        if meaning := binding.tooltip or binding.description:
            keys.setdefault(meaning, {})[key_name(binding)] = None
    return {meaning: " ".join(names) for meaning, names in keys.items()}


def _paragraphs(sections: Sequence[HelpSection]) -> ComposeResult:
    for title, text in sections:
        yield Static(content([Span(title, "strong")]), classes="heading")
        yield Static(text, markup=False)


class HelpScreen(ModalScreen[None]):
    """What the screen below is about, its keys, and the terms that it uses."""

    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("escape,question_mark,f1,q", "dismiss", "close"),
        Binding("down,j", "scroll(1)", "scroll", key_display="↑↓"),
        Binding("up,k", "scroll(-1)", show=False),
        Binding("space,pagedown", "scroll(15)", show=False),
        Binding("pageup", "scroll(-15)", show=False),
    ]
    DEFAULT_CSS = """
    HelpScreen { background: $background; align-horizontal: center; }
    HelpScreen VerticalScroll { max-width: 100; padding: 0 1; }
    HelpScreen Horizontal { height: auto; }
    HelpScreen .key { width: 13; padding-right: 1; }
    HelpScreen .meaning { width: 1fr; }
    HelpScreen .heading { margin-top: 1; }
    HelpScreen .heading:first-child { margin-top: 0; }
    """

    def __init__(self, keys: dict[str, str], sections: Sequence[HelpSection]) -> None:
        super().__init__()
        self._keys = keys
        self._sections = sections

    def compose(self) -> ComposeResult:
        with VerticalScroll(classes="panel", can_focus=False) as page:
            page.border_title = "Help"
            # What the screen is about comes first, where a small terminal shows it.
            yield from _paragraphs(self._sections[:1])
            yield Static(content([Span("Keys", "strong")]), classes="heading")
            for meaning, names in self._keys.items():
                with Horizontal():
                    yield Static(content([Span(names, "accent")]), classes="key")
                    yield Static(meaning, markup=False, classes="meaning")
            yield from _paragraphs(self._sections[1:])
        yield KeyFooter()

    def action_scroll(self, lines: int) -> None:
        self.query_one(VerticalScroll).scroll_relative(y=lines, animate=False)
