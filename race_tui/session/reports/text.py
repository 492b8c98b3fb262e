"""A session as plain text."""

from collections import Counter
from collections.abc import Iterable, Sequence

from race_tui.race.snapshot import Snapshot
from race_tui.session.history import Step, history
from race_tui.session.reports import words
from race_tui.session.reports.advice import next_commands
from race_tui.session.session import Session
from race_tui.session.storage.naming import argument_for
from race_tui.session.storage.paths import SavedSession, local_time
from race_tui.support.text import listed
from race_tui.support.text_table import columns_text
from race_tui.table.notation.cells import describe_cell
from race_tui.table.table import TextColumn

LISTING_HEADER = ("session", "data", "oracle", "strategy", "steps", "status", "date")


def outcome_text(session: Session, snapshot: Snapshot) -> str:
    is_latest = snapshot.step == session.outcome.step
    verdict = words.verdict(
        snapshot, session.problem, session.outcome.test_accuracy if is_latest else None
    )
    return "\n".join(
        [words.title(session), f"{words.headline(snapshot, session.problem)}.", *verdict]
    )


def next_text(session: Session, snapshot: Snapshot) -> str:
    commands = next_commands(session, snapshot)
    lines = (f"To {purpose}:\n  {command}" for command, purpose in commands)
    path, name = session.path, argument_for(session.path)
    place = f"Saved as {name}\n  in {path.parent}" if name == path.stem else f"Saved in {path}"
    return "\n".join([place, *lines])


def questions_text(snapshot: Snapshot, top: int) -> str:
    rows = []
    for question in snapshot.ranking[: top or None]:
        column = snapshot.table.column(question.column)
        assert not isinstance(column, TextColumn)
        known = describe_cell(question.known, column)
        effects = int(question.narrows), len(question.separates)
        rows.append((question.row, question.column, known, f"{question.score:g}", *effects))
    return "Next questions\n" + _table(
        ("row", "column", "known", "score", "E", "ΣJ"), rows, 0, 1, 2
    )


def eliminations_text(snapshot: Snapshot) -> str:
    out: dict[tuple[int, str], list[str]] = {}
    for runner in snapshot.runners:
        if runner.eliminated_at is not None:
            out.setdefault((runner.eliminated_at, str(runner.dominated_by)), []).append(runner.name)
    rows = [(step, by, listed(names, 10)) for (step, by), names in sorted(out.items())]
    return "Eliminations\n" + (_table(("step", "by", "out"), rows, 1, 2) if rows else "none")


def history_text(steps: Sequence[Step]) -> str:
    rows = [
        (
            step.number,
            step.answer.row,
            step.answer.column,
            describe_cell(step.answer.after, step.column)
            + " (corrected)" * step.answer.is_correction,
            step.by,
            f"{step.asked.score:g}",
            step.asked.narrows,
            len(step.asked.separates),
            step.after.undominated,
            words.changes(step),
        )
        for step in steps
    ]
    header = ("step", "row", "column", "answer", "by", "score", "E", "ΣJ", "left", "change")
    return "History\n" + (_table(header, rows, 1, 2, 3, 4, 9) if rows else "no answer yet")


def by_column_text(snapshot: Snapshot, steps: Sequence[Step]) -> str:
    asked = Counter(step.answer.column for step in steps)
    rows = [
        (column.name, asked[column.name], int(column.open.sum()))
        for column in snapshot.table.columns
        if not isinstance(column, TextColumn) and (asked[column.name] or column.open.any())
    ]
    rows.sort(key=lambda row: -row[1])
    table = _table(("column", "asked", "still open"), rows, 0) if rows else "no cell was open"
    return f"Questions by column\n{table}"


def report_text(session: Session, snapshot: Snapshot, steps: Sequence[Step], top: int) -> str:
    """`steps` lead up to `snapshot`. The outcome comes last, where a terminal leaves it in view."""
    parts = [history_text(steps), eliminations_text(snapshot), by_column_text(snapshot, steps)]
    if snapshot.status in ("running", "budget") and snapshot.ranking:
        parts.append(questions_text(snapshot, top))
    return "\n\n".join([*parts, outcome_text(session, snapshot)])


def story_text(session: Session, after: int) -> str:
    """A replay without a screen."""
    snapshot = session.snapshot()
    lines = [
        f"Step {step.number}: {words.move_text(step.answer, snapshot.table)}\n"
        f"  why: {words.why(step, snapshot.settings.strategy)}\n"
        f"  then: {words.changes(step)}; {step.after.undominated} undominated"
        for step in history(session)[after:]
    ]
    return "\n".join([*lines, "", outcome_text(session, snapshot)])


def comparison_text(sessions: Sequence[Session]) -> str:
    snapshots = [session.snapshot() for session in sessions]
    rows = [
        ("data", *(session.problem.name for session in sessions)),
        ("pool", *(session.problem.pool_description for session in sessions)),
        ("oracle", *(session.oracle for session in sessions)),
        ("strategy", *(snapshot.settings.strategy for snapshot in snapshots)),
        ("dominance", *(snapshot.settings.dominance for snapshot in snapshots)),
        ("status", *(snapshot.status for snapshot in snapshots)),
        ("questions", *(snapshot.step for snapshot in snapshots)),
        ("leader", *(snapshot.leader for snapshot in snapshots)),
        ("undominated", *(len(snapshot.undominated) for snapshot in snapshots)),
        ("lowest regret", *(snapshot.safest.regret for snapshot in snapshots)),
        ("open cells", *(snapshot.open_cells for snapshot in snapshots)),
    ]
    names = (
        f"{letter} {argument_for(session.path)}"
        for letter, session in zip("AB", sessions, strict=True)
    )
    return "\n".join([*names, "", _table(("", "A", "B"), rows, 0)])


def listing_row(entry: SavedSession) -> tuple[str, ...]:
    title, outcome = entry.title, entry.outcome
    if title is None or outcome is None:
        return (str(entry.path), "", "", "", "", "damaged", "")
    facts = title.data, title.oracle, title.settings.strategy, str(outcome.step), outcome.status
    return (str(entry.path), *facts, local_time(entry.changed))


def listing_text(saved: Sequence[SavedSession]) -> str:
    if not saved:
        return "No session is saved yet. `race-tui simulate iris` makes one."
    table = _table(LISTING_HEADER, map(listing_row, saved), 0, 1, 2, 3, 5)
    faults = (entry.fault for entry in saved if entry.fault)
    return "\n".join([table, *faults, "", "Next: race-tui inspect, replay or resume SESSION"])


def _table(header: Sequence[str], rows: Iterable[Sequence[object]], *left: int) -> str:
    return columns_text(header, ([str(cell) for cell in row] for row in rows), left=left)
