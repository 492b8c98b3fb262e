"""A replay's steps on one line, with its eliminations and changes of leader."""

from collections.abc import Sequence

from race_tui.session.history import Step
from race_tui.ui.widgets.interval_bar import Axis
from race_tui.ui.widgets.spans import Line, Span
from race_tui.ui.widgets.text_lines import TextLines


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
