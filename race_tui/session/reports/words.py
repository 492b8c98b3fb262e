"""A race in plain words, the same on the screen and in reports."""

import math
from collections.abc import Callable
from itertools import islice

from race_tui.models.loss import Loss
from race_tui.race.moves import Limits, Move, Skip
from race_tui.race.settings import Settings
from race_tui.race.snapshot import Snapshot
from race_tui.race.strategies import strategy_named
from race_tui.session.history import Step
from race_tui.session.problem import Problem
from race_tui.session.reports.result import Result
from race_tui.session.session import Session
from race_tui.session.storage.format import Accuracy
from race_tui.support.text import counted, listed
from race_tui.table.cells import Interval
from race_tui.table.notation.cells import describe_cell
from race_tui.table.notation.numbers import format_number
from race_tui.table.table import Table

SAFE_BOUNDS = "The bounds are safe but not the tightest, so a proof may take more questions."
WAITS_ON_SKIPPED = "No question left can bring a proof closer by itself; skipped ones may."
_SCOPE = "about this table and these models, not about unseen data."
_MOST_PENALTIES = 8


def number(amount: float) -> str:
    return f"{amount:,.12g}"


def roughly(amount: float) -> str:
    """An estimate, with no more digits than it deserves."""
    return number(round(amount) if amount >= 10 else float(f"{amount:.2g}"))


def span(ends: tuple[float, float], write: Callable[[float], str] = number) -> str:
    low, high = map(write, ends)
    return low if low == high else f"{low} to {high}"


def rough_span(ends: tuple[float, float]) -> str:
    return span(ends, roughly)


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


def confidence(settings: Settings) -> str:
    return f"{100 * (settings.confidence or 0):.10g}% confidence"


def about(count: int) -> str:
    """A forecast count of answers, to two digits."""
    return f"about {counted(int(float(f'{max(count, 1):.2g}')), 'answer')}"


def title(session: Session) -> str:
    problem, settings = session.problem, session.race.settings
    parts = [problem.name, problem.pool_description, settings.strategy, session.oracle]
    if settings.dominance != "exact":
        parts.append(f"{settings.dominance} dominance")
    return " · ".join(parts)


def headline(state: Snapshot | Result, problem: Problem) -> str:
    when = f"after {counted(state.step, 'question')}" if state.step else "before any question"
    if state.status == "proven":
        amount = problem.describe(state.loss, state.guarantee)
        claim = f"within {amount} of the best" if state.guarantee else "best"
        return f"{state.leader} is proven {claim} {when}"
    if state.status == "confident":
        claim = f"within {_tolerance(state, problem)} of the best" if state.tolerance else "best"
        return f"{state.leader} is {claim}, at {confidence(state.settings)}, {when}"
    return {
        "running": f"No winner yet {when}" if state.step else "No question has been answered",
        "budget": f"The budget is spent {when}, with no proof",
        "stalled": f"Stalled {when}: only skipped cells are left",
    }[state.status]


def guarantee(state: Snapshot | Result, problem: Problem) -> str:
    """What is certain about the leader."""
    if state.guarantee == 0:
        return f"no model can beat {state.leader}"
    return (
        f"{state.leader} is at most {problem.describe(state.loss, state.guarantee)} from the best"
    )


def forecast(snapshot: Snapshot) -> str | None:
    """How many more answers each ending may take, while there is one to reach."""
    left = snapshot.questions_left
    if snapshot.status in ("proven", "stalled"):
        return None
    proof = f"proof in {about(left.proof)}"
    if left.confidence is None or left.confidence >= left.proof or snapshot.winner:
        return proof
    return f"{confidence(snapshot.settings)} in {about(left.confidence)}, {proof}"


def verdict(snapshot: Snapshot, problem: Problem, accuracy: Accuracy | None = None) -> list[str]:
    """What is known and what it rests on, one sentence a line. It follows the headline."""
    code = [] if snapshot.status == "running" else leader_code(snapshot, problem)
    return findings(snapshot, problem, accuracy) + code + basis(snapshot, problem)


def findings(snapshot: Snapshot, problem: Problem, accuracy: Accuracy | None = None) -> list[str]:
    lines = (_proof if snapshot.status == "proven" else _short_of_proof)(snapshot, problem)
    if snapshot.settings.costs:
        lines.append(f"Spent: {snapshot.spent:,.10g}.")
    if accuracy is not None:
        retrained = "" if accuracy.retrained is None else f", retrained {accuracy.retrained:.1%}"
        lines.append(f"Test accuracy: {snapshot.leader} {accuracy.winner:.1%}{retrained}.")
    return lines


def leader_code(snapshot: Snapshot, problem: Problem) -> list[str]:
    """The line of Python that builds the leader, if it is a learner."""
    code = problem.code_of(snapshot.leader)
    weighted = "" if snapshot.loss.counts_errors else ", fitted with the penalties as weights"
    return [f"In scikit-learn{weighted}: {code}"] if code else []


def _proof(snapshot: Snapshot, problem: Problem) -> list[str]:
    loss, rows = snapshot.loss, counted(len(snapshot.table), "row")
    low, high = risk = snapshot.runner(snapshot.ranking.leader).risk
    verb = "makes" if loss.counts_errors else "incurs"
    if low == high:
        amount = problem.describe(loss, int(snapshot.standing.low[snapshot.ranking.leader]))
        lines = [f"It {verb} {amount} on these {rows}."]
    else:
        amount = f"{span(risk)} {problem.noun(loss)}"
        lines = [f"It {verb} {amount} on these {rows}, depending on the open cells."]
    if snapshot.tied:
        lines.append(f"Tied with it: {listed(snapshot.tied, 8)}.")
    if snapshot.may_tie:
        could = "May still tie or beat it" if snapshot.guarantee else "Cannot beat it, but may tie"
        lines.append(f"{could}: {listed(snapshot.may_tie, 6)}.")
    if cells := snapshot.open_cells:
        were = "was" if cells == 1 else "were"
        lines.append(f"{counted(cells, 'open cell')} {were} never needed.")
    return [*lines, f"The proof is {_SCOPE}"]


