"""How one screen leads to another: behind a progress bar, while the engine thread prepares it.

    self.open(partial(replay_screen, path, 0))

A race is asked for with a message instead, since the app keeps its session. This module imports
nothing of the engine, so that the first frame does not wait for it.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING, ClassVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.message import Message
from textual.screen import Screen
from textual.widget import Widget
from textual.widgets import Static

from race_tui.support.progress import Progress
from race_tui.support.text_table import fit, width_of
from race_tui.ui.shell import ShellApp
from race_tui.ui.task import Refusal, Task
from race_tui.ui.widgets.key_footer import KeyFooter
from race_tui.ui.widgets.spans import Line, Span, content
from race_tui.ui.widgets.text_lines import TextLines

if TYPE_CHECKING:
    from race_tui.session.session import Session

ScreenMaker = Callable[[], Screen[None]]
Opener = Callable[[Progress], ScreenMaker]
"""Runs on the engine thread. What it returns is called on the app's."""

_BAR_WIDTH = 40


@dataclass
class StartRace(Message):
    """Race in the session that `start` gives. It is called on the engine thread."""

    start: Callable[[Progress], "Session"]
    is_set_up: bool = False
    """Whether the set-up led here. It has shown the notes, and there is no way back to it."""
    is_demo: bool = False
    """Whether a simulation starts slowly, with captions."""


class AppScreen(Screen[None]):
    """A full screen: its `body` between a heading and the keys."""

    BINDINGS: ClassVar[list[BindingType]] = [Binding("escape", "back", "back", tooltip="Go back")]
    DEFAULT_CSS = """
    AppScreen { overflow: hidden hidden; }
    AppScreen > #heading { height: 1; background: $panel; text-wrap: nowrap; }
    """

    app: ShellApp

    def __init__(self, *body: Widget, title: str = "") -> None:
        super().__init__()
        self._heading, self.body = TextLines(id="heading"), list(body)
        self.show_heading(title)

    def compose(self) -> ComposeResult:
        yield from (self._heading, *self.body, KeyFooter())

    def show_heading(self, title: str, status: str = "") -> None:
        name, end = Span("race-tui  ", "accent"), Span(f"  {status}", "strong")
        taken = width_of(name.text + end.text)
        self._heading.show(lambda width: [[name, Span(fit(title, width - taken)), end]])

    def open(self, opener: Opener) -> None:
        self.app.push_screen(Waiting(opener))

    def way_back(self) -> Callable[[], object] | None:
        """What escape does just now, if anything."""
        return None if self.app.is_lowest(self) else self.leave

    def leave(self) -> None:
        self.app.pop_screen()

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool | None:
        return action != "back" or self.way_back() is not None

    def action_back(self) -> None:
        if go_back := self.way_back():
            go_back()


class Waiting(Screen[None]):
    """Runs an opener, and then gives way to its screen or returns to the one below.

    If there is none below, a refusal ends the app and reaches the command.
    """

    DEFAULT_CSS = """
    Waiting { align: center middle; }
    Waiting Static { text-align: center; }
    """

    app: ShellApp

    def __init__(self, opener: Opener, *, closes_others: bool = False) -> None:
        super().__init__()
        self._opener, self._closes_others = opener, closes_others
        self._bar = Static()
        self._outcome: ScreenMaker | Refusal | None = None

    def compose(self) -> ComposeResult:
        self._show_progress("Getting ready", 0, 1)
        yield from (self._bar, KeyFooter())

    def on_mount(self) -> None:
        self.app.clear_notifications()
        refused = None if self.app.is_lowest(self) else self._arrive
        Task(self, self._show_progress, draws_first=True).run(self._opener, self._arrive, refused)

    def on_screen_resume(self) -> None:
        # The help or the size notice may lie on top, and must not be the screen that is replaced.
        if self._outcome is None or not self.is_active:
            return
        outcome, self._outcome = self._outcome, None
        if isinstance(outcome, Exception):
            self.app.pop_screen()
            self.app.warn(outcome)
            return
        while self._closes_others and not self.app.is_lowest(self.app.screen):
            self.app.pop_screen()
        self.app.switch_screen(outcome())

    def _show_progress(self, task: str, done: int, total: int) -> None:
        lines = progress_lines(task, done, total)
        self._bar.update(content([Span("race-tui", "accent")], [], *lines))

    def _arrive(self, outcome: ScreenMaker | Refusal) -> None:
        self._outcome = outcome
        self.on_screen_resume()


def progress_lines(task: str, done: int, total: int) -> list[Line]:
    """The task, and a bar below it."""
    filled = _BAR_WIDTH * done // max(1, total)
    count = f": {done:,} of {total:,}" if total > 1 else "…"
    bar = [Span("█" * filled, "accent"), Span("░" * (_BAR_WIDTH - filled), "muted")]
    return [[Span(task + count)], bar]
