"""Tables with several binary label columns."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from race_tui.skeptic.io.label_columns import label_columns
from race_tui.support.arrays import Floats, Ints
from race_tui.support.errors import Fix, InputError
from race_tui.support.files import stem_of
from race_tui.support.text import counted, listed, quoted
from race_tui.table.formats.datasets import named_grid
from race_tui.table.formats.files import read_grid
from race_tui.table.formats.grid import Grid
from race_tui.table.infer.columns import build_like, build_table
from race_tui.table.infer.headings import end_pairs
from race_tui.table.notation.meanings import Meanings, means_fix, parse_meanings
from race_tui.table.notation.names import is_unknown, match_name, name_key
from race_tui.table.options import DEFAULT_OPTIONS, ReadOptions, find_columns
from race_tui.table.table import CategoryColumn, NumberColumn, Table, ValueColumn

_HELD_OUT_ONE_IN = 3
_SPELLINGS = {
    **dict.fromkeys(("1", "1.0", "1,0", "true", "t", "yes", "y"), 1.0),
    **dict.fromkeys(("0", "0.0", "0,0", "false", "f", "no", "n"), 0.0),
    **dict.fromkeys(("*", "0|1", "1|0", "{0, 1}", "{0,1}"), np.nan),
}
_DEMO_LABELS = {
    "alcohol": "label:strong",
    "color_intensity": "label:dark",
    "malic_acid": "label:tart",
    "total_phenols": "label:tannic",
    "magnesium": "label:mineral",
}


@dataclass(frozen=True)
class LabelTable:
    """A table with its label columns taken out as one array."""

    table: Table
    """Every column but the labels."""
    names: tuple[str, ...]
    labels: Floats
    """Rows by labels: 0, 1, or NaN where the file does not say."""
    grid: Grid
    """The file as it was written."""
    notes: tuple[str, ...] = ()
    """A line for each thing that the reader decided."""
    taken: Ints | None = None
    """Which of the grid's rows these are, unless they are all of them."""

    @property
    def name(self) -> str:
        return stem_of(self.grid.source)

    def grid_row(self, row: int) -> int:
        return row if self.taken is None else int(self.taken[row])

    def split(self, seed: int) -> tuple["LabelTable", "LabelTable"]:
        """Rows to train on and rows to predict: those with an open label, or a held-out third."""

        def part(rows: Ints, *notes: str) -> LabelTable:
            table, labels = self.table.take(rows), self.labels[rows]
            return replace(self, table=table, labels=labels, notes=notes, taken=rows)

        if len(rows := np.flatnonzero(np.isnan(self.labels).any(axis=1))):
            return self, part(rows, f"Predicting the {counted(len(rows), 'row')} with open labels")
        if len(self.table) < _HELD_OUT_ONE_IN:
            raise InputError(f"{self.grid.source}: no label is open, and too few rows to hold out")
        shuffled = np.random.default_rng(seed).permutation(len(self.table))
        rows, rest = map(np.sort, np.split(shuffled, [len(shuffled) // _HELD_OUT_ONE_IN]))
        note = f"No label is open, so predicting {counted(len(rows), 'row')} held out from training"
        return part(rest, *self.notes), part(rows, note)


def read_labelled(
    path: str | Path, labels: Sequence[str] = (), options: ReadOptions = DEFAULT_OPTIONS
) -> LabelTable:
    """Each of `labels` is a column's name, several with commas, their start, or a Mulan file.

    By default they are those that an ARFF file declares, or else those that start with "label".
    """
    return labelled(read_grid(path, options), labels, options)


def read_labelled_like(
    path: str | Path, template: LabelTable, options: ReadOptions = DEFAULT_OPTIONS
) -> LabelTable:
    """Rows with the template's features. A label column that is absent is unknown throughout."""
    grid = read_grid(path, options)
    values = _values(grid, template.names, options)
    table = build_like(grid, template.table, replace(options, labelled=False))
    notes = tuple(
        f"{grid.source}: training never saw {listed(map(quoted, unseen))} in the column "
        f"{quoted(column.name)}, which makes those rows less certain"
        for column, seen in zip(table.features, template.table.features, strict=True)
        if isinstance(column, CategoryColumn) and isinstance(seen, CategoryColumn)
        if (unseen := column.named[len(seen.named) :])
    )
    skipped = (f"{grid.source}: {note}" for note in grid.notes)
    return LabelTable(table, template.names, values, grid, (*skipped, *notes))


def labelled(grid: Grid, labels: Sequence[str], options: ReadOptions) -> LabelTable:
    taken = _stated(grid, filter(None, [options.id]), "id") + _stated(
        grid, options.ignore, "ignore"
    )
    names, origin = label_columns(grid, labels, taken)
    values = _values(grid, names, options)
    if len(names) == len(grid.header):
        raise InputError(f"{grid.source}: every column is a label, so none is left to learn from")
    table, notes = _features(grid, replace(options, labelled=False), names)
    _require_a_label(grid, names, values)
    note = f"Labels, from {origin}: {listed(names)}" if origin else f"Labels: {listed(names)}"
    if missing := np.isnan(values).mean():
        note += f"; {missing:.0%} of their cells are missing"
    return LabelTable(table, names, values, grid, (note, *notes))


def stacked(tables: Sequence[LabelTable]) -> tuple[Table, Floats]:
    """The features and labels of tables that were read alike, one under the other."""
    for each in tables:
        _require_a_label(each.grid, each.names, each.labels)
    by_feature = zip(*(each.table.features for each in tables), strict=True)
    ids = tuple(name for each in tables for name in each.table.row_ids)
    table = replace(tables[0].table, row_ids=ids, columns=tuple(map(_stacked_column, by_feature)))
    return table, np.vstack([each.labels for each in tables])


def _stated(grid: Grid, texts: Iterable[str], field: str) -> list[str]:
    return find_columns(texts, [*grid.header, *end_pairs(grid.header)], field, grid.source)


def _features(grid: Grid, options: ReadOptions, labels: Sequence[str]) -> tuple[Table, list[str]]:
    """An empty column is left out: it does not show whether new rows hold numbers in it."""
    reading = build_table(grid, options, apart=labels)
    table = reading.table
    stated = _stated(grid, options.numbers, "numbers")
    blank = (column.name for column in table.numbers if column.observed is None)
    empty = [name for name in blank if name in grid.header and name not in stated]
    if not empty:
        return table, list(reading.notes)
    if len(empty) == len(table.features):
        raise InputError(
            f"{grid.source}: only empty columns are left to learn from: {listed(empty)}"
        )
    reading = build_table(grid, options, apart=[*labels, *empty])
    note = f"Left out, being empty in {grid.source}: {listed(empty)}"
    return reading.table, [*reading.notes, note]


def _require_a_label(grid: Grid, names: Sequence[str], values: Floats) -> None:
    if np.isnan(values).all():
        raise InputError(
            f"{grid.source}: no label is filled in ({listed(names)}), so there is nothing to learn"
        )


def _stacked_column(parts: Sequence[ValueColumn]) -> ValueColumn:
    if numbers := [part for part in parts if isinstance(part, NumberColumn)]:
        low, high = np.hstack([(part.low, part.high) for part in numbers])
        return NumberColumn(parts[0].name, low, high)
    columns = [part for part in parts if isinstance(part, CategoryColumn)]
    names = tuple(dict.fromkeys(name for part in columns for name in part.named))
    widened = [part.with_categories(names) for part in columns]
    possible = [part.possible[:, list(map(part.categories.index, names))] for part in widened]
    blank = np.concatenate([part.blank for part in columns])
    return CategoryColumn(parts[0].name, names, np.vstack(possible), blank)


def _values(grid: Grid, names: Sequence[str], options: ReadOptions) -> Floats:
    stated = parse_meanings(options.means, options.missing, grid.header)
    values = np.full((len(grid.rows), len(names)), np.nan)
    for label, name in enumerate(names):
        if (column := match_name(name, grid.header)) is None:
            continue
        texts, meanings, value_of = grid.columns[column], Meanings(stated, column), {}
        for text in dict.fromkeys(texts):
            meant = meanings.of(text)
            if not is_unknown(meant) and name_key(meant) not in _SPELLINGS:
                raise InputError(
                    f"{grid.place(texts.index(text), column)}: the label {quoted(text)} is not "
                    "binary. Write 0 or 1 (or yes, no, true, false) or leave it blank",
                    fixes=[
                        means_fix(column, text, "1", "if it means yes"),
                        means_fix(column, text, "0", "if it means no"),
                        Fix("labels", "A,B", "if this column is no label", is_example=True),
                    ],
                )
            value_of[text] = _SPELLINGS.get(name_key(meant), np.nan)
        values[:, label] = [value_of[text] for text in texts]
    return values


def demo_table() -> LabelTable:
    """The wine data (Forina et al.). A label says that a measurement is above its median."""
    wine = named_grid("wine")[0]
    columns = dict(wine.columns)
    del columns["cultivar"]
    for measurement, label in _DEMO_LABELS.items():
        values = np.array(columns.pop(measurement), dtype=float)
        columns[label] = tuple(str(int(above)) for above in values > np.median(values))
    grid = Grid("wine", tuple(columns), list(zip(*columns.values(), strict=True)))
    return labelled(grid, (), ReadOptions())