def _short_of_proof(snapshot: Snapshot, problem: Problem) -> list[str]:
    guess = snapshot.runner(snapshot.ranking.leader).estimate
    noun, rows = problem.noun(snapshot.loss), counted(len(snapshot.table), "row")
    amount = roughly(guess.loss)
    noun = noun.removesuffix("s") if amount == "1" else noun
    lines = [
        f"Estimate: {snapshot.leader} has about {amount} {noun} "
        f"(90% range {rough_span(guess.range)}), and "
        f"its chance of being best is {chance(guess.chance)}."
    ]
    certain = f"on these {rows}: {guarantee(snapshot, problem)}."
    ahead = [f"Forecast: {text}."] if (text := forecast(snapshot)) else []
    if snapshot.status == "confident":
        return [*lines, f"This is no proof. All that is guaranteed {certain}", *ahead]
    count, models = len(snapshot.undominated), counted(len(snapshot.pool), "model")
    standing = f"{count:,} of {models} {'is' if count == 1 else 'are'} undominated"
    lines = [f"{standing}, and {snapshot.leader} leads.", *lines, f"Guaranteed {certain}", *ahead]
    if not snapshot.is_exact:
        lines.append(SAFE_BOUNDS)
    if waits_on_skipped(snapshot):
        lines.append(WAITS_ON_SKIPPED)
    return lines


def waits_on_skipped(snapshot: Snapshot) -> bool:
    """Whether cells are skipped, and J is 0 for every question that is not."""
    ranking = snapshot.ranking
    if snapshot.status != "running" or not snapshot.skipped:
        return False
    return not any(question.separates for question in ranking)


def basis(state: Snapshot | Result, problem: Problem) -> list[str]:
    """The user's own choices and statements that a verdict rests on."""
    lines = [penalties(state)]
    if state.status == "confident":
        lines.append(f"The confidence rests on rows drawn at random. It is {_SCOPE}")
    else:  # A confident race's headline names its tolerance.
        if state.settings.within:
            lines.append(f"Tolerance: {_tolerance(state, problem)}.")
        if state.settings.confidence and state.status != "proven":
            lines.append(f"It has not yet reached {confidence(state.settings)}.")
    if stated := limits(state, problem):
        lines.append(f"It rests on the stated limits: {', '.join(stated)}.")
    return [line for line in lines if line]


def limits(state: Snapshot | Result, problem: Problem) -> list[str]:
    """Those stated when the table was read, then those stated during the race."""
    return [*problem.limits, *_limit_texts(state.limits)]


def _tolerance(state: Snapshot | Result, problem: Problem) -> str:
    amount, within = problem.describe(state.loss, state.tolerance), state.settings.within
    return f"{amount} ({within})" if isinstance(within, str) else amount


def _limit_texts(limits: dict[str, Interval]) -> list[str]:
    """Each as it would be typed: COLUMN=LOW:HIGH."""

    def end(value: float) -> str:
        return format_number(value) if math.isfinite(value) else ""

    return [f"{name}={end(limit.low)}:{end(limit.high)}" for name, limit in limits.items()]


def penalties(state: Snapshot | Result) -> str | None:
    """What mistakes cost, unless they all cost 1."""
    loss = state.loss
    source = ", balanced by the known labels" if state.settings.penalties == "balanced" else ""
    if loss.counts_errors:
        return f"Penalties{source}: every mistake costs 1." if source else None
    stated = list(islice(loss.stated(), _MOST_PENALTIES + 1))
    parts = [
        f"{f'missing {true}' if said is None else f'taking {true} for {said}'} costs {number(cost)}"
        for true, said, cost in stated[:_MOST_PENALTIES]
    ]
    if len(stated) > _MOST_PENALTIES:
        parts.append("and more")
    elif loss.unit.numerator == 1 and (loss.units == loss.unit.denominator).any():
        parts.append("any other mistake costs 1")
    return f"Penalties{source}: {'; '.join(parts)}."


def move_text(move: Move, table: Table) -> str:
    if isinstance(move, Limits):
        return f"the limits {', '.join(_limit_texts(move.columns))}"
    cell = f"row {move.row}, {move.column}"
    if isinstance(move, Skip):
        return f"{cell} skipped"
    column = table.values(move.column)
    sign = "corrected to" if move.is_correction else "narrowed to" if move.after.is_open else "="
    return f"{cell} {sign} {describe_cell(move.after, column)}"


def score(value: float) -> str:
    """A question's score, without the digits that only break ties."""
    return f"{round(value, 3):g}"


def why(step: Step, strategy: str) -> str:
    asked = step.asked
    chosen = "on a sheet of questions" if step.by == "sheet" else "chosen by hand"
    if asked.is_first:
        chosen = asked.reason or strategy_named(asked.strategy or strategy).reason
    return f"{chosen} (score {score(asked.score)}, E {asked.narrows}, ΣJ {len(asked.separates)})"


def changes(step: Step, loss: Loss) -> str:
    parts = []
    if step.eliminated:
        parts.append(f"{listed(step.eliminated, 4)} out")
    if step.returned:
        parts.append(f"{listed(step.returned, 4)} back in")
    if step.changed_leader:
        parts.append(f"{step.leader} leads")
    if step.before.regret != step.after.regret:
        parts.append(f"regret {loss.number(step.before.regret)} → {loss.number(step.after.regret)}")
    return "; ".join(parts) or "no model out"
