"""A verdict in plain words, the same on the screen and in reports."""

from collections.abc import Callable, Iterator
from itertools import islice

from race_tui.race.settings import Settings
from race_tui.race.verdict.figures import Basis, Decision, Figure
from race_tui.race.verdict.numerals import (
    between,
    chance,
    cost,
    number,
    percent,
    percent_span,
    span,
)
from race_tui.race.verdict.status import Level, Status
from race_tui.race.verdict.verdict import Facts, QuestionsLeft, Scored, Verdict
from race_tui.support.text import counted, listed

WAITS_ON_SKIPPED = "The proof may need the questions that you skipped."
_MOST_PENALTIES = 8
_ROWS = {Scored.TRAINING: "its training rows", Scored.OUT_OF_FOLD: "rows, out of fold"}


def confidence(settings: Settings) -> str:
    return f"{100 * (settings.confidence or 0):.10g}% confidence"


def margin(verdict: Verdict, difference: float, *, bare: bool = False) -> str:
    """A difference between scores or, under penalties, between costs per row."""
    if verdict.loss.has_penalties:
        return number(float(f"{difference:.2g}")) + ("" if bare else " a row")
    points = number(round(100 * difference, 1 if abs(difference) >= 0.001 else 2) + 0)
    return points if bare else f"{points} point{'' if points == '1' else 's'}"


def amount(verdict: Verdict, units: int) -> str:
    """Units with their noun, such as `1 training error`."""
    return verdict.loss.describe(units, verdict.scope.scoring)


def sentences(verdict: Verdict) -> list[str]:
    """The whole verdict, one sentence a line."""
    return [*opening(verdict), f"{headline(verdict)}.", *findings(verdict), *basis(verdict)]


def opening(verdict: Verdict) -> list[str]:
    """How good the leader is, and any reason to doubt that it is of use."""
    score, baseline, facts = verdict.score, verdict.baseline, verdict.facts
    if score is None:
        return []
    first = f"{_performance(verdict, score)} ({range_of(verdict, score, percent_span)})"
    if baseline is None:
        return [f"{first}."]
    guessing = f"by always saying {baseline.says}"
    is_guess = facts.guesses_shares if facts else _is_guess(score)
    lines = [f"{first}, against {_share(baseline.value, is_guess)} {guessing}."]
    if facts and facts.cost and baseline.cost is not None:
        within = cost(verdict.loss.amount(verdict.tolerance) / verdict.scope.rows)
        lines.append(
            f"It costs {cost(facts.cost.value)} a row "
            f"({range_of(verdict, facts.cost, lambda ends: span(ends, cost))}), against "
            f"{cost(baseline.cost)} {guessing}; the tolerance is {within} a row."
        )
    return lines + warnings(verdict)


def _is_guess(score: Figure) -> bool:
    """The value inside a wide certain range is also only estimated."""
    is_wide = score.basis is Basis.CERTAIN and score.range[1] - score.range[0] > 0.02
    return is_wide or score.basis is Basis.ESTIMATE


def _share(value: float, is_guess: bool) -> str:
    return f"about {value:.0%}" if is_guess else percent(value)


def _performance(verdict: Verdict, score: Figure) -> str:
    leader, scope, metric = verdict.leader, verdict.scope, verdict.loss.metric
    value = _share(score.value, _is_guess(score))
    if verdict.loss.items:
        return f"{leader} is right on {value} of items"
    if metric.is_additive:
        rows = _ROWS.get(scope.scoring, "rows")
        return f"{leader} predicts {scope.label} rightly on {value} of {rows}"
    where = f" on {_ROWS[scope.scoring]}" if scope.scoring else ""
    return f"{leader} predicts {scope.label} with {value} {metric.title}{where}"


def range_of(verdict: Verdict, figure: Figure, write: Callable[[tuple[float, float]], str]) -> str:
    """A figure's range and what it rests on."""
    ends = write(figure.range)
    if figure.basis is Basis.CERTAIN:
        return "certain" if figure.range[0] == figure.range[1] else f"surely {ends}"
    if figure.basis is Basis.ESTIMATE:
        return f"an estimate: {ends}"
    size = verdict.facts.sample_size if verdict.facts else 0
    return f"{ends}, measured" + (
        f" on {counted(size, f'random {verdict.loss.case}')}" if size else ""
    )


