"""How sure to be, with the forecast for each choice."""

from collections.abc import Mapping
from functools import partial

from race_tui.race.settings import Settings
from race_tui.session.reports.advice import small_saving
from race_tui.support.text import counted
from race_tui.ui.goals import CONFIDENT_GOALS, PROOF, Goal, forecast_text
from race_tui.ui.setup.options import option_entry
from race_tui.ui.setup.page import Host, StepPage, going_on, one_of, section
from race_tui.ui.setup.preparer import Findings

_PROOF = "It holds whatever the open cells turn out to be."
_CONFIDENT = (
    "It can stop long before a proof, most of all on thousands of rows. Some questions are then "
    "drawn at random."
)
_CHANGEABLE = "The counts are forecasts. You can stop at any time, and change the goal in the race."
_UNBOUNDED = "Unbounded cells make a race long. In the race, ctrl+l states a column's real limits."
_OPTIONS = ("budget", "within", "confidence", "costs", "strategy", "seed", "save")


def goal_of(settings: Settings) -> Goal:
    return Goal(settings.confidence, settings.within)


def offered_goals(settings: Settings) -> list[Goal]:
    return list(dict.fromkeys([PROOF, Goal(None, "1%"), *CONFIDENT_GOALS, goal_of(settings)]))


def goals_to_forecast(settings: Settings) -> list[Goal]:
    """The chosen one first. Each is compared with a proof within the same tolerance."""
    offered = offered_goals(settings)
    proofs = [goal.as_proof for goal in offered]
    return [goal_of(settings), goal_of(settings).as_proof, *offered, *proofs]


def _warnings(goal: Goal, forecasts: Mapping[Goal, int]) -> list[str]:
    if goal.confidence is None or not {goal, goal.as_proof} <= forecasts.keys():
        return []
    warning = small_saving(forecasts[goal], forecasts[goal.as_proof])
    return [warning] if warning else []


def goal_page(host: Host, found: Findings, forecasts: Mapping[Goal, int]) -> StepPage:
    """`forecasts` holds those that have been worked out so far."""
    draft, problem, loss = host.draft, found.problem, found.loss
    assert problem is not None and loss is not None
    chosen, budget = goal_of(draft.spec.settings), draft.spec.settings.budget
    answers = forecasts.get(chosen)
    value = "…" if answers is None else forecast_text(answers)
    about = [
        f"{problem.pool_description} race on {counted(len(problem.table), 'row')}. "
        f"The goal is {chosen.text(loss, problem.table)}.",
        *_warnings(chosen, forecasts),
        *problem.notes[len(found.reading.notes) :],
        *([_UNBOUNDED] if problem.table.has_unbounded_cells else []),
        _CHANGEABLE,
    ]
    if budget is not None and (answers is None or budget < answers):
        value = f"at most {counted(budget, 'answer')}"
        about.insert(
            1, "If the budget ends first, you get the leader and its chance of being best."
        )
    entries = [going_on(host, value, about, "Start the race"), *section("Stop at", "forecast")]
    for goal in offered_goals(draft.spec.settings):
        text = goal.text(loss, problem.table)
        value = forecast_text(forecasts[goal]) if goal in forecasts else "…"
        take = partial(host.choose, draft.with_settings(**goal._asdict()))
        meaning = f"Stop at {text}. {_CONFIDENT if goal.confidence else _PROOF}"
        about = [meaning, *_warnings(goal, forecasts), _CHANGEABLE]
        entries.append(one_of(text, value, take, about, is_chosen=goal == chosen))
    options = [option_entry(host, field) for field in _OPTIONS]
    return StepPage(
        "How sure do you need to be?",
        [entries[0], options[0], *entries[1:], *section("More"), *options[1:]],
    )
