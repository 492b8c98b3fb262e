"""Sources whose cells are Python objects: data frames, Parquet and JSON Lines."""

import io
import json
from collections.abc import Collection, Iterable, Mapping, Sequence
from decimal import Decimal
from math import isnan
from typing import Any

import numpy as np

from race_tui.support.errors import InputError
from race_tui.table import limits
from race_tui.table.cells import Interval, Options
from race_tui.table.formats.records import Contents, Record, skip_fix
from race_tui.table.notation.names import braced, sorted_names
from race_tui.table.notation.numbers import PointText, format_number


def cell_text(value: object) -> str:
    """`value` in the notation of files. A pair is an interval, and a list or a set is a set."""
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
        case list() | np.ndarray():
            return braced(map(cell_text, value)) if len(value) else ""
        case dict():
            return json.dumps(value, ensure_ascii=False, default=str)
    return str(value).strip()


def from_columns(
    names: Iterable[object],
    columns: Iterable[Iterable[object]],
    declared: Mapping[Any, Iterable[object]] | None = None,
) -> Contents:
    rows = zip(*(map(cell_text, column) for column in columns), strict=True)
    return Contents(
        [str(name).strip() for name in names],
        [Record(number, list(cells)) for number, cells in enumerate(rows, 1)],
        declared={
            str(name).strip(): tuple(map(cell_text, values))
            for name, values in (declared or {}).items()
        },
    )


def from_frame(frame: Any, source: str) -> Contents:
    """A pandas or polars frame. A pandas categorical and a polars enum declare their values."""
    limits.require_shape(len(frame), len(frame.columns), source)
    if hasattr(frame, "get_columns"):
        series = frame.get_columns()
        enums = (column for column in series if type(column.dtype).__name__ == "Enum")
        declared = {column.name: column.dtype.categories for column in enums}
        return from_columns(frame.columns, (column.to_list() for column in series), declared)
    series = [column for _, column in frame.items()]
    return from_columns(
        frame.columns,
        (column.astype(object).where(column.notna(), None).tolist() for column in series),
        {column.name: column.cat.categories for column in series if column.dtype == "category"},
    )


def read_parquet(data: bytes, source: str) -> Contents:
    try:
        from pyarrow import ArrowException, parquet
    except ImportError:
        raise InputError(
            f"{source}: to read Parquet, install the extra: pip install 'race-tui[parquet]'"
        ) from None
    try:
        file = parquet.ParquetFile(io.BytesIO(data))
        about = file.metadata
        limits.require_shape(about.num_rows, about.num_columns, source)
        size = sum(about.row_group(at).total_byte_size for at in range(about.num_row_groups))
        limits.require_within(size, limits.MAX_UNPACKED_BYTES, "bytes when unpacked", source)
        table = file.read()
        columns = [column.to_pylist() for column in table.columns]
        declared = {
            column["name"]: table[column["field_name"]].combine_chunks().dictionary.to_pylist()
            for column in (table.schema.pandas_metadata or {}).get("columns", [])
            if column["pandas_type"] == "categorical"
            and hasattr(table[column["field_name"]].type, "index_type")
        }
    except InputError:
        raise
    except (ArrowException, OSError, ValueError, KeyError, OverflowError) as error:
        raise InputError(f"{source}: this is not a readable Parquet file ({error})") from None
    # pandas stores an index without a name last. In its CSV files it comes first, unnamed.
    names = ["" if name == "__index_level_0__" else name for name in table.column_names]
    order = sorted(range(len(names)), key=lambda at: names[at] != "")
    return from_columns(
        [names[at] for at in order], [_with_pairs(names[at], columns[at]) for at in order], declared
    )


def read_json(text: str, skip_rows: Collection[int], source: str) -> Contents:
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
    if not rows:
        raise InputError(f"{source}: the file is empty")
    for number, row in rows:
        if not isinstance(row, dict):
            raise InputError(f'{source}, line {number}: expected an object, such as {{"x": 1}}')
    if len(rows) == 1 and all(isinstance(value, list | dict) for value in rows[0][1].values()):
        raise InputError(
            f"{source}: one object holds the whole table; write an object for each row, as pandas "
            "does with to_json(orient='records')"
        )
    names = list(dict.fromkeys(name for _, row in rows for name in row))
    limits.require_shape(len(rows), len(names), source)
    columns = (_with_pairs(name, [row.get(name) for _, row in rows]) for name in names)
    contents = from_columns(names, columns)
    numbered = zip(rows, contents.records, strict=False)
    contents.records = [Record(number, record.cells) for (number, _), record in numbered]
    return contents


def _decoded(text: str, first_line: int, source: str) -> Any:
    try:
        return json.loads(text)
    except (ValueError, RecursionError) as error:
        line = first_line + getattr(error, "lineno", 1) - 1
        raise InputError(
            f"{source}, line {line}: this is not JSON Lines, with one whole object on each line "
            f"({getattr(error, 'msg', 'too large')})",
            fixes=[skip_fix(line)],
        ) from None


def _with_pairs(name: str, values: list[Any]) -> Sequence[object]:
    """These formats have no tuples, so lists of two numbers are intervals, except as labels."""
    lists = [value for value in values if type(value) is list]
    is_label = name.casefold() in ("label", "class", "target", "y")
    if is_label or not lists or not all(map(_is_pair, lists)):
        return values
    return [tuple(value) if type(value) is list else value for value in values]


def _is_pair(values: list[Any]) -> bool:
    return len(values) == 2 and all(end is None or type(end) in (int, float) for end in values)
