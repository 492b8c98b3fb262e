"""What XGBoost's and LightGBM's models have in common."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from race_tui.models.importing.portable import Feature, Portable
from race_tui.models.pool import class_name
from race_tui.models.trees.ensembles.recoding import BLANK, Recoding


class Booster(NamedTuple):
    """A booster's own model. Its classes are 0, 1, ..., and it has one column per feature."""

    portable: Portable
    pandas_categories: dict[int, list[Any]]
    """For each feature that was a pandas categorical, its categories in the order of the codes."""


def coded(
    at: int, name: str, codes: Sequence[tuple[Any, int]], other: float | None, *, is_closed: bool
) -> tuple[Feature, Recoding]:
    """A category feature, and the column of its codes, from pairs of category and code."""
    values: dict[str, float | None] = {class_name(value): float(code) for value, code in codes}
    feature = Feature(name, [name for name in values if name != BLANK], is_closed)
    return feature, Recoding(at, values=values | {BLANK: None}, other=other)
