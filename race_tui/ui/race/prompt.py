"""Where an answer is entered.

It is not an Input: moving the focus to one takes a moment, in which fast keys would go astray.
"""

from dataclasses import replace

from textual import events
from textual.app import ComposeResult
from textual.containers import VerticalGroup
from textual.widgets import Static

from race_tui.race.moves import OutOfRangeError
from race_tui.race.ranking import Question
from race_tui.support.errors import InputError, SaveError
from race_tui.table.cells import Options
from race_tui.table.notation.cells import describe_cell, sorted_names
from race_tui.table.table import NumberColumn, ValueColumn
from race_tui.ui.race import wording
from race_tui.ui.race.choices import CHOICE_LINES, Reply, keys_for, meaning
from race_tui.ui.widgets.spans import Line, Span, content, fit, width_of

_LONGEST_DRAFT = 500
_MOST_CHOICES = 60


class Prompt(VerticalGroup):
    DEFAULT_CSS = """
    Prompt { dock: bottom; padding: 0 1; border-top: solid $foreground 20%; }
    Prompt #feedback { min-height: 1; max-height: 5; }
    """

    question: Question
    column: ValueColumn

    def __init__(self) -> None:
        super().__init__()
        self.draft: str | None = None
        """None unless the person is typing."""
        self.keys: dict[str, str] = {}
        self.correction: Reply | None = None
        """On offer after an answer outside the recorded range."""
        self._feedback: Line = []
        self._advice: list[Line] = []
        self._parts = [Static(id=name) for name in ("choices", "entry", "feedback")]

    def compose(self) -> ComposeResult:
        yield from self._parts

    def ask(self, question: Question, column: ValueColumn, advice: list[Line]) -> None:
        self.question, self.column, self.keys = question, column, keys_for(column)
        self._advice = advice
        self._draw()

    def set_draft(self, draft: str | None, feedback: Line = ()) -> None:
        self.draft, self.correction = draft and draft[:_LONGEST_DRAFT], None
        self.say(feedback)

    def say(self, feedback: Line) -> None:
        self._feedback = feedback
        self._draw()

    def edit(self, event: events.Key) -> bool:
        """Apply a key to the draft, if it is one that edits."""
        assert self.draft is not None
        if event.key in ("backspace", "ctrl+u"):
            self.set_draft(self.draft[:-1] if event.key == "backspace" else "")
        elif event.is_printable and event.character:
            self.set_draft(self.draft + event.character)
        else:
            return False
        return True

    def typed_reply(self) -> Reply:
        text = (self.draft or "").strip()
        return Reply(self.question, text, meaning(text, self.column))

    def keyed_reply(self, key: str) -> Reply:
        return Reply(self.question, self.keys[key], Options(frozenset([self.keys[key]])))

    def refuse(self, reply: Reply, error: InputError | SaveError) -> None:
        """Put the text back, with the reason."""
        reason = str(error).removeprefix("not saved: ")
        feedback = [Span("✗ Not saved: ", "bad"), Span(f"{reason}. ")]
        if isinstance(error, OutOfRangeError):
            feedback += [
                Span("If the record is wrong, "),
                Span("!", "accent"),
                Span(" corrects it."),
            ]
        elif isinstance(error, SaveError):
            feedback.insert(1, Span("enter tries again. "))
        self.set_draft(reply.text, feedback)
        if isinstance(error, OutOfRangeError):
            self.correction = replace(reply, correct=True)

    def on_resize(self) -> None:
        self._draw()

    def _draw(self) -> None:
        if not hasattr(self, "question"):
            return
        choices, entry, feedback = self._parts
        choices.update(content(*self._advice, *self._known()))
        entry.update(content(self._entry()))
        feedback.update(content(self._feedback))

    def _entry(self) -> Line:
        if self.draft:
            return [Span("> ", "accent"), Span(self.draft, "strong"), Span("▏", "accent")]
        if not self.keys:
            hint = "type a number, or a range as 3-4"
        elif self.draft is None:
            return [Span("press a key, or enter to type several", "muted")]
        else:
            hint = f"type a name, or several as {'|'.join(list(self._possible())[:2])}"
        return [Span("> ▏", "accent"), Span(hint, "muted")]

    def _possible(self) -> dict[str, str]:
        known = self.question.known
        assert isinstance(known, Options)
        return {key: name for key, name in self.keys.items() if name in known.names}

    def _range(self) -> Line:
        """Of a blank, only the rest of its column says anything, such as its unit."""
        known, column = describe_cell(self.question.known, self.column), self.column
        assert isinstance(column, NumberColumn)
        if known != "any":
            return [Span("known so far: ", "muted"), Span(known)]
        if (others := wording.precise_range(column)) is None:
            return [Span("nothing is known", "muted")]
        return [Span("unknown; other rows have ", "muted"), Span(describe_cell(others, column))]

    def _known(self) -> list[Line]:
        known = self.question.known
        if not isinstance(known, Options):
            return [self._range()]
        key_of = {name: key for key, name in self._possible().items()}
        width = max(20, self.size.width)
        lines: list[list[Span]] = [[]]
        room = width
        for name in sorted_names(known.names)[:_MOST_CHOICES]:
            key = f"[{key_of[name]}] " if name in key_of else ""
            shown = fit(name, width - 4).rstrip()
            if width_of(key + shown) > room:
                lines.append([])
                room = width
            room -= width_of(key + shown) + 2
            lines[-1] += [Span(key, "accent"), Span(shown + "  " * (room >= 0))]
        if len(lines) > CHOICE_LINES or len(known.names) > _MOST_CHOICES:
            lines[CHOICE_LINES - 1 :] = [
                [Span(f"… {len(known.names):,} in all; v lists them", "muted")]
            ]
        return list(lines)
