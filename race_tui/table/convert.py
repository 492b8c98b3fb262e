"""Tables from Python: arrays of bounds, or a data frame."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from math import inf, isnan
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from race_tui.support.arrays import Floats
from race_tui.support.errors import InputError
from race_tui.support.text import quoted
from race_tui.table import limits
from race_tui.table.cells import Interval, Options
from race_tui.table.formats.grid import Grid, require_distinct
from race_tui.table.infer.columns import build_table
from race_tui.table.infer.values import ColumnReader
from race_tui.table.notation.names import braced, is_unknown, sorted_names
from race_tui.table.notation.numbers import format_number
from race_tui.table.options import ReadOptions
from race_tui.table.table import Column, NumberColumn, Table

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
    if len(header) != width:
        raise InputError(f"there are {len(header)} names for {width} columns")
    require_distinct(header, _ARRAYS)
    lows, highs = np.where(np.isnan(lows), -inf, lows), np.where(np.isnan(highs), inf, highs)
    too_large = np.abs(np.where(lows == -inf, 0, lows)) > limits.MAX_MAGNITUDE
    too_large |= np.abs(np.where(highs == inf, 0, highs)) > limits.MAX_MAGNITUDE
    for faulty, cause in (
        (lows > highs, "a reversed interval: low is above high"),
        (too_large, f"too large; the limit is ±{limits.MAX_MAGNITUDE:g}"),
    ):
        for row, at in np.argwhere(faulty)[:1]:
            raise InputError(f"{_ARRAYS}, row {row + 1}, column {quoted(header[at])}: {cause}")
    columns: list[Column] = [
        NumberColumn(name, lows[:, at].copy(), highs[:, at].copy())
        for at, name in enumerate(header)
    ]
    label_name = id_name = None
    if labels is not None:
        label_name = _unused("label", header)
        reader = _reader(label_name, list(map(_label_text, labels)), rows)
        columns.append(reader.categories(label_name, label=True))
    row_ids = tuple(map(str, range(1, rows + 1)))
    if ids is not None:
        id_name = _unused("id", header)
        row_ids = _reader(id_name, list(map(_text, ids)), rows).row_ids(id_name)
    return Table(row_ids, tuple(columns), label_name, id_name)


def table_from_frame(frame: Any, options: ReadOptions = ReadOptions()) -> Table:  # noqa: B008
    """A pandas frame, read like a file. Cells may also be intervals, (low, high) pairs or sets.

    An index that has a name, or that holds text, names the rows.
    """
    index = frame.index
    if index.nlevels == 1 and (index.name is not None or index.inferred_type == "string"):
        name = str(index.name or "id")
        if name not in frame.columns:
            frame = frame.rename_axis(name).reset_index()
            options = replace(options, id=options.id or name)
    return build_table(grid_from_frame(frame, "the data frame"), options)[0]


def grid_from_frame(frame: Any, source: str) -> Grid:
    limits.require_shape(len(frame), len(frame.columns), source)
    series = [column for _, column in frame.items()]
    return grid_from_columns(
        source,
        frame.columns,
        [column.astype(object).where(column.notna(), None) for column in series],
        [str(column.name) for column in series if column.dtype == "category"],
    )


def grid_from_columns(
    source: str, names: Iterable[object], columns: Iterable[Any], nominal: Iterable[str] = ()
) -> Grid:
    header = tuple(str(name).strip() for name in names)
    require_distinct(header, source)
    rows = list(zip(*(map(_text, column) for column in columns), strict=True))
    limits.require_shape(len(rows), len(header), source)
    return Grid(source, header, rows, nominal=frozenset(nominal))


def _text(value: object) -> str:
    match value:
        case None:
            return ""
        case float() | np.floating():
            return "" if isnan(value) else format_number(float(value))
        case Interval(low, high) | tuple((low, high)):
            return f"[{_text(low)}; {_text(high)}]"
        case Options(names):
            return _text(names)
        case set() | frozenset():
            return braced(sorted_names(map(_text, value)))
        case list() | np.ndarray():
            return braced(map(_text, value))
    return str(value).strip()


def _label_text(label: object) -> str:
    """A string is a class as it stands, even NA, but a|b is a set and ? is unknown."""
    if isinstance(label, tuple):
        label = list(label)
    if isinstance(label, str) and is_unknown(label) and label.strip() not in ("", "?"):
        label = [label]
    return _text(label)


def _matrix(values: ArrayLike, name: str) -> Floats:
    try:
        matrix = np.asarray(values, dtype=float)
    except (TypeError, ValueError) as error:
        raise InputError(f"{name} must be rows by columns of numbers: {error}") from None
    if matrix.ndim != 2 or not len(matrix):
        raise InputError(f"{name} must be rows by columns of numbers, not of shape {matrix.shape}")
    limits.require_shape(matrix.shape[0], matrix.shape[1], _ARRAYS)
    return matrix


def _unused(name: str, header: list[str]) -> str:
    while name in header:
        name += "_"
    return name


def _reader(name: str, texts: list[str], rows: int) -> ColumnReader:
    if len(texts) != rows:
        raise InputError(f"there are {len(texts)} {name.rstrip('_')}s for {rows} rows")
    return ColumnReader(Grid(_ARRAYS, (name,), [(text,) for text in texts]), ())
