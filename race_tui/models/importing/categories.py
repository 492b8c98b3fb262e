"""A table's categories as a model knows them: under other spellings, or as numbers.

Errors from here continue a sentence about the model.
"""

from collections.abc import Iterable, Sequence

import numpy as np

from race_tui.models.importing.portable import Feature
from race_tui.models.pool import class_name
from race_tui.support.errors import InputError
from race_tui.support.text import listed, quoted
from race_tui.table.limits import MAX_CLASSES, require_within
from race_tui.table.notation.names import name_key, plain_name, value_key
from race_tui.table.table import OTHER, CategoryColumn, Column, NumberColumn, TextColumn


def spellings(known: Iterable[str], column: CategoryColumn) -> dict[str, str]:
    """For each of the column's categories that a model knows, the model's name for it."""
    alike: dict[object, list[str]] = {}
    for category in known:
        alike.setdefault(value_key(category), []).append(category)
    found = {}
    for category in column.named:
        group = alike.get(value_key(category), [])
        if len(set(map(name_key, group))) < len(group) and not set(group) <= set(column.named):
            raise InputError(
                f"tells {quoted(group[0])} from {quoted(group[1])} in {quoted(column.name)}, but "
                "a table reads them as one category; spell them alike and fit it again"
            )
        if group:
            found[category] = category if category in group else group[0]
    return found


def shown_spellings(feature: Feature, column: CategoryColumn) -> dict[str, str]:
    """As `spellings`, but categories that the model cannot have been meant for are refused."""
    if feature.categories is None:
        return {}
    found = spellings(feature.categories, column)
    strangers = [name for name in column.shown if name != OTHER and name not in found]
    if strangers and (feature.is_closed or not found):
        raise InputError(
            f"does not know the category {quoted(strangers[0])} of {quoted(column.name)}; "
            f"it knows {listed(feature.categories)}"
        )
    return found


def adapted(column: Column, feature: Feature, dummy: str | None) -> Column:
    """The column with the categories that only the model knows, or with its codes as categories."""
    known = feature.categories or []
    if not isinstance(column, CategoryColumn):
        return column if isinstance(column, TextColumn) else _as_categories(column, known)
    if dummy:
        return column.with_categories([dummy])
    shown = set(shown_spellings(feature, column).values())
    new = {name_key(name): plain_name(name) for name in known if name not in shown}
    if column.declared or len(column.categories) + len(new) > MAX_CLASSES:
        return column
    return column.with_categories(filter(None, new.values()))


def numbers_of(column: CategoryColumn) -> dict[str, float]:
    """The categories of a column that a model takes as numbers. True is 1, and False is 0."""
    if is_flag(column):
        return {name: float(name_key(name) == "true") for name in column.named}
    numbers = {name: _number(name) for name in column.named}
    if words := [name for name, number in numbers.items() if np.isnan(number)]:
        raise InputError(
            f"takes {quoted(column.name)} as numbers, but it holds words such as "
            f"{quoted(words[0])}; put the encoder that turns them into numbers in its pipeline"
        )
    return numbers


def is_flag(column: CategoryColumn) -> bool:
    return set(map(name_key, column.named)) <= {"true", "false"}


def _number(name: str) -> float:
    try:
        return float(name)
    except ValueError:
        return np.nan


def _as_categories(column: NumberColumn, known: Sequence[str]) -> CategoryColumn:
    """An open cell may be any code within it, or a number that is none of the codes."""
    seen, codes = column.low[~column.open].tolist(), [_number(name) for name in known]
    if np.isnan(codes).any() and seen:
        raise InputError(f"takes {quoted(column.name)} as {listed(known)}, but it holds numbers")
    names = {class_name(number): number for number in seen} | {
        plain_name(name): code for name, code in zip(known, codes, strict=True) if code not in seen
    }
    require_within(len(names), MAX_CLASSES, "categories", f"takes {quoted(column.name)} as codes")
    numbers = np.array(list(names.values()))
    possible = ~((numbers < column.low[:, None]) | (numbers > column.high[:, None]))
    if column.open.any():
        names, possible = names | {OTHER: np.nan}, np.column_stack([possible, column.open])
    blank = np.isinf(column.low) & np.isinf(column.high)
    return CategoryColumn(column.name, tuple(names), possible, blank)
