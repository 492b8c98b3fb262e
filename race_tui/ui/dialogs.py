"""A page to read, a choice to make, and a line to type."""

from collections.abc import Callable, Mapping
from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import VerticalGroup
from textual.screen import ModalScreen
from textual.widget import Widget
from textual.widgets import Input, Static

from race_tui.session.flags import as_flag
from race_tui.support.errors import InputError, SaveError
from race_tui.support.text import printable
from race_tui.ui.widgets.key_footer import KeyFooter
from race_tui.ui.widgets.menu import Act, Entries, Entry, Menu
from race_tui.ui.widgets.spans import Span, content
from race_tui.ui.widgets.text_lines import LinesFor, ScrollingText

_MOST_LINES = 14
_WORKING = [[Span("Working…", "muted")]]


def error_text(error: InputError | SaveError) -> str:
    """An error as the commands print it, with each way out as a flag."""
    return error.text(as_flag) if isinstance(error, InputError) else str(error)


class Page(ModalScreen[None]):
    """Text that fills the screen and scrolls."""

    BINDINGS: ClassVar[list[BindingType]] = [Binding("escape,enter,q", "dismiss", "close")]
    DEFAULT_CSS = "Page { background: $background; }"

    def __init__(self, title: str, lines_for: LinesFor = lambda width: _WORKING) -> None:
        super().__init__()
        self.panel = ScrollingText(lines_for, classes="panel", can_focus=True)
        self.panel.border_title = content([Span(title, "strong")])

    def compose(self) -> ComposeResult:
        yield from (self.panel, KeyFooter())


class Dialog(ModalScreen[None]):
    """A frame in the middle of the screen, with a note above its widgets. Escape closes it."""

    AUTO_FOCUS = "Input"
    BINDINGS: ClassVar[list[BindingType]] = [Binding("escape", "dismiss", "cancel")]
    DEFAULT_CSS = """
    Dialog { align: center middle; }
    Dialog > .panel { width: 78; max-width: 100%; max-height: 100%; }
    Dialog > .panel > Static, Dialog > .panel > Input { margin: 0 1; }
    Dialog > .panel > .note { margin: 0 1 1 1; }
    """

    def __init__(self, title: str, note: str, *widgets: Widget) -> None:
        super().__init__()
        notes = [Static(content([Span(note, "muted")]), classes="note")] if note else []
        self._box = VerticalGroup(*notes, *widgets, classes="panel")
        self._box.border_title = content([Span(title, "strong")])

    def compose(self) -> ComposeResult:
        yield from (self._box, KeyFooter())


class ChoiceDialog(Dialog):
    """A menu that closes before the chosen entry acts. It also takes bare acts, by name."""

    def __init__(
        self,
        title: str,
        entries: Entries | Mapping[str, Act],
        note: str = "",
        cursor: int | None = 0,
    ) -> None:
        if isinstance(entries, Mapping):
            entries = [Entry(name, "", act) for name, act in entries.items()]
        self.menu = Menu(self._choose)
        lines = _MOST_LINES if callable(entries) else min(len(entries), _MOST_LINES)
        self.menu.styles.height, self.menu.styles.max_height = 1 + lines, "60vh"
        self.menu.offer(entries, cursor)
        super().__init__(title, note, self.menu)

    def _choose(self, act: Act) -> None:
        if self.is_active:
            self.dismiss()
            act()


class TextDialog(Dialog):
    """Calls `then` with the typed text. If that is refused, it shows why and stays."""

    BINDINGS: ClassVar[list[BindingType]] = [Binding("enter", "accept", "accept", priority=True)]

    def __init__(
        self, title: str, text: str, then: Callable[[str], object], *, note: str = ""
    ) -> None:
        self._input = Input(printable(text), compact=True, select_on_focus=False)
        self._fault, self._then = Static(), then
        super().__init__(title, note, self._input, self._fault)

    def action_accept(self) -> None:
        try:
            self._then(self._input.value.strip())
        except (InputError, SaveError) as error:
            lines = error_text(error).split("\n")
            self._fault.update(content(*([Span(line, "bad")] for line in lines)))
        else:
            self.dismiss()
