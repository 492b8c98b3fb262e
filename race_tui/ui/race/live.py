"""A race whose oracle is the person at the keyboard."""

import math
import time
from typing import ClassVar

from textual import events
from textual.binding import Binding, BindingType
from textual.containers import Vertical, VerticalScroll
from textual.widget import Widget
from textual.widgets import Static

from race_tui.session import words
from race_tui.table.names import counted
from race_tui.ui.race import openers
from race_tui.ui.race.board import Board
from race_tui.ui.race.choices import Reply, starts_typing
from race_tui.ui.race.desk import Change, Changed, Desk, Refused
from race_tui.ui.race.dialogs import ChoiceDialog
from race_tui.ui.race.frame import Frame
from race_tui.ui.race.prompt import Prompt
from race_tui.ui.race.question_list import column_of
from race_tui.ui.race.row import RowCells
from race_tui.ui.widgets.key_footer import KeyFooter
from race_tui.ui.widgets.line_list import LineList
from race_tui.ui.widgets.spans import Span, content

# Keyboards wait up to two thirds of a second before a held key repeats.
SECONDS_BETWEEN_SAME_ANSWERS = 0.7
SECONDS_BETWEEN_UNDOS = 0.12

_TYPING_KEYS = ((" enter", " save "), (" esc", " cancel "), (" ctrl+c", " quit"))
_TYPE = "Type an answer: a number, a narrower range, or one or several names"


