"""A race in plain words, the same on the screen and in reports."""

import math
from itertools import islice

from race_tui.models.loss import Loss
from race_tui.race.moves import Answer, Move
from race_tui.race.snapshot import Snapshot
from race_tui.race.strategies import STRATEGIES
from race_tui.session.history import Step
from race_tui.session.problem import Problem
from race_tui.session.session import Session
from race_tui.session.storage.format import Accuracy
from race_tui.support.text import counted, listed
from race_tui.table.notation.cells import describe_cell
from race_tui.table.table import Table, TextColumn

SAFE_BOUNDS = "The bounds are safe but not the tightest, so a proof may take more questions."
WAITS_ON_SKIPPED = "No question left can bring a proof closer by itself; skipped ones may."
_MOST_PENALTIES = 8


def title(session: Session) -> str:
    problem, settings = session.problem, session.race.settings
    parts = [problem.name, problem.pool_description, settings.strategy, session.oracle]
    if settings.dominance != "exact":
        parts.append(f"{settings.dominance} dominance")
    return " · ".join(parts)


def number(amount: float) -> str:
    return f"{amount:,.12g}"


def span(ends: tuple[float, float]) -> str:
    low, high = map(number, ends)
    return low if low == high else f"{low} to {high}"


def share_span(ends: tuple[float, float] | None) -> str:
    """A range of shares in whole percent, rounded outwards so that it stays certain."""
    if ends is None:
        return "–"
    if ends[0] == ends[1]:
        return f"{ends[0]:.1%}".replace(".0%", "%")
    return f"{math.floor(round(100 * ends[0], 9))} to {math.ceil(round(100 * ends[1], 9))}%"


def chance(probability: float) -> str:
    """An estimated chance, which never claims to be certain."""
    if probability < 0.01:
        return "<1%"
    return ">99%" if probability > 0.99 else f"{probability:.0%}"


def percent(share: float) -> str:
    return f"{100 * share:.10g}%"


def guarantee(snapshot: Snapshot, problem: Problem | None = None) -> str:
    """What is certain about the leader."""
    regret, loss = int(snapshot.standing.regret[snapshot.ranking.leader]), snapshot.loss
    if regret == 0:
        return f"no model can beat {snapshot.leader}"
    amount = problem.describe(loss, regret) if problem else loss.describe(regret)
    return f"{snapshot.leader} is at most {amount} from the best"


def penalties(snapshot: Snapshot) -> str | None:
    """What mistakes cost, unless they all cost 1."""
    loss = snapshot.loss
    if loss.counts_errors:
        return None
    stated = list(islice(loss.stated(), _MOST_PENALTIES + 1))
    parts = [
        f"{f'missing {true}' if said is None else f'taking {true} for {said}'} costs {number(cost)}"
        for true, said, cost in stated[:_MOST_PENALTIES]
    ]
    if len(stated) > _MOST_PENALTIES:
        parts.append("and more")
    elif loss.unit.numerator == 1 and (loss.units == loss.unit.denominator).any():
        parts.append("any other mistake costs 1")
    source = ", balanced by the known labels" if snapshot.settings.penalties == "balanced" else ""
    return f"Penalties{source}: {'; '.join(parts)}."


def waits_on_skipped(snapshot: Snapshot) -> bool:
    """Whether cells are skipped, and J is 0 for every question that is not."""
    ranking = snapshot.ranking
    if snapshot.status != "running" or not snapshot.skipped:
        return False
    return not any(question.separates for question in ranking)


def headline(snapshot: Snapshot, problem: Problem | None = None) -> str:
    asked = counted(snapshot.step, "question")
    if snapshot.status == "proven":
        regret, loss = int(snapshot.standing.regret[snapshot.ranking.leader]), snapshot.loss
        amount = problem.describe(loss, regret) if problem else loss.describe(regret)
        claim = f"within {amount} of the best" if regret else "best"
        return f"{snapshot.winner} is proven {claim} after {asked}"
    return {
        "running": f"Still running after {asked}",
        "budget": f"The budget is spent after {asked}, with no proof",
        "stalled": f"Stalled after {asked}: only skipped cells are left",
    }[snapshot.status]


