"""A running race with its commands. The answering and simulation screens are built around it."""

from typing import Any, ClassVar

from textual import events
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Vertical
from textual.message import Message

from race_tui.race.moves import Answer, Move
from race_tui.session.reports import words
from race_tui.ui.help import bindings_of
from race_tui.ui.navigation import OpenReplay
from race_tui.ui.race.afterwork import Afterwork
from race_tui.ui.race.desk import Change, Changed, Desk, Refused
from race_tui.ui.race.frame import Frame
from race_tui.ui.race.input.choices import Query, Reply
from race_tui.ui.race.input.presses import StrayWords
from race_tui.ui.race.panels.ask import AskPanel, doubt
from race_tui.ui.race.panels.board import Board, Job
from race_tui.ui.race.panels.why import WhyPanel
from race_tui.ui.race.screens import decisions
from race_tui.ui.race.screens.answers import AnswerFinder
from race_tui.ui.race.screens.limits import has_unbounded_cells
from race_tui.ui.shell import ShellApp
from race_tui.ui.widgets.line_list import LineList
from race_tui.ui.widgets.spans import Line, Span

_LIMITS = "Say what columns can hold, which shortens the race"
_CONFIDENCE = "Stop once confident, long before a proof"
_HINTS = "Hide or show the votes and chances of classes"
_ENDED = "The race has ended, so nothing is asked. u takes back the last answer."