def warnings(verdict: Verdict) -> list[str]:
    """That the leader is no better than guessing, or neglects a rare class."""
    score, baseline, facts = verdict.score, verdict.baseline, verdict.facts
    if score is None or baseline is None:
        return []
    is_guess, lines = _is_guess(score), []
    if facts and facts.cost and baseline.cost is not None:
        lead, most = baseline.cost - facts.cost.value, baseline.cost - facts.cost.range[0]
    else:
        lead, most = score.value - baseline.value, score.range[1] - baseline.value
    if lead <= 1e-9 and (facts or baseline.cost is None):
        does = "seems to do" if is_guess or most > 1e-9 else "does"
        lines.append(f"It {does} no better than guessing.")
    if rare := facts and facts.rare:
        if rare.recall < 0.5:
            misses = f"{'seems to miss' if is_guess else 'misses'} {1 - rare.recall:.0%}"
            lines.append(f"It {misses} of the rare class {rare.name}.")
        if rare.f1_leader not in (None, verdict.leader):
            lines.append(f"By F1 on {rare.name}, {rare.f1_leader} seems to lead.")
    return lines


def headline(verdict: Verdict) -> str:
    """How the race stands."""
    step, leader = verdict.step, verdict.leader
    when = f"after {counted(step, 'question')}" if step else "before any question"
    if verdict.level is Level.PROVEN:
        gap = amount(verdict, verdict.guarantee)
        claim = f"within {gap} of the best" if verdict.guarantee else "best"
        return f"{leader} is proven {claim} {when}"
    if verdict.level is Level.CONFIDENT:
        claim = f"within {_tolerance(verdict)} of the best" if verdict.tolerance else "best"
        return f"{leader} is {claim}, at {confidence(verdict.settings)}, {when}"
    return {
        Status.RUNNING: f"No winner yet {when}" if step else "No question has been answered",
        Status.MEASURING: f"{leader} is chosen, and is being measured {when}",
        Status.BUDGET: f"The budget is spent {when}, with no proof",
        Status.STALLED: f"Stalled {when}: only skipped cells are left",
    }[verdict.status]


def decision(verdict: Verdict) -> str | None:
    """What to do about the model in use, if one was named."""
    if verdict.facts is None or (against := verdict.facts.against) is None:
        return None
    figure, model = against.difference, against.model

    def ends(of: tuple[float, float]) -> str:
        return span(of, lambda end: margin(verdict, end, bare=True))

    lead = f"{margin(verdict, figure.value)} ({range_of(verdict, figure, ends)})"
    if against.outcome is Decision.BETTER:
        return f"Switch to {verdict.leader}: it beats {model} by {lead}."
    rival = f"{against.challenger} differs from it by {'+' * (figure.value > 0)}{lead}"
    if against.challenger == model:
        return f"Keep {model}: it is the only model."
    if against.outcome is Decision.KEEP:
        return f"Keep {model}: no model beats it by more than the tolerance; {rival}."
    return f"It is undecided whether to keep {model}; {rival}."


def _forecast(verdict: Verdict, left: QuestionsLeft) -> str:
    """How many more answers each ending may take."""
    proof = f"proof in {between(*left.proof_range)}"
    if left.confidence_range is None or left.confidence == left.proof:
        return proof
    return f"{confidence(verdict.settings)} in {between(*left.confidence_range)}, {proof}"


def worth(verdict: Verdict) -> str | None:
    """What further answers should gain, while there is no winner."""
    if (facts := verdict.facts) is None or verdict.is_decided:
        return None
    gain = f"about {margin(verdict, facts.gain_left)}"
    if facts.answers_teach:
        return f"More labels will train the model, and a better choice should gain {gain} besides."
    advice = " You could stop here." if verdict.can_stop else ""
    return (
        f"More answers should gain {gain}, and tables of this size differ by "
        f"{margin(verdict, facts.new_rows.chance)} by chance.{advice}"
    )


def brief(verdict: Verdict) -> str:
    """The verdict in a line or two, for a live screen."""
    score, facts = verdict.score, verdict.facts
    if score is None or facts is None:
        return f"{headline(verdict)}."
    first = _performance(verdict, score)
    if score.basis is Basis.MEASURED:
        first += f" ({percent_span(score.range)}, measured)"
    if facts.cost:
        first = f"{verdict.leader} costs about {cost(facts.cost.value)} a row"
    if (facts.cost or score).basis is Basis.ESTIMATE:
        first += " (estimate)"
    if facts.rows_to_measure and verdict.status is Status.MEASURING:
        return f"{first}. Measuring takes about {_more_to_measure(verdict, facts)}."
    if verdict.is_decided:
        return f"{first}. {headline(verdict)}."
    if cautions := warnings(verdict):
        return f"{first}. {cautions[0]}"
    if facts.answers_teach:
        return f"{first}. More labels will also train it."
    gain = f"about {margin(verdict, facts.gain_left)}"
    if verdict.can_stop:
        return f"{first}. More answers should gain only {gain}: you could stop."
    return f"{first}. More answers should gain {gain}."


