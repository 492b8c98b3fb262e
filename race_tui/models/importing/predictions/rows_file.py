"""The table of rows that predictions are for. It need not have a label, and may be their file."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from race_tui.models.importing.predictions.columns import (
    PREDICTED,
    is_same_file,
    lines_by_model,
    split_names_of,
)
from race_tui.support.errors import Fix, InputError
from race_tui.support.text import listed
from race_tui.table.formats.grid import Grid
from race_tui.table.infer import headings
from race_tui.table.infer.column_types import unlike_classes
from race_tui.table.infer.columns import build_table, texts_of
from race_tui.table.infer.plan import ANOTHER_LABEL
from race_tui.table.notation.names import match_name_or_position
from race_tui.table.options import ReadOptions
from race_tui.table.read import Reading, open_grid


def read_rows(
    data: str, predictions: Sequence[Path], options: ReadOptions, model_key: Sequence[str] = ()
) -> Reading:
    """Every column but the label is context. Options may name the predictions' columns too."""
    grid, options = open_grid(data, options)
    is_same = any(is_same_file(data, path) for path in predictions)
    grid = _one_line_per_row(grid, options, model_key) if is_same else grid
    ignore = [t for t in split_names_of(options.ignore) if match_name_or_position(t, grid.header)]
    options = replace(options, ignore=tuple(ignore), context_only=True, label_optional=True)
    is_named = options.label or headings.default_label(grid.header, or_truth=True)
    if is_same and not (is_named or options.unlabelled):
        texts = texts_of(grid)
        unmarked = (n for n in grid.header if PREDICTED.isdisjoint(headings.words(n)))
        if found := [n for n in unmarked if n not in ignore and not unlike_classes(texts[n])]:
            fixes = [ANOTHER_LABEL, Fix("unlabelled", when="if they are all models")]
            raise InputError(f"{grid.source}: the label may be any of {listed(found)}", fixes=fixes)
        options = replace(options, unlabelled=True)
    return build_table(grid, options)


def _one_line_per_row(grid: Grid, options: ReadOptions, model_key: Sequence[str]) -> Grid:
    """Of a long file, each id's first line, with the columns that are the same in all its lines."""
    key = match_name_or_position(options.id or "", grid.header) or headings.default_id(grid.header)
    key = key or next(filter(headings.names_ids, grid.header), None)
    if key is None or not lines_by_model(grid, key, model_key)[0]:
        return grid
    ids = grid.columns[key]
    first = dict(zip(ids[::-1], range(len(ids))[::-1], strict=True))
    kept = [
        name
        for name, texts in grid.columns.items()
        if len(set(zip(ids, texts, strict=True))) == len(first)
        if PREDICTED.isdisjoint(headings.words(name))
    ]
    grid = grid.take(sorted(first.values()))
    rows = list(zip(*(grid.columns[name] for name in kept), strict=True))
    return replace(grid, header=tuple(kept), rows=rows)
