"""Race classifiers on imprecise data. docs/python.md describes these names."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from race_tui.errors import InputError, SaveError
    from race_tui.models.estimators import from_estimators
    from race_tui.models.predictions_file import read_predictions
    from race_tui.models.training import Recipe, train_pool
    from race_tui.models.weights_file import read_models
    from race_tui.race.blurring import Blurring, blur
    from race_tui.race.oracle import reply
    from race_tui.race.race import Race
    from race_tui.race.settings import Settings
    from race_tui.session.problem import Problem
    from race_tui.session.session import Session
    from race_tui.table.convert import table_from_arrays, table_from_frame
    from race_tui.table.read import ReadOptions, read_table

__all__ = [
    "Blurring",
    "InputError",
    "Problem",
    "Race",
    "ReadOptions",
    "Recipe",
    "SaveError",
    "Session",
    "Settings",
    "blur",
    "from_estimators",
    "read_models",
    "read_predictions",
    "read_table",
    "reply",
    "table_from_arrays",
    "table_from_frame",
    "train_pool",
]

_MODULES = (
    "errors",
    "table.read",
    "table.convert",
    "models.training",
    "models.estimators",
    "models.weights_file",
    "models.predictions_file",
    "race.blurring",
    "race.oracle",
    "race.race",
    "session.session",
)


def __getattr__(name: str) -> Any:
    """Names load on first use, so that the command starts without the engine."""
    if name in __all__:
        for module in (import_module(f"race_tui.{path}") for path in _MODULES):
            if hasattr(module, name):
                return getattr(module, name)
    raise AttributeError(f"module 'race_tui' has no attribute {name!r}")
