"""Where the race stands, and how it ended."""

from collections.abc import Iterator, Sequence

from textual.containers import VerticalScroll

from race_tui.race.snapshot import Snapshot
from race_tui.session.reports import words
from race_tui.ui.race.frame import Frame
from race_tui.ui.race.panels.models import REAL_CHANCE
from race_tui.ui.widgets.names import abridged
from race_tui.ui.widgets.spans import Line, Span, content, width_of
from race_tui.ui.widgets.sparkline import sparkline
from race_tui.ui.widgets.text_lines import TextLines, hanging

_LEAST_NAME_WIDTH = 10
_EVIDENCE_WIDTH = 10


class StandingPanel(TextLines):
    """The undominated count, the estimate, the guarantee and the forecast."""

    def __init__(self) -> None:
        super().__init__(classes="panel")
        self.border_title = "Undominated: still in the race"

    def show_frame(self, frame: Frame, *, is_brief: bool, is_tall: bool) -> None:
        self.border_subtitle = content(_progress(frame.snapshot))
        self.show(lambda width: list(_standing(frame, width, is_brief=is_brief, is_tall=is_tall)))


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


def _standing(frame: Frame, width: int, *, is_brief: bool, is_tall: bool) -> Iterator[Line]:
    snapshot, names, loss = frame.snapshot, frame.snapshot.pool.names, frame.snapshot.loss
    counts = [milestone.undominated for milestone in snapshot.course]
    regrets = [milestone.regret for milestone in snapshot.course]
    contenders = int((snapshot.estimate.chance >= REAL_CHANCE).sum())
    count, real = f"{counts[-1]:,} of {len(names):,}", f" · {contenders:,} with a real chance "
    curve = sparkline(counts, width - len(count + real), len(names))
    yield [Span(count, "strong"), Span(real), Span(curve, "muted")]
    if not is_brief:
        regret = f"lowest regret {loss.number(regrets[-1])} "
        yield [Span(regret), Span(sparkline(regrets, width - len(regret)), "accent")]
    if snapshot.guarantee:
        room = max(_LEAST_NAME_WIDTH, width - len("Estimate: probably  (>99%)"))
        yield [Span(abridged(words.estimate(snapshot), names, room), "good")]
    if not is_brief:
        sure = words.guarantee(snapshot, frame.problem)
        yield [Span(sure if width_of(sure) <= width else sure.replace(snapshot.leader, "★", 1))]
    if not frame.has_ended and (forecast := words.forecast(snapshot)):
        yield [Span(forecast, "muted")]
    if is_tall and not snapshot.is_exact:
        yield [Span("bounds are safe, not exact", "muted")]
    if snapshot.settings.costs:
        yield [Span("spent ", "muted"), Span(words.number(snapshot.spent))]


def _progress(snapshot: Snapshot) -> Line:
    """Towards a proof it goes by the regret, since that can come with nearly every model in."""
    if snapshot.audit is not None and snapshot.status != "proven":
        filled = int(_EVIDENCE_WIDTH * snapshot.audit.share)
        bar = Span("█" * filled, "accent"), Span("░" * (_EVIDENCE_WIDTH - filled), "muted")
        return [*bar, Span(f" to {words.confidence(snapshot.settings)}", "muted")]
    goal, now = snapshot.tolerance, snapshot.course[-1].regret
    start = max(milestone.regret for milestone in snapshot.course)
    target = f"regret {snapshot.loss.number(goal)}"
    if now <= goal:
        return [Span("proven", "good")]
    if now == start:
        return [
            Span(
                f"from regret {snapshot.loss.number(now)} to {snapshot.loss.number(goal)}", "muted"
            )
        ]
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
