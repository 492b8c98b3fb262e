"""A list of things to do, which narrows as the person types."""

import operator
from collections.abc import Callable, Iterator, Sequence
from typing import ClassVar, NamedTuple

from textual import events
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Vertical
from textual.widgets import Input

from race_tui.support.text import printable
from race_tui.support.text_table import fit, width_of
from race_tui.ui.widgets.line_list import LineList
from race_tui.ui.widgets.spans import Line, Span, Tone

_WIDEST_NAME = 50

Act = Callable[[], object]


class Entry(NamedTuple):
    """One line of a menu. An `act` that is a text is typed into the filter, as for a folder."""

    name: str
    value: str
    act: Act | str
    about: str = ""
    tone: Tone = "plain"


Entries = Sequence[Entry] | Callable[[str], Sequence[Entry]]
"""They may depend on what is typed, as those of a path or of a number do."""


class _Matches(LineList, can_focus=False):
    HAS_HEADER = False

    entries: Sequence[Entry] = ()
    name_width = 0

    def lines(self, shown: range, width: int) -> Iterator[Line]:
        for name, value, _, _, tone in self.entries[shown.start : shown.stop]:
            name += " " * (self.name_width - width_of(name)) + "  "
            yield [Span(name, tone), Span(fit(value[:width], width - width_of(name)), "muted")]


class Menu(Vertical):
    """An input above the entries that hold every typed word. Enter gives the act to `run`.

    `LineList.Highlighted` bubbles up whenever `entry` may have changed.
    """

    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("enter", "choose", "choose", priority=True),
        Binding("down", "move(1)", "move", key_display="↑↓", priority=True),
        Binding("up", "move(-1)", show=False, priority=True),
        Binding("pagedown", "move(10)", show=False, priority=True),
        Binding("pageup", "move(-10)", show=False, priority=True),
        Binding("tab", "complete", show=False, priority=True, tooltip="Type the highlighted name"),
    ]
    DEFAULT_CSS = """
    Menu > Input { margin: 0 1; }
    Menu > LineList { height: 1fr; }
    Menu > LineList > .line-list--cursor { background: $primary 25%; }
    """

    def __init__(self, run: Callable[[Act], object] = operator.call) -> None:
        super().__init__()
        self._run, self._matches = run, _Matches()
        self._matches.empty_text = "Nothing matches."
        self.input = Input(placeholder="type to filter", compact=True, select_on_focus=False)
        self.offer(())

    def compose(self) -> ComposeResult:
        yield from (self.input, self._matches)

    @property
    def entry(self) -> Entry | None:
        """The highlighted one."""
        self.on_input_changed()  # In a burst of keys, the lines may lag behind the text.
        matches = self._matches
        return matches.entries[matches.cursor] if matches.count and matches.shows_cursor else None

    def offer(self, entries: Entries, cursor: int | None = 0) -> None:
        """With no `cursor`, enter chooses nothing until the person has typed or moved."""
        self._entries, self._default = entries, cursor
        self._filter()

    def reword(self, entries: Entries) -> None:
        """Offer newer values, and keep the cursor on its own entry."""
        before = self.entry
        self.offer(entries, self._default)
        for at, entry in enumerate(self._matches.entries):
            if before and (entry.name, entry.about) == (before.name, before.about):
                self._matches.move_cursor(at)

    def type(self, text: str) -> None:
        self.input.value = printable(text)
        self.input.cursor_position = len(self.input.value)

    def on_input_changed(self) -> None:
        if self.input.value != self._typed:
            self._filter()

    def on_click(self, event: events.Click) -> None:
        self._matches.shows_cursor = True
        if event.chain == 2 and self._matches.index_under(event) is not None:
            self.action_choose()

    def action_move(self, lines: int) -> None:
        lines = 0 if self.entry is None else lines
        self._matches.shows_cursor = True
        self._matches.action_move(lines)

    def action_choose(self) -> None:
        if (entry := self.entry) is None:
            return
        if isinstance(entry.act, str):
            self.type(entry.act)
        else:
            self._run(entry.act)

    def action_complete(self) -> None:
        if (entry := self.entry) is not None:
            self.type(entry.name)

    def _filter(self) -> None:
        self._typed: str = self.input.value
        typed, matches = self._typed.strip(), self._matches
        entries = self._entries(typed) if callable(self._entries) else self._entries
        widths = (width_of(entry.name) for entry in entries if entry.value)
        matches.name_width = min(_WIDEST_NAME, max(widths, default=0))
        matches.entries = _matching(entries, typed.casefold()) if typed else entries
        matches.shows_cursor = bool(typed) or self._default is not None
        matches.set_count(len(matches.entries), 0 if typed else self._default or 0)
        self.post_message(LineList.Highlighted(matches))


def _matching(entries: Sequence[Entry], typed: str) -> list[Entry]:
    """An entry of that very name comes first, then those that start alike."""
    found = (
        entry
        for entry in entries
        if all(word in f"{entry.name} {entry.value}".casefold() for word in typed.split())
    )
    return sorted(
        found, key=lambda e: (e.name.casefold() != typed, not e.name.casefold().startswith(typed))
    )
