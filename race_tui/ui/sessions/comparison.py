"""Two sessions' outcomes, and their curves overlaid."""

import re
from pathlib import Path

from race_tui.race.verdict import words
from race_tui.session.reports.charts import session_charts
from race_tui.session.session import Session
from race_tui.support.charts import chart_text
from race_tui.support.progress import Progress
from race_tui.ui.navigation import AppScreen, ScreenMaker
from race_tui.ui.widgets.spans import Line, Span, Tone
from race_tui.ui.widgets.text_lines import ScrollingText, hanging

_CURVE_TONES: dict[str, Tone] = {"●": "accent", "○": "warning"}


def comparison_screen(first: Path, second: Path, progress: Progress) -> ScreenMaker:
    sessions = [Session.open(path, progress=progress) for path in (first, second)]
    outcomes = [f"{each.path.stem}: {words.brief(each.snapshot().verdict)}" for each in sessions]
    # The regret first: it falls all along, while models often go out only at the end.
    charts = session_charts(sessions)[::-1]

    def lines_for(width: int) -> list[Line]:
        lines: list[Line] = []
        for (glyph, tone), outcome in zip(_CURVE_TONES.items(), outcomes, strict=True):
            lines += hanging(Span(f"{glyph} ", tone), outcome, "strong", width)
        for chart in charts:
            lines += [[], *map(_toned, chart_text(chart, width).split("\n"))]
        return lines

    title = "Two sessions compared"
    return lambda: AppScreen(ScrollingText(lines_for, classes="panel", can_focus=True), title=title)


def _toned(text: str) -> Line:
    return [Span(run, _CURVE_TONES.get(run[:1], "plain")) for run in re.split("(●+|○+)", text)]
