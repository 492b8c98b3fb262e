"""The rules that choose the next question. Start at `base.py`; the default is `regret.py`."""

from race_tui.race.strategies.base import Strategy
from race_tui.race.strategies.baselines import Racing, Random, Widest
from race_tui.race.strategies.regret import Regret
from race_tui.race.strategies.votes import Committee, ModelSelector
from race_tui.support.errors import InputError

STRATEGIES: dict[str, type[Strategy]] = {
    "regret": Regret,
    "racing": Racing,
    "random": Random,
    "widest": Widest,
    "committee": Committee,
    "model-selector": ModelSelector,
}


def strategy_named(text: str) -> type[Strategy]:
    """A registered name, or `model-selector=EPSILON`."""
    name, _, epsilon = str(text).partition("=")
    if text in STRATEGIES:
        return STRATEGIES[text]
    if name == "model-selector":
        return ModelSelector.with_epsilon(epsilon)
    choices = ", ".join(STRATEGIES)
    raise InputError(f"there is no strategy {text!r}; choose from {choices}", field="strategy")
