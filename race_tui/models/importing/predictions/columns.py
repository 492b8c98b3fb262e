"""A file's columns as texts, lined up with the table's rows. Nothing here knows of classes."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, reduce
from itertools import count
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from race_tui.models.importing.predictions.layouts import is_same_file, split_models
from race_tui.support.arrays import Floats, Ints
from race_tui.support.errors import Fix, InputError
from race_tui.support.files import stem_of
from race_tui.support.text import counted, listed, quoted
from race_tui.table.align import ABSENT, pair_rows, with_rows_of
from race_tui.table.formats.files import read_companion, read_grid
from race_tui.table.formats.grid import Grid
from race_tui.table.formats.objects import from_frame
from race_tui.table.infer.headings import MARKERS, words
from race_tui.table.notation.names import is_unknown, match_name, name_key
from race_tui.table.options import ReadOptions, split_names_of
from race_tui.table.table import Table

FAILURE = re.compile(r"#.*[!?]|(\w*error|timeout|refus(al|ed)|abstain)(:.*)?", re.I | re.DOTALL)
"""What programs write where a model gave nothing."""


@dataclass(frozen=True, eq=False)
class FileColumn:
    """One column's cells, in the order of the table's rows."""

    grid: Grid
    heading: str
    model: str
    """In a long file, the model whose lines these are. Empty for what all models share."""
    rows: Ints
    """Per row of the table, its row in the grid, or `ABSENT`."""
    values: tuple[str, ...]
    """The distinct cells, in order of first appearance. An absent one is empty."""
    codes: Ints
    """Per row of the table, an index into `values`."""

    @cached_property
    def counts(self) -> dict[str, int]:
        """How often each text occurs, except the empty one."""
        counts = np.bincount(self.codes, minlength=len(self.values)).tolist()
        return {text: n for text, n in zip(self.values, counts, strict=True) if text}

    @cached_property
    def numbers(self) -> Floats:
        """Per row, NaN for no number. All are NaN unless the column holds only numbers."""
        try:
            return np.array(list(map(_score, self.values)))[self.codes]
        except ValueError:
            return np.full(len(self.codes), np.nan)

    @property
    def is_worded(self) -> bool:
        return bool(np.isnan(self.numbers).all())

    @property
    def has_fractions(self) -> bool:
        return bool((self.numbers > np.floor(self.numbers)).any())

    @property
    def is_from_0_to_1(self) -> bool:
        return bool((self.numbers >= 0).any() and not (np.abs(self.numbers - 0.5) > 0.5).any())

    @property
    def texts(self) -> NDArray[np.object_]:
        return np.array(self.values, object)[self.codes]

    def mapped(self, change: Callable[[str], str]) -> "FileColumn":
        """With each text changed."""
        values, codes = _coded(map(change, self.values))
        return replace(self, values=values, codes=codes[self.codes])

    def indices(self, names: Iterable[str]) -> Ints:
        """Per row, where its text stands among `names`, or -1."""
        places = {name: at for at, name in enumerate(names)}
        return np.array([places.get(text, -1) for text in self.values])[self.codes]

    def is_named(self, any_of: frozenset[str]) -> bool:
        return not any_of.isdisjoint(words(self.heading))

    def owner(self, stem: str | None = None) -> tuple[str, ...]:
        """What one model's columns share: `rf` for `rf_pred` and `proba_rf`."""
        own = words(self.heading if stem is None else stem)
        return (self.model,) if self.model else tuple(word for word in own if word not in MARKERS)

    def as_model(self) -> Fix:
        return Fix("as_model", self.heading, "if this column is a model")

    def question(self, cause: str, *fixes: Fix, text: str | None = None) -> InputError:
        """About the whole column, or about the first cell that holds `text`."""
        place = f"{self.grid.source}, column {quoted(self.heading)}"
        if text in self.values:
            row = self.rows[np.argmax(self.codes == self.values.index(text))]
            place = self.grid.place(int(row), self.heading)
        ignore = Fix("ignore", self.heading, "if this column is no model")
        return InputError(f"{place}: {cause}", fixes=[*fixes, ignore])


def _score(text: str) -> float:
    """A probability or other score; NaN for none. A comma is always a decimal mark here."""
    try:
        return float(text)
    except ValueError:
        if is_unknown(text) or FAILURE.fullmatch(text):
            return np.nan
        return float(re.sub(" ?%$", "e-2", name_key(text).replace(",", ".")))


def _coded(texts: Iterable[str]) -> tuple[tuple[str, ...], Ints]:
    code_of = defaultdict[str, int](count().__next__)
    codes = np.fromiter(map(code_of.__getitem__, texts), np.int32)
    return tuple(map(str, code_of)), codes


def extracted(pattern: str, text: str) -> str:
    """The last match in `text`, or its first group that took part. Empty if nothing matches."""
    try:
        *_, last = None, *re.finditer(pattern, text)
    except re.error as error:
        raise InputError(f"{quoted(pattern)} is no pattern: {error}", field="extract") from None
    return next((group for group in last.groups() if group), last[0]).strip() if last else ""


