"""A file's columns, lined up with the table's rows. A long file gives columns per model."""

import re
from collections import Counter, defaultdict
from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import count

import numpy as np

from race_tui.models.importing.predictions.headings import owner, words
from race_tui.models.importing.predictions.spellings import Spellings, is_failure
from race_tui.support.arrays import Floats, Ints
from race_tui.support.errors import Fix, InputError
from race_tui.table.align import Pairing, names_rows, pair_rows
from race_tui.table.formats.grid import Grid
from race_tui.table.notation.names import match_name
from race_tui.table.table import Table

_MODEL_COLUMN = re.compile(
    r"\.?(model|learner|classifier|clf|estimator|algorithm|algo|method|system|wflow|workflow|llm"
    r"|checkpoint|config|run|variable)s?[ _.]?(name|id|version)?|name|variant|prompt",
    re.IGNORECASE,
)
_RESAMPLE = re.compile(r"(fold|resample|repeat|bootstrap|slice)[0-9]+|train/test split", re.I)


@dataclass(frozen=True, eq=False)
class FileColumn:
    """One column's cells, in the order of the table's rows."""

    grid: Grid
    heading: str
    rows: Ints
    """Per row of the table, its row in the grid."""
    model: str
    """In a long file, the model whose lines these are; else empty."""
    values: tuple[str, ...]
    """The distinct cells, in order of first appearance. What means unknown is empty."""
    codes: Ints
    """Per row of the table, an index into `values`."""

    @cached_property
    def counts(self) -> dict[str, int]:
        """How often each cell that says something occurs."""
        counts = np.bincount(self.codes, minlength=len(self.values)).tolist()
        return {text: n for text, n in zip(self.values, counts, strict=True) if text}

    @cached_property
    def distinct_numbers(self) -> Floats | None:
        """Each of `values` as a number or NaN; None unless the column holds only numbers."""
        try:
            numbers = np.array([parse_score(text) for text in self.values])
        except ValueError:
            return None
        return None if np.isnan(numbers).all() else numbers

    @property
    def numbers(self) -> Floats:
        assert self.distinct_numbers is not None
        return self.distinct_numbers[self.codes]

    @property
    def has_fractions(self) -> bool:
        numbers = self.distinct_numbers
        return numbers is not None and bool((numbers > np.floor(numbers)).any())

    @property
    def holds_certainties(self) -> bool:
        """Whether it holds only 0.0 and 1.0, as a tree's probabilities may."""
        return bool(self.counts) and self.counts.keys() <= {"0.0", "1.0", "0,0", "1,0"}

    @property
    def is_from_0_to_1(self) -> bool:
        return not ((self.numbers < 0) | (self.numbers > 1)).any()

    def class_counts(self, spellings: Spellings) -> Counter[str]:
        """How many cells name each class, by its key."""
        keys: Counter[str] = Counter()
        for text, cells in self.counts.items():
            keys[spellings.key(spellings.name(text, self.heading))] += cells
        return keys

    def place(self, row: int) -> str:
        return self.grid.place(int(self.rows[row]), self.heading)

    def place_of(self, text: str) -> str:
        return self.place(int(np.argmax(self.codes == self.values.index(text))))

    def is_named(self, any_of: frozenset[str]) -> bool:
        """Whether the heading holds one of these words."""
        return not any_of.isdisjoint(words(self.heading))

    @property
    def key(self) -> tuple[str, ...]:
        """What the columns of one model have in common."""
        return (self.model,) if self.model else owner(self.heading)

    def not_a_model(self) -> Fix:
        return Fix("ignore", self.heading, "if this column is no model")

    def a_model(self) -> Fix:
        return Fix("as_model", self.heading, "if this column is a model")


def parse_score(text: str) -> float:
    """A probability or other score; NaN for none. A comma is always a decimal mark here."""
    try:
        return float(text)
    except ValueError:
        if not text or is_failure(text):
            return np.nan
        number = text.replace(",", ".")
        return float(f"{number[:-1].strip()}e-2" if number.endswith("%") else number)


def names_models(heading: str) -> bool:
    """Whether a column of this name may say which model a line is from."""
    return _MODEL_COLUMN.fullmatch(heading) is not None


def lines_by_model(grid: Grid, rows: int | None = None) -> tuple[str, dict[str, Grid]] | None:
    """If there is a line per row and model: the column of models, and each model's lines.

    `rows` is the table's length, where that is known.
    """
    splits = []
    has_ids = any(names_rows(name, grid) for name in grid.header)
    for name in grid.header:
        is_named = names_models(name)
        if len(grid.rows) == rows or not (is_named or (rows and has_ids)):
            continue
        lines: dict[str, list[int]] = {}
        for line, model in enumerate(grid.columns[name]):
            lines.setdefault(model, []).append(line)
        fits = {*map(len, lines.values())} == {rows}
        if 1 < len(lines) <= len(grid.rows) // 2 and "" not in lines and (is_named or fits):
            splits.append(((is_named, fits), name, lines))
    if not splits:
        return None
    _, name, lines = max(splits, key=lambda split: split[0])
    return name, {model: take_lines(grid, kept) for model, kept in lines.items()}


def take_lines(grid: Grid, kept: Sequence[int]) -> Grid:
    lines = [grid.lines[row] for row in kept] if grid.lines else ()
    return replace(grid, rows=[grid.rows[row] for row in kept], lines=lines)


def lined_up(
    table: Table, grid: Grid, ignored: Collection[str], spellings: Spellings, model: str
) -> tuple[Pairing, list[FileColumn]]:
    """The pairing, and the named columns other than its key and the `ignored` ones."""
    # tidymodels calls its column of folds `id`.
    folds = [name for name in grid.header if name == "id" and _holds_folds(grid.columns[name])]
    try:
        pairing = pair_rows(table, grid, [*ignored, *folds])
    except InputError as error:
        if not model:
            raise
        fixes = [*error.fixes, Fix("ignore", model, "to race without this model")]
        raise InputError(f"{error.message} (model {model})", fixes=fixes) from None
    left_out = {*ignored, *grid.unnamed, "Unnamed: 0", match_name(table.id_name or "", grid.header)}
    if pairing.key and not match_name(pairing.key, (column.name for column in table.columns)):
        left_out.add(pairing.key)
    names = [name for name in grid.header if name not in left_out]
    return pairing, [_column(grid, name, pairing.rows, model, spellings) for name in names]


def _holds_folds(texts: Sequence[str]) -> bool:
    return bool(_RESAMPLE.fullmatch(texts[0])) and len(set(texts)) < len(texts)


def _column(grid: Grid, name: str, rows: Ints, model: str, spellings: Spellings) -> FileColumn:
    texts = grid.columns[name]
    code_of = defaultdict[str, int](count().__next__)
    codes = np.fromiter(map(code_of.__getitem__, texts), np.int32, len(texts))[rows]
    # The order of the file's lines must not decide the order of the classes.
    first_rows = np.full(len(code_of), len(rows))
    np.minimum.at(first_rows, codes, np.arange(len(rows)))
    order, distinct = np.argsort(first_rows), list(map(str, code_of))
    values = spellings.without_unknown([distinct[at] for at in order.tolist()], name)
    return FileColumn(grid, name, rows, model, values, np.argsort(order).astype(np.int32)[codes])
