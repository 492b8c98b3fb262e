"""A saved race, read-only, at any step of its timeline."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import Any, ClassVar

from textual.binding import Binding, BindingType

from race_tui.race.strategies import STRATEGIES
from race_tui.session.history import Replay, Step
from race_tui.session.session import Session
from race_tui.support.errors import InputError
from race_tui.support.progress import Progress
from race_tui.ui.dialogs import ChoiceDialog, TextDialog
from race_tui.ui.navigation import ScreenMaker, StartRace
from race_tui.ui.race.frame import RECENT_STEPS, Frame
from race_tui.ui.race.panels.why import Subject
from race_tui.ui.race.screens.playing import PlayingScreen
from race_tui.ui.task import Cancelled, Task
from race_tui.ui.widgets.interval_bar import Axis
from race_tui.ui.widgets.line_list import LineList
from race_tui.ui.widgets.menu import Entry
from race_tui.ui.widgets.spans import Line, Span
from race_tui.ui.widgets.text_lines import TextLines

_STEP = "Go one step back or forward"
_ENDS = "Go to the first or the last step"
_OUT = "Go to the next elimination, or back to the first"
_GO = "Go to a step by its number"
_BRANCH = "Start a new session from this step, by hand or with another strategy"


class Timeline(TextLines):
    """A track with the present step on it. ★ marks a new leader, and ✗ an elimination."""

    DEFAULT_CSS = "Timeline { height: 3; }"

    def __init__(self, steps: Sequence[Step]) -> None:
        super().__init__(classes="panel")
        self.border_subtitle = "★ new leader  ✗ models out"
        self.last = len(steps)
        self.eliminations = [step.number for step in steps if step.eliminated]
        self._marks = [(step.number, Span("★", "good")) for step in steps if step.changed_leader]
        self._marks += [(number, Span("✗", "bad")) for number in self.eliminations]

    def show_step(self, step: int) -> None:
        self.border_title = f"Replay: step {step:,} of {self.last:,}"
        self.show(lambda width: [self._track(step, Axis(0, self.last, width))])

    def _track(self, step: int, axis: Axis) -> Line:
        here = axis.column(step)
        track = [Span("━", "accent")] * here + [Span("─", "muted")] * (axis.width - here)
        for at, mark in (*self._marks, (step, Span("█", "accent"))):
            track[axis.column(at)] = mark
        return track


def replay_frame(recording: Replay, step: int) -> Frame:
    recent = recording.steps[max(0, step - RECENT_STEPS) : step]
    session = recording.session
    return Frame(session, recording.at(step), recent, recording.race_at, session.problem.notes)


def replay_screen(path: Path, step: int, progress: Progress) -> ScreenMaker:
    session = Session.open(path, progress=progress)
    session.events_until(step)
    recording = Replay(session)
    return partial(ReplayScreen, recording, replay_frame(recording, step))


class ReplayScreen(PlayingScreen):
    """The board above a timeline. It explains the question that the step asked."""

    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("right", "move(1)", "step", key_display="←→", tooltip=_STEP, priority=True),
        Binding("left", "move(-1)", show=False, priority=True),
        Binding("e", "elimination", "next out", False, tooltip=_OUT),
        Binding("g", "go_to", "go to", False, tooltip=_GO),
        Binding("b", "branch", "branch", False, tooltip=_BRANCH),
        Binding("home", "end(-1)", "", False, "home end", tooltip=_ENDS, priority=True),
        Binding("end", "end(1)", show=False, priority=True),
    ]

    def __init__(self, recording: Replay, frame: Frame) -> None:
        super().__init__(frame)
        self._recording, self._timeline = recording, Timeline(recording.steps)
        self.body.append(self._timeline)
        self._wanted, self._explains_step = frame.snapshot.step, True

    @property
    def subject(self) -> Subject | None:
        if not (self._explains_step and self.frame.recent):
            return super().subject
        step = self.frame.recent[-1]
        return Subject(self.frame, step.answer.row, step.answer.column, step)

    def show(self, frame: Frame, rank: int = 0) -> None:
        self._explains_step = True
        self.is_playing &= frame.snapshot.step < self._timeline.last
        self._timeline.show_step(frame.snapshot.step)
        super().show(frame, rank)
        self.schedule()

    def on_line_list_highlighted(self, message: LineList.Highlighted) -> None:
        self._explains_step &= message.source is not self.questions

    def play_step(self) -> None:
        self._go((self._wanted + 1) % (self._timeline.last + 1))

    def action_move(self, steps: int) -> None:
        self._jump(self._wanted + steps)

    def action_end(self, direction: int) -> None:
        self._jump(self._timeline.last if direction > 0 else 0)

    def action_elimination(self) -> None:
        if steps := self._timeline.eliminations:
            self._jump(next((step for step in steps if step > self._wanted), steps[0]))
        else:
            self.app.warn("No model goes out in this race.")

    def action_go_to(self) -> None:
        def go_to(text: str) -> None:
            digits = text.replace(",", "")
            if not digits.isdecimal() or int(digits[:20]) > self._timeline.last:
                raise InputError(f"The steps go from 0 to {self._timeline.last:,}.")
            self._jump(int(digits))

        self.pause()
        title = f"Go to a step, from 0 to {self._timeline.last:,}"
        self.app.push_screen(TextDialog(title, "", go_to))

    def action_branch(self) -> None:
        self.pause()
        step, session = self.frame.snapshot.step, self._recording.session

        def entry(name: str, about: str, **how: Any) -> Entry:
            start = StartRace(lambda progress: session.branch(step, progress=progress, **how))
            return Entry(name, about, partial(self.post_message, start))

        entries = [entry("by hand", "you answer, with the same strategy", by_hand=True)]
        entries += [entry(name, each.reason, strategy=name) for name, each in STRATEGIES.items()]
        self.app.push_screen(ChoiceDialog(f"Start a new session from step {step:,}", entries))

    def _jump(self, step: int) -> None:
        self.pause()
        if 0 <= step <= self._timeline.last:
            self._go(step)

    def _go(self, step: int) -> None:
        self._wanted = step

        def work_out(progress: Progress) -> Frame:
            if step != self._wanted:  # A held key piles up no work.
                raise Cancelled
            return replay_frame(self._recording, step)

        Task(self).run(work_out, self.show)
