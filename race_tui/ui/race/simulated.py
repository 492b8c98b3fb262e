"""A race whose oracle is a hidden truth. The person watches, and may take over a question."""

from typing import ClassVar

from textual import events
from textual.binding import Binding, BindingType
from textual.widget import Widget

from race_tui.session.session import Session
from race_tui.ui.race.board import NEXT_PANEL
from race_tui.ui.race.desk import Changed, Desk, Refused
from race_tui.ui.race.frame import Frame
from race_tui.ui.race.live import LiveScreen
from race_tui.ui.race.player import PLAYING, Player
from race_tui.ui.widgets.line_list import LineList
from race_tui.ui.widgets.spans import Span

_MOST_STEPS_AHEAD = 5
_STEP = "Let the simulated oracle answer the highlighted question"


class SimulatedScreen(LiveScreen, inherit_bindings=False):
    BINDINGS: ClassVar[list[BindingType]] = [
        *PLAYING,
        Binding("right", "step", "step", tooltip=_STEP, priority=True),
        NEXT_PANEL,
        *LiveScreen.BINDINGS,
    ]

    def __init__(self, desk: Desk, frame: Frame) -> None:
        super().__init__(desk, frame)
        self._player = Player(self, self._play_step, speed=6)
        self._player.is_playing = not self.has_ended
        self._is_taken_over = False

    def below_models(self) -> list[Widget]:
        return []

    def below_questions(self) -> list[Widget]:
        return [self.ask, self.recent]

    @property
    def has_keyboard(self) -> bool:
        return self._is_taken_over and not self.has_ended

    def show_question(self) -> None:
        super().show_question()
        self.recent.display = not self.has_keyboard and (
            self.has_class("-tall") or not self.has_ended
        )
        self.recent.border_subtitle = "" if self.has_ended else self._player.state

    def on_screen_resume(self) -> None:
        self._player.schedule()

    def changed(self, message: Changed) -> None:
        is_answered = message.frame.recent and message.frame.recent[-1].by == "keyboard"
        if is_answered or message.frame.snapshot.skipped != self.frame.snapshot.skipped:
            self._is_taken_over = False
        super().changed(message)
        self._set_playing(self._player.is_playing and not self.has_ended)

    def on_refused(self, message: Refused) -> None:
        self._set_playing(False)

    def on_line_list_highlighted(self, message: LineList.Highlighted) -> None:
        if message.source is self.questions:
            self._set_playing(False)

    def takes(self, event: events.Key | events.Paste) -> bool:
        if self.has_keyboard and isinstance(event, events.Key) and event.key == "escape":
            super().takes(event)
            self._hand_back()
            return True
        return super().takes(event)

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool | None:
        if action in ("play", "pause"):
            return not self.has_ended and self._player.is_playing == (action == "pause")
        if action in ("step", "speed"):
            return not self.has_ended
        return super().check_action(action, parameters)

    def action_play(self) -> None:
        self._hand_back()
        self._set_playing(True)

    def action_pause(self) -> None:
        self._set_playing(False)

    def action_speed(self, direction: int) -> None:
        self._player.change_speed(direction)
        self._set_playing(self._player.is_playing)

    def action_step(self) -> None:
        self._hand_back()
        self._set_playing(False)
        if self.unanswered_requests < _MOST_STEPS_AHEAD:
            self._ask_truth(0 if self.unanswered_requests else self.questions.cursor)

    def action_answer(self) -> None:
        self._set_playing(False)
        if self._is_taken_over:
            super().action_answer()
        else:
            self._is_taken_over = True
            self.leave_models()
            self.prompt.set_draft(None, [Span("Yours to answer; esc hands it back.", "muted")])
            self.show(self.frame, self.questions.cursor)

    def action_skip(self) -> None:
        self._set_playing(False)
        super().action_skip()

    def action_undo(self) -> None:
        self._set_playing(False)
        super().action_undo()

    def _hand_back(self) -> None:
        if self._is_taken_over:
            self._is_taken_over = False
            self.show(self.frame, self.questions.cursor)

    def _set_playing(self, is_playing: bool) -> None:
        self._player.is_playing = is_playing
        self._player.schedule()
        self.recent.border_subtitle = "" if self.has_ended else self._player.state
        self.refresh_bindings()

    def _play_step(self) -> None:
        if not self.unanswered_requests:
            self._ask_truth(0)

    def _ask_truth(self, rank: int) -> None:
        def ask(session: Session) -> None:
            if session.race.status == "running":
                session.ask_truth(rank)

        self.request(ask)
