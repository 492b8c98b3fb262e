"""A page to read, and a choice to make."""

from collections.abc import Callable, Sequence
from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import ScrollableContainer, VerticalGroup
from textual.screen import ModalScreen
from textual.widgets import Static

from race_tui.ui.race.app import RaceScreen
from race_tui.ui.widgets.key_footer import KeyFooter
from race_tui.ui.widgets.line_list import LineList
from race_tui.ui.widgets.spans import Line, Span, content, fit


class Page(RaceScreen, inherit_bindings=False):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("enter,escape", "back", "close", priority=True),
        Binding("down,j", "scroll(1)", "scroll", key_display="↑↓", priority=True),
        Binding("up,k", "scroll(-1)", show=False),
    ]
    DEFAULT_CSS = """
    Page ScrollableContainer { padding: 0 1; }
    Page .unwrapped { width: auto; }
    """

    def __init__(self, title: str, lines: Sequence[Line], *, wraps: bool = True) -> None:
        super().__init__()
        text = Static(content(*lines), classes="" if wraps else "unwrapped")
        self._page = ScrollableContainer(text, classes="panel")
        self._page.border_title = content([Span(title, "strong")])

    def compose(self) -> ComposeResult:
        yield self._page
        yield KeyFooter()

    def action_scroll(self, lines: int) -> None:
        self._page.scroll_relative(y=lines, animate=False)


class _Lines(LineList):
    HEADER_HEIGHT = 0

    def __init__(self, texts: Sequence[str]) -> None:
        super().__init__()
        self._texts = texts

    def on_mount(self) -> None:
        self.set_count(len(self._texts))

    def line(self, index: int, width: int) -> Line:
        return [Span(fit(self._texts[index], width))]


class ChoiceDialog(ModalScreen[None]):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("enter", "pick", "choose"),
        Binding("escape,q", "dismiss", "cancel"),
    ]
    DEFAULT_CSS = """
    ChoiceDialog { align: center middle; }
    ChoiceDialog VerticalGroup { width: 74; max-width: 100%; }
    ChoiceDialog LineList { height: auto; max-height: 12; }
    """

    def __init__(self, title: str, texts: Sequence[str], then: Callable[[int], object]) -> None:
        super().__init__()
        self._title, self._lines, self._then = title, _Lines(texts), then

    def compose(self) -> ComposeResult:
        with VerticalGroup(classes="panel") as box:
            box.border_title = self._title
            yield self._lines
        yield KeyFooter()

    def on_line_list_selected(self) -> None:
        self.action_pick()

    def action_pick(self) -> None:
        if self.is_active:
            self.dismiss()
            self._then(self._lines.cursor)
