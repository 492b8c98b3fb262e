"""A race in plain words, the same on the screen and in reports."""

from collections.abc import Sequence

import numpy as np

from race_tui.race.moves import Answer, Move
from race_tui.race.snapshot import Snapshot
from race_tui.race.strategies import STRATEGIES
from race_tui.session.history import Step
from race_tui.session.session import Session
from race_tui.session.storage.format import Accuracy
from race_tui.session.storage.naming import argument_for
from race_tui.support.arrays import unpack
from race_tui.support.text import counted, listed
from race_tui.table.notation.cells import describe_cell
from race_tui.table.table import Table, TextColumn

SAFE_BOUNDS = "The bounds are safe but not the tightest, so a proof may take more questions."
WAITS_ON_SKIPPED = "No question left can bring a proof closer by itself; skipped ones may."


def title(session: Session) -> str:
    problem, settings = session.problem, session.race.settings
    parts = [problem.name, problem.pool_description, settings.strategy, session.oracle]
    if settings.dominance != "exact":
        parts.append(f"{settings.dominance} dominance")
    return " · ".join(parts)


def span(ends: tuple[int, int]) -> str:
    return str(ends[0]) if ends[0] == ends[1] else f"{ends[0]} to {ends[1]}"


def guarantee(snapshot: Snapshot) -> str:
    safest = snapshot.safest
    if safest.regret == 0:
        return f"no model can make fewer errors than {safest.name}"
    return f"{safest.name} is at most {counted(safest.regret, 'error')} from the best"


def waits_on_skipped(snapshot: Snapshot) -> bool:
    """Whether cells are skipped, and J is 0 for every question that is not."""
    ranking = snapshot.ranking
    if snapshot.status != "running" or not snapshot.skipped:
        return False
    moved = np.flatnonzero(unpack(np.bitwise_or.reduce(ranking.effects[ranking.order])))
    return bool((moved == ranking.leader).all())


def headline(snapshot: Snapshot) -> str:
    asked = counted(snapshot.step, "question")
    if snapshot.status == "proven":
        regret = snapshot.safest.regret
        claim = f"within {counted(regret, 'error')} of the best" if regret else "best"
        return f"{snapshot.winner} is proven {claim} after {asked}"
    return {
        "running": f"Still running after {asked}",
        "budget": f"The budget is spent after {asked}, with no proof",
        "stalled": f"Stalled after {asked}: only skipped cells are left",
    }[snapshot.status]


def verdict(snapshot: Snapshot, accuracy: Accuracy | None = None) -> list[str]:
    """What is known for sure, one sentence a line."""
    rows = counted(len(snapshot.table), "row")
    if snapshot.status == "proven":
        low, high = snapshot.safest.risk
        lines = [
            f"It makes {counted(low, 'error')} on these {rows}."
            if low == high
            else f"It makes {low} to {high} errors on these {rows}, depending on the open cells."
        ]
        if snapshot.tied:
            lines.append(f"Tied with it: {listed(snapshot.tied, 8)}.")
        if snapshot.may_tie:
            could = (
                "May still tie or beat it"
                if snapshot.safest.regret
                else "Cannot beat it, but may tie"
            )
            lines.append(f"{could}: {listed(snapshot.may_tie, 6)}.")
        if cells := snapshot.open_cells:
            were = "was" if cells == 1 else "were"
            lines.append(f"{counted(cells, 'open cell')} {were} never needed.")
        lines.append("The proof is about this table and these models, not about unseen data.")
    else:
        lines = [
            f"{len(snapshot.undominated)} of {len(snapshot.pool)} models are undominated, "
            f"and {snapshot.leader} leads.",
            f"Guaranteed on these {rows}: {guarantee(snapshot)}.",
        ]
        if not snapshot.is_exact:
            lines.append(SAFE_BOUNDS)
        if waits_on_skipped(snapshot):
            lines.append(WAITS_ON_SKIPPED)
    if snapshot.settings.costs:
        lines.append(f"Spent: {snapshot.spent:,.10g}.")
    if accuracy is not None:
        retrained = "" if accuracy.retrained is None else f", retrained {accuracy.retrained:.1%}"
        lines.append(f"Test accuracy: {snapshot.leader} {accuracy.winner:.1%}{retrained}.")
    return lines


def next_commands(session: Session, snapshot: Snapshot) -> list[tuple[str, str]]:
    """Commands that make sense now, each with what it does."""
    path = argument_for(session.path)
    commands: list[tuple[str, str]] = []
    if snapshot.status == "running":
        commands.append((f"resume {path}", "go on"))
    elif snapshot.status == "budget":
        commands.append((f"resume {path} --budget {2 * snapshot.step or 10}", "go on"))
    if snapshot.status == "stalled" or waits_on_skipped(snapshot):
        commands.append((f"resume {path} --requeue", "ask the skipped cells again"))
    if snapshot.status != "running" and snapshot.pool.reads_features:
        model = f"model{snapshot.pool.export_suffix}"
        commands.append((f"export {path} --model {model}", f"save {snapshot.leader}"))
        commands.append((f"predict {path} new.csv", f"apply {snapshot.leader} to new rows"))
        if session.problem.recipe is not None:
            retrain = "use a model retrained on the answers, often better on new rows"
            commands.append((f"predict {path} new.csv --retrain", retrain))
    if snapshot.step:
        commands.append((f"export {path} --table filled.csv", "save the table with the answers"))
        commands.append((f"replay {path}", "step through the race"))
    else:
        commands.append((f"inspect {path}", "see where the models stand"))
    return [(f"race-tui {command}", purpose) for command, purpose in commands]


def move_text(move: Move, table: Table) -> str:
    cell = f"row {move.row}, {move.column}"
    if not isinstance(move, Answer):
        return f"{cell} skipped"
    column = table.column(move.column)
    assert not isinstance(column, TextColumn)
    sign = "corrected to" if move.is_correction else "narrowed to" if move.after.is_open else "="
    return f"{cell} {sign} {describe_cell(move.after, column)}"


def why(step: Step, strategy: str) -> str:
    asked = step.asked
    chosen = "on a sheet of questions" if step.by == "sheet" else "chosen by hand"
    if asked.is_first:
        chosen = STRATEGIES[asked.strategy or strategy].reason
    return f"{chosen} (score {asked.score:g}, E {asked.narrows}, ΣJ {len(asked.separates)})"


def changes(step: Step) -> str:
    parts: Sequence[tuple[object, str]] = (
        (step.eliminated, f"{listed(step.eliminated, 4)} out"),
        (step.returned, f"{listed(step.returned, 4)} back in"),
        (step.changed_leader, f"{step.leader} leads"),
        (
            step.before.regret != step.after.regret,
            f"regret {step.before.regret} → {step.after.regret}",
        ),
    )
    return "; ".join(text for applies, text in parts if applies) or "no model out"
