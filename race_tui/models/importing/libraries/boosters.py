"""What XGBoost's and LightGBM's models have in common."""

from collections.abc import Collection, Iterable, Sequence
from typing import Any

from race_tui.models.importing.portable import Feature, FittedFeature, Portable
from race_tui.models.pool import class_name
from race_tui.models.trees.ensembles.recoding import BLANK, Recoding
from race_tui.models.trees.ensembles.stored import Ensemble


def booster_of(model: Ensemble, names: list[str], *, by_position: bool) -> Portable:
    """Its classes are 0, 1, ..., and it has one column per feature."""
    classes, features = list(map(str, model.classes)), list(map(Feature, names))
    return Portable(classes, features, model, by_position, is_numbered=True)


def take_as_codes(
    booster: Portable, at: int, known: Sequence[Any], other: float | None, *, is_categorical: bool
) -> None:
    """Make it a feature of categories. A pandas categorical's codes are positions in `known`.

    Otherwise the `known` numbers are their own codes. Any category besides gets the code `other`.
    """
    feature = FittedFeature(booster.features[at].name, is_categorical=is_categorical)
    feature.learn(known)
    numbers = range(len(known)) if is_categorical else known
    codes = dict(zip(map(class_name, known), map(float, numbers), strict=True))
    blank = codes[class_name(feature.blanks[0])] if feature.blanks else None
    booster.features[at] = feature
    booster.model.columns[at] = Recoding(at, values={**codes, BLANK: blank}, other=other)


def require_known(fields: Iterable[str], known: Collection[str]) -> None:
    """A field from a later release may change what the model predicts."""
    if unknown := [field for field in fields if field not in known]:
        raise ValueError(f"it has the unknown field `{unknown[0]}`")
