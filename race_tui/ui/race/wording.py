"""The lines of the panels that hold only text."""

from race_tui.race.moves import Answer
from race_tui.race.snapshot import Snapshot
from race_tui.session import words
from race_tui.session.history import Step
from race_tui.table.names import counted
from race_tui.table.notation import describe_cell
from race_tui.ui.race.frame import RECENT_STEPS, Frame
from race_tui.ui.widgets.spans import Line, Span, fit, width_of
from race_tui.ui.widgets.sparkline import sparkline

_NAME = "race-tui  "


def heading(title: str, status: str, width: int) -> Line:
    room = width - len(_NAME) - width_of(status) - 2
    return [Span(_NAME, "accent"), Span(fit(title, room)), Span(f"  {status}", "strong")]


def race_heading(frame: Frame, width: int) -> Line:
    snapshot, budget = frame.snapshot, frame.snapshot.settings.budget
    step = f"step {snapshot.step:,}" + ("" if budget is None else f" of {budget:,}")
    status = f"{step} · {counted(snapshot.open_cells, 'open cell')}"
    if len(_NAME) + width_of(frame.title) + len(status) + 2 > width:
        status = f"{step} · {snapshot.open_cells:,} open"
    return heading(frame.title, status, width)


def standing(snapshot: Snapshot, width: int, *, with_regret: bool) -> list[Line]:
    course, pool = snapshot.course, len(snapshot.pool)
    counter = f"{course[-1].undominated:>{len(str(pool))}} of {pool} "
    curves = [(counter, [milestone.undominated for milestone in course], pool)]
    if with_regret:
        regrets = [milestone.regret for milestone in course]
        curves.append((f"regret {regrets[-1]} ", regrets, max(regrets)))
    indent = max(len(label) for label, _, _ in curves)
    lines: list[Line] = [
        [
            Span(label.ljust(indent), "strong"),
            Span(sparkline(values, width - indent, top), "accent"),
        ]
        for label, values, top in curves
    ]
    guarantee, settings = words.guarantee(snapshot), snapshot.settings
    if settings.within and snapshot.status != "proven":
        guarantee += f"; the goal is {settings.within:,}"
    lines.append([Span(guarantee)])
    if settings.costs:
        lines.append([Span("spent ", "muted"), Span(f"{snapshot.spent:,.10g}")])
    return lines


def recent(frame: Frame) -> list[Line]:
    """Answers and skips, the newest first."""
    snapshot, steps = frame.snapshot, list(frame.recent)
    lines: list[Line] = []
    for move in reversed(snapshot.moves[-RECENT_STEPS:]):
        text = words.move_text(move, snapshot.table)
        if isinstance(move, Answer):
            step = steps.pop()
            said = Span(text, "muted" if lines else "plain")
            lines.append([Span(f"{step.number} ", "muted"), said, *_news(step)])
        else:
            lines.append([Span(f"– {text}", "muted" if lines else "plain")])
    return lines or [[Span("No answer yet.", "muted")]]


def _news(step: Step) -> Line:
    is_news = step.eliminated or step.returned or step.changed_leader
    if is_news or step.before.regret != step.after.regret:
        return [Span(f" → {words.changes(step)}", "good" if is_news else "muted")]
    return []


def story(frame: Frame) -> list[Line]:
    """The step that led to this frame."""
    if not frame.recent:
        return [[Span("The start: nothing has been asked yet. Press → for the first answer.")]]
    step, snapshot = frame.recent[-1], frame.snapshot
    parts = (
        ("Answer", words.move_text(step.answer, snapshot.table)),
        ("Before", f"{describe_cell(step.answer.before, step.column)}; answered by: {step.by}"),
        ("Why", words.why(step, snapshot.settings.strategy)),
        ("Then", words.changes(step)),
    )
    return [[Span(f"{label:<7}", "muted"), Span(text)] for label, text in parts]


def finish(frame: Frame, keys: list[tuple[str, str]]) -> list[Line]:
    snapshot = frame.snapshot
    headline = words.headline(snapshot)
    return [
        [Span(f"★ {headline}.", "good") if snapshot.winner else Span(f"{headline}.", "warning")],
        *([Span(line)] for line in words.verdict(snapshot, frame.accuracy)),
        [],
        *([Span(f"{key:<4}", "accent"), Span(purpose)] for key, purpose in keys),
    ]
