"""The board with a question on it, and the way from keys to a reply."""

from collections.abc import Callable
from functools import partial

from textual import events
from textual.containers import Vertical, VerticalScroll
from textual.widget import Widget
from textual.widgets import Static

from race_tui.support.errors import InputError, SaveError
from race_tui.ui.race import wording
from race_tui.ui.race.board import Board
from race_tui.ui.race.choices import Reply, starts_typing
from race_tui.ui.race.frame import Frame
from race_tui.ui.race.presses import Presses
from race_tui.ui.race.prompt import Prompt
from race_tui.ui.race.question_list import column_of
from race_tui.ui.race.row import RowCells
from race_tui.ui.widgets.key_footer import KeyFooter
from race_tui.ui.widgets.line_list import LineList
from race_tui.ui.widgets.spans import Span, content

_TYPING_KEYS = ((" enter", " save "), (" esc", " cancel "), (" ctrl+c", " quit"))


class AskingBoard(Board):
    DEFAULT_CSS = """
    AskingBoard #ask { height: 64%; }
    AskingBoard.-tall #ask { height: 50%; }
    AskingBoard #body #ask.alone { height: 100%; }
    AskingBoard #left #recent { height: 28%; }
    AskingBoard.-tall #left #recent { height: 10; }
    AskingBoard #typing { dock: bottom; height: 1; background: $panel; display: none; }
    """

    def __init__(self, frame: Frame) -> None:
        super().__init__(frame)
        self.prompt, self._cells = Prompt(), RowCells()
        self._row = VerticalScroll(self._cells)
        self.ask = Vertical(self._row, self.prompt, id="ask", classes="panel")
        keys = [span for key, use in _TYPING_KEYS for span in (Span(key, "accent"), Span(use))]
        self._typing_keys = Static(content(keys), id="typing")
        self.unanswered_requests = 0
        self._rank_asked = 0
        self._wants_whole_row = False
        self.presses = Presses(self)

    def submit(self, reply: Reply) -> None:
        """Have the reply saved, counting it in `unanswered_requests` meanwhile."""
        raise NotImplementedError

    def put_back(self, reply: Reply, error: InputError | SaveError) -> None:
        """Return to the question and the text of a reply that was refused."""
        self.leave_models()
        self.questions.set_count(self.questions.count, self._rank_asked)
        self.show_question()
        self.prompt.refuse(reply, error)
        self.show_keys()

    def below_models(self) -> list[Widget]:
        return [self.recent]

    def below_questions(self) -> list[Widget]:
        return [self.ask]

    def below_both(self) -> list[Widget]:
        return [self._typing_keys]

    @property
    def has_keyboard(self) -> bool:
        """Whether keys answer the highlighted question."""
        return not self.has_ended

    @property
    def alone(self) -> Widget | None:
        return self._row if self._wants_whole_row and self.has_keyboard else None

    def show_question(self) -> None:
        super().show_question()
        question, snapshot = self.question, self.frame.snapshot
        self.ask.display = self.has_keyboard
        if question is None or not self.has_keyboard:
            return
        title = f"Row {question.row}: what is {question.column}?"
        self.ask.border_title = content([Span(title, "accent")])
        self.ask.set_class(self.alone is not None, "alone")
        price = f"costs {snapshot.settings.price(question.column):,.10g} · "
        view = "v back to the race" if self.alone else "v whole row"
        self.ask.border_subtitle = price * bool(snapshot.settings.costs) + view
        self._cells.show(snapshot.table, question)
        self._row.scroll_home(animate=False)
        self.prompt.ask(question, column_of(snapshot, question), wording.advice(snapshot, question))

    def tab_order(self) -> list[Widget]:
        scrolls = self.has_keyboard and not self.alone and self._row.max_scroll_y > 0
        return super().tab_order() + [self._row] * scrolls

    def on_line_list_highlighted(self, message: LineList.Highlighted) -> None:
        if message.source is self.questions and self.prompt.draft is None:
            self.prompt.say([])

    def takes(self, event: events.Key | events.Paste) -> bool:
        if isinstance(event, events.Key):
            self.presses.note(event)
        if not self.has_keyboard or self.on_models:
            return False
        if isinstance(event, events.Paste):
            self.prompt.set_draft((self.prompt.draft or "") + event.text.strip())
            taken = True
        else:
            taken = self._open(event) if self.prompt.draft is None else self._edit(event)
        self.show_keys()
        return taken

    def _open(self, event: events.Key) -> bool:
        key, prompt = event.character, self.prompt
        if key is None or not event.is_printable:
            return False
        if self.question != prompt.question:
            self.show_question()
        if key in prompt.keys:
            self.if_meant(partial(self._send, prompt.keyed_reply(key)))
        elif starts_typing(key, prompt.column):
            prompt.set_draft(key)
        elif key.isdigit():
            prompt.say([Span(f"No choice has the key {key}.", "warning")])
        else:
            return False
        return True

    def _edit(self, event: events.Key) -> bool:
        prompt = self.prompt
        if event.character == "!" and prompt.correction is not None:
            self._send(prompt.correction)
        elif event.key == "escape" or (event.key in ("enter", "backspace") and not prompt.draft):
            prompt.set_draft(None)
        elif event.key == "enter":
            if self._is_seen():
                self._send(prompt.typed_reply())
        elif not prompt.edit(event):
            return event.key != "ctrl+c"
        return True

    def _send(self, reply: Reply) -> None:
        self._rank_asked = self.questions.cursor
        self.prompt.set_draft(None, [Span(f"Saving {reply.text}…", "muted")])
        self.submit(reply)

    def _is_seen(self) -> bool:
        if self.unanswered_requests:
            self.prompt.say([Span("Not taken: the next question is still coming.", "warning")])
        return not self.unanswered_requests

    def if_meant(self, act: Callable[[], object]) -> None:
        """A key that is held or doubled would answer a question that nobody has read."""
        if self.presses.is_held:
            self.prompt.say([Span("A held or doubled key counts once.", "warning")])
        elif self._is_seen():
            self.presses.unless_held(act)

    def show_keys(self) -> None:
        is_typing = self.prompt.draft is not None
        self._typing_keys.display, self.query_one(KeyFooter).display = is_typing, not is_typing
        # The text belongs to its question, so the mouse cannot pick another meanwhile.
        self.models.disabled = self.questions.disabled = is_typing
        if not is_typing and not self.on_models and self.focused is not self._row:
            self.leave_models()

    def action_answer(self) -> None:
        if self.on_models:
            self.leave_models()
        else:
            self.show_question()
            self.prompt.set_draft("")
            self.show_keys()

    def action_row(self) -> None:
        if not self.has_keyboard:
            super().action_row()
            return
        self._wants_whole_row = not self._wants_whole_row
        self.leave_models()
        self.show(self.frame, self.questions.cursor)