def read_files(
    table: Table,
    sources: Any,
    options: ReadOptions,
    model_key: str | Sequence[str] = (),
    absent: str | None = None,
    table_file: str = "",
    what: str = "predictions",
) -> tuple[Table, list[list[FileColumn]], list[str]]:
    """The table with the rows that only the files have, each file's columns, and notes.

    `sources` is a path, a frame or a list of them. Left out are the columns that pair the rows,
    name the models or are ignored. With `absent="wrong"`, a row that a model lacks is empty.
    The options on a file's layout apply only to the `table_file`, unless they name another.
    """
    if absent not in (None, "wrong"):
        raise InputError(f"{quoted(str(absent))}: the only choice is wrong", field="absent")
    sources = sources if isinstance(sources, list | tuple) else [sources]
    opened = (_open(each, f"frame {at}", options, table_file) for at, each in enumerate(sources, 1))
    grids, listed_rows = list({grid.source: grid for grid in opened}.values()), len(table)
    table, ignore = reduce(with_rows_of, grids, table), split_names_of(options.ignore)
    more = len(table) - listed_rows
    notes = [f"{counted(more, 'row')} that only the {what} have: unlabelled"] * bool(more)
    way_out = Fix("absent", "wrong", "to count the rows that a model lacks as mistakes")

    def columns_of(grid: Grid) -> Iterator[FileColumn]:
        shared, varying, lines = split_models(grid, model_key, ignore)
        ignored = {match_name(text, grid.header) or text for text in ignore}
        pairing = pair_rows(table, shared, ignored, None if absent else [way_out])
        notes.extend(f"{grid.source}: {note}" for note in shared.notes)
        notes.append(pairing.note(f"The {what} are"))
        left_out = {*ignored, *grid.unnamed, *{pairing.key} - {c.name for c in table.columns}}
        yield from _columns(
            shared, [n for n in shared.header if n not in left_out], "", pairing.rows
        )
        for model in (model for model in lines if not match_name(model, ignore)):
            rows = np.array([lines[model].get(row, ABSENT) for row in pairing.rows.tolist()])
            if ABSENT in rows and not absent:
                cause = f"{quoted(model)} has no line for row {table.row_ids[rows.argmin()]}"
                fixes = way_out, Fix("ignore", model, "to race without this model")
                raise InputError(f"{grid.source}: {cause}", fixes=fixes)
            yield from _columns(grid, [n for n in varying if n not in left_out], model, rows)

    files = [list(columns_of(grid)) for grid in grids]
    if [] in files:
        raise InputError(f"{grids[files.index([])].source}: no column holds {what}")
    return table, files, list(dict.fromkeys(notes))


def _open(source: Any, name: str, options: ReadOptions, table_file: str) -> Grid:
    """A path, or a data frame that goes by `name`."""
    if isinstance(source, str | Path):
        return (read_grid if is_same_file(source, table_file) else read_companion)(source, options)
    index = getattr(source, "index", None)
    if hasattr(index, "names") and not set(source.index.names) & set(source.columns):
        source = source.reset_index(names=[level or "" for level in source.index.names])
    return from_frame(source, name)


def _columns(grid: Grid, names: list[str], model: str, rows: Ints) -> Iterator[FileColumn]:
    lines = rows.tolist()
    for name in names:
        texts = grid.columns[name]
        cells = ["" if line == ABSENT else texts[line] for line in lines]
        yield FileColumn(grid, name, model, rows, *_coded(cells))


def about_rows(table: Table, columns: Sequence[FileColumn]) -> tuple[set[FileColumn], bool]:
    """The columns that the table or all models share, and whether the file is the table."""
    names = [column.name for column in table.columns]
    copies = [column for column in columns if match_name(column.heading, names)]
    if any(column.model for column in columns):
        return {column for column in columns if not column.model}, False
    is_table = len(copies) == len(columns) and [c.heading for c in copies] != [table.label_name]
    return set() if is_table else set(copies), is_table


def outputs_fix(source: str | Path) -> Fix:
    return Fix("outputs", str(source), "in place of predictions, to judge free text right or wrong")


def gaps_note(gaps: dict[str, int], noun: str, lack: str) -> str:
    """How often each model gave nothing."""
    counts = listed((f"{name[:24]} {n:,}" for name, n in Counter(gaps).most_common() if n), 8)
    return f"{counted(sum(gaps.values()), noun)} {lack}, counted as wrong: {counts}"


def distinct_names(files: Sequence[Sequence[tuple[str, FileColumn]]]) -> list[str]:
    """Of each file's models, given by name and column. One that is alone has its file's name."""
    names, places = [], []
    for own in files:
        sizes = Counter(column.model for _, column in own)
        for name, column in own:
            model = column.model or (stem_of(column.grid.source) if len(files) > 1 else "")
            is_alone = model and sizes[column.model] == 1
            names.append(model if is_alone else f"{column.model} {name}".strip())
            places.append(column.grid.source if len(files) > 1 else column.heading)
    uses = Counter(names)
    return [f"{n} ({at})" if uses[n] > 1 else n for n, at in zip(names, places, strict=True)]
