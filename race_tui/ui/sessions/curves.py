"""A chart as lines of the screen."""

import re

from race_tui.support.charts import Chart, chart_text
from race_tui.ui.widgets.spans import Line, Span, Tone

CURVE_TONES: dict[str, Tone] = {"●": "accent", "○": "warning"}


def chart_lines(chart: Chart, width: int, height: int) -> tuple[str, list[Line]]:
    """The title, and the rest: `height` lines of plot, two of the axis, and then the legend."""
    title, *lines = chart_text(chart, width, height).split("\n")
    runs = (re.split("(●+|○+)", line) for line in lines)
    return title, [[Span(run, CURVE_TONES.get(run[:1], "plain")) for run in line] for line in runs]
