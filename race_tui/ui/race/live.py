"""A race whose oracle is the person at the keyboard."""

from typing import ClassVar

from textual import events
from textual.binding import Binding, BindingType

from race_tui.session.reports import words
from race_tui.support.text import counted
from race_tui.ui.race import openers, wording
from race_tui.ui.race.asking import AskingBoard
from race_tui.ui.race.choices import Reply
from race_tui.ui.race.desk import Change, Changed, Desk, Refused
from race_tui.ui.race.dialogs import ChoiceDialog
from race_tui.ui.race.frame import Frame
from race_tui.ui.widgets.spans import Span

_TYPE = "Type an answer: a number, a narrower range, or one or several names"


class LiveScreen(AskingBoard, inherit_bindings=False):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("enter", "answer", "answer", tooltip=_TYPE, priority=True),
        Binding(
            "s", "skip", "skip", tooltip="Skip a question that you cannot answer", priority=True
        ),
        Binding("g", "go_on", "go on", tooltip="Go on past a spent budget, or to a full proof"),
        Binding("u", "undo", "undo", tooltip="Take back the last answer or skip", priority=True),
        Binding("r", "requeue", "requeue", tooltip="Ask skipped questions again"),
        Binding("p", "replay", "replay", tooltip="Replay the race so far"),
        *AskingBoard.BINDINGS,
    ]

    def __init__(self, desk: Desk, frame: Frame) -> None:
        super().__init__(frame)
        self._desk = desk

    def on_mount(self) -> None:
        self.recent.border_title = "Recent answers"
        self.app.desks.append(self._desk)
        if self.has_keyboard and not self.frame.snapshot.moves and self.frame.notes:
            self.action_notes()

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

    def submit(self, reply: Reply) -> None:
        row, column = reply.question.row, reply.question.column
        self.request(
            lambda session: session.answer(
                row, column, reply.given, correct=reply.correct, by="keyboard"
            ),
            reply,
        )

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
            feedback += wording.doubt(snapshot.moves[-1], before)
        self.show(message.frame, message.rank)
        # What was typed ahead stays in view, and counts only once enter is pressed.
        self.prompt.set_draft(self.prompt.draft if self.has_keyboard else None, feedback)
        self.show_keys()

    def on_refused(self, message: Refused) -> None:
        self.unanswered_requests -= 1
        self._desk.unseen.remove(message)
        if message.reply is None:
            cause = str(message.error)
            self.app.warn(f"{cause[:1].upper()}{cause[1:]}.")
        else:
            self.put_back(message.reply, message.error)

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
        if action == "back" and self.alone:
            return True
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

    def action_skip(self) -> None:
        question = self.question
        if self.on_models:
            self.leave_models()
        elif question is not None:
            cell = question.row, question.column
            self.if_meant(lambda: self.request(lambda session: session.skip(*cell, by="keyboard")))

    def action_undo(self) -> None:
        self.presses.unless_held(lambda: self.request(lambda session: session.undo(by="keyboard")))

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

        def go_on(budget: int | None, within: float | str) -> None:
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
        elif self.alone:
            self.action_row()
        elif not self.unanswered_requests:
            self.app.engine.submit(self, self._desk.session.close, must_finish=True)
            super().action_back()
