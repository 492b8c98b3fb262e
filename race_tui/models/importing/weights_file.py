"""Linear models and scorecards from any tool, as a table with a row of weights per class."""

from pathlib import Path
from typing import Any

import numpy as np

from race_tui.models.boxes import Layout
from race_tui.models.families import check_pool_size
from race_tui.models.importing.classes import Mention, OwnModels, with_classes
from race_tui.models.importing.predictions.spellings import Spellings
from race_tui.models.linear.pool import KEY_COLUMNS, LinearPool, linear_model
from race_tui.models.pool import class_indices
from race_tui.support.arrays import Floats
from race_tui.support.errors import Fix, InputError
from race_tui.support.text import listed, quoted
from race_tui.table.companion import read_companion
from race_tui.table.formats.grid import Grid
from race_tui.table.notation.decimal_mark import shown_mark
from race_tui.table.notation.intervals import is_numeric, parse_number
from race_tui.table.notation.names import match_name, name_key
from race_tui.table.options import DEFAULT_OPTIONS, ReadOptions
from race_tui.table.table import OTHER, CategoryColumn, Mark, NumberColumn, Table, TextColumn


def read_weights(
    table: Table, path: str | Path, options: ReadOptions = DEFAULT_OPTIONS
) -> OwnModels:
    # A last row called "average" or "total" is a model.
    grid = read_companion(path, options, totals=False)
    name_at, class_at, intercept_at = keys = [_key_column(grid, key) for key in KEY_COLUMNS]
    rows_of: dict[str, list[int]] = {}
    for row, texts in enumerate(grid.rows):
        if not (texts[name_at] and texts[class_at]):
            raise InputError(
                f"{grid.place(row, class_at if texts[name_at] else name_at)}: is empty"
            )
        rows_of.setdefault(texts[name_at], []).append(row)
    check_pool_size(len(rows_of), grid.source)

    spellings = Spellings(table.classes, table.means)
    classes = [spellings.name(texts[class_at]) for texts in grid.rows]
    named = [[classes[row] for row in rows] for rows in rows_of.values()]

    def mention_of(name: str) -> Mention:
        return Mention(grid.place(list(map(name_key, classes)).index(name_key(name)), class_at))

    _require_label_is_no_input(grid, table, keys)
    table = with_classes(table, named, grid.source, mention_of)
    if len(table.classes) == 1:
        table = table.with_column(table.label.with_categories([f"not {table.classes[0]}"]))
    weighted = [
        at
        for at, name in enumerate(grid.header)
        if at not in keys and name not in grid.unnamed and not _holds_remarks(grid, at, table)
    ]
    table, inputs = _match_inputs(table, grid, weighted)
    layout = Layout.of(table)
    weights = np.zeros((len(grid.rows), len(layout.inputs)))
    numbers = _numbers(grid, [intercept_at, *weighted], table.decimal)
    intercepts = numbers[:, 0]
    weights[:, [layout.inputs.index(found) for found in inputs]] = numbers[:, 1:]
    data = [
        _model(
            grid.place(rows[-1], class_at),
            class_indices(names, layout),
            weights[rows],
            intercepts[rows],
            layout,
        )
        for rows, names in zip(rows_of.values(), named, strict=True)
    ]
    return OwnModels(table, LinearPool.from_data(list(rows_of), data, layout))


def _key_column(grid: Grid, key: str) -> int:
    name = match_name(key, grid.header)
    if name is None:
        raise InputError(
            f"{grid.source}: there is no column {key!r}; a file of models has the columns "
            f"{', '.join(KEY_COLUMNS)}, and one per feature"
        )
    return grid.header.index(name)


def _require_label_is_no_input(grid: Grid, table: Table, keys: list[int]) -> None:
    """A table without labels has its last feature taken for the label."""
    label = table.label.name
    for at, name in enumerate(grid.header):
        is_label = match_name(name.partition("=")[0], [label]) is not None
        if is_label and at not in keys and not _holds_remarks(grid, at, table):
            raise InputError(
                f"{grid.source}: the models weigh {quoted(label)}, which is read as the label",
                fixes=[
                    Fix("unlabelled", when="if the table has no label column"),
                    Fix("label", "COLUMN", "if another column is the label", is_example=True),
                ],
            )


