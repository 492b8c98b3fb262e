"""A saved race, read-only, at any of its steps."""

from dataclasses import dataclass
from typing import ClassVar

from textual import events
from textual.binding import Binding, BindingType
from textual.message import Message
from textual.widget import Widget

from race_tui.race.strategies import STRATEGIES
from race_tui.session.replay import Replay
from race_tui.ui.race import openers, wording
from race_tui.ui.race.board import Board
from race_tui.ui.race.dialogs import ChoiceDialog
from race_tui.ui.race.frame import Frame, replay_frame
from race_tui.ui.race.player import PLAYING, Player
from race_tui.ui.race.timeline import Timeline
from race_tui.ui.widgets.spans import Line, Span, content

_STEP = "One step back or forward"
_ENDS = "First or last step"
_OUT = "Next elimination; E goes to the one before"
_GO = "Go to a step: type its number, or click the timeline"
_BRANCH = "Start a new session from this step, by hand or with another strategy"


@dataclass
class Arrived(Message):
    frame: Frame


class ReplayScreen(Board, inherit_bindings=False):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("right", "move(1)", "step", key_display="←→", tooltip=_STEP, priority=True),
        Binding("left", "move(-1)", show=False, priority=True),
        *PLAYING[:2],
        Binding("e", "elimination(1)", "next out", tooltip=_OUT, priority=True),
        Binding("E", "elimination(-1)", show=False, priority=True),
        Binding("g", "go_to", "go to", tooltip=_GO, priority=True),
        Binding("b", "branch", "branch", tooltip=_BRANCH),
        *PLAYING[2:],
        Binding("home", "end(-1)", show=False, tooltip=_ENDS, priority=True),
        Binding("end", "end(1)", show=False, tooltip=_ENDS, priority=True),
        *Board.BINDINGS,
    ]
    DEFAULT_CSS = """
    ReplayScreen #body #recent { height: auto; min-height: 8; max-height: 60%; }
    """

    def __init__(self, recording: Replay, frame: Frame) -> None:
        super().__init__(frame)
        self._recording = recording
        self._timeline = Timeline(recording.steps)
        self._player = Player(self, lambda: self._go(self._wanted + 1), speed=3)
        self._wanted = frame.snapshot.step
        self._typed_step: str | None = None

    def below_both(self) -> list[Widget]:
        return [self._timeline]

    def recent_lines(self) -> list[Line]:
        return wording.story(self.frame, self.text_width(left=False))

    def finish_keys(self) -> list[tuple[str, str]]:
        return [("←", "step back; home goes to the start"), *super().finish_keys()]

    def show(self, frame: Frame, rank: int = 0) -> None:
        super().show(frame, rank)
        self.recent.border_title = f"Step {frame.snapshot.step:,}"
        self._timeline.show(frame.snapshot.step)
        self._set_playing(self._player.is_playing and self._wanted < self._timeline.last)

    def on_arrived(self, message: Arrived) -> None:
        self.show(message.frame)

    def on_screen_resume(self) -> None:
        self._player.schedule()

    def on_timeline_clicked(self, message: Timeline.Clicked) -> None:
        self._jump(message.step)

    def takes(self, event: events.Key | events.Paste) -> bool:
        if not isinstance(event, events.Key):
            return False
        typed = self._typed_step
        if len(event.key) == 1 and event.key in "0123456789":
            self._typed_step = ((typed or "") + event.key)[:9]
        elif typed is None:
            return False
        elif event.key == "backspace":
            self._typed_step = typed[:-1]
        else:
            self._typed_step = None
            if event.key == "enter" and typed:
                self._jump(int(typed))
        self._set_playing(False)
        return self._typed_step is not None or event.key in ("enter", "escape")

    def on_key(self, event: events.Key) -> None:
        if event.key in ("enter", "s", "u", "r"):
            self.app.warn("A replay changes nothing. b starts a new session from this step.")

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool | None:
        if action in ("play", "pause"):
            return self._player.is_playing == (action == "pause")
        return super().check_action(action, parameters)

    def action_move(self, steps: int) -> None:
        self._jump(self._wanted + steps)

    def action_end(self, direction: int) -> None:
        self._jump(self._timeline.last if direction > 0 else 0)

    def action_elimination(self, direction: int) -> None:
        steps = self._timeline.eliminations[::direction]
        beyond = [step for step in steps if (step - self._wanted) * direction > 0]
        if beyond:
            self._jump(beyond[0])
        else:
            self.app.warn(f"No model goes out {'after' if direction > 0 else 'before'} this step.")

    def action_go_to(self) -> None:
        self._typed_step = ""
        self._set_playing(False)

    def action_play(self) -> None:
        if self._wanted == self._timeline.last:
            self._go(0)
        self._set_playing(True)

    def action_pause(self) -> None:
        self._set_playing(False)

    def action_speed(self, direction: int) -> None:
        self._player.change_speed(direction)
        self._set_playing(self._player.is_playing)

    def action_branch(self) -> None:
        self._set_playing(False)
        step, session = self.frame.snapshot.step, self._recording.session
        options: list[str | None] = [None, *STRATEGIES]
        texts = [f"{'by hand':<16}you answer, with the same strategy"]
        texts += [f"{name:<16}{strategy.reason}" for name, strategy in STRATEGIES.items()]

        def branch(at: int) -> None:
            self.app.open(
                openers.race(
                    lambda progress: session.branch(
                        step, strategy=options[at], by_hand=options[at] is None, progress=progress
                    )
                )
            )

        self.app.push_screen(ChoiceDialog(f"Start a new session from step {step:,}", texts, branch))

    def _jump(self, step: int) -> None:
        self._set_playing(False)
        if 0 <= step <= self._timeline.last:
            self._go(step)
        else:
            self.app.warn(f"The steps go from 0 to {self._timeline.last:,}.")

    def _go(self, step: int) -> None:
        self._wanted = step = min(step, self._timeline.last)
        self.app.engine.submit(
            self, lambda: Arrived(replay_frame(self._recording, step)), merge="replay"
        )

    def _set_playing(self, is_playing: bool) -> None:
        self._player.is_playing = is_playing
        self._player.schedule()
        place = f"Replay: step {self.frame.snapshot.step:,} of {self._timeline.last:,}"
        title = [Span(place, "strong"), Span(f" · {self._player.state}")]
        if self._typed_step is not None:
            scope = f" 0 to {self._timeline.last:,}, then enter"
            title = [Span(f"Go to step: {self._typed_step}▏", "accent"), Span(scope, "muted")]
        self._timeline.border_title = content(title)
        self._timeline.border_subtitle = "★ new leader  ✗ models out"
        self.refresh_bindings()
