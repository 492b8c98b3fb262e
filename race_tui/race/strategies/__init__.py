"""The registry of strategies."""

from race_tui.race.strategies.base import Strategy
from race_tui.race.strategies.committee import Committee
from race_tui.race.strategies.model_selector import ModelSelector
from race_tui.race.strategies.racing import Racing
from race_tui.race.strategies.random import Random
from race_tui.race.strategies.regret import Regret
from race_tui.race.strategies.widest import Widest

STRATEGIES: dict[str, type[Strategy]] = {
    "regret": Regret,
    "racing": Racing,
    "random": Random,
    "widest": Widest,
    "committee": Committee,
    "model-selector": ModelSelector,
}
