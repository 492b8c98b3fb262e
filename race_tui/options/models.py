"""Which models race. The first option of a group chooses that group."""

from dataclasses import dataclass
from pathlib import Path

from race_tui.options.declaring import Options, option
from race_tui.options.parsers import OneOf, names, paths, whole

MAX_DEPTH = 10


@dataclass(frozen=True)
class RecipeOptions(Options):
    """The fields of `Recipe`."""

    heading = "Models to train"

    family: str = option(
        "svm",
        "What to train",
        "NAME",
        "A dozen different learners, as ask does unless told, or a pool of one family.",
        suggests=("learners", "svm", "logistic", "tree", "forest", "boosting"),
    )
    size: int = option(
        100, "Pool size", "N", "How many models of one family.", whole(1), flag="pool-size"
    )
    depth: int = option(4, "Depth", "N", "The greatest depth of a tree.", whole(1, MAX_DEPTH))


@dataclass(frozen=True)
class ModelFiles(Options):
    """The user's own models, in files of any format that `read_models` takes."""

    heading = "Your own models"

    models: tuple[Path, ...] = option(
        (),
        "Model files",
        "FILE",
        "Race your own models: from save_models, XGBoost, LightGBM or a table of weights.",
        paths,
    )
    only_labels: bool = option(
        False, "Ask only labels", None, "Your models take blanks as they are; ask only labels."
    )
    model_classes: str | None = option(
        None, "Their classes", "A,B", "The classes that your models know as 0, 1, ..., in order."
    )


@dataclass(frozen=True, kw_only=True)
class _Replies(Options):
    """How to read files that hold what each model said."""

    heading = "Your own models"

    as_model: tuple[str, ...] = option(
        (), "Race a column", "COLUMN", "Race this column of the predictions or outputs."
    )
    model_key: tuple[str, ...] = option(
        (), "Model columns", "A,B", "In a long file, the columns that name a model.", names
    )
    extract: str | None = option(
        None, "Answer pattern", "PATTERN", "A reply's answer: the last match, or its group."
    )
    absent: str | None = option(
        None, "Absent rows", "wrong", "Rows that a model's file lacks are mistakes.", OneOf("wrong")
    )


@dataclass(frozen=True)
class PredictionsFile(_Replies):
    """The user's own models, known only by what they predict on the table's rows."""

    predictions: tuple[Path, ...] = option(
        (),
        "Predictions",
        "FILE",
        "Race any models, by a table of their classes or probabilities.",
        paths,
    )
    thresholds: tuple[str, ...] = option(
        (),
        "Thresholds",
        "[MODEL=]P,P",
        "Predict the positive class from this probability up, as in 0.3.",
        flag="threshold",
    )


@dataclass(frozen=True)
class OutputsFile(_Replies):
    """The user's own models or prompts, known by what they write for each item of the table."""

    outputs: tuple[Path, ...] = option(
        (), "Outputs", "FILE", "Race free-text outputs, which you judge right or wrong.", paths
    )
