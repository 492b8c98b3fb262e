"""The app around the race, replay and browser screens. It imports nothing of the engine."""

from typing import TYPE_CHECKING, ClassVar

from textual import events
from textual.binding import Binding, BindingType
from textual.screen import Screen

from race_tui.ui.race import explanations
from race_tui.ui.race.waiting import Opener, Waiting
from race_tui.ui.shell import ShellApp

if TYPE_CHECKING:
    from race_tui.session.session import Session
    from race_tui.ui.race.desk import Desk


class RaceApp(ShellApp[None]):
    HELP_SECTIONS = explanations.SECTIONS

    def __init__(self, opener: Opener) -> None:
        super().__init__()
        self._opener = opener
        self.desks: list[Desk] = []
        """Those of the sessions raced in, the latest last."""

    def on_mount(self) -> None:
        # The size notice may be up already, and belongs on top.
        if len(self.screen_stack) > 1:
            self.pop_screen()
        self.push_screen(Waiting(self._opener, is_first=True))
        self.on_resize(events.Resize(self.size, self.size))

    def on_unmount(self) -> None:
        self.engine.close()
        for desk in self.desks:
            desk.session.close()

    def open(self, opener: Opener) -> None:
        """Lay another screen on this one. If it cannot open, a notice says why."""
        self.clear_notifications()
        self.push_screen(Waiting(opener))

    def last_session(self) -> "Session | None":
        """For after the app has ended. An answer refused while it was closing is raised here."""
        for desk in self.desks:
            desk.raise_unseen()
        return self.desks[-1].session if self.desks else None

    async def on_event(self, event: events.Event) -> None:
        # Keys that bubble up through widgets can overtake each other. Here they are in order.
        if isinstance(event, events.Key | events.Paste) and not event.is_forwarded:
            screen = self.screen
            if isinstance(screen, RaceScreen) and screen.takes(event):
                return
        await super().on_event(event)


class RaceScreen(Screen[None]):
    """The base of this app's full screens.

    The footer drops keys from the right, and inherited keys would come first. So a subclass with
    many keys inherits none, and lists its parent's after its own.
    """

    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("escape", "back", "back", tooltip="Go back", priority=True)
    ]
    DEFAULT_CSS = """
    RaceScreen { overflow: hidden hidden; }
    RaceScreen #heading { height: 1; padding: 0 1; background: $panel; text-wrap: nowrap; }
    RaceScreen ScrollableContainer {
        scrollbar-size: 1 1;
        scrollbar-background: $background;
    }
    """

    app: RaceApp

    @property
    def can_go_back(self) -> bool:
        """Whether a screen lies below, other than Textual's own empty one."""
        return self in self.app.screen_stack[2:]

    def takes(self, event: events.Key | events.Paste) -> bool:
        """Handle input ahead of every binding, and say so."""
        return False

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool | None:
        return self.can_go_back if action == "back" else True

    def action_back(self) -> None:
        self.app.pop_screen()