class LiveRace(Vertical):
    """Turns keys into changes of the session, and draws the frames that come back."""

    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("enter", "answer", "answer", tooltip="Type an answer, or save the one typed"),
        Binding("s,ctrl+s", "skip", "skip", tooltip="Skip a question that you cannot answer"),
        Binding("g", "go_on", "go on", tooltip="Go on past a spent budget, or to a full proof"),
        Binding("u,ctrl+z", "undo", "undo", tooltip="Take back the last answer or skip"),
        Binding("r,ctrl+r", "requeue", "requeue", tooltip="Ask skipped questions again"),
        Binding("f,ctrl+f", "find", "fix", False, tooltip="Find an earlier answer and correct it"),
        Binding("l,ctrl+l", "limits", "limits", tooltip=_LIMITS),
        Binding("c,ctrl+g", "confidence", "confidence", False, tooltip=_CONFIDENCE),
        Binding("h,ctrl+t", "hints", "hints", False, tooltip=_HINTS),
        Binding("w", "report", "report", False, tooltip="Write a report for a colleague"),
        Binding("p", "replay", "replay", False, tooltip="Replay the race so far"),
    ]

    app: ShellApp[Any]

    class Interrupted(Message):
        """The person has asked for a change, so a simulated oracle should hold back."""

    def __init__(self, desk: Desk, frame: Frame, job: Job) -> None:
        super().__init__()
        self.desk = desk
        self.ask = AskPanel(self._save, lambda: self.board.focus_home())
        self.board: Board = Board(frame, job, self.ask)
        self.has_keyboard = job != "watching"
        """Whether the person answers the highlighted question."""
        self.requests = 0
        """How many changes are on their way."""
        self._query: Query | None = None
        self._dialog_work = Afterwork(self)
        self._has_unbounded_cells = False
        self._stray_words = StrayWords(self, lambda: self.app.warn(_ENDED))

    def compose(self) -> ComposeResult:
        yield self.board

    def on_mount(self) -> None:
        self._command_keys = {binding.key for binding in bindings_of(self.screen)} | {"space"}
        self.app.screen_change_signal.subscribe(self, lambda screen: self._let_read())
        self._show(self.frame, 0)

    @property
    def frame(self) -> Frame:
        return self.board.frame

    def request(
        self, change: Change, reply: Reply | None = None, *, by_person: bool = True
    ) -> None:
        if by_person:
            self.post_message(self.Interrupted())
        self.requests += 1
        self.ask.presses.await_question()
        self.app.engine.submit(self, lambda: self.desk.change(change, reply), must_finish=True)

    def close(self) -> None:
        """Close the session and leave the screen, unless a change is still on its way."""
        if not self.requests:
            self.app.engine.submit(self, self.desk.session.close, must_finish=True)
            self.app.pop_screen()

    def put_question(self, correction: Query | None = None) -> None:
        """Ask the highlighted question, or for the correction of an earlier answer."""
        board, question, self._query = self.board, self.board.question, correction
        if correction is None and question is not None and self.has_keyboard:
            column = self.frame.column(question.column)
            self._query = Query(question.row, question.row_number, column)
        board.is_asking = self._query is not None
        board.is_correcting = correction is not None
        if self._query is None:
            self.ask.prompt.action_cancel()
        else:
            self.ask.show(self.frame, self._query)
            self._let_read()
        board.show_panels()

    def takes(self, event: events.Key | events.Paste) -> bool:
        """See `KeyTaker`."""
        self.ask.presses.note(event)
        self._follow_cursor()
        key = event if isinstance(event, events.Key) else None
        if self._query is None:
            starts = self.ask.name_starts
            return key is not None and self.has_keyboard and self._stray_words.takes(key, starts)
        if self.board.on_models:
            if key is None or not self.starts_answer(key.character):
                return False
            self._return_to_question()
        if key and key.key == "escape" and self._query.is_correction:
            self.put_question()
            return True
        is_taken = self.ask.takes(event, is_command=bool(key and key.key in self._command_keys))
        if key and (is_taken or key.key == "enter"):
            self._stray_words.note(key)
        return is_taken

    def starts_answer(self, character: str | None) -> bool:
        return bool(self._query and character and self.ask.starts_answer(character))

    def on_line_list_highlighted(self, message: LineList.Highlighted) -> None:
        self._follow_cursor()

    def on_why_panel_explained(self, message: WhyPanel.Explained) -> None:
        query, subject = self._query, message.subject
        if query is not None and (query.row, query.column.name) == (subject.row, subject.column):
            self.ask.prompt.hint(message.reasons.hints())

    def on_descendant_focus(self, event: events.DescendantFocus) -> None:
        if event.widget is self.board.models:
            self.ask.prompt.action_cancel()

    def on_changed(self, message: Changed) -> None:
        self.requests -= 1
        feedback = _feedback(message, self.frame)
        self._show(message.frame, message.rank)
        self.ask.prompt.say(feedback)
        if self._query is None and isinstance(message.outcome, str):
            self.notify(message.outcome, markup=False)

    def on_refused(self, message: Refused) -> None:
        self.requests -= 1
        self.desk.unseen.remove(message)
        if message.reply is None:
            self.app.warn(message.error)
            self._let_read()
            return
        query = message.reply.query
        if not query.is_correction:
            self.board.highlight(query.row_number, query.column.name)
        self.board.leave_models()
        self.put_question(query if query.is_correction else None)
        self.ask.prompt.refuse(message.reply, message.error)

    def on_key(self, event: events.Key) -> None:
        """Say why a key that is off does nothing."""
        if event.key in ("enter", "s", "space", "right") and self.frame.has_ended:
            self.app.warn(_ENDED)
        elif event.key == "r":
            self.app.warn("No question is skipped.")
        elif event.key == "g":
            self.app.warn("No budget or tolerance is holding the race back.")
        elif event.key in ("space", "right") and self.has_keyboard:
            self.app.warn("You are the oracle here, so the race moves when you answer.")
        elif (event.character or "").isdigit() and not self.frame.has_ended:
            self.app.warn("To answer a question yourself, press enter first.")

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        applies = {
            "answer": self._query is not None,
            "skip": not self.frame.has_ended and not self.board.is_correcting,
            "go_on": decisions.can_go_on(self.frame.snapshot),
            "limits": self._has_unbounded_cells and not self.frame.snapshot.winner,
            "confidence": self.frame.snapshot.status != "proven",
            "requeue": bool(self.frame.snapshot.skipped),
        }
        return applies.get(action, True)

    def action_answer(self) -> None:
        if self.board.on_models:
            self._return_to_question()
        else:
            self.ask.prompt.enter()

    def action_skip(self) -> None:
        if self.board.on_models:
            self._return_to_question()
        elif (question := self.board.question) is not None:
            cell = question.row, question.column

            def skip() -> None:
                self.request(lambda session: session.skip(*cell, by="keyboard"))

            (self.ask.prompt.if_meant if self._query else self.ask.presses.unless_held)(skip)

    def action_undo(self) -> None:
        self.ask.presses.unless_held(lambda: self.request(lambda s: s.undo(by="keyboard")))

    def action_requeue(self) -> None:
        decisions.requeue(self.app, self.frame.snapshot, self.request)

    def action_go_on(self) -> None:
        decisions.go_on(self.app, self.frame.snapshot, self.request)

    def action_find(self) -> None:
        self.app.push_screen(AnswerFinder(self.frame, self._correct))

    def action_limits(self) -> None:
        decisions.state_limits(self.app, self.frame, self.request)

    def action_confidence(self) -> None:
        decisions.choose_confidence(self.app, self.frame, self.request, self._dialog_work)

    def action_hints(self) -> None:
        self.board.shows_hints = not self.board.shows_hints
        self.board.follow_question()
        state = "shown" if self.board.shows_hints else "hidden"
        self.ask.prompt.say([Span(f"Votes and chances are {state}.", "muted")])

    def action_report(self) -> None:
        decisions.write_report(self.app, self.frame, self.request)

    def action_replay(self) -> None:
        self.post_message(OpenReplay(self.frame.path))

    def _show(self, frame: Frame, rank: int) -> None:
        self._has_unbounded_cells = has_unbounded_cells(frame.snapshot.table)
        self.board.ending.keys = decisions.ending_keys(frame.snapshot)
        self.board.show(frame, rank)
        self.put_question()

    def _follow_cursor(self) -> None:
        query, question = self._query, self.board.question
        if query is None or query.is_correction or question is None:
            return
        if (query.row, query.column.name) != (question.row, question.column):
            self.put_question()
            self.ask.prompt.say()

    def _let_read(self) -> None:
        if not self.requests:
            self.ask.presses.show_question()

    def _return_to_question(self) -> None:
        self.board.leave_models()
        self._let_read()

    def _correct(self, query: Query) -> None:
        self.post_message(self.Interrupted())
        self.board.leave_models()
        self.put_question(query)
        self.ask.prompt.say([Span("Later answers stay. esc leaves this one as it is.", "muted")])

    def _save(self, reply: Reply) -> None:
        query = reply.query
        cell, correct = (query.row, query.column.name), reply.correct or query.is_correction
        self.request(lambda s: s.answer(*cell, reply.given, correct=correct, by="keyboard"), reply)


def _feedback(change: Changed, before: Frame) -> Line:
    snapshot, outcome = change.frame.snapshot, change.outcome
    if isinstance(outcome, str):
        return [Span("✓ ", "good"), Span(outcome)]
    if isinstance(outcome, Move):
        return [Span("↶ Took back ", "warning"), Span(words.move_text(outcome, snapshot.table))]
    if len(snapshot.moves) <= len(before.snapshot.moves):
        return []
    move = snapshot.moves[-1]
    saved = [Span("✓ Saved ", "good"), Span(words.move_text(move, snapshot.table), "muted")]
    return [*saved, *(doubt(move, before.snapshot) if isinstance(move, Answer) else ())]
