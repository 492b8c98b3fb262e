"""Text with separators, to rows of cells."""

import csv
import io
import re
from typing import NamedTuple

from race_tui.errors import InputError
from race_tui.table import limits

_DELIMITERS = ",;\t| "
_DECLARED = re.compile(r'"?sep=(.)"?[,;\t]*\r?\n', re.IGNORECASE)
_OPENS = re.compile(r"[\[(][-+−0-9.inf ]+|\{[^{}]*")


class Record(NamedTuple):
    line: int
    cells: list[str]


def decode(data: bytes, source: str) -> str:
    import chardet

    encoding = chardet.detect(
        data, max_bytes=len(data) + 1, encoding_era=chardet.EncodingEra.MODERN_WEB
    )["encoding"]
    if encoding is None:
        raise InputError(f"{source}: this is not text; tables are CSV, TSV, ARFF or xlsx files")
    try:
        return data.decode(encoding).lstrip("\ufeff")
    except UnicodeError:
        raise InputError(f"{source}: the text is damaged; save it as UTF-8") from None


def split_records(text: str, source: str) -> tuple[list[Record], str]:
    """The rows that hold a separator or text, and the separator."""
    declared = _DECLARED.match(text)
    if declared:
        text = "\n" + text[declared.end() :]
    text = text.rstrip("\x1a")
    lines = max(text.count("\n"), text.count("\r"))
    limits.require_within(lines - 1, limits.MAX_ROWS, "rows", source)
    delimiter = declared[1] if declared else _sniff(text)
    if delimiter != " ":
        limits.require_within(text.count(delimiter), limits.MAX_CELLS, "cells", source)
    else:
        text = "\n".join(line.strip() for line in io.StringIO(text, newline=None))
        limits.require_within(
            text.count(" ") - text.count("  ") * 2, limits.MAX_CELLS, "cells", source
        )
    reader = csv.reader(io.StringIO(text, newline=None), delimiter=delimiter, skipinitialspace=True)
    records, line, total = [], 1, 0
    try:
        for cells in reader:
            total += len(cells)
            limits.require_within(len(cells), limits.MAX_COLUMNS, "columns", source)
            limits.require_within(total, limits.MAX_CELLS, "cells", source)
            if reader.line_num > line:
                _require_closed_quotes(cells, delimiter, f"{source}, line {line}")
            if cells:
                records.append(Record(line, [cell.strip() for cell in cells]))
            line = reader.line_num + 1
    except csv.Error:
        raise InputError(
            f"{source}, line {line}: a quote is never closed, or a cell is longer than the limit "
            f"of {limits.MAX_CELL_LENGTH:,} characters"
        ) from None
    if delimiter in ", " and len({len(record.cells) for record in records}) > 1:
        records = [Record(line, _rejoined(cells, delimiter)) for line, cells in records]
    return records, delimiter


def _sniff(text: str) -> str:
    import clevercsv

    lines = [line for line in text[:100_000].splitlines() if line.strip()]
    sample = "\n".join(lines[:60])
    dialect = clevercsv.Detector().detect(sample, delimiters=list(_DELIMITERS))
    return (dialect and dialect.delimiter) or ","


def _require_closed_quotes(cells: list[str], delimiter: str, place: str) -> None:
    """A quote left open swallows the rows below it."""
    for cell in cells:
        swallowed = cell.split("\n")[1:-1] or cell.split("\n")[1:]
        if (
            len(cells) > 1
            and swallowed
            and all(line.count(delimiter) == len(cells) - 1 for line in swallowed)
        ):
            raise InputError(f"{place}: a quote is never closed")


def _rejoined(cells: list[str], delimiter: str) -> list[str]:
    """Mend `[1, 2]` and `{a, b}` that were typed without quotes, and so split."""
    joined: list[str] = []
    at = 0
    while at < len(cells):
        end = at
        if _OPENS.fullmatch(cells[at].removesuffix(",")):
            is_set = cells[at][0] == "{"
            later = range(at + 1, min(len(cells), at + (50 if is_set else 2)))
            closers = ("}",) if is_set else ("]", ")")
            end = next((to for to in later if cells[to].endswith(closers)), at)
        joined.append((", " if delimiter == "," else " ").join(cells[at : end + 1]))
        at = end + 1
    return joined
