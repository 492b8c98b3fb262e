"""Text with separators, to rows of cells."""

import csv
import re
from collections import Counter
from collections.abc import Callable
from typing import NamedTuple

from race_tui.support.errors import InputError
from race_tui.table import limits
from race_tui.table.notation.numbers import is_numeric

_ENCLOSED = re.compile(
    r'(?<![^,;\t| \r\n])"(?:[^"]|"")*+"|[\[(][-0-9., ;]{1,80}[\])]|\{[^{}\r\n]{1,200}\}'
)
_NOT_TEXT = "this is damaged or not text; tables are CSV, TSV, ARFF or xlsx files"
_DECLARED = re.compile(r'"?sep=(.)"?[,;\t]*\r?\n', re.IGNORECASE)
_OPENS = re.compile(r"[\[(][-+−0-9.,inf ]+;?|\{[^{}]*")
_BEFORE_A_NUMBER = frozenset(["<", "<=", "≤", ">", ">=", "≥"])
_BETWEEN_NUMBERS = frozenset(["-", "–", "..", "to", "±", "+/-", "+-"])


class Record(NamedTuple):
    line: int
    cells: list[str]


def decode(data: bytes, source: str) -> str:
    import chardet

    encoding = chardet.detect(
        data,
        max_bytes=len(data) + 1,
        encoding_era=chardet.EncodingEra.MODERN_WEB,
        prefer_superset=True,
    )["encoding"]
    try:
        text = data.decode(encoding or "utf-8").lstrip("\ufeff")
    except UnicodeError:
        raise InputError(f"{source}: {_NOT_TEXT}") from None
    if "\0" in text:
        line = text.count("\n", 0, text.index("\0")) + 1
        raise InputError(f"{source}, line {line}: a NUL byte, so {_NOT_TEXT}")
    return text


def split_records(text: str, source: str) -> tuple[list[Record], str]:
    """The rows that hold a separator or text, and the separator."""
    declared = _DECLARED.match(text)
    if declared:
        text = "\n" + text[declared.end() :]
    text = text.rstrip("\x1a")
    breaks = max(text.count("\n"), text.count("\r"))
    limits.require_within(breaks - 1, limits.MAX_ROWS, "rows", source)
    delimiter = declared[1] if declared else _sniff(text)
    # Runs of spaces align columns, and count once.
    separators = text.count(delimiter) - (2 * text.count("  ") if delimiter == " " else 0)
    limits.require_within(separators, limits.MAX_CELLS, "cells", source)
    lines = text.replace("\r\n", "\n").replace("\r", "\n").split("\n")
    if delimiter == ",":
        lines = _unpadded(lines)
    lines = [(line.strip() if delimiter == " " else line) + "\n" for line in lines]
    reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=True)
    records, start, total = [], 0, 0
    try:
        for cells in reader:
            total += len(cells)
            limits.require_within(len(cells), limits.MAX_COLUMNS, "columns", source)
            limits.require_within(total, limits.MAX_CELLS, "cells", source)
            if reader.line_num > start + 1:
                # A quote left open swallows the rows below it, so these must be well formed.
                spanned = lines[start : reader.line_num]
                next(csv.reader(spanned, delimiter=delimiter, skipinitialspace=True, strict=True))
            if cells:
                records.append(Record(start + 1, [cell.strip() for cell in cells]))
            start = reader.line_num
    except csv.Error:
        raise InputError(
            f"{source}, line {start + 1}: a quote is never closed, or a cell is longer than the "
            f"limit of {limits.MAX_CELL_LENGTH:,} characters"
        ) from None
    if delimiter in ",; |" and any(opener in text for opener in "[({"):
        records = _mended(records, lambda cells: _join_brackets(cells, delimiter))
    if delimiter == " ":
        records = _mended(records, _join_signs)
    return records, delimiter


