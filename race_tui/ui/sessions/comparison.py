"""Two sessions side by side, their curves overlaid."""

import re
from collections.abc import Sequence
from functools import partial
from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import VerticalScroll
from textual.widgets import Static

from race_tui.experiments.plots import Chart, chart_text
from race_tui.experiments.session_charts import session_charts
from race_tui.session.report import comparison_text
from race_tui.session.session import Session
from race_tui.ui.race import wording
from race_tui.ui.race.app import RaceScreen
from race_tui.ui.race.waiting import ScreenMaker
from race_tui.ui.widgets.key_footer import KeyFooter
from race_tui.ui.widgets.spans import Line, Span, Tone, content

_CURVE_TONES: dict[str, Tone] = {"●": "accent", "○": "warning"}
_NEXT = "The other curve: undominated models, or the lowest regret"


def comparison_screen(sessions: Sequence[Session]) -> ScreenMaker:
    return partial(ComparisonScreen, comparison_text(sessions), session_charts(sessions))


class ComparisonScreen(RaceScreen):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("c", "curve", "other curve", tooltip=_NEXT),
        Binding("down,j", "scroll(1)", "scroll", key_display="↑↓", priority=True),
        Binding("up,k", "scroll(-1)", show=False),
    ]
    DEFAULT_CSS = """
    ComparisonScreen VerticalScroll { padding: 0 1; }
    ComparisonScreen #chart { text-wrap: nowrap; text-overflow: ellipsis; margin-bottom: 1; }
    """

    def __init__(self, facts: str, charts: Sequence[Chart]) -> None:
        super().__init__()
        self._facts, self._charts = facts.split("\n"), list(charts)
        self._heading, self._chart = Static(id="heading"), Static(id="chart")

    def compose(self) -> ComposeResult:
        names, *rows = self._facts
        yield self._heading
        with VerticalScroll(classes="panel"):
            yield self._chart
            yield Static(content([Span(names, "strong")], *([Span(row)] for row in rows)))
        yield KeyFooter()

    def on_resize(self) -> None:
        width, height = self.app.size
        self._heading.update(content(wording.heading("Two sessions compared", "", width - 2)))
        plot_height = max(8, height - len(self._facts) - 10)
        text = chart_text(self._charts[0], width - 6, plot_height)
        self._chart.update(content(*map(_toned, text.split("\n"))))

    def action_curve(self) -> None:
        self._charts.append(self._charts.pop(0))
        self.on_resize()

    def action_scroll(self, lines: int) -> None:
        self.query_one(VerticalScroll).scroll_relative(y=lines, animate=False)


def _toned(text: str) -> Line:
    return [Span(run, _CURVE_TONES.get(run[:1], "plain")) for run in re.split("(●+|○+)", text)]
