"""A grid of texts to a table."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import compress
from typing import NamedTuple

import numpy as np

from race_tui.support.arrays import Floats
from race_tui.support.errors import Fix, InputError
from race_tui.support.text import counted, listed, quoted
from race_tui.table.formats.grid import Grid
from race_tui.table.infer import column_types
from race_tui.table.infer.column_types import CATEGORY, NUMBER
from race_tui.table.infer.reader import ColumnReader
from race_tui.table.infer.roles import ID, INDEX, LABEL, default_label, is_row_index, stated_roles
from race_tui.table.notation.names import braced, match_name, sorted_names, unused_name
from race_tui.table.options import ReadOptions, find_column
from race_tui.table.table import CategoryColumn, Column, NumberColumn, Table, TextColumn


class Built(NamedTuple):
    """A table, and what was decided on the way to it."""

    table: Table
    notes: list[str]
    alternatives: list[Fix]
    """Options that would undo what the notes report."""


def build_table(grid: Grid, options: ReadOptions) -> Built:
    reader = ColumnReader(grid, options)
    roles = stated_roles(grid, options)
    stated = set(roles)
    _assign_roles(roles, reader, options)
    if not options.context_only:
        numbers = [name for name in grid.header if roles.get(name) == NUMBER]
        guessed = [name for name in roles if name not in stated]
        reader.find_flags(
            [name for name in guessed if roles[name] not in (ID, INDEX, LABEL)], numbers
        )
        reader.read_numbers(numbers, trusted=stated)
    names = [n for n in grid.header if n not in reader.absorbed and roles[n] not in (ID, INDEX)]
    pairable = [name for name in names if name in reader.numbers and name not in stated]
    pairs = {
        s: ends for s, ends in column_types.end_pairs(pairable).items() if s not in grid.header
    }
    stems = {low: stem for stem, (low, _) in pairs.items()}
    highs = {high for _, high in pairs.values()}
    columns = [
        reader.pair(stems[name], *pairs[stems[name]])
        if name in stems
        else _column(name, roles[name], reader, options)
        for name in names
        if name not in highs
    ]
    label_name, id_name = _holder(roles, LABEL), _holder(roles, ID)
    if label_name is None and options.labelled:
        columns.append(_blank_label(grid.header, len(grid.rows), options.classes))
        label_name = columns[-1].name
        reader.notes.append("No column holds labels, so every label is unknown")
        reader.alternatives.append(Fix("label", "COLUMN", "if one does", is_example=True))
    if pairs:
        reader.notes.append(f"Intervals from pairs of columns: {listed(pairs, 6)}")
    table = reader.table(columns, label_name, id_name)
    notes = _describe(table, reader)
    return Built(
        table, [*notes, *grid.notes, *reader.notes], [*grid.alternatives, *reader.alternatives]
    )


def _holder(roles: Mapping[str, str], role: str) -> str | None:
    return next((name for name in roles if roles[name] == role), None)


def _assign_roles(roles: dict[str, str], reader: ColumnReader, options: ReadOptions) -> None:
    """Give a role to each column that has none, except the flags and limits of qualifiers."""
    grid = reader.grid
    first = grid.header[0]
    if first not in roles and is_row_index(reader.texts[first]):
        roles[first] = INDEX
        reader.notes.append("Skipped the unnamed column of row numbers")
    header = [name for name in grid.header if name not in reader.absorbed]
    for qualifier in reader.qualifiers:
        roles.setdefault(qualifier.values, "context" if options.context_only else NUMBER)
    free = [name for name in header if name not in roles and name not in grid.unnamed]
    if options.id is None and (plain_id := column_types.default_id(free)):
        roles[plain_id] = ID
    if options.labelled and options.label is None and not options.unlabelled:
        free = [name for name in header if roles.get(name, CATEGORY) == CATEGORY]
        label = default_label(free, reader.texts, grid, is_optional=options.label_optional)
        if label is not None:
            roles[label] = LABEL
    for name in header:
        if name in roles:
            continue
        if options.context_only:
            roles[name] = "context"
        elif name in grid.unnamed:
            roles[name] = "no name"
        else:
            roles[name] = column_types.infer_kind(reader.texts[name])


def _column(name: str, role: str, reader: ColumnReader, options: ReadOptions) -> Column:
    if role == LABEL:
        return reader.categories(name, classes=options.classes)
    if role == CATEGORY:
        return reader.categories(name)
    if name in reader.numbers:
        return reader.numbers[name]
    return reader.context(name, role)


def _blank_label(taken: Sequence[str], rows: int, classes: Sequence[str] = ()) -> CategoryColumn:
    """A column of unknown labels, under a name that is not among the `taken` ones."""
    name = unused_name("label", taken)
    names = tuple(dict.fromkeys(classes))
    return CategoryColumn(name, names, np.ones((rows, len(names)), bool), np.ones(rows, bool))


def with_label(table: Table) -> Table:
    """The table, with a column of unknown labels if it has no label."""
    if table.label_name is not None:
        return table
    label = _blank_label([column.name for column in table.columns], len(table))
    return replace(table, columns=(*table.columns, label), label_name=label.name)


def build_like(grid: Grid, template: Table, options: ReadOptions) -> Table:
    """The template's columns, found by name and read with its kinds, decimal mark and meanings."""
    reader = ColumnReader(grid, options, template)
    pairs = column_types.end_pairs(grid.header)
    sources: dict[str, Sequence[str]] = {}
    for model in template.columns:
        if name := match_name(model.name, grid.header):
            sources[model.name] = [name]
        elif isinstance(model, NumberColumn) and (stem := match_name(model.name, pairs)):
            sources[model.name] = pairs[stem]
        elif not isinstance(model, TextColumn) and (
            options.labelled or model.name != template.label_name
        ):
            raise InputError(
                f"{grid.source}: the column {quoted(model.name)} is missing; "
                f"the columns are {listed(grid.header, 40)}"
            )
    models = [model for model in template.columns if model.name in sources]
    numbers = [
        n for model in models if isinstance(model, NumberColumn) for n in sources[model.name]
    ]
    used = {name for names in sources.values() for name in names}
    unused = [name for name in grid.header if name not in used and name not in reader.absorbed]
    stated = {match_name(text, unused) for text in (*options.ignore, *options.categories)}
    reader.find_flags([name for name in unused if name not in stated], numbers)
    familiar = [
        name
        for model in models
        if isinstance(model, NumberColumn)
        for name in sources[model.name]
        if _lies_within(reader.texts[name].plain, model)
    ]
    reader.read_numbers(numbers, trusted=familiar)
    columns: list[Column] = []
    for model in models:
        name, *high = sources[model.name]
        if isinstance(model, TextColumn):
            column: Column = reader.context(name, model.reason)
        elif isinstance(model, CategoryColumn):
            classes = options.classes if model.name == template.label_name else None
            column = reader.categories(name, like=model, classes=classes)
        else:
            column = reader.pair(name, name, *high) if high else reader.numbers[name]
            _require_same_unit(column, model, grid)
        columns.append(replace(column, name=model.name))
    if options.id is not None:
        id_name: str | None = find_column(options.id, grid.header, "id", grid.source)
    else:
        id_name = match_name(template.id_name or "", unused) or column_types.default_id(unused)
    label_name = template.label_name if template.label_name in sources else None
    return reader.table(columns, label_name, id_name)


