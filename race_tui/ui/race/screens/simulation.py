"""A race whose oracle is a hidden truth. The person watches, and may choose the questions."""

from collections.abc import Mapping
from functools import partial
from typing import ClassVar, NamedTuple

from textual.binding import Binding, BindingType
from textual.widget import Widget

from race_tui.session.session import Session
from race_tui.ui.race.frame import Frame
from race_tui.ui.race.input.choices import Reply
from race_tui.ui.race.screens.live import LiveScreen
from race_tui.ui.race.screens.playing import PlayingScreen
from race_tui.ui.race.writer import Change, SessionWriter
from race_tui.ui.setup.screen import setup_screen
from race_tui.ui.task import Refusal
from race_tui.ui.widgets.line_list import LineList
from race_tui.ui.widgets.spans import Span
from race_tui.ui.widgets.text_lines import TextLines

_WORDS_PER_SECOND = 4.5
_MOST_STEPS_AHEAD = 5
_STEP = "Let the simulated oracle answer the highlighted question"
_SET_UP = "Race on a table of your own"


class Caption(NamedTuple):
    title: str
    text: str

    @property
    def seconds(self) -> float:
        return len(self.text.split()) / _WORDS_PER_SECOND


def caption_for(frame: Frame) -> Caption | None:
    """A bar at the first step, a question at the second, and the first model to go out."""
    snapshot = frame.snapshot
    if frame.has_ended:
        return None
    if snapshot.step == 0:
        return Caption(
            "1 of 3: a bar",
            f"Which of {len(snapshot.pool)} models tells wines apart best? Some measurements are "
            "hidden, so a score is a bar. The thin line is certain, the thick part likely, and ● "
            "the best guess. ★ leads.",
        )
    if snapshot.step == 1:
        first = frame.first_questions[0]
        return Caption(
            "2 of 3: a question",
            f"Each step uncovers the cell that matters most: next, {first.column} in row "
            f"{first.row}. E is {first.narrows:d}, as it {'may' if first.narrows else 'cannot'} "
            f"narrow the leader's bar. J is {len(first.separates)}, the number of rivals against "
            "which it may help the leader.",
        )
    step = frame.recent[-1]
    if not step.eliminated or step.before.undominated < len(snapshot.pool):
        return None
    out = snapshot.runner(snapshot.pool.names.index(step.eliminated[0]))
    return Caption(
        "3 of 3: a model goes out",
        f"✗ {out.name} is out: {out.dominated_by} does better whatever the hidden cells hold. The "
        "race ends once no model can beat the leader.",
    )


class SimulationScreen(LiveScreen, PlayingScreen):
    """It starts out playing. The demo's captions hold it up for as long as they take to read."""

    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("right", "step", "step", tooltip=_STEP),
        Binding("n", "set_up", "your data", tooltip=_SET_UP),
    ]
    DEFAULT_CSS = "SimulationScreen #caption { border: round $accent; border-title-style: bold; }"

    def __init__(self, writer: SessionWriter, frame: Frame, *, is_demo: bool = False) -> None:
        super().__init__(writer, frame)
        self.is_playing = True
        self._is_demo, self._caption_panel = is_demo, TextLines(id="caption")
        self.right.insert(0, self._caption_panel)

    @property
    def caption(self) -> Caption | None:
        return caption_for(self.frame) if self._is_demo else None

    @property
    def seconds_per_step(self) -> float:
        return caption.seconds if (caption := self.caption) else super().seconds_per_step

    @property
    def offers(self) -> Mapping[str, str]:
        return {"set_up": _SET_UP, **super().offers}

    def show(self, frame: Frame, rank: int = 0) -> None:
        super().show(frame, rank)
        self.schedule()

    def fill_panels(self, focus: Widget | None = None) -> None:
        self.is_playing &= not (self.frame.has_ended or self.is_finishing)
        super().fill_panels(focus)
        caption = self.caption if self.why.display else None
        self._caption_panel.display = caption is not None
        if caption is not None:
            self._caption_panel.border_title = caption.title
            self._caption_panel.border_subtitle = "→ goes on"
            self._caption_panel.show(lambda width: [[Span(caption.text)]])

    def request(self, change: Change, reply: Reply | None = None) -> None:
        """For what the person asks for, which the simulated oracle must not overtake."""
        self.pause()
        super().request(change, reply)

    def play_step(self) -> None:
        if not self.requests:
            self._ask_truth(0)

    def refuse(self, reply: Reply | None, error: Refusal) -> None:
        super().refuse(reply, error)
        self.pause()

    def on_line_list_highlighted(self, message: LineList.Highlighted) -> None:
        if message.source is self.questions:
            self.pause()

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool | None:
        if action in ("step", "play", "speed"):
            return self.main_panel is self.why
        return super().check_action(action, parameters)

    def action_step(self) -> None:
        """It pauses, unless it only cuts a caption short."""
        if self.caption is None:
            self.pause()
        if self.requests < _MOST_STEPS_AHEAD:
            self._ask_truth(0 if self.requests else self.questions.cursor)

    def action_set_up(self) -> None:
        self.open(partial(setup_screen, ()))

    def _ask_truth(self, rank: int) -> None:
        def ask(session: Session) -> None:
            if session.status.is_asking:
                session.ask_truth(rank)

        self.note_step()
        super().request(ask)
