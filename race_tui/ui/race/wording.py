"""The lines of the panels that hold only text."""

import math
import textwrap

from race_tui.race.moves import Answer, Move
from race_tui.race.ranking import Question
from race_tui.race.snapshot import Snapshot
from race_tui.session.reports import words
from race_tui.support.text import counted, printable
from race_tui.table.cells import Interval
from race_tui.table.notation.cells import describe_cell
from race_tui.table.table import NumberColumn
from race_tui.ui.race.frame import RECENT_STEPS, Frame
from race_tui.ui.widgets.spans import Line, Span, Tone, fit, width_of
from race_tui.ui.widgets.sparkline import sparkline

_NAME = "race-tui  "


def heading(title: str, status: str, width: int) -> Line:
    room = width - len(_NAME) - width_of(status) - 2
    while width_of(title) > room and " · " in title:
        title = title.rpartition(" · ")[0]
    return [Span(_NAME, "accent"), Span(fit(title, room)), Span(f"  {status}", "strong")]


def race_heading(frame: Frame, width: int) -> Line:
    snapshot, budget = frame.snapshot, frame.snapshot.settings.budget
    step = f"step {snapshot.step:,}" + ("" if budget is None else f" of {budget:,}")
    status = f"{step} · {counted(snapshot.open_cells, 'open cell')}"
    if len(_NAME) + width_of(frame.title) + len(status) + 2 > width:
        status = f"{step} · {snapshot.open_cells:,} open"
    return heading(frame.title, status, width)


def standing(snapshot: Snapshot, width: int) -> list[Line]:
    pool = len(snapshot.pool)
    counts = [milestone.undominated for milestone in snapshot.course]
    regrets = [milestone.regret for milestone in snapshot.course]
    curves: tuple[tuple[str, list[int], int, Tone], ...] = (
        (f"{counts[-1]:>{len(str(pool))}} of {pool} ", counts, pool, "muted"),
        (f"regret {regrets[-1]} ", regrets, max(regrets), "accent"),
    )
    indent = max(len(label) for label, *_ in curves)
    lines: list[Line] = [
        [
            Span(label.ljust(indent), "strong"),
            Span(sparkline(values, width - indent, top), tone),
        ]
        for label, values, top, tone in curves
    ]
    lines.append([Span(words.guarantee(snapshot))])
    if not snapshot.is_exact:
        lines.append([Span("bounds are safe, not exact", "muted")])
    if snapshot.settings.costs:
        lines.append([Span("spent ", "muted"), Span(f"{snapshot.spent:,.10g}")])
    return lines


def progress(snapshot: Snapshot) -> Line:
    """By the regret, since a proof can come with nearly every model still in."""
    goal, now = snapshot.tolerance, snapshot.course[-1].regret
    start = max(milestone.regret for milestone in snapshot.course)
    if now <= goal:
        return [Span("proven", "good")]
    if now == start:
        return [Span(f"the race ends at regret {goal:,}", "muted")]
    share = 100 * (start - now) // (start - goal)
    return [Span(f"{share}%", "accent"), Span(f" of the way to regret {goal:,}", "muted")]


def advice(snapshot: Snapshot, question: Question) -> list[Line]:
    """What to know before paying for this answer."""
    if words.waits_on_skipped(snapshot):
        return [[Span(f"! {words.WAITS_ON_SKIPPED} r asks those again; q stops here.", "warning")]]
    cell = question.row, question.column
    if any(isinstance(move, Answer) and (move.row, move.column) == cell for move in snapshot.moves):
        return [[Span("Answered in part. Know no more? Press s.", "warning")]]
    return []


def precise_range(column: NumberColumn) -> Interval | None:
    precise = column.low[~column.open]
    return Interval(float(precise.min()), float(precise.max())) if precise.size else None


def doubt(move: Move, before: Snapshot) -> Line:
    """An unbounded cell takes any number, a slip of the finger too."""
    column = before.table.column(move.column)
    if not isinstance(move, Answer) or not isinstance(column, NumberColumn):
        return []
    known, given, others = move.before, move.after, precise_range(column)
    assert isinstance(known, Interval) and isinstance(given, Interval)
    if others is None or math.isfinite(known.high - known.low):
        return []
    if not 0 < others.high - others.low < max(given.low - others.high, others.low - given.high):
        return []
    usual = describe_cell(others, column)
    return [Span(f". Other rows have {usual}; if it was a slip, u takes it back.", "warning")]


def recent(frame: Frame, width: int) -> list[Line]:
    """Answers and skips, the newest first."""
    snapshot, steps = frame.snapshot, list(frame.recent)
    indent = len(str(snapshot.step)) + 1
    lines: list[Line] = []
    for move in reversed(snapshot.moves[-RECENT_STEPS:]):
        step = steps.pop() if isinstance(move, Answer) else None
        label, text = (
            f"{step.number if step else '–':<{indent}}",
            words.move_text(move, snapshot.table),
        )
        lines += _hanging(label, text, "muted" if lines else "plain", width)
        if step is None:
            continue
        is_news = step.eliminated or step.returned or step.changed_leader
        if is_news or step.before.regret != step.after.regret:
            news = Span(words.changes(step), "good" if is_news else "muted")
            if width_of(f"{label}{text} · {news.text}") <= width:
                lines[-1] = [*lines[-1], Span(" · ", "muted"), news]
            else:
                lines += _hanging(" " * indent, *news, width)
    return lines or [[Span("No answer yet.", "muted")]]


def story(frame: Frame, width: int) -> list[Line]:
    """The step that led to this frame."""
    if not frame.recent:
        return [[Span("The start: nothing has been asked yet. Press → for the first answer.")]]
    step = frame.recent[-1]
    answer = step.answer
    before, after = (describe_cell(cell, step.column) for cell in (answer.before, answer.after))
    parts: tuple[tuple[str, str, Tone], ...] = (
        ("Asked", f"row {answer.row}, {answer.column}", "plain"),
        ("Why", words.why(step, frame.snapshot.settings.strategy), "plain"),
        ("Answer", f"{after} ({'corrects' if answer.is_correction else 'was'} {before})", "strong"),
        ("Then", words.changes(step), "good" if step.eliminated else "plain"),
    )
    return [
        line for name, text, tone in parts for line in _hanging(f"{name:<7}", text, tone, width)
    ]


def _hanging(label: str, text: str, tone: Tone, width: int) -> list[Line]:
    parts = textwrap.wrap(printable(text), max(10, width - len(label)), break_on_hyphens=False)
    return [
        [Span(" " * len(label) if at else label, "muted"), Span(part, tone)]
        for at, part in enumerate(parts)
    ]


def finish(frame: Frame, keys: list[tuple[str, str]]) -> list[Line]:
    snapshot = frame.snapshot
    headline = words.headline(snapshot)
    return [
        [Span(f"★ {headline}.", "good") if snapshot.winner else Span(f"{headline}.", "warning")],
        *([Span(line)] for line in words.verdict(snapshot, frame.accuracy)),
        [],
        *([Span(f"{key:<4}", "accent"), Span(purpose)] for key, purpose in keys),
    ]
