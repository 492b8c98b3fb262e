"""The highlighted session: its verdict and its curves."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import zip_longest
from pathlib import Path

from race_tui.session.reports import words
from race_tui.session.reports.charts import logged_charts
from race_tui.session.reports.result import Result
from race_tui.session.session import Session
from race_tui.session.storage.paths import SavedSession
from race_tui.support.charts import Chart
from race_tui.support.errors import InputError
from race_tui.support.progress import Progress
from race_tui.support.text import counted
from race_tui.ui.sessions.curves import chart_lines
from race_tui.ui.widgets.spans import Line, Span, content, fit, width_of
from race_tui.ui.widgets.text_lines import TextLines, hanging

_AROUND_A_PLOT = 3
_LOWEST_PLOT = 3


@dataclass(frozen=True)
class Preview:
    """What is shown of a session. It holds none of its table."""

    entry: SavedSession
    """With the leader, even if the log has none; or with a fault that the listing did not meet."""
    headline: str = ""
    facts: Sequence[str] = ()
    charts: Sequence[Chart] = ()


def preview_of(entry: SavedSession, progress: Progress) -> Preview:
    """It works out no bound, unless another release wrote the session's last line."""
    try:
        session = Session.open(entry.path, progress=progress, lazy=True)
        outcome, result, problem = session.result(), Result.of(session), session.problem
    except InputError as error:
        return Preview(SavedSession(entry.path, entry.version, fault=str(error)))
    facts = [
        f"{words.title(session)} · {counted(len(problem.table), 'row')}",
        *words.basis(result, problem),
    ]
    if result.status not in ("proven", "confident"):
        facts.insert(1, f"Guaranteed: {words.guarantee(result, problem)}.")
    charts = logged_charts(session)[::-1] if result.step else []
    return Preview(replace(entry, outcome=outcome), words.headline(result, problem), facts, charts)


class PreviewPanel(TextLines):
    """The curves get the lines that the words leave."""

    def __init__(self) -> None:
        super().__init__(classes="panel")

    def show_note(self, path: Path | None, note: Span) -> None:
        self.border_title = content([Span(path.name if path else "", "strong")])
        self.show(lambda width: [[note]])

    def show_preview(self, preview: Preview) -> None:
        entry = preview.entry
        self.show_note(entry.path, Span(f"✗ {entry.fault}", "bad"))
        if entry.fault is None:
            self.show(lambda width: _lines(preview, width, self.size.height))


def _lines(preview: Preview, width: int, height: int) -> list[Line]:
    has_won = preview.entry.winner is not None
    mark = Span("★ " if has_won else "", "good")
    lines = hanging(mark, preview.headline, "good" if has_won else "strong", width)
    room = height - _AROUND_A_PLOT - _LOWEST_PLOT if preview.charts else height
    lines += [[Span(fit(fact, width), "muted")] for fact in preview.facts][: room - len(lines)]
    if not preview.charts or len(lines) > room:
        return lines
    # An odd height puts the middle tick on a round number.
    plot = (height - len(lines) - _AROUND_A_PLOT - 1) | 1
    lines += [[]] * (height - len(lines) - _AROUND_A_PLOT - plot)
    half = width // 2
    left, right = (_titled(chart, half - 2, plot) for chart in preview.charts)
    for first, second in zip_longest(left, right, fillvalue=()):
        gap = Span(" " * (half + 1 - sum(width_of(span.text) for span in first)))
        lines.append([*first, gap, *second])
    return lines


def _titled(chart: Chart, width: int, plot: int) -> list[Line]:
    title, lines = chart_lines(chart, width, plot)
    return [[Span(fit(title, width), "strong")], *lines[: plot + _AROUND_A_PLOT - 1]]