def verdict(snapshot: Snapshot, problem: Problem, accuracy: Accuracy | None = None) -> list[str]:
    """What is known and what it rests on, one sentence a line. It follows the headline."""
    if not isinstance(problem, Problem):  # UNTIL the screen passes the problem
        problem, accuracy = Problem(snapshot.table, snapshot.pool), problem
    if snapshot.status == "proven":
        lines = _proof(snapshot, problem)
    else:
        lines = _state_of_play(snapshot, problem)
    if snapshot.settings.costs:
        lines.append(f"Spent: {snapshot.spent:,.10g}.")
    if accuracy is not None:
        retrained = "" if accuracy.retrained is None else f", retrained {accuracy.retrained:.1%}"
        lines.append(f"Test accuracy: {snapshot.leader} {accuracy.winner:.1%}{retrained}.")
    return lines + basis(snapshot, problem)


def _proof(snapshot: Snapshot, problem: Problem) -> list[str]:
    loss, standing, leader = snapshot.loss, snapshot.standing, snapshot.ranking.leader
    low, high = int(standing.low[leader]), int(standing.high[leader])
    verb, rows = "makes" if loss.counts_errors else "incurs", counted(len(snapshot.table), "row")
    if low == high:
        lines = [f"It {verb} {problem.describe(loss, low)} on these {rows}."]
    else:
        amounts = f"{loss.number(low)} to {loss.number(high)} {problem.noun(loss)}"
        lines = [f"It {verb} {amounts} on these {rows}, depending on the open cells."]
    if snapshot.tied:
        lines.append(f"Tied with it: {listed(snapshot.tied, 8)}.")
    if snapshot.may_tie:
        could = (
            "May still tie or beat it" if standing.regret[leader] else "Cannot beat it, but may tie"
        )
        lines.append(f"{could}: {listed(snapshot.may_tie, 6)}.")
    if cells := snapshot.open_cells:
        lines.append(
            f"{counted(cells, 'open cell')} {'was' if cells == 1 else 'were'} never needed."
        )
    return [*lines, "The proof is about this table and these models, not about unseen data."]


def _state_of_play(snapshot: Snapshot, problem: Problem) -> list[str]:
    rows = counted(len(snapshot.table), "row")
    lines = [
        f"{len(snapshot.undominated)} of {len(snapshot.pool)} models are undominated, "
        f"and {snapshot.leader} leads.",
        f"Guaranteed on these {rows}: {guarantee(snapshot, problem)}.",
    ]
    if not snapshot.is_exact:
        lines.append(SAFE_BOUNDS)
    if waits_on_skipped(snapshot):
        lines.append(WAITS_ON_SKIPPED)
    return lines


def basis(snapshot: Snapshot, problem: Problem) -> list[str]:
    """The user's own choices and statements that a verdict rests on."""
    lines = [penalties(snapshot)]
    if snapshot.settings.within:
        lines.append(f"Tolerance: {_tolerance(snapshot, problem)}.")
    if problem.limits:
        lines.append(f"It rests on the stated limits: {', '.join(problem.limits)}.")
    return [line for line in lines if line]


def _tolerance(snapshot: Snapshot, problem: Problem) -> str:
    amount, within = problem.describe(snapshot.loss, snapshot.tolerance), snapshot.settings.within
    return f"{amount} ({within})" if isinstance(within, str) else amount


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


def changes(step: Step, loss: Loss | None = None) -> str:
    parts = []
    if step.eliminated:
        parts.append(f"{listed(step.eliminated, 4)} out")
    if step.returned:
        parts.append(f"{listed(step.returned, 4)} back in")
    if step.changed_leader:
        parts.append(f"{step.leader} leads")
    if step.before.regret != step.after.regret:
        before, after = map(loss.number if loss else str, (step.before.regret, step.after.regret))
        parts.append(f"regret {before} → {after}")
    return "; ".join(parts) or "no model out"
