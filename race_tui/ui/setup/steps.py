"""The steps of the set-up, and the bar that shows where one is."""

from dataclasses import dataclass
from enum import IntEnum

from textual import events
from textual.content import Content
from textual.message import Message
from textual.widget import Widget

from race_tui.support.text_table import width_of
from race_tui.ui.widgets.spans import Span, content


class SetupStep(IntEnum):
    """In the order in which a person takes them."""

    FILE = 0
    READING = 1
    MODELS = 2
    PENALTIES = 3
    GOAL = 4


_NAMES = ("File", "Reading", "Models", "Penalties", "How sure")


class StepBar(Widget):
    """The steps in a line. A click on one asks for it."""

    ALLOW_SELECT = False
    DEFAULT_CSS = "StepBar { height: 1; text-wrap: nowrap; }"

    @dataclass
    class Chosen(Message):
        """The person clicked a step's name."""

        step: SetupStep

    def __init__(self) -> None:
        super().__init__()
        self._step = SetupStep.FILE

    def show(self, step: SetupStep) -> None:
        self._step = step
        self.refresh()

    def render(self) -> Content:
        return content(self._spans())

    def on_click(self, event: events.Click) -> None:
        end = 0
        for step, span in zip(SetupStep, self._spans(), strict=True):
            end += width_of(span.text)
            if event.x < end:
                self.post_message(self.Chosen(step))
                return

    def _spans(self) -> list[Span]:
        now = self._step
        return [
            *(Span(f" ✓ {name} ", "good") for name in _NAMES[:now]),
            Span(f" ● {_NAMES[now]} ", "accent"),
            *(Span(f" ○ {name} ", "muted") for name in _NAMES[now + 1 :]),
        ]
