"""The verdict: in a sentence while the race runs, and in full with what to do next."""

import math
from collections.abc import Mapping
from datetime import datetime
from itertools import pairwise
from statistics import median

from textual.app import ComposeResult
from textual.containers import Vertical
from textual.content import Content
from textual.widgets import OptionList
from textual.widgets.option_list import Option

from race_tui.race.snapshot import Snapshot
from race_tui.race.verdict import numerals, words
from race_tui.race.verdict.status import Status
from race_tui.support.text import counted
from race_tui.ui.race.frame import Frame
from race_tui.ui.widgets.spans import Span
from race_tui.ui.widgets.text_lines import ScrollingText, TextLines, bullets

_LEAST_GAPS = 3


def show_standing(panel: TextLines, frame: Frame) -> None:
    """The counter is the panel's title, and the forecast its lower edge."""
    snapshot = frame.snapshot
    still_in = len(snapshot.standing.undominated)
    panel.border_title = f"Undominated: {still_in:,} of {len(snapshot.pool):,}"
    panel.border_subtitle = "" if frame.has_ended else f"{_left(snapshot)} left{_time(frame)}"
    panel.show(lambda width: [[Span(words.brief(frame.verdict))]])


def _left(snapshot: Snapshot) -> str:
    """The forecast range of answers until the first ending."""
    left, most = snapshot.questions_left, snapshot.budget_left or math.inf
    if snapshot.status is Status.MEASURING:
        return numerals.about(snapshot.answers_left)
    ends = zip(left.proof_range, left.confidence_range or left.proof_range, strict=True)
    low, high = (int(min(*end, most)) for end in ends)
    return counted(low, "answer") if low == most else numerals.between(low, high)


def _time(frame: Frame) -> str:
    """How long the forecast answers would take at the person's recent pace."""
    times = [datetime.fromisoformat(step.time) for step in frame.recent if step.by == "keyboard"]
    gaps = [(later - earlier).total_seconds() for earlier, later in pairwise(times)]
    if len(gaps) < _LEAST_GAPS:
        return ""
    # The median leaves their breaks out.
    minutes = frame.snapshot.answers_left * median(gaps) / 60
    return f", {max(1, minutes):.0f} min" if minutes < 90 else f", {minutes / 60:,.0f} h"


class EndingPanel(Vertical):
    """The offers stay in view, however long the verdict is."""

    DEFAULT_CSS = """
    EndingPanel OptionList, EndingPanel OptionList:focus {
        height: auto;
        padding: 0 1;
        border: none;
        border-top: solid $foreground 20%;
        background: $background;
        background-tint: $background 0%;
    }
    """

    def __init__(self) -> None:
        super().__init__(classes="panel")
        self.verdict, self.menu = ScrollingText(), OptionList()

    def compose(self) -> ComposeResult:
        yield from (self.verdict, self.menu)

    def show(self, frame: Frame, offers: Mapping[str, str]) -> None:
        """`offers` has a text for each action, which becomes the id of its option."""
        verdict = frame.verdict
        stopped = "Stopped" if frame.has_ended else "If you stop now"
        self.border_title = "Winner" if verdict.winner else stopped
        headline = Span(f"{words.headline(verdict)}.", "good" if verdict.winner else "warning")
        rest = [*words.opening(verdict), *words.findings(verdict), *words.basis(verdict)]
        self.verdict.show(lambda width: [[headline], *bullets([*rest, *frame.afterword], width)])
        self.menu.display = bool(offers)
        if list(offers) != [option.id for option in self.menu.options]:
            self.menu.set_options(Option(Content(text), action) for action, text in offers.items())
            self.menu.highlighted = 0
