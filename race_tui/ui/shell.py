"""What every full-screen app here has in common, and the one way to run one."""

import asyncio
import signal
import sys
from typing import ClassVar, TypeVar

from textual import events
from textual.app import App, ComposeResult
from textual.binding import Binding, BindingType
from textual.geometry import Size
from textual.screen import ModalScreen
from textual.widgets import Static

from race_tui.support.errors import InputError
from race_tui.support.text import printable
from race_tui.ui.engine_thread import EngineThread
from race_tui.ui.help import HelpScreen, HelpSection, keys_of

Outcome = TypeVar("Outcome")


class ShellApp(App[Outcome]):
    """The base of every app: quit, help and theme keys, the engine thread, a size notice.

    Run it with `run_app`. Give a widget the class `panel` for the common frame, and set its
    `border_title` to `content(...)` of widgets/spans.py, never to a string with users' text in
    it. A focused `Input` swallows letter keys, so focus one only while the person types.
    Use `warn`, not `notify`, which reads its text as markup.
    """

    HELP_SECTIONS: ClassVar[tuple[HelpSection, ...]] = ()
    """The explanations that the help screen shows: the first above the keys, the rest below."""
    SMALLEST: ClassVar[Size] = Size(60, 18)

    ENABLE_COMMAND_PALETTE = False
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("t", "toggle_dark", "theme", show=False, tooltip="Switch between light and dark"),
        Binding("question_mark", "help", "help", tooltip="Show this help"),
        Binding("q", "quit", "quit", tooltip="Quit (Ctrl+C works everywhere)"),
        Binding("ctrl+c", "quit", show=False, priority=True),
    ]
    CSS = """
    .panel {
        border: round $foreground 35%;
        border-title-color: $foreground;
        border-title-style: bold;
        border-subtitle-color: $text-muted;
        background: $background;
    }
    .panel:focus, .panel:focus-within { border: round $primary; }
    """

    def __init__(self) -> None:
        super().__init__()
        self.engine = EngineThread(on_failure=lambda: self.call_later(self.exit))
        self.stopped_by: signal.Signals | None = None

    @property
    def failure(self) -> Exception | None:
        """The exception that ended the app, from a job or from a handler."""
        return self.engine.failure or self._exception

    def on_load(self) -> None:
        if self.is_headless or sys.platform == "win32":
            return
        for number in (signal.SIGTERM, signal.SIGHUP, signal.SIGINT):
            asyncio.get_running_loop().add_signal_handler(number, self._stop, number)

    def on_unmount(self) -> None:
        self.engine.close()

    def on_resize(self, event: events.Resize) -> None:
        noticed = any(isinstance(screen, _TooSmall) for screen in self.screen_stack)
        if not noticed and not _fits(self.SMALLEST, event.size):
            self.push_screen(_TooSmall(self.SMALLEST))

    def action_help(self) -> None:
        self.push_screen(HelpScreen(keys_of(self.screen), self.HELP_SECTIONS))

    def warn(self, text: str) -> None:
        """Say in passing why a key did nothing."""
        self.clear_notifications()
        self.notify(printable(text), severity="warning", markup=False)

    def _stop(self, number: signal.Signals) -> None:
        self.stopped_by = number
        self.exit()

    def _fatal_error(self) -> None:
        # Textual's own report prints local variables, users' rows among them.
        self.panic()


def run_app(app: ShellApp[Outcome]) -> Outcome | None:
    """Run `app` to its end and return what it passed to `exit`.

    Whatever a job or a handler raised is raised here, after the terminal is restored: an
    InputError or SaveError reaches the command as usual, and anything else is a plain traceback.
    """
    if not (sys.stdin.isatty() and sys.stdout.isatty()):
        raise InputError("the screen needs a terminal")
    try:
        outcome = app.run()
    finally:
        app.engine.close()
    if app.failure is not None:
        raise app.failure
    if app.stopped_by is not None:
        sys.exit(128 + app.stopped_by)
    if app.return_code:
        sys.exit(app.return_code)
    return outcome


def _fits(needed: Size, size: Size) -> bool:
    return size.width >= needed.width and size.height >= needed.height


class _TooSmall(ModalScreen[None]):
    BINDINGS: ClassVar[list[BindingType]] = [Binding("q", "app.quit")]
    DEFAULT_CSS = """
    _TooSmall { background: $background; align: center middle; }
    _TooSmall Static { text-align: center; }
    """

    def __init__(self, needed: Size) -> None:
        super().__init__()
        self._needed = needed

    def compose(self) -> ComposeResult:
        width, height = self._needed
        yield Static(f"Terminal too small.\nMake it {width}x{height} or more, or press q to quit.")

    def on_resize(self) -> None:
        if self.is_active and _fits(self._needed, self.app.size):
            self.dismiss()

    def on_screen_resume(self) -> None:
        self.on_resize()
