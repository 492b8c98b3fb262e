"""A page to read, a choice to make, and a line to type."""

from collections.abc import Callable, Sequence
from typing import ClassVar

from textual import events
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import ScrollableContainer, VerticalGroup
from textual.screen import ModalScreen
from textual.widgets import Input, Static

from race_tui.support.errors import InputError, SaveError
from race_tui.support.text import printable
from race_tui.support.text_table import fit, width_of
from race_tui.ui.navigation import AppScreen
from race_tui.ui.shell import error_text
from race_tui.ui.widgets.key_footer import KeyFooter
from race_tui.ui.widgets.line_list import LineList
from race_tui.ui.widgets.spans import Line, Span, content
from race_tui.ui.widgets.text_lines import LinesFor, TextLines


class Page(AppScreen):
    """Text that scrolls. Enter and escape close it, and so does the key that opened it."""

    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("enter", "back", "close"),
        Binding("j", "scroll(1)", "scroll", key_display="↑↓"),
        Binding("k", "scroll(-1)", show=False),
    ]

    def __init__(
        self, title: str, lines: Sequence[Line] | LinesFor, *, wraps: bool = True, key: str = ""
    ) -> None:
        super().__init__()
        self._key = key
        self.text = TextLines()
        self.text.show(lines if callable(lines) else lambda width: lines)
        if not (wraps or callable(lines)):
            widths = (sum(width_of(span.text) for span in line) for line in lines)
            self.text.styles.width = max(widths, default=0) + 2
        self.panel = ScrollableContainer(self.text, classes="panel")
        self.panel.border_title = content([Span(title, "strong")])

    def compose(self) -> ComposeResult:
        yield self.panel
        yield KeyFooter()

    async def takes(self, event: events.Key | events.Paste) -> bool:
        closes = isinstance(event, events.Key) and event.key == self._key
        if closes:
            self.action_back()
        return closes

    def action_scroll(self, lines: int) -> None:
        self.panel.scroll_relative(y=lines, animate=False)


class DialogBox(VerticalGroup):
    """The frame in the middle of a modal screen, with a note above its contents."""

    DEFAULT_CSS = """
    DialogBox { width: 76; max-width: 100%; max-height: 100%; }
    DialogBox > .note { padding: 0 1 1 1; }
    DialogBox > LineList { height: auto; max-height: 12; }
    DialogBox > Input { margin: 0 1; }
    """

    def __init__(self, title: str, note: str = "") -> None:
        notes = [Static(content([Span(note, "muted")]), classes="note")] if note else []
        super().__init__(*notes, classes="panel")
        self.border_title = content([Span(title, "strong")])

    def on_mount(self) -> None:
        self.screen.styles.align = "center", "middle"
        self.screen.focus_next()


class _Lines(LineList):
    HEADER_HEIGHT = 0

    def __init__(self, texts: Sequence[str]) -> None:
        super().__init__()
        self.texts = list(texts)

    def on_mount(self) -> None:
        self.set_count(len(self.texts))

    def line(self, index: int, width: int) -> Line:
        return [Span(fit(self.texts[index], width))]


class ChoiceDialog(ModalScreen[None]):
    """Calls `then` with the index of the chosen text. Escape calls nothing."""

    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("enter", "pick", "choose"),
        Binding("escape,q", "dismiss", "cancel"),
    ]

    def __init__(
        self, title: str, texts: Sequence[str], then: Callable[[int], object], *, note: str = ""
    ) -> None:
        super().__init__()
        self._box, self._lines, self._then = DialogBox(title, note), _Lines(texts), then

    def compose(self) -> ComposeResult:
        with self._box:
            yield self._lines
        yield KeyFooter()

    def reword(self, index: int, text: str) -> None:
        self._lines.texts[index] = text
        self._lines.refresh()

    def on_line_list_selected(self) -> None:
        self.action_pick()

    def action_pick(self) -> None:
        if self.is_active:
            self.dismiss()
            self._then(self._lines.cursor)


class TextDialog(ModalScreen[None]):
    """Calls `then` with the typed text. If that is refused, it shows why and stays."""

    BINDINGS: ClassVar[list[BindingType]] = [Binding("escape", "dismiss", "cancel")]
    DEFAULT_CSS = "TextDialog #fault { padding: 0 1; }"

    def __init__(
        self, title: str, text: str, then: Callable[[str], object], *, note: str = ""
    ) -> None:
        super().__init__()
        self._box, self._then = DialogBox(title, note), then
        self._input, self._fault = (
            Input(printable(text), compact=True, select_on_focus=False),
            Static(id="fault"),
        )

    def compose(self) -> ComposeResult:
        self._box.border_subtitle = "enter accepts"
        with self._box:
            yield from (self._input, self._fault)
        yield KeyFooter()

    def on_input_submitted(self, message: Input.Submitted) -> None:
        message.stop()
        if not self.is_active:
            return
        try:
            self._then(message.value.strip())
        except (InputError, SaveError) as error:
            lines = error_text(error).split("\n")
            self._fault.update(content(*([Span(line, "bad")] for line in lines)))
        else:
            self.dismiss()