def _holds_remarks(grid: Grid, at: int, table: Table) -> bool:
    """Words under a name that is no feature's cannot be misnamed weights."""
    texts = [row[at] for row in grid.rows if row[at]]
    if not texts or any(map(is_numeric, texts)):
        return False
    stem = grid.header[at].partition("=")[0]
    features = [column.name for column in table.features]
    return not (match_name(grid.header[at], features) or match_name(stem, features))


def _numbers(grid: Grid, columns: list[int], table_mark: Mark | None) -> Floats:
    """A blank weight is 0, as on a scorecard that does not use the feature."""
    cells = {texts[at] for texts in grid.rows for at in columns}
    has_commas = any("," in text for text in cells)
    # Programs write weights with points, whatever the table's mark.
    mark = (
        shown_mark(cells) or ("," if grid.delimiter == ";" else table_mark) if has_commas else "."
    )
    numbers = np.zeros((len(grid.rows), len(columns)))
    for row, texts in enumerate(grid.rows):
        for place, at in enumerate(columns):
            try:
                numbers[row, place] = parse_number(texts[at] or "0", decimal=mark)
            except InputError as error:
                raise error.at(grid.place(row, at)) from None
    return numbers


def _match_inputs(
    table: Table, grid: Grid, weighted: list[int]
) -> tuple[Table, list[tuple[str, str | None]]]:
    inputs = [_input(table, grid.header[at], grid.source) for at in weighted]
    first_at: dict[tuple[str, str | None], int] = {}
    for at, found in zip(weighted, inputs, strict=True):
        if first_at.setdefault(found, at) != at:
            raise InputError(f"{grid.source}: {quoted(grid.header[at])} is there twice")
    for column in table.features:
        given = [category for feature, category in inputs if feature == column.name]
        if not given:
            raise InputError(
                f"{grid.source}: there is no column for the feature {quoted(column.name)}",
                fixes=[Fix("ignore", column.name, "if no model uses it")],
            )
        if isinstance(column, CategoryColumn):
            new = [str(category) for category in given if category not in column.categories]
            # With every known category accounted for, a new one cannot be a misspelling.
            if set(new) - {OTHER} and not set(column.named) <= set(given):
                raise InputError(
                    f"{grid.source}: {quoted(column.name)} has no category {quoted(new[0])}; "
                    f"it has {listed(column.named)}. If that is one more, give each of "
                    "these a column too, blank for a weight of 0"
                )
            table = table.with_column(column.with_categories(new))
    return table, inputs


def _input(table: Table, header: str, source: str) -> tuple[str, str | None]:
    """The feature, and the category if any, that a column of weights is for."""
    names = [column.name for column in table.columns if column.name != table.label_name]
    cuts = [at for at, letter in enumerate(header) if letter == "="]
    splits = [(header, None), *((header[:at], header[at + 1 :].strip()) for at in cuts)]
    found = [(name, category) for text, category in splits if (name := match_name(text, names))]
    if not found:
        raise InputError(
            f"{source}: the table has no feature {quoted(header)}; "
            f"it has {listed((column.name for column in table.features), 40)}"
        )
    name, category = found[0]
    column = table.column(name)
    if isinstance(column, CategoryColumn) and category:
        return name, match_name(category, column.categories) or category
    if isinstance(column, NumberColumn) and category is None:
        return name, None
    fixes = [Fix("numbers" if category is None else "categories", name, "makes it such a feature")]
    if isinstance(column, TextColumn):
        cause = f"is set aside ({column.reason})"
    elif isinstance(column, NumberColumn):
        cause = "holds numbers, not categories"
    else:
        cause = f"holds categories; give each a column, such as {name}={column.categories[0]}"
        fixes = []
    message = f"{source}, column {quoted(header)}: the table's {quoted(name)} {cause}"
    raise InputError(message, fixes=fixes)


def _model(
    place: str, classes: list[int], weights: Floats, intercepts: Floats, layout: Layout
) -> Any:
    if len(set(classes)) < len(classes):
        raise InputError(f"{place}: this model has two rows for one class")
    if len(classes) == 1:
        if len(layout.classes) != 2:
            raise InputError(
                f"{place}: one row per model needs two classes, but there are "
                f"{listed(layout.classes)}; give one row per model and class"
            )
        classes = [1 - classes[0], classes[0]]
    return linear_model(classes, weights, intercepts)