class LiveScreen(Board, inherit_bindings=False):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("enter", "answer", "answer", tooltip=_TYPE, priority=True),
        Binding(
            "s", "skip", "skip", tooltip="Skip a question that you cannot answer", priority=True
        ),
        Binding("g", "go_on", "go on", tooltip="Go on past a spent budget, or to a full proof"),
        Binding("u", "undo", "undo", tooltip="Take back the last answer or skip", priority=True),
        Binding("r", "requeue", "requeue", tooltip="Ask skipped questions again"),
        Binding("p", "replay", "replay", tooltip="Replay the race so far"),
        *Board.BINDINGS,
    ]
    DEFAULT_CSS = """
    LiveScreen #ask { height: 64%; }
    LiveScreen.-tall #ask { height: 50%; }
    LiveScreen #left #recent { height: 6; }
    LiveScreen.-tall #left #recent { height: 10; }
    LiveScreen #typing { dock: bottom; height: 1; background: $panel; display: none; }
    """

    def __init__(self, desk: Desk, frame: Frame) -> None:
        super().__init__(frame)
        self.prompt, self._cells = Prompt(), RowCells()
        self._row = VerticalScroll(self._cells)
        self.ask = Vertical(self._row, self.prompt, id="ask", classes="panel")
        keys = [span for key, use in _TYPING_KEYS for span in (Span(key, "accent"), Span(use))]
        self._typing_keys = Static(content(keys), id="typing")
        self.unanswered_requests = 0
        self._desk = desk
        self._rank_asked = 0
        self._last_press = "", -math.inf

    def below_models(self) -> list[Widget]:
        return [self.recent]

    def below_questions(self) -> list[Widget]:
        return [self.ask]

    def below_both(self) -> list[Widget]:
        return [self._typing_keys]

    def on_mount(self) -> None:
        self.recent.border_title = "Recent answers"
        self.app.desks.append(self._desk)
        if self.has_keyboard and not self.frame.snapshot.moves and self.frame.notes:
            self.action_notes()

    @property
    def has_keyboard(self) -> bool:
        """Whether keys answer the highlighted question."""
        return not self.has_ended

    def show_question(self) -> None:
        super().show_question()
        question, snapshot = self.question, self.frame.snapshot
        self.ask.display = self.has_keyboard
        if question is None or not self.has_keyboard:
            return
        title = f"Row {question.row}: what is {question.column}?"
        self.ask.border_title = content([Span(title, "accent")])
        if snapshot.settings.costs:
            self.ask.border_subtitle = f"costs {snapshot.settings.price(question.column):,.10g}"
        self._cells.show(snapshot.table, question)
        self._row.scroll_home(animate=False)
        self.prompt.ask(question, column_of(snapshot, question))

    def tab_order(self) -> list[Widget]:
        return super().tab_order() + [self._row] * (
            self.has_keyboard and self._row.max_scroll_y > 0
        )

    def finish_keys(self) -> list[tuple[str, str]]:
        snapshot = self.frame.snapshot
        keys = []
        if self._can_go_on:
            keys.append(("g", "go on to a full proof" if snapshot.winner else "go on asking"))
        if snapshot.status == "stalled":
            keys.append(("r", "ask the skipped questions again"))
        return [
            *keys,
            *super().finish_keys(),
            ("p", "replay the race"),
            ("q", "quit, and see how to export results"),
        ]

    def request(self, change: Change, reply: Reply | None = None) -> None:
        self.unanswered_requests += 1
        self.app.desks.sort(key=lambda desk: desk is self._desk)
        self.app.engine.submit(self, lambda: self._desk.change(change, reply), must_finish=True)

    def on_changed(self, message: Changed) -> None:
        self.unanswered_requests -= 1
        self.changed(message)

    def changed(self, message: Changed) -> None:
        before, snapshot = self.frame.snapshot, message.frame.snapshot
        feedback = []
        if message.taken_back is not None:
            undone = words.move_text(message.taken_back, snapshot.table)
            feedback = [Span("↶ Took back ", "warning"), Span(undone)]
        elif len(snapshot.moves) > len(before.moves):
            saved = words.move_text(snapshot.moves[-1], snapshot.table)
            feedback = [Span("✓ Saved ", "good"), Span(saved, "muted")]
        self.show(message.frame, message.rank)
        # What was typed ahead stays in view, and counts only once enter is pressed.
        self.prompt.set_draft(self.prompt.draft if self.has_keyboard else None, feedback)
        self._show_keys()

    def on_refused(self, message: Refused) -> None:
        self.unanswered_requests -= 1
        self._desk.unseen.remove(message)
        reply = message.reply
        if reply is None:
            self.app.warn(_sentence(str(message.error)))
            return
        self.leave_models()
        self.questions.set_count(self.questions.count, self._rank_asked)
        self.show_question()
        self.prompt.refuse(reply, message.error)
        self._show_keys()

    def on_line_list_highlighted(self, message: LineList.Highlighted) -> None:
        if message.source is self.questions and self.prompt.draft is None:
            self.prompt.say([])

    def takes(self, event: events.Key | events.Paste) -> bool:
        if not self.has_keyboard or self.on_models:
            return False
        if isinstance(event, events.Paste):
            self.prompt.set_draft((self.prompt.draft or "") + event.text.strip())
            taken = True
        else:
            taken = self._open(event) if self.prompt.draft is None else self._edit(event)
        self._show_keys()
        return taken

    def _open(self, event: events.Key) -> bool:
        key, prompt = event.character, self.prompt
        if key is None or not event.is_printable:
            return False
        self.show_question()
        if key in prompt.keys:
            if self._is_meant(key):
                self._send(prompt.keyed_reply(key))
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
        row, column, self._rank_asked = (
            reply.question.row,
            reply.question.column,
            self.questions.cursor,
        )
        self.prompt.set_draft(None, [Span(f"Saving {reply.text}…", "muted")])
        self.request(
            lambda session: session.answer(
                row, column, reply.given, correct=reply.correct, by="keyboard"
            ),
            reply,
        )

    def _is_seen(self) -> bool:
        if self.unanswered_requests:
            self.prompt.say([Span("Not taken: the next question is still coming.", "warning")])
        return not self.unanswered_requests

    def _is_repeat(self, key: str, seconds: float) -> bool:
        (last_key, then), self._last_press = self._last_press, (key, time.monotonic())
        return key == last_key and self._last_press[1] - then < seconds

    def _is_meant(self, key: str) -> bool:
        """A key that is held or doubled would answer a question that nobody has read."""
        if self._is_repeat(key, SECONDS_BETWEEN_SAME_ANSWERS):
            self.prompt.say(
                [Span(f"A second {key} so soon was not taken; read on, then press it.", "warning")]
            )
            return False
        return self._is_seen()

    def _show_keys(self) -> None:
        is_typing = self.prompt.draft is not None
        self._typing_keys.display, self.query_one(KeyFooter).display = is_typing, not is_typing
        # The text belongs to its question, so the mouse cannot pick another meanwhile.
        self.models.disabled = self.questions.disabled = is_typing
        if not is_typing and not self.on_models:
            self.leave_models()

    @property
    def _can_go_on(self) -> bool:
        snapshot = self.frame.snapshot
        return snapshot.status == "budget" or bool(snapshot.winner and snapshot.safest.regret)

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool | None:
        snapshot = self.frame.snapshot
        applies = {
            "answer": not self.has_ended,
            "skip": not self.has_ended,
            "go_on": self._can_go_on,
            "requeue": bool(snapshot.skipped),
        }
        return applies[action] if action in applies else super().check_action(action, parameters)

    def on_key(self, event: events.Key) -> None:
        """Say why a key that is off does nothing."""
        if event.key in ("enter", "s", "space", "right") and self.has_ended:
            self.app.warn("The race has ended, so nothing is asked. u takes back the last answer.")
        elif event.key == "r" and not self.frame.snapshot.skipped:
            self.app.warn("No question is skipped.")
        elif event.key == "g" and not self._can_go_on:
            self.app.warn("No budget or tolerance is holding the race back.")
        elif event.key in ("space", "right") and "space" not in self.active_bindings:
            self.app.warn("You are the oracle here, so the race moves when you answer.")
        elif (event.character or "").isdigit() and not self.has_ended:
            self.app.warn("To answer a question yourself, press enter first.")

    def action_answer(self) -> None:
        if self.on_models:
            self.leave_models()
        else:
            self.show_question()
            self.prompt.set_draft("")
            self._show_keys()

    def action_skip(self) -> None:
        question = self.question
        if self.on_models:
            self.leave_models()
        elif question is not None and self._is_meant("s"):
            self.request(lambda session: session.skip(question.row, question.column, by="keyboard"))

    def action_undo(self) -> None:
        if not self._is_repeat("u", SECONDS_BETWEEN_UNDOS):
            self.request(lambda session: session.undo(by="keyboard"))

    def action_requeue(self) -> None:
        skipped = self.frame.snapshot.skipped
        texts = [f"all {len(skipped):,}", *(f"row {skip.row}, {skip.column}" for skip in skipped)]

        def requeue(at: int) -> None:
            skips = skipped[at - 1 : at] if at else skipped
            self.request(lambda session: session.requeue(skips, by="keyboard"))

        if len(skipped) == 1:
            requeue(0)
        else:
            self.app.push_screen(ChoiceDialog("Ask which skipped question again?", texts, requeue))

    def action_go_on(self) -> None:
        snapshot = self.frame.snapshot
        settings, more = snapshot.settings, (10, 1, 25, 100)

        def go_on(budget: int | None, within: int) -> None:
            self.request(lambda session: session.set_limits(budget, within, by="keyboard"))

        def extend(at: int) -> None:
            go_on(snapshot.step + more[at] if at < len(more) else None, settings.within)

        if snapshot.winner:
            go_on(settings.budget, 0)
        else:
            texts = [*(counted(count, "more question") for count in more), "until there is a proof"]
            self.app.push_screen(ChoiceDialog("Go on for how long?", texts, extend))

    def action_replay(self) -> None:
        self.app.open(openers.replay(self.frame.path))

    def action_back(self) -> None:
        if self.on_models:
            self.leave_models()
        elif not self.unanswered_requests:
            self.app.engine.submit(self, self._desk.session.close, must_finish=True)
            super().action_back()


def _sentence(text: str) -> str:
    return f"{text[:1].upper()}{text[1:]}."
