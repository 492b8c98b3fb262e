"""Tables from Python: arrays of bounds, or a data frame."""

from collections.abc import Iterable, Sequence
from copy import copy
from dataclasses import replace
from math import inf
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from race_tui.support.arrays import Floats
from race_tui.support.errors import InputError
from race_tui.support.text import quoted
from race_tui.table import limits
from race_tui.table.formats.grid import Grid
from race_tui.table.formats.objects import cell_text, from_frame
from race_tui.table.infer.categories import read_categories
from race_tui.table.infer.columns import build_table, row_ids
from race_tui.table.infer.texts import ColumnTexts
from race_tui.table.notation.names import is_unknown, unused_name
from race_tui.table.options import DEFAULT_OPTIONS, ReadOptions
from race_tui.table.table import NumberColumn, Table

_ARRAYS = "the arrays"


def table_from_arrays(
    low: ArrayLike,
    high: ArrayLike | None = None,
    labels: Iterable[object] | None = None,
    *,
    names: Sequence[str] | None = None,
    ids: Iterable[object] | None = None,
) -> Table:
    """Rows by features of lower and upper ends; without `high`, precise values.

    NaN or None is an unknown end. A label is a class, a set of classes, or None for unknown.
    Without `labels`, the table has no label column.
    """
    lows = _matrix(low, "low")
    highs = lows if high is None else _matrix(high, "high")
    if highs.shape != lows.shape:
        raise InputError(f"low has shape {lows.shape}, but high has shape {highs.shape}")
    rows, width = lows.shape
    header = [f"x{at}" for at in range(1, width + 1)] if names is None else list(map(str, names))
    if not len(header) == len(set(header)) == width:
        raise InputError(f"there are {len(set(header))} different names for {width} columns")
    lows, highs = np.where(np.isnan(lows), -inf, lows), np.where(np.isnan(highs), inf, highs)
    too_large = np.abs(np.where(lows == -inf, 0, lows)) > limits.MAX_MAGNITUDE
    too_large |= np.abs(np.where(highs == inf, 0, highs)) > limits.MAX_MAGNITUDE
    for faulty, cause in (
        (lows > highs, "a reversed interval: low is above high"),
        (too_large, f"too large; the limit is ±{limits.MAX_MAGNITUDE:g}"),
    ):
        if faulty.any():
            row, at = np.argwhere(faulty)[0]
            raise InputError(f"{_ARRAYS}, row {row + 1}, column {quoted(header[at])}: {cause}")
    columns = list(map(NumberColumn, header, lows.T.copy(), highs.T.copy()))
    table = Table(tuple(map(str, range(1, rows + 1))), tuple(columns), None)
    if labels is not None:
        texts = _one_column(unused_name("label", header), list(map(_label_text, labels)), rows)
        label = read_categories(texts, classes=())
        table = replace(table, columns=(*columns, label), label_name=label.name)
    if ids is not None:
        texts = _one_column(unused_name("id", header), list(map(cell_text, ids)), rows)
        table = replace(table, row_ids=row_ids(texts.grid, texts.name), id_name=texts.name)
    if high is None:
        table.given.update(zip(header, np.array(low).T, strict=True))
    return table


def table_from_frame(frame: Any, options: ReadOptions = DEFAULT_OPTIONS) -> Table:
    """A pandas or polars frame, read like a file. Cells may also be intervals, pairs or sets.

    A pandas index that has a name, or that holds text, names the rows.
    """
    index: Any = getattr(frame, "index", None)
    if getattr(index, "nlevels", 0) == 1 and hasattr(frame, "columns"):
        name = str(index.name or "id")
        names_rows = index.name is not None or index.inferred_type == "string"
        if names_rows and name not in frame.columns:
            frame = frame.rename_axis(name).reset_index()
            options = replace(options, id=options.id or name)
    table = build_table(from_frame(frame, "the data frame"), options).table
    table.given.update({str(name).strip(): copy(frame[name]) for name in frame.columns})
    return table


def _label_text(label: object) -> str:
    """A string is a class as it stands, even NA, but a|b is a set and ? is unknown."""
    if isinstance(label, tuple):
        label = list(label)
    if isinstance(label, str) and is_unknown(label) and label.strip() not in ("", "?"):
        label = [label]
    return cell_text(label)


def _matrix(values: ArrayLike, name: str) -> Floats:
    try:
        matrix = np.asarray(values, dtype=float)
    except (TypeError, ValueError) as error:
        raise InputError(f"{name} must be rows by columns of numbers: {error}") from None
    if matrix.ndim != 2 or not len(matrix):
        raise InputError(f"{name} must be rows by columns of numbers, not of shape {matrix.shape}")
    limits.require_shape(matrix.shape[0], matrix.shape[1], _ARRAYS)
    return matrix


def _one_column(name: str, texts: list[str], rows: int) -> ColumnTexts:
    if len(texts) != rows:
        raise InputError(f"there are {len(texts)} {name.rstrip('_')}s for {rows} rows")
    return ColumnTexts(Grid(_ARRAYS, (name,), list(zip(texts))), name)
