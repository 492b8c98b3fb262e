"""A replay's steps on one line, with its eliminations and changes of leader."""

from collections.abc import Sequence
from dataclasses import dataclass

from textual import events
from textual.content import Content
from textual.message import Message
from textual.widget import Widget

from race_tui.session.history import Step
from race_tui.ui.widgets.interval_bar import Axis
from race_tui.ui.widgets.spans import Span, content


class Timeline(Widget):
    """A track with the present step on it. ★ marks a new leader, and ✗ an elimination."""

    ALLOW_SELECT = False
    DEFAULT_CSS = "Timeline { height: 4; padding: 0 1; }"

    @dataclass
    class Clicked(Message):
        """The person clicked on this step."""

        step: int

    def __init__(self, steps: Sequence[Step]) -> None:
        super().__init__(classes="panel")
        self.last = len(steps)
        self.eliminations = [step.number for step in steps if step.eliminated]
        self._new_leaders = [step.number for step in steps if step.changed_leader]
        self._step = 0

    def show(self, step: int) -> None:
        self._step = step
        self.refresh()

    def render(self) -> Content:
        axis = Axis(0, self.last, self.size.width)
        here = axis.column(self._step)
        new_leaders, eliminations = (
            set(map(axis.column, steps)) for steps in (self._new_leaders, self.eliminations)
        )
        above = "".join("★" if at in new_leaders else " " for at in range(axis.width))
        track = [Span("━", "accent")] * here + [Span("─", "muted")] * (axis.width - here)
        track = [Span("✗", "bad") if at in eliminations else cell for at, cell in enumerate(track)]
        track[here : here + 1] = [Span("█", "accent")]
        return content([Span(above, "good")], track)

    def on_click(self, event: events.Click) -> None:
        if (offset := event.get_content_offset(self)) is not None:
            self.post_message(self.Clicked(round(offset.x * self.last / (self.size.width - 1))))
