"""The groups that describe a race."""

from race_tui.options.declaring import Options, declared
from race_tui.options.models import ModelFiles, OutputsFile, PredictionsFile, RecipeOptions
from race_tui.options.oracle import Blurring, TruthFile
from race_tui.options.race import RaceOptions, SessionOptions
from race_tui.options.reading import ReadOptions

Groups = tuple[type[Options], ...]

OWN_MODELS: Groups = (ModelFiles, PredictionsFile, OutputsFile)
"""Each is chosen by its first option. With none of them, models are trained."""
OF_A_RACE: Groups = (
    RaceOptions,
    SessionOptions,
    *OWN_MODELS,
    RecipeOptions,
    ReadOptions,
)
OF_A_SIMULATION: Groups = (TruthFile, Blurring, *OF_A_RACE)

OPTIONS = {name: option for group in OF_A_SIMULATION for name, option in declared(group).items()}

COMMON = (
    "label",
    "predictions",
    "outputs",
    "models",
    "metric",
    "against",
    "budget",
    "confidence",
    "within",
    "save",
)
"""What most people need, which the help and the set-up show first."""