def _sniff(text: str) -> str:
    import clevercsv

    # Our notations hold commas, semicolons, bars and spaces, which must not pass for separators.
    masked = _ENCLOSED.sub("x", text[:200_000])
    lines = [line.strip(" ") for line in masked.splitlines() if line.strip()][:60]
    lines = [_without_numbers(line, ";\t") for line in _unpadded(lines)]
    # Between spaces or bars, 1,5 is one number only if no comma in the file must be a separator.
    spaced = [line if "." in line else _without_numbers(line, " |") for line in lines]
    if not any(re.search(",(?! )", line) for line in spaced):
        lines = spaced
    if all("\t" in line.strip("\t") and ",\t" not in line for line in lines):
        return "\t"
    seen = {mark: sum(mark in line for line in lines) for mark in ",;\t|"}
    candidates = [mark for mark in ",;\t" if 2 * seen[mark] >= len(lines)]
    is_one_word = not re.search("[| ]", text.lstrip()[:1000].splitlines()[0])
    if is_one_word and not candidates and _starts_with_title(lines):
        is_one_word, lines = False, lines[1:]
    is_spaced = "|" not in lines[0] and len({len(line.split()) for line in lines}) == 1
    if not (is_one_word or is_spaced) and seen.pop("|") > max(0.7 * len(lines), *seen.values()):
        candidates = ["|"]
    if not candidates:
        width, rows = len(lines[0].split()), [line.split() for line in lines[-3:]]
        are_cells = all(len(row) == width > 1 or len(_join_signs(row)) > 1 for row in rows)
        return " " if are_cells and not is_one_word else ","
    dialect = clevercsv.Detector().detect("\n".join(lines), delimiters=candidates)
    return (dialect and dialect.delimiter) or candidates[0]


def _unpadded(lines: list[str]) -> list[str]:
    """A spreadsheet that separates by semicolons pads the lines of a comma file with them."""
    is_padded = all(line.endswith(";") for line in lines if line)
    return [line.rstrip(";") for line in lines] if is_padded else lines


def _starts_with_title(lines: list[str]) -> bool:
    """One word names a lone column, unless several names and then numbers follow it."""
    rows = [re.split("[| ]", line) for line in lines[1:]]
    if len(rows) < 2 or min(map(len, rows)) < 2 or any(map(is_numeric, rows[0])):
        return False
    return all(any(map(is_numeric, row)) or "?" in row for row in rows[1:])


def _without_numbers(line: str, marks: str) -> str:
    parts = re.split(f"([{marks}])", line)
    if len(parts) == 1:
        return line
    return "".join("1" if is_numeric(part) else part for part in parts)


def _mended(records: list[Record], join: Callable[[list[str]], list[str]]) -> list[Record]:
    """Join the notations that were typed without quotes, unless that makes the rows less even."""

    def evenness(rows: list[Record]) -> int:
        return max(Counter(len(cells) for _, cells in rows).values(), default=0)

    if evenness(records) == len(records) and all(join(cells) == cells for _, cells in records[:1]):
        return records
    return max([Record(line, join(cells)) for line, cells in records], records, key=evenness)


def _join_brackets(cells: list[str], delimiter: str) -> list[str]:
    """`[1, 2]` and `{a, b}`."""
    joined: list[str] = []
    at = 0
    while at < len(cells):
        end = at
        if _OPENS.fullmatch(cells[at]):
            is_set = cells[at][0] == "{"
            later = range(at + 1, min(len(cells), at + (50 if is_set else 2)))
            closers = ("}",) if is_set else ("]", ")")
            end = next((to for to in later if cells[to].endswith(closers)), at)
        joined.append(f"{delimiter.strip()} ".join(cells[at : end + 1]))
        at = end + 1
    return joined


def _join_signs(cells: list[str]) -> list[str]:
    """`< 5`, `1 - 2` and `5 ± 1`."""
    joined: list[str] = []
    for cell in cells:
        sign = joined[-1] if joined else ""
        parts = 1 if sign in _BEFORE_A_NUMBER else 2 if sign in _BETWEEN_NUMBERS else 0
        if 0 < parts <= len(joined) and is_numeric(whole := " ".join([*joined[-parts:], cell])):
            joined[-parts:] = [whole]
        else:
            joined.append(cell)
    return joined
