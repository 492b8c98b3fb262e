"""The options that describe a race, and the `RaceSpec` that they add up to."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from race_tui.cli.options.groups import Help, OptionGroup
from race_tui.cli.options.table import TableOptions
from race_tui.support.errors import InputError

if TYPE_CHECKING:
    from race_tui.race.settings import Settings
    from race_tui.session.spec import Models, Oracle, RaceSpec

_RECIPE = ("family", "size", "depth")
_OF_PREDICTIONS = ("thresholds", "positive", "as_model")
_BLURRING = ("blur", "alpha", "train_share", "shape")


@dataclass(frozen=True)
class ModelOptions(OptionGroup):
    """Which models race: a `Recipe` to train, or the user's files."""

    heading = "Models"

    family: Annotated[
        str | None,
        Help(
            "NAME",
            "What to train: learners (the default of ask), or a pool of svm (the default "
            "elsewhere), logistic, tree, forest or boosting.",
        ),
    ] = None
    size: Annotated[int | None, Help("N", "How many of one family. Default: 100.")] = None
    depth: Annotated[int | None, Help("N", "The greatest depth of a tree. Default: 4.")] = None
    models: Annotated[
        list[Path] | None,
        Help(
            "FILE",
            "Race your own models: from save_models, XGBoost, LightGBM or a table of weights. "
            "Repeatable.",
        ),
    ] = None
    only_labels: Annotated[
        bool | None, Help(None, "Your models take blanks as they are; ask only about labels.")
    ] = None
    model_classes: Annotated[
        str | None, Help("A,B", "The classes that your models know as 0, 1, ..., in that order.")
    ] = None
    predictions: Annotated[
        Path | None, Help("FILE", "Race any models, by a table of their classes or probabilities.")
    ] = None
    thresholds: Annotated[
        list[str] | None,
        Help("[MODEL=]P,P", "Predict the positive class from this probability up. Repeatable."),
    ] = None
    positive: Annotated[
        str | None, Help("CLASS", "The class of a threshold, or of a lone column of probabilities.")
    ] = None
    as_model: Annotated[
        list[str] | None, Help("COLUMN", "Race this column of the predictions. Repeatable.")
    ] = None

    def chosen(self, *, prefer_learners: bool) -> "Models":
        from race_tui.models.learners.catalogue import LEARNERS
        from race_tui.models.training import Recipe
        from race_tui.session.spec import ModelFiles, PredictionsFile

        self.refuse_beside("models", *_RECIPE, "predictions")
        self.refuse_beside("predictions", *_RECIPE, "model_classes")
        if self.predictions is not None:
            return PredictionsFile(self.predictions, **self.given(*_OF_PREDICTIONS))
        self.refuse_without("predictions", *_OF_PREDICTIONS)
        self.refuse_without("models", "only_labels", "model_classes")
        if self.models:
            return ModelFiles(**self.given("models", "only_labels", "model_classes"))
        given = self.given(*_RECIPE)
        return Recipe(LEARNERS) if prefer_learners and not given else Recipe(**given)


@dataclass(frozen=True)
class TruthOptions(OptionGroup):
    """Where a simulated oracle's answers come from: a `Blurring` of the table, or a file."""

    heading = "The hidden truth"

    truth: Annotated[
        Path | None, Help("FILE", "The true values of DATA, which then races as it is.")
    ] = None
    blur: Annotated[
        str | None, Help("WHAT", "What to hide: features (default), labels or both.")
    ] = None
    alpha: Annotated[
        float | None, Help("P", "The chance of hiding a cell. Default: 0.4, for labels 0.8.")
    ] = None
    train_share: Annotated[
        float | None,
        Help(
            "P",
            "The share of rows that race; the rest test the winner. Default: 0.1, for labels 0.2.",
        ),
    ] = None
    shape: Annotated[
        str | None,
        Help(
            "NAME", "How to hide a number: paper (default), anywhere, binned, censored or missing."
        ),
    ] = None

    def oracle(self, models: ModelOptions) -> "Oracle":
        from race_tui.race.simulation.blurring import Blurring
        from race_tui.session.spec import TruthFile

        self.refuse_beside("truth", *_BLURRING)
        if self.truth is not None:
            return TruthFile(self.truth)
        only_labels = models.predictions or models.only_labels
        default: dict[str, Any] = {"blur": "labels"} if only_labels else {}
        return Blurring(**default | self.given(*_BLURRING))


@dataclass(frozen=True)
class RaceOptions(OptionGroup):
    """The fields of `Settings`, under the same names."""

    heading = "The race"

    budget: Annotated[int | None, Help("N", "Stop after N answers in all.")] = None
    within: Annotated[
        str | None,
        Help("N|P%", "Stop once a model is this close to the best, as in 3 errors or 1%."),
    ] = None
    confidence: Annotated[
        float | None, Help("P", "Also stop at this confidence, such as 0.95, before a proof.")
    ] = None
    penalties: Annotated[
        list[str] | None,
        Help(
            "CLASS=N",
            "What missing a class costs; other mistakes cost 1. Also TRUE:PREDICTED=N, or "
            "balanced. Repeatable.",
        ),
    ] = None
    costs: Annotated[
        list[str] | None,
        Help("COLUMN=PRICE", "The price of an answer in this column; others cost 1. Repeatable."),
    ] = None
    strategy: Annotated[
        str | None,
        Help(
            "NAME",
            "What to ask: regret (default), racing, random, widest, committee or model-selector.",
        ),
    ] = None
    dominance: Annotated[
        str | None,
        Help("NAME", "When a model is out: exact (default), or the looser intervals or published."),
    ] = None
    seed: Annotated[int | None, Help("N", "The same seed gives the same race.")] = None

    def settings(self) -> "Settings":
        from race_tui.race.settings import Settings

        given = self.given()
        given["costs"] = _amounts(self.costs or (), "costs", "COLUMN=PRICE, such as biopsy=120")
        penalties = [text.strip() for text in self.penalties or ()]
        if "balanced" not in penalties:
            form = "CLASS=N, TRUE:PREDICTED=N or balanced"
            given["penalties"] = _amounts(penalties, "penalties", form)
        elif len(set(penalties)) == 1:
            given["penalties"] = "balanced"
        else:
            raise InputError("balanced sets every penalty, so give it alone", field="penalties")
        return Settings(**given)


def _amounts(texts: Sequence[str], field: str, form: str) -> dict[str, float]:
    """Each NAME=NUMBER as an item."""
    from race_tui.table.notation.intervals import parse_number

    amounts = {}
    for text in texts:
        name, _, amount = (part.strip() for part in text.rpartition("="))
        if not name:
            raise InputError(f"write {form}; not {text!r}", field=field)
        if name in amounts:
            raise InputError(f"{name!r} is given twice", field=field)
        try:
            amounts[name] = parse_number(amount)
        except InputError as error:
            raise InputError(f"in {text!r}, {error.message}", field=field) from None
    return amounts


def race_spec(
    data: str,
    table: TableOptions,
    models: ModelOptions,
    race: RaceOptions,
    truth: TruthOptions | None = None,
) -> "RaceSpec":
    """With no `truth`, a person answers."""
    from race_tui.session.spec import RaceSpec

    oracle = None if truth is None else truth.oracle(models)
    # The published rule can compare only the publication's pool.
    chosen = models.chosen(prefer_learners=truth is None and race.dominance != "published")
    return RaceSpec(data, table.read_options(), chosen, oracle, race.settings())
