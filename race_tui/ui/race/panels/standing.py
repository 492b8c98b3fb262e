"""Where the race stands, and how it ended."""

from collections.abc import Sequence

from textual.containers import VerticalScroll

from race_tui.race.snapshot import Snapshot
from race_tui.session.reports import words
from race_tui.ui.race.frame import Frame
from race_tui.ui.widgets.spans import Line, Span, content
from race_tui.ui.widgets.sparkline import sparkline
from race_tui.ui.widgets.text_lines import TextLines, hanging


class StandingPanel(TextLines):
    """The undominated count and the regret, each with its curve, and what they mean in words."""

    DEFAULT_CSS = "StandingPanel { min-height: 6; }"

    def __init__(self) -> None:
        super().__init__(classes="panel")
        self.border_title = "Undominated: still in the race"

    def show_frame(self, frame: Frame) -> None:
        self.border_subtitle = content(_progress(frame.snapshot))
        self.show(lambda width: _standing(frame, width))


class EndingPanel(VerticalScroll):
    """The verdict, and the keys that lead on from it."""

    def __init__(self) -> None:
        self._text = TextLines()
        super().__init__(self._text, classes="panel")
        self.keys: Sequence[tuple[str, str]] = ()
        """Each with its purpose. Set them before `show`."""

    def show(self, frame: Frame) -> None:
        if frame.has_ended:
            self.border_title = "Winner" if frame.snapshot.winner else "Stopped"
            self._text.show(lambda width: _ending(frame, self.keys, width))


def _standing(frame: Frame, width: int) -> list[Line]:
    snapshot, pool = frame.snapshot, len(frame.snapshot.pool)
    counts = [milestone.undominated for milestone in snapshot.course]
    regrets = [milestone.regret for milestone in snapshot.course]
    count, regret = f"{counts[-1]:,} of {pool:,} ", f"regret {snapshot.loss.number(regrets[-1])} "
    indent = max(len(count), len(regret))
    lines: list[Line] = [
        [
            Span(count.ljust(indent), "strong"),
            Span(sparkline(counts, width - indent, pool), "muted"),
        ],
        [Span(regret.ljust(indent), "strong"), Span(sparkline(regrets, width - indent), "accent")],
        [Span(words.guarantee(snapshot, frame.problem))],
    ]
    if not snapshot.is_exact:
        lines.append([Span("bounds are safe, not exact", "muted")])
    if snapshot.settings.costs:
        lines.append([Span("spent ", "muted"), Span(words.number(snapshot.spent))])
    return lines


def _progress(snapshot: Snapshot) -> Line:
    """By the regret, since a proof can come with nearly every model still in."""
    goal, now = snapshot.tolerance, snapshot.course[-1].regret
    start = max(milestone.regret for milestone in snapshot.course)
    target = f"regret {snapshot.loss.number(goal)}"
    if now <= goal:
        return [Span("proven", "good")]
    if now == start:
        return [Span(f"the race ends at {target}", "muted")]
    share = 100 * (start - now) // (start - goal)
    return [Span(f"{share}%", "accent"), Span(f" of the way to {target}", "muted")]


def _ending(frame: Frame, keys: Sequence[tuple[str, str]], width: int) -> list[Line]:
    snapshot, problem = frame.snapshot, frame.problem
    headline = words.headline(snapshot, problem)
    lines: list[Line] = [
        [Span(f"★ {headline}.", "good") if snapshot.winner else Span(f"{headline}.", "warning")],
        *([Span(line)] for line in words.verdict(snapshot, problem, frame.accuracy)),
        [],
    ]
    for key, purpose in keys:
        lines += hanging(Span(f"{key:<4}", "accent"), purpose, "plain", width)
    return lines
