"""Which column is the label, which names the rows, and what the others are."""

from collections.abc import Mapping, Sequence

import numpy as np

from race_tui.support.errors import Fix, InputError
from race_tui.support.text import listed, quoted
from race_tui.table.formats.grid import Grid
from race_tui.table.infer import column_types
from race_tui.table.infer.column_types import CATEGORY, FREE_TEXT, NUMBER, TOO_MANY
from race_tui.table.infer.texts import ColumnTexts
from race_tui.table.notation.names import match_name
from race_tui.table.options import ReadOptions, find_column, find_columns

LABEL, ID, IGNORED, INDEX = "label", "id", "ignored", "index"


def stated_roles(grid: Grid, options: ReadOptions) -> dict[str, str]:
    """The role of each column that the options name."""
    pairs = column_types.end_pairs(grid.header)
    roles: dict[str, str] = {}
    if options.label is not None and options.labelled:
        if options.unlabelled:
            raise InputError("an unlabelled table has no label column to name", field="label")
        roles[find_column(options.label, grid.header, "label", grid.source)] = LABEL
    ids = [] if options.id is None else [find_column(options.id, grid.header, "id", grid.source)]
    for field, role, texts in (
        ("id", ID, ids),
        ("ignore", IGNORED, options.ignore),
        ("categories", CATEGORY, options.categories),
        ("numbers", NUMBER, options.numbers),
    ):
        for stem in find_columns(texts, [*grid.header, *pairs], field, grid.source):
            for name in pairs.get(stem, [stem]):
                earlier = roles.setdefault(name, role)
                if earlier != role and (earlier, role) != (LABEL, CATEGORY):
                    raise InputError(
                        f"{grid.source}: {quoted(name)} cannot be both {earlier} and {role}",
                        field=field,
                    )
    return roles


def is_row_index(column: ColumnTexts) -> bool:
    """The unnamed column of row numbers that pandas and R write."""
    texts = column.texts
    is_unnamed = column.name in column.grid.unnamed or column.name == "Unnamed: 0"
    return is_unnamed and all(map(str.isdecimal, texts)) and len(set(texts)) == len(texts)


def named_label(names: Sequence[str]) -> str | None:
    return match_name("label", names) or match_name("class", names)


def default_label(
    free: Sequence[str], columns: Mapping[str, ColumnTexts], grid: Grid, *, is_optional: bool
) -> str | None:
    """The label among the columns that have no other role: one so named, else the last.

    If that does not hold classes, it is refused; or, if `is_optional`, there is no label.
    """
    free = [name for name in free if name not in grid.unnamed] or free
    named = named_label(free)
    name = named or (free[-1] if free else None)
    cause = "no column is left to be the label"
    fixes = [Fix("label", "COLUMN", "to name the label", is_example=True)]
    if name is not None:
        kind = _unlike_classes(columns[name], is_named=named is not None, is_optional=is_optional)
        if kind is None:
            return name
        which = "the column" if named else "the last column,"
        cause = f"{which} {quoted(name)}{'' if named else ','} looks like {kind}, not classes"
        fixes.append(Fix("label", name, "if these are classes"))
    if named is None:
        if is_optional:
            return None
        fixes.append(Fix("unlabelled", True, "if no column holds labels"))
    raise InputError(
        f"{grid.source}: {cause}; the columns are {listed(grid.header, 40)}", fixes=fixes
    )


def _unlike_classes(column: ColumnTexts, *, is_named: bool, is_optional: bool) -> str | None:
    """What the column holds instead of classes; None if it may hold classes."""
    counts = column.counts
    known = sum(counts.values())
    values = np.unique(column.plain[~np.isnan(column.plain)])
    if 2 * len(values) > len(counts):
        fractions = int((values % 1 != 0).sum())
        are_codes = not fractions and values[-1] - values[0] < 2 * len(values) <= known / 2
        # Models that come with their own classes may know hundreds, of which few recur.
        may_be_rare = is_named and is_optional
        is_varied = len(counts) > 100 or (not is_named and 20 < len(counts) > known / 2)
        are_fractions = fractions > (20 if is_named and 2 * len(counts) <= known else 4)
        if are_fractions or (is_varied and not (are_codes or may_be_rare)):
            return "measurements"
    if is_named:
        return None
    if {"<", ">"} & counts.keys():
        return "flags"
    kind = column_types.infer_kind(column)
    if is_optional and len(counts) == known > 2 and any(" " in text for text in counts):
        return FREE_TEXT
    return None if kind in (NUMBER, CATEGORY, TOO_MANY) else kind
