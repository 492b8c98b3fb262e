"""One line of the keys that apply just now."""

from textual.binding import Binding
from textual.content import Content
from textual.reactive import reactive
from textual.screen import Screen
from textual.widget import Widget

_ALWAYS = ("quit", "help")


class KeyFooter(Widget):
    """Keys that do not fit are left to the help, from the last one back. A click presses a key."""

    ALLOW_SELECT = False
    DEFAULT_CSS = "KeyFooter { dock: bottom; height: 1; padding: 0 1; background: $panel; }"

    keys: reactive[list[Binding]] = reactive(list)

    def on_mount(self) -> None:
        self.auto_links = False
        self.screen.bindings_updated_signal.subscribe(self, self._read_keys)

    def render(self) -> Content:
        entries: dict[str, Content] = {}
        for binding in self.keys:
            key = self.app.get_key_display(binding), "bold $footer-key-foreground"
            entry = Content.assemble(key, f" {binding.description}")
            on_click = f"@click=app.simulate_key({binding.key!r})"
            entries.setdefault(binding.action, entry.stylize(on_click))
        spare = [action for action in entries if action not in _ALWAYS]
        while len(line := Content(" ").join(entries.values())) > self.size.width and spare:
            del entries[spare.pop()]
        return line

    def _read_keys(self, screen: Screen[object]) -> None:
        shown = (each.binding for each in screen.active_bindings.values() if each.binding.show)
        self.keys = sorted(shown, key=lambda each: each.action == "command_palette")
