"""A race whose questions the person answers. Letters are text here, and never commands."""

from dataclasses import replace
from functools import partial
from typing import ClassVar

from textual import events
from textual.binding import Binding, BindingType
from textual.widget import Widget

from race_tui.race.moves import Skip
from race_tui.session.session import Session
from race_tui.table.table import CategoryColumn, Table, TextColumn
from race_tui.ui.help import in_palette
from race_tui.ui.race.frame import Frame
from race_tui.ui.race.input.choices import Query, Reply
from race_tui.ui.race.input.prompt import Prompt
from race_tui.ui.race.panels.ask import AskPanel
from race_tui.ui.race.panels.why import Subject
from race_tui.ui.race.screens import decisions
from race_tui.ui.race.screens.live import LiveScreen
from race_tui.ui.race.writer import Change, SessionWriter
from race_tui.ui.task import Refusal, Task
from race_tui.ui.widgets.menu import Act

_LONG_TEXT = 80
_SHORT_LIST = 4
_TALL_ENOUGH = 24
"""For the three live panels to share a column, which leaves the other to the question."""


class AnsweringScreen(LiveScreen):
    """Keeps the ask panel on the highlighted question, or on an answer to correct."""

    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("ctrl+s", "skip", "skip", tooltip="Skip a question that you cannot answer"),
        Binding("ctrl+z", "undo", "undo", tooltip="Take back the last answer or skip"),
        Binding("ctrl+f", "fix", "fix", False, tooltip="Find an earlier answer and correct it"),
        Binding("ctrl+n", "never", "never", False, tooltip="Never ask about this column"),
        Binding("ctrl+r", "requeue", "requeue", False, tooltip="Ask all skipped questions again"),
        Binding("enter", "return", show=False),
        in_palette("hints", "Hide or show the chances and votes of classes, which may sway you"),
    ]

    def __init__(self, writer: SessionWriter, frame: Frame, *, shows_notes: bool = False) -> None:
        super().__init__(writer, frame)
        self.prompt = Prompt(lambda reply: self.request(reply.save, reply))
        self.ask, self._presses = AskPanel(self.prompt), self.prompt.presses
        self.main_panels.append(self.ask)
        self.right.insert(0, self.ask)
        if _needs_room(frame.problem.table) and self.app.size.height >= _TALL_ENOUGH:
            self.left.append(self.right.pop())
        self.asked: Query | None = None
        """What the ask panel shows."""
        self._shows_notes = shows_notes and bool(frame.notes) and not frame.snapshot.moves
        self._shows_hints = not frame.snapshot.loss.items
        self._hint_work = Task(self, draws_first=True)
        self._column_skips: tuple[Skip, ...] = ()
        """Those of the last column that was set aside, which one undo takes back together."""
        self._in_view: tuple[Widget, Query | None] | None = None

    def on_screen_resume(self) -> None:
        self._presses.forget()
        self._let_read()
        if self._shows_notes and not self.frame.has_ended:
            self._shows_notes = False
            self.action_notes()

    @property
    def subject(self) -> Subject | None:
        subject = super().subject
        if subject is None:
            return None
        is_label = subject.column == self.frame.snapshot.table.label_name
        return replace(subject, hides_models=is_label, hides_answers=not self._shows_hints)

    @property
    def main_panel(self) -> Widget:
        return super().main_panel if self.asked is None else self.ask

    @property
    def home(self) -> Widget | None:
        return super().home if self.asked is None else self.prompt.entry

    def show(self, frame: Frame, rank: int = 0) -> None:
        self.asked = None
        super().show(frame, rank)
        self._let_read()

    def fill_panels(self, focus: Widget | None = None) -> None:
        if self.asked is None or not self.asked.is_correction:
            self._follow_cursor()
        super().fill_panels(focus)
        in_view = self.shown, self.asked
        if in_view != self._in_view:
            self._in_view = in_view
            self._let_read()

    def request(self, change: Change, reply: Reply | None = None) -> None:
        self._presses.await_question()
        self._hint_work.cancel()
        super().request(change, reply)

    def refuse(self, reply: Reply | None, error: Refusal) -> None:
        super().refuse(reply, error)
        self._let_read()
        if reply is None:
            return
        query = reply.query
        if not query.is_correction:
            self.questions.highlight(query.row_number, query.column.name)
        self._turn_to(query)
        self.prompt.refuse(reply, error)

    def takes(self, event: events.Key | events.Paste) -> bool:
        """Whether the event went into an answer, or was kept from running a command."""
        self._presses.note(event)
        if isinstance(event, events.Key) and not event.is_printable:
            return event.key == "enter" and self.asked is None and self._presses.is_early
        if self.asked is not None:
            self.action_return()
            if isinstance(event, events.Key):
                self.prompt.type(str(event.character))
            else:
                self.prompt.paste(event.text)
        else:
            # The rest of a word that was typed for another question must not pick an offer.
            self._let_read()
        return True

    def check_consume_key(self, key: str, character: str | None) -> bool:
        return character is not None and character.isprintable()

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool | None:
        asked = self.asked
        match action:
            case "skip" | "never":
                return asked is not None and not asked.is_correction
            case "return":
                return asked is not None
            case "requeue":
                return bool(self.frame.snapshot.skipped)
        return super().check_action(action, parameters)

    def way_back(self) -> Act | None:
        is_correcting = self.asked and self.asked.is_correction and self.focused is self.home
        return partial(self._turn_to, None) if is_correcting else super().way_back()

    def action_return(self) -> None:
        """Go back to the answer, for the question that is highlighted now."""
        if self.focused is not self.prompt.entry:
            self.fill_panels()

    def action_skip(self) -> None:
        self.action_return()
        if (asked := self.asked) is not None:
            cell = asked.row, asked.column.name
            self.prompt.if_meant(partial(self.request, lambda s: s.skip(*cell, by="keyboard")))

    def action_undo(self) -> None:
        skips = self._column_skips

        def undo(session: Session) -> object:
            if not skips or session.moves[-len(skips) :] != skips:
                return session.undo(by="keyboard")
            session.requeue(skips, by="keyboard")
            return f"{skips[0].column} is asked again."

        self._presses.unless_held(partial(self.request, undo))

    def action_never(self) -> None:
        assert self.asked is not None
        column, snapshot = self.asked.column, self.frame.snapshot
        ids, skipped = snapshot.table.row_ids, set(snapshot.skipped)
        cells = (Skip(ids[row], column.name) for row in column.open.nonzero()[0])
        skips = tuple(skip for skip in cells if skip not in skipped)

        def skip_all(session: Session) -> str:
            session.apply(skips, "keyboard")
            return f"{column.name} is no longer asked. ctrl+z takes that back."

        self._column_skips = skips
        self.prompt.if_meant(partial(self.request, skip_all))

    def action_requeue(self) -> None:
        self.request(decisions.requeue)

    def action_fix(self) -> None:
        decisions.find_answer(self.app, self.frame, self._turn_to)

    def action_hints(self) -> None:
        self._shows_hints = not self._shows_hints
        self._turn_to(None)

    def _turn_to(self, query: Query | None) -> None:
        """With None, to the highlighted question."""
        self._put(query)
        self.fill_panels()

    def _follow_cursor(self) -> None:
        question, asked = self.questions.question, self.asked
        if question is None or self.is_finishing:
            self.asked = None
        elif asked is None or (asked.row, asked.column.name) != (question.row, question.column):
            self._put(Query(self.frame, question.row_number, question.column))

    def _put(self, query: Query | None) -> None:
        self.asked = query
        if query is None:
            return
        self.ask.show(self.frame, query)
        self._hint_work.cancel()
        if query.all_names and not query.is_correction and (subject := self.subject):
            self._hint_work.run(subject.reasons, lambda reasons: self.prompt.hint(reasons.hints()))

    def _let_read(self) -> None:
        """Call it whenever a question or the ending comes into view."""
        if not self.requests:
            self._presses.show_question()


def _needs_room(table: Table) -> bool:
    """Whether a question may come with a long text, or with a long list of names."""
    texts = (column.texts[:200] for column in table.columns if isinstance(column, TextColumn))
    asked = (c for c in table.columns if isinstance(c, CategoryColumn) and c.open.any())
    has_long_texts = any(len(text) > _LONG_TEXT for column in texts for text in column)
    return (
        bool(table.item_name)
        or has_long_texts
        or any(len(column.named) > _SHORT_LIST for column in asked)
    )
