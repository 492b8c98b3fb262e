"""Where an answer is entered. It makes a reply only of keys pressed while the query was in view."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import ClassVar

from textual import events
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import HorizontalGroup, VerticalGroup
from textual.widgets import Input, Static

from race_tui.race.moves import OutOfRangeError
from race_tui.session.flags import as_flag
from race_tui.support.errors import InputError, SaveError
from race_tui.support.text import printable
from race_tui.support.text_table import fit
from race_tui.table.cells import Options
from race_tui.table.notation.answers import UnknownNameError
from race_tui.table.notation.names import is_unknown
from race_tui.table.table import NumberColumn
from race_tui.ui.race.input.choices import FarOutError, Query, Reply, keys_for, meaning
from race_tui.ui.race.input.picker import Hints, Picker
from race_tui.ui.race.input.presses import Presses
from race_tui.ui.widgets.spans import Line, Span, content
from race_tui.ui.widgets.text_lines import TextLines

_LONGEST_ANSWER = 1000
_LONGEST_REASON = 110
_EARLY = "Not taken: keys came before this question was shown."
_CONFIRMING = {
    UnknownNameError: "adds it",
    OutOfRangeError: "corrects the record",
    FarOutError: "saves it all the same",
}


class Prompt(VerticalGroup):
    """An `Input` above a picker of names."""

    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("enter", "enter", "answer", tooltip="Save the answer", priority=True),
        Binding("down", "pick(1)", "", False, "↑↓", tooltip="Pick a name", priority=True),
        Binding("up", "pick(-1)", show=False, priority=True),
        Binding("escape", "clear", show=False, tooltip="Drop what you have typed"),
    ]
    DEFAULT_CSS = """
    Prompt #mark { width: 3; padding: 0 1; }
    Prompt Input { width: 1fr; margin-right: 1; }
    Prompt Input > .input--placeholder { color: $foreground 55%; }
    Prompt #feedback { max-height: 5; }
    """

    asked: Query

    def __init__(self, send: Callable[[Reply], object]) -> None:
        super().__init__()
        self.presses, self._send = Presses(self), send
        self.entry = Input(compact=True, select_on_focus=False, max_length=_LONGEST_ANSWER)
        self.entry.cursor_blink = False
        self._picker, self._feedback = Picker(self._clicked), TextLines(id="feedback")
        self._hints: Hints = {}
        self._is_early = False
        """Whether any of the text was typed before the query could be read."""
        self._offer: Reply | None = None
        """A refused reply that `!` would confirm."""

    def compose(self) -> ComposeResult:
        yield HorizontalGroup(Static(content([Span(">", "accent")]), id="mark"), self.entry)
        yield from (self._picker, self._feedback)

    def ask(self, query: Query) -> None:
        """Text that was typed ahead stays, so that the rest of its word cannot pass for a name."""
        self.asked, self._hints, self._offer = query, {}, None
        if not self._is_early:
            self.entry.clear()
        self._picker.display = not isinstance(query.column, NumberColumn)
        self._picker.styles.height = max(1, min(len(query.names), self.app.size.height * 2 // 5))
        self.entry.placeholder = _placeholder(query)
        self._filter()

    def hint(self, hints: Hints) -> None:
        self._hints = hints
        self._filter()

    def say(self, *lines: Line) -> None:
        self._feedback.show(lambda width: lines)

    def caution(self, text: str) -> None:
        self.say([Span(text, "warning")])

    def type(self, character: str) -> None:
        keys, is_first = keys_for(self.asked.all_names), not self.entry.value
        if character == "!" and self._offer is not None:
            self.if_meant(partial(self._reply, self._offer))
        elif character in keys and is_first:
            name = keys[character]
            self.if_meant(partial(self._reply, Reply(self.asked, name, Options(frozenset([name])))))
        elif character.isdigit() and keys.get("1", "1") != "1" and is_first:
            self.caution(f"No choice has the key {character}.")
        else:
            self._insert(character)

    def paste(self, text: str) -> None:
        text = text.strip()
        if printable(text) != text:
            self.caution("Not taken: that is several lines or cells. Paste one value at a time.")
        elif text:
            self._insert(text)

    def if_meant(self, act: Callable[[], object]) -> None:
        """Act on the last key, unless it would decide a question that nobody has read."""
        if self.presses.is_held:
            self.caution("A held or doubled key counts once.")
        elif self.presses.is_early:
            self.caution(_EARLY)
        else:
            self.presses.unless_held(act)

    def refuse(self, reply: Reply, error: InputError | SaveError) -> None:
        """Put the text back, selected, with the reason and the way out."""
        self._is_early = bool(self.entry.value)
        self.entry.value = printable(reply.text)
        self.entry.select_all()
        first, fixes = str(error.args[0]), []
        if isinstance(error, InputError):
            # The picker lists the names, and many of them would push the way out off the screen.
            first = error.cause if isinstance(error, UnknownNameError) else error.message
            first = fit(first, _LONGEST_REASON).rstrip()
            fixes = [fix.text(as_flag) for fix in error.fixes]
        if is_unknown(reply.text) and type(error) is InputError:
            first = "that adds nothing. If you cannot tell, skip it with ctrl+s."
        line = [Span("✗ Not saved: ", "bad"), Span(first if first[-1] in ".?…" else f"{first}.")]
        if isinstance(error, SaveError):
            line.insert(1, Span("enter tries again. "))
        elif use := _CONFIRMING.get(type(error)):
            self._offer = replace(reply, is_confirmed=True)
            line += [Span(" !", "accent"), Span(f" {use}.")]
        self.say(line, *([Span(fix, "muted")] for fix in fixes))

    def on_input_changed(self, message: Input.Changed) -> None:
        message.stop()
        if self._offer is not None and self.entry.value != printable(self._offer.text):
            self._offer = None
        self._filter()

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        if action == "clear":
            return bool(self.entry.value) or self._picker.is_picked
        return action != "pick" or self._picker.display

    def action_enter(self) -> None:
        self._filter()
        if self.entry.value and self._is_early:
            self.action_clear()
            self.caution(_EARLY)
        elif self.entry.value.strip() or self._picker.is_picked:
            self.if_meant(self._submit)

    def action_pick(self, step: int) -> None:
        self._filter()
        self._picker.pick(step)

    def action_clear(self) -> None:
        self.entry.clear()
        self._offer, self._picker.is_picked, self._picker.shows_cursor = None, False, False
        self._is_early = False
        self.say()

    @property
    def _earlier_names(self) -> str:
        """The text up to its last bar."""
        return self.entry.value[: self.entry.value.rfind("|") + 1]

    def _filter(self) -> None:
        if self._picker.display and hasattr(self, "asked"):
            typed = self.entry.value.removeprefix(self._earlier_names)
            self._picker.show(self.asked, typed, self._hints)

    def _insert(self, text: str) -> None:
        self._is_early = self.presses.is_early or (self._is_early and bool(self.entry.value))
        self._offer = None
        self.entry.replace(text, *self.entry.selection)

    def _clicked(self, event: events.Click) -> None:
        self.presses.note(event)
        self._picker.is_picked = self._picker.shows_cursor = not self.presses.is_early
        self.if_meant(self._submit)

    def _submit(self) -> None:
        query, picker, text = self.asked, self._picker, self.entry.value.strip()
        name = picker.name_at_cursor
        if isinstance(query.column, NumberColumn) or (picker.is_picked and name is None):
            self._reply(Reply(query, text, text))
            return
        if picker.is_picked:
            text = f"{self._earlier_names}{name}"
        if (given := meaning(text, query)) is not None:
            self._reply(Reply(query, "|".join(sorted(given.names)), given))
        elif picker.names and not picker.is_picked:
            self.caution("Not saved yet: type more, or pick with ↓.")
        else:
            self._reply(Reply(query, text, text))

    def _reply(self, reply: Reply) -> None:
        self.action_clear()
        self._send(reply)


def _placeholder(query: Query) -> str:
    if isinstance(query.column, NumberColumn):
        return "type a number, or a range as 3-4"
    if len(keys_for(query.all_names)) == len(query.all_names):
        return "press a key, or type a name"
    return f"type to search {len(query.names):,} names"