def findings(verdict: Verdict) -> list[str]:
    """What else is known, after the opening and the headline."""
    lines = [decision(verdict), *_standing(verdict)]
    if facts := verdict.facts:
        lines += [_measuring(verdict, facts), *_expectation(verdict), worth(verdict)]
        if not verdict.is_decided and verdict.status is not Status.STALLED:
            lines.append(f"Forecast: {_forecast(verdict, facts.questions_left)}.")
        if facts.waits_on_skipped and not verdict.is_decided:
            lines.append(WAITS_ON_SKIPPED)
        if verdict.settings.costs:
            lines.append(f"Spent: {facts.spent:,.10g}.")
    return [line for line in lines if line]


def _standing(verdict: Verdict) -> Iterator[str]:
    facts, leader = verdict.facts, verdict.leader
    if facts and facts.tied and verdict.level is Level.PROVEN:
        yield f"Tied with it: {listed(facts.tied, 8)}."
    if verdict.is_decided:
        return
    if facts:
        count, models = facts.undominated, counted(verdict.scope.models, "model")
        share = chance(int(100 * facts.chance) / 100)  # Rounded down, as beside the bars.
        yield (
            f"{count:,} of {models} {'is' if count == 1 else 'are'} undominated. The estimated "
            f"chance that {leader} is best, with ties shared, is {share}."
        )
    if verdict.guarantee:
        yield f"Guaranteed: {leader} is at most {amount(verdict, verdict.guarantee)} from the best."
    else:
        yield f"Guaranteed: no model can beat {leader}."


def _more_to_measure(verdict: Verdict, facts: Facts) -> str:
    return counted(facts.rows_to_measure, f"more {verdict.loss.case}")


def _measuring(verdict: Verdict, facts: Facts) -> str | None:
    wanted, score = verdict.settings.measure, verdict.score
    if wanted is None or score is None:
        return None
    goal = f"Measuring its score to ±{percent(wanted)}"
    if facts.rows_to_measure:
        return f"{goal} takes about {_more_to_measure(verdict, facts)}."
    if score.basis is Basis.ESTIMATE:
        is_coming = verdict.status.is_asking
        return f"{goal} {'comes after the choice of a model' if is_coming else 'has not begun'}."
    is_wider = score.range[1] - score.range[0] > 2 * wanted + 1e-9
    return f"{goal} needs the skipped questions, which count both ways." if is_wider else None


def _expectation(verdict: Verdict) -> list[str]:
    """The score on new rows, and the models that may do as well there."""
    if verdict.scope.scoring is Scored.TRAINING:
        return ["The models were trained on these rows, so expect less on new ones."]
    if (new := verdict.new_rows) is None or verdict.score is None:
        return []
    guessed = ", as an estimate" if verdict.score.basis is Basis.ESTIMATE else ""
    lines = [f"On new {verdict.loss.case}s like these, expect {percent_span(new.range)}{guessed}."]
    if new.as_good:
        lines.append(f"As good within chance: {listed(new.as_good, 6)}.")
    return lines


def basis(verdict: Verdict) -> list[str]:
    """The user's own choices and statements that a verdict rests on."""
    lines, settings = [penalties(verdict)], verdict.settings
    # A confident race's headline names its tolerance.
    if settings.within and verdict.level is not Level.CONFIDENT:
        lines.append(f"Tolerance: {_tolerance(verdict)}.")
    if settings.confidence and not (verdict.is_decided or verdict.status is Status.MEASURING):
        lines.append(f"It has not yet reached {confidence(settings)}.")
    if settings.random_labels:
        lines.append("The labels known at the start are taken as a random sample.")
        if verdict.guarantee:
            lines.append("They also helped to pick the leader, so its range is moved down.")
    if stated := verdict.scope.limits:
        lines.append(f"It rests on the stated limits: {', '.join(stated)}.")
    return [line for line in lines if line]


def _tolerance(verdict: Verdict) -> str:
    gap, within = amount(verdict, verdict.tolerance), verdict.settings.within
    return (
        f"{gap} ({within})" if isinstance(within, str) and verdict.loss.metric.is_additive else gap
    )


def penalties(verdict: Verdict) -> str | None:
    """What mistakes cost, unless they all cost 1."""
    loss = verdict.loss
    source = ", balanced by the known labels" if verdict.settings.penalties == "balanced" else ""
    if not loss.has_penalties:
        return f"Penalties{source}: every mistake costs 1." if source else None
    stated = list(islice(loss.stated(), _MOST_PENALTIES + 1))
    parts = [
        f"{f'missing {true}' if said is None else f'taking {true} for {said}'} costs {number(each)}"
        for true, said, each in stated[:_MOST_PENALTIES]
    ]
    if len(stated) > _MOST_PENALTIES:
        parts.append("and more")
    elif loss.unit.numerator == 1 and (loss.units == loss.unit.denominator).any():
        parts.append("any other mistake costs 1")
    return f"Penalties{source}: {'; '.join(parts)}."