def _lies_within(values: Floats, model: NumberColumn) -> bool:
    """Whether there are numbers, and the template has numbers as low and as high."""
    values, seen = values[~np.isnan(values)], model.observed
    return bool(len(values) and seen and seen.low <= values.min() and values.max() <= seen.high)


def _require_same_unit(column: NumberColumn, model: NumberColumn, grid: Grid) -> None:
    if column.unit and model.unit and column.unit != model.unit:
        raise InputError(
            f"{grid.source}: the column {quoted(column.name)} is in {column.unit}, but the "
            f"table's is in {model.unit}"
        )


def _describe(table: Table, reader: ColumnReader) -> list[str]:
    notes = []
    if table.label_name in reader.texts:
        classes = listed(sorted_names(table.classes), 8) or "no class is known yet"
        notes.append(f"Label: {table.label_name} ({classes})")
        label = reader.texts[table.label.name]
        for word in dict.fromkeys(compress(label.texts, table.label.blank)):
            if word.casefold() in ("na", "none", "null", "-") and not label.meanings.stated(word):
                notes.append(f"The label {word} means unknown")
                reader.alternatives.append(Fix("classes", braced([word])[1:-1], "if it is a class"))
    if table.id_name is not None:
        notes.append(f"Rows are named by {table.id_name}")
    for kind, noun in ((NumberColumn, "number column"), (CategoryColumn, "category column")):
        if names := [column.name for column in table.features if isinstance(column, kind)]:
            notes.append(f"{counted(len(names), noun)}: {listed(names, 6)}")
    aside: dict[str, list[str]] = {}
    for column in table.columns:
        if isinstance(column, TextColumn):
            aside.setdefault(column.reason, []).append(column.name)
    notes += [f"Kept from the models ({why}): {listed(names)}" for why, names in aside.items()]
    if table.decimal == ",":
        notes.append("Numbers have a decimal comma")
    return notes
