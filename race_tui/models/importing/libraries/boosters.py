"""What XGBoost's and LightGBM's models have in common."""

from collections.abc import Collection, Iterable, Sequence
from typing import Any

from race_tui.models.importing.categories import is_blank
from race_tui.models.importing.portable import Feature, FittedFeature, Portable, UnsupportedError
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
    named = {class_name(value): value for value in known}
    numbers = enumerate(known) if is_categorical else zip(known, known, strict=True)
    codes: dict[str, float | None] = {class_name(value): float(code) for code, value in numbers}
    blanks = list(filter(is_blank, known))
    codes[BLANK] = codes[class_name(blanks[0])] if blanks else None
    booster.model.columns[at] = Recoding(at, values=codes, other=other)
    booster.features[at] = FittedFeature(
        booster.features[at].name,
        [name for name in named if name != BLANK],
        takes_blank=len(blanks) < 2,
        known=named,
        blanks=blanks,
        is_categorical=is_categorical,
    )


def require_known(fields: Iterable[str], known: Collection[str]) -> None:
    """A field from a later release may change what the model predicts."""
    if unknown := [field for field in fields if field not in known]:
        raise ValueError(f"Object contains unknown field `{unknown[0]}`")


def unknown_version(library: str, version: str, known: str) -> UnsupportedError:
    return UnsupportedError(
        f"is in the format of {library} {version}, and this race-tui reads {known}. In Python, "
        "race_tui.save_models checks a model of any version and writes it as plain data"
    )
