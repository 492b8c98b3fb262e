"""Race classifiers on imprecise data. docs/python.md describes these names."""

import re
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from race_tui.models.importing.estimators import from_estimators as from_estimators
    from race_tui.models.importing.estimators import save_models as save_models
    from race_tui.models.importing.model_files import read_models as read_models
    from race_tui.models.importing.outputs import read_outputs as read_outputs
    from race_tui.models.importing.predictions.read import read_predictions as read_predictions
    from race_tui.models.training import Recipe as Recipe
    from race_tui.models.training import train_pool as train_pool
    from race_tui.options.oracle import Blurring as Blurring
    from race_tui.options.reading import ReadOptions as ReadOptions
    from race_tui.race.race import Race as Race
    from race_tui.race.settings import Settings as Settings
    from race_tui.race.simulation.blurring import blur as blur
    from race_tui.race.simulation.oracle import reply as reply
    from race_tui.session.problem import Problem as Problem
    from race_tui.session.reuse import reuse as reuse
    from race_tui.session.session import Session as Session
    from race_tui.session.sheets.reading import apply_sheet as apply_sheet
    from race_tui.session.sheets.writing import write_questions as write_questions
    from race_tui.support.errors import InputError as InputError
    from race_tui.support.errors import SaveError as SaveError
    from race_tui.table.convert import table_from_arrays as table_from_arrays
    from race_tui.table.convert import table_from_frame as table_from_frame
    from race_tui.table.read import read_table as read_table

# The imports above are the one list of the public names.
_IMPORTS = re.findall(r"from (\S+) import (\w+) as", Path(__file__).read_text(encoding="utf-8"))
_MODULE_OF = {name: module for module, name in _IMPORTS}
__all__ = list(_MODULE_OF)


def __getattr__(name: str) -> Any:
    """Import a public name on first use, so that the command starts without the engine."""
    if name not in _MODULE_OF:
        raise AttributeError(f"module 'race_tui' has no attribute {name!r}")
    return getattr(import_module(_MODULE_OF[name]), name)
