"""The part of the app that screens may use, and the one way to run it."""

import asyncio
import signal
import sys
from collections.abc import Iterator, Mapping
from typing import Any, ClassVar

from rich.console import Console, RenderableType
from textual import events
from textual.app import App, ComposeResult, SystemCommand
from textual.binding import Binding, BindingType
from textual.geometry import Size
from textual.notifications import SeverityLevel
from textual.screen import ModalScreen, Screen
from textual.widgets import Input, Static

from race_tui.support.errors import InputError
from race_tui.support.text import printable
from race_tui.ui.dialogs import error_text
from race_tui.ui.help import commands_of, help_page
from race_tui.ui.task import EngineThread, Refusal

_SMALLEST = Size(60, 18)


class ShellApp(App[None]):
    """The app's base: quit, help, palette and theme keys, the engine thread, a size notice.

    Keys take effect in the order of their arrival, so a binding needs `priority` only to outrank
    a widget's own. One that is shown or has a tooltip is also in the palette and the help.
    Where an `Input` has the focus, letters are text, so the commands there need ctrl keys.
    A screen with a method `takes` sees each key and paste first, and says whether it took it.

    Run it with `run_app`. Give a widget the class `panel` for the common frame, and set its
    `border_title` to `content(...)` of widgets/spans.py, never to a string with users' text in
    it. Use `warn` or `tell`, not `notify`, which reads its text as markup.
    """

    TERMS: ClassVar[Mapping[str, str]] = {}
    """The terms that the help opens with. A screen may have `TERMS` of its own."""

    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("f2", "toggle_dark", "theme", show=False, tooltip="Switch between light and dark"),
        Binding("question_mark,f1", "help", "help", tooltip="Show the terms and the keys"),
        Binding("q,ctrl+q", "quit", "quit", tooltip="Quit; so does ctrl+c, everywhere"),
        Binding("ctrl+p", "command_palette", "more", tooltip="Find a command by its name"),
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
    ScrollableContainer { scrollbar-size-vertical: 1; scrollbar-background: $background; }
    Toast { width: auto; max-width: 100%; padding: 0 1; }
    .panel:focus, .panel:focus-within { border: round $primary; }
    """

    def __init__(self) -> None:
        super().__init__()
        self.engine = EngineThread(self._fail)
        self.failure: BaseException | None = None
        """The exception that ended the app, from a job or from a handler."""
        # Textual's report of a crash prints local variables, users' rows among them.
        self.error_console = Console(quiet=True)

    def on_load(self) -> None:
        if self.is_headless or sys.platform == "win32":
            return
        for number in (signal.SIGTERM, signal.SIGHUP, signal.SIGINT):
            asyncio.get_running_loop().add_signal_handler(number, self.exit, None, 128 + number)

    def on_unmount(self) -> None:
        self.engine.close()

    def on_resize(self) -> None:
        # The first resize comes before the first screen, and the notice belongs on top of that.
        self.call_later(self.check_size)

    def is_lowest(self, screen: Screen[Any]) -> bool:
        """Whether only Textual's own empty screen lies below it."""
        return screen not in self.screen_stack[2:]

    def action_help(self) -> None:
        self.push_screen(help_page(self.screen, getattr(self.screen, "TERMS", self.TERMS)))

    def get_key_display(self, binding: Binding) -> str:
        names = {"enter": "enter", "f1": "F1", "f2": "F2"}
        return binding.key_display or names.get(binding.key) or super().get_key_display(binding)

    def get_system_commands(self, screen: Screen[Any]) -> Iterator[SystemCommand]:
        return commands_of(screen)

    def warn(self, cause: str | Refusal) -> None:
        """Say in passing why a key did nothing."""
        self.tell(cause if isinstance(cause, str) else error_text(cause), "warning")

    def tell(self, text: str, severity: SeverityLevel = "information") -> None:
        """Say in passing what was done."""
        self.clear_notifications()
        self.notify("\n".join(map(printable, text.split("\n"))), severity=severity, markup=False)

    async def on_event(self, event: events.Event) -> None:
        is_new_input = isinstance(event, events.Key | events.Paste) and not event.is_forwarded
        if not (is_new_input and await self._take_at_once(event)):
            await super().on_event(event)

    async def _take_at_once(self, event: events.Event) -> bool:
        """Textual sends keys through the widgets' queues, where they can overtake each other.

        In a burst, `12`, backspace, `3` would then give 12. Here they are still in order.
        """
        assert isinstance(event, events.Key | events.Paste)
        self.app_focus, screen = True, self.screen
        # The last key may have opened this screen.
        while screen.is_attached and not screen.is_mounted:
            await asyncio.sleep(0.001)
        if hasattr(screen, "takes") and screen.takes(event):
            return True
        if isinstance(event, events.Paste) or event.key == "ctrl+c":
            return False
        if event.character and event.is_printable and isinstance(screen.focused, Input):
            screen.focused.replace(event.character, *screen.focused.selection)
            return True
        active = screen.active_bindings.get(event.key)
        return active is not None and await self.run_action(active.binding.action, active.node)

    def bell(self) -> None:
        """Note the exception. Textual calls this during a crash, and has no other hook for it."""
        self.failure = self.failure or sys.exception()
        super().bell()

    def panic(self, *renderables: RenderableType) -> None:
        """Errors that draw themselves, such as a style sheet's, come here instead."""
        self.failure = self.failure or sys.exception()
        super().panic(*renderables)

    def check_size(self) -> None:
        is_noticed = isinstance(self.screen, _TooSmall)
        fits = self.size.width >= _SMALLEST.width and self.size.height >= _SMALLEST.height
        if fits and is_noticed:
            self.pop_screen()
        elif not (fits or is_noticed):
            self.push_screen(_TooSmall())

    def _fail(self, error: Exception) -> None:
        self.failure = error
        self.call_later(self.exit)


def run_app(app: ShellApp) -> None:
    """Run `app` to its end.

    Whatever a job or a handler raised is raised here, after the terminal is restored: an
    InputError or SaveError reaches the command as usual, and anything else is a plain traceback.
    """
    if not (sys.stdin.isatty() and sys.stdout.isatty()):
        raise InputError("the screen needs a terminal")
    try:
        app.run()
    finally:
        app.engine.close()
    if app.failure is not None:
        raise app.failure
    if app.return_code:
        sys.exit(app.return_code)


class _TooSmall(ModalScreen[None]):
    BINDINGS: ClassVar[list[BindingType]] = [Binding("q", "app.quit")]
    DEFAULT_CSS = """
    _TooSmall { background: $background; align: center middle; }
    _TooSmall Static { text-align: center; }
    """

    app: ShellApp

    def compose(self) -> ComposeResult:
        width, height = _SMALLEST
        yield Static(f"Terminal too small.\nMake it {width}x{height} or more, or press q to quit.")

    def on_screen_resume(self) -> None:
        self.app.check_size()
