"""The table of rows that predictions are for. It need not have a label, and may be their file."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import replace
from pathlib import Path

from race_tui.models.importing.predictions import headings
from race_tui.models.importing.predictions.columns import lines_by_model
from race_tui.support.errors import Fix, InputError
from race_tui.support.text import quoted
from race_tui.table.align import counts_rows, names_rows
from race_tui.table.formats.grid import Grid
from race_tui.table.infer.columns import build_table
from race_tui.table.infer.roles import default_label, is_row_index, named_label
from race_tui.table.infer.texts import ColumnTexts
from race_tui.table.notation.names import is_unknown, match_name, match_name_or_position, name_key
from race_tui.table.options import ReadOptions
from race_tui.table.read import Reading, open_grid
from race_tui.table.table import Table, TextColumn

_FRACTION = re.compile(r"-?[0-9]*[.,][0-9]*[1-9].*")


def read_rows(data: str, predictions: Path, options: ReadOptions) -> Reading:
    """Every column but the label is context. Options may name the predictions' columns too."""
    grid, name, target = open_grid(data, options)
    is_same = is_same_file(data, predictions)
    if is_same:
        grid = _one_line_per_row(grid)
    ignore = [t for t in split_names_of(options.ignore) if match_name_or_position(t, grid.header)]
    options = replace(options, ignore=tuple(ignore), context_only=True)
    if options.label is None and not options.unlabelled:
        taken = {match_name_or_position(text, grid.header) for text in (*ignore, options.id or "")}
        free = [name for name in grid.header if name not in taken and name not in grid.unnamed]
        label = target or _label_among(free, grid, is_same=is_same)
        options = replace(options, label=label, unlabelled=label is None)
    table, notes, alternatives = build_table(grid, options)
    if is_same:
        # Some of these columns will turn out to be the models.
        notes = [note for note in notes if not note.startswith("Kept from the models (context)")]
    # The predictions may have been saved with the same frame's index.
    first, held = grid.header[0], {table.id_name, *(column.name for column in table.columns)}
    is_index = first not in held and is_row_index(ColumnTexts(grid, first))
    if is_index and not counts_rows(grid.columns[first]):
        index = TextColumn(first, tuple(map(str, grid.columns[first])), "row numbers")
        table = replace(table, columns=(index, *table.columns))
    return Reading(table, name, tuple(notes), grid.header, tuple(alternatives))


def is_same_file(data: str, predictions: Path) -> bool:
    try:
        return predictions.samefile(data)
    except OSError:
        return False


def split_names_of(texts: Iterable[str]) -> list[str]:
    """Each text, and the names that it may list with commas."""
    return list(dict.fromkeys(name for text in texts for name in (text, *text.split(","))))


def require_no_other_label(table: Table, predictions: Grid, options: ReadOptions) -> None:
    """Refuse to ask for every label while a column of the table seems to hold some."""
    if options.label or options.unlabelled or not table.label.blank.all():
        return
    classes = set(map(name_key, table.classes))
    for column in table.columns:
        if isinstance(column, TextColumn) and column.reason == "context":
            known = [text for text in set(column.texts) if not is_unknown(text)]
            is_worded = not all(text.lstrip("-").isdecimal() for text in known)
            is_own = not match_name(column.name, predictions.header)
            if is_worded and is_own and all(name_key(text) in classes for text in known):
                raise _unclear_label("the table", column.name, "holds classes")


def _one_line_per_row(grid: Grid) -> Grid:
    """Of a file with a line per row and model, what it says about the rows themselves."""
    split = lines_by_model(grid)
    if split is None:
        return grid
    first, *others = split[1].values()
    named = [name for name in grid.header if name not in (split[0], *grid.unnamed)]
    keys = [name for name in named if names_rows(name, grid)]

    def cells(lines: Grid, name: str) -> set[tuple[object, str]]:
        rows = lines.columns[keys[-1]] if keys else range(len(lines.rows))
        return set(zip(rows, lines.columns[name], strict=True))

    kept = [n for n in grid.header if all(cells(other, n) == cells(first, n) for other in others)]
    kept = [name for name in kept if headings.PREDICTION.isdisjoint(headings.words(name))]
    if not kept:
        raise InputError(f"{grid.source}: give the rows ids, in a column called id")
    rows = list(zip(*(first.columns[name] for name in kept), strict=True))
    return replace(first, header=tuple(kept), rows=rows)


def _label_among(names: Sequence[str], grid: Grid, *, is_same: bool) -> str | None:
    """A column that is named like a label, else the last one if its cells look like classes."""
    if plain := named_label(names):
        return plain
    named = [name for name in names if headings.names_the_label(name)]
    if label := next((name for name in named[::-1] if _may_hold_classes(grid, name)), None):
        return label
    if not names or names_rows(names[-1], grid) or headings.role_of(names[-1]) == "bookkeeping":
        return None
    last = names[-1]
    texts = grid.columns[last]
    if len(set(texts)) == len(texts) > 3 or not _may_hold_classes(grid, last):
        return None
    if not is_same:
        return last
    stems = Counter(name.rstrip("0123456789") for name in names)
    is_marked = not (headings.PREDICTION | headings.PROBABILITY).isdisjoint(headings.words(last))
    if is_marked or stems[last.rstrip("0123456789")] > 1 or any(map(_FRACTION.fullmatch, texts)):
        return None
    if 4 * sum(map(is_unknown, texts)) < len(texts):
        raise _unclear_label(grid.source, last, "may be the label or a model")
    return last


def _may_hold_classes(grid: Grid, name: str) -> bool:
    columns = {name: ColumnTexts(grid, name)}
    return default_label([name], columns, grid, is_optional=True) is not None


def _unclear_label(source: str, name: str, doubt: str) -> InputError:
    return InputError(
        f"{source}: the column {quoted(name)} {doubt}",
        fixes=[
            Fix("label", name, "if it holds the true classes"),
            Fix("unlabelled", when="if no label is known yet"),
        ],
    )
