"""Sources whose cells are Python objects: data frames, Parquet and JSON Lines."""

import io
import json
from collections.abc import Collection, Iterable, Mapping
from dataclasses import replace
from decimal import Decimal
from math import isnan
from numbers import Real
from typing import Any

import numpy as np

from race_tui.support.errors import InputError
from race_tui.table import limits
from race_tui.table.cells import Interval, Options
from race_tui.table.formats.grid import Grid, Record, make_grid, skip_fix
from race_tui.table.notation.names import braced, sorted_names
from race_tui.table.notation.numbers import PointText, format_number


def cell_text(value: object) -> str:
    """In the notation of files. Two numbers are an interval, and any other list is a set."""
    match value:
        case float() | np.floating():
            return "" if isnan(value) else PointText(format_number(float(value)))
        case str():
            return value.strip()
        case None:
            return ""
        case Decimal():
            return PointText(value)
        case Interval(low, high) | tuple((low, high)) | {"left": low, "right": high}:
            return PointText(f"[{cell_text(low)}; {cell_text(high)}]")
        case Options(names):
            return cell_text(names)
        case set() | frozenset():
            return braced(sorted_names(map(cell_text, value)))
        case np.ndarray():
            return cell_text(value.tolist())
        case [Real() | None as low, Real() | None as high]:
            return PointText(f"[{cell_text(low)}, {cell_text(high)}]")
        case list():
            return braced(map(cell_text, value)) if len(value) else ""
        case dict():
            return json.dumps(value, ensure_ascii=False, default=str)
    return str(value).strip()


def from_columns(
    source: str,
    names: Iterable[object],
    columns: Iterable[Iterable[object]],
    declared: Mapping[Any, Iterable[object]] = {},
) -> Grid:
    rows = zip(*(map(cell_text, column) for column in columns), strict=True)
    records = [Record(number, list(cells)) for number, cells in enumerate(rows, 1)]
    values = {str(name).strip(): tuple(map(cell_text, own)) for name, own in declared.items()}
    return replace(make_grid(source, [str(n).strip() for n in names], records), declared=values)


def from_frame(frame: Any, source: str) -> Grid:
    """A pandas or polars frame. A pandas categorical and a polars enum declare their values."""
    if len(getattr(frame, "shape", ())) != 2 or not hasattr(frame, "columns"):
        raise InputError(f"expected a pandas or polars DataFrame, not {type(frame).__name__}")
    limits.require_shape(len(frame), len(frame.columns), source)
    if hasattr(frame, "get_columns"):
        series = frame.get_columns()
        enums = (column for column in series if type(column.dtype).__name__ == "Enum")
        declared = {column.name: column.dtype.categories for column in enums}
        return from_columns(source, frame.columns, (each.to_list() for each in series), declared)
    series = [column for _, column in frame.items()]
    cells = (column.astype(object).where(column.notna(), None).tolist() for column in series)
    declared = {each.name: each.cat.categories for each in series if each.dtype == "category"}
    return from_columns(source, frame.columns, cells, declared)


def read_parquet(data: bytes, skip_rows: Collection[int], source: str) -> Grid:
    try:
        from pyarrow import ArrowException, parquet
    except ImportError:
        raise InputError(f"{source}: to read Parquet, run: pip install pyarrow") from None
    try:
        file = parquet.ParquetFile(io.BytesIO(data))
        about = file.metadata
        limits.require_shape(about.num_rows, about.num_columns, source)
        size = sum(about.row_group(at).total_byte_size for at in range(about.num_row_groups))
        limits.require_within(size, limits.MAX_UNPACKED_BYTES, "bytes when unpacked", source)
        grid = _from_arrow(file.read(), source)
    except InputError:
        raise
    except (ArrowException, OSError, ValueError, KeyError, OverflowError) as error:
        raise InputError(f"{source}: this is not a readable Parquet file ({error})") from None
    return grid.take([at for at, line in enumerate(grid.lines) if line not in skip_rows])


def _from_arrow(table: Any, source: str) -> Grid:
    """With pandas' index first, as in its CSV files, and with its categoricals declared."""
    about = table.schema.pandas_metadata or {}
    columns = {name: table[name].to_pylist() for name in table.column_names}
    index: dict[str, Iterable[object]] = {}
    for level in about.get("index_columns", []):
        if isinstance(level, str):
            index["" if level == "__index_level_0__" else level] = columns.pop(level)
        elif level["name"] or (level["start"], level["step"]) != (0, 1):
            # Evenly spaced ids are stored only as a range.
            index[level["name"] or ""] = range(level["start"], level["stop"], level["step"])
    declared = {}
    for column in about.get("columns", []):
        if column["pandas_type"] == "categorical":
            # Only categories of text come back with their list of values.
            stored = getattr(table[column["field_name"]].combine_chunks(), "dictionary", None)
            declared[column["name"]] = [] if stored is None else stored.to_pylist()
    return from_columns(source, [*index, *columns], [*index.values(), *columns.values()], declared)


def read_json(text: str, skip_rows: Collection[int], source: str) -> Grid:
    """One object on each line, or one array of objects. A key that a row lacks is unknown."""
    rows: list[tuple[int, Any]]
    if text.lstrip().startswith("["):
        items = enumerate(_decoded(text, 1, source), 1)
        rows = [(at, item) for at, item in items if at not in skip_rows]
    else:
        limits.require_within(text.count("\n") - 1, limits.MAX_ROWS, "rows", source)
        lines = enumerate(map(str.rstrip, io.StringIO(text, newline=None)), 1)
        kept = ((at, line) for at, line in lines if line and at not in skip_rows)
        rows = [(at, _decoded(line, at, source)) for at, line in kept]
    are_objects = bool(rows) and all(isinstance(row, dict) for _, row in rows)
    if not are_objects or (len(rows) == 1 and set(map(type, rows[0][1].values())) <= {list, dict}):
        raise InputError(f'{source}: write an object for each row, such as {{"x": 1}}')
    names = list(dict.fromkeys(name for _, row in rows for name in row))
    limits.require_shape(len(rows), len(names), source)
    grid = from_columns(source, names, ([row.get(name) for _, row in rows] for name in names))
    return replace(grid, lines=[number for number, _ in rows])


def _decoded(text: str, first_line: int, source: str) -> Any:
    try:
        return json.loads(text)
    except (ValueError, RecursionError) as error:
        line = first_line + getattr(error, "lineno", 1) - 1
        cause = f"this is not JSON Lines ({getattr(error, 'msg', 'too large')})"
        raise InputError(f"{source}, line {line}: {cause}", fixes=[skip_fix(line)]) from None
