"""Text with separators, to rows of cells."""

import csv
import re

from race_tui.support.errors import Fix, InputError
from race_tui.support.text import quoted
from race_tui.table import limits
from race_tui.table.formats.grid import Record, unguarded
from race_tui.table.notation.intervals import is_numeric

_UNICODE = ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32")
_CODE_PAGES = tuple(f"cp{page}" for page in (*range(1250, 1258), 932, 949))
_LETTER = re.compile(rb"[\xc0-\xd6\xd8-\xf6\xf8-\xff]|[\x80-\xff]{2}")
_NOT_TEXT = "this is damaged or not text; tables are CSV, TSV, xlsx, ARFF, JSON Lines or Parquet"
_DELIMITER_NAMES = {"tab": "\t", "\\t": "\t", "space": " ", "comma": ",", "semicolon": ";"}
_DECLARED = re.compile(r'"?sep=(.)"?[,;\t]*\r?\n', re.IGNORECASE)
_ONE_CELL = re.compile(
    r'(?<![^,;\t| \r\n])"(?:[^"]|"")*+"|[\[(][-0-9., ;]{1,80}[\])]|\{[^{}\r\n]{1,200}\}'
    r"|(?<=[0-9]) (?:[-–±]|to|\.\.|\+/?-) (?=[0-9])|(?<=[<>≤≥=]) | +(?=[,;\t])|(?<=[,;\t]) +"
)
"""Quoted text, notations and padding: the marks in them separate nothing."""


def decode(
    data: bytes, encoding: str | None, source: str, likely: str | None = None
) -> tuple[str, str | None]:
    """The text, and the encoding if it had to be guessed. `likely` replaces such a guess."""
    import chardet

    # In a file of numbers and signs, a £ or a ± would pass for a letter of some other alphabet.
    pages = (
        (*_CODE_PAGES, "gb18030") if not data.isascii() and _LETTER.search(data) else ("cp1252",)
    )
    guess = None
    if encoding is None:
        found = chardet.detect(data, max_bytes=len(data) + 1, include_encodings=_UNICODE + pages)
        encoding = found["encoding"] or "utf-8"
        if not encoding.lower().startswith("utf") and not data.isascii():
            encoding = guess = likely or encoding
    fixes = [Fix("encoding", "NAME", "such as cp1251 or shift_jis, if it is text", is_example=True)]
    try:
        text = data.decode(encoding).lstrip("\ufeff")
    except LookupError:
        raise InputError(f"there is no encoding {quoted(encoding)}", field="encoding") from None
    except UnicodeError:
        raise InputError(f"{source}: read as {encoding}, {_NOT_TEXT}", fixes=fixes) from None
    if "\0" in text:
        line = text.count("\n", 0, text.index("\0")) + 1
        raise InputError(f"{source}, line {line}: a NUL byte, so {_NOT_TEXT}")
    return text, guess


def split_records(text: str, stated: str | None, source: str) -> tuple[list[Record], str]:
    """The rows that hold a separator or text, and the separator."""
    if declared := _DECLARED.match(text):
        text, stated = "\n" + text[declared.end() :], stated or declared[1]
    text = text.rstrip("\x1a").replace("\r\n", "\n").replace("\r", "\n")
    limits.require_within(text.count("\n") - 1, limits.MAX_ROWS, "rows", source)
    # A spreadsheet that separates by semicolons pads the lines of a comma file with them.
    if all(line.endswith(";") for line in text[:10_000].split("\n")[:-1] if line):
        padding = min((len(s) - len(s.rstrip(";")) for s in text.split("\n") if s), default=0)
        text = re.sub(f";{{{padding}}}$", "", text, flags=re.MULTILINE)
    delimiter = _DELIMITER_NAMES.get(stated.lower(), stated) if stated else _find_delimiter(text)
    if len(delimiter) != 1 or delimiter in '"\r\n':
        raise InputError(
            f"{quoted(delimiter)}: write one character, tab or space", field="delimiter"
        )
    # Runs of spaces align columns, and count once.
    separators = text.count(delimiter) - (2 * text.count("  ") if delimiter == " " else 0)
    limits.require_within(separators, limits.MAX_CELLS, "cells", source)
    has_brackets = delimiter in ",; |" and any(opener in text for opener in "[({")
    joined = _with_quoted_brackets(text, delimiter) if has_brackets else text
    records = _parsed(joined, delimiter, source)
    # Brackets join cells, unless the rows are more even without that.
    if joined != text and _widths(records) > 1:
        records = min(records, _parsed(text, delimiter, source), key=_widths)
    if "'" in text:
        records = [Record(line, list(map(unguarded, cells))) for line, cells in records]
    return records, delimiter


def _widths(records: list[Record]) -> int:
    return len({len(cells) for _, cells in records})


def _parsed(text: str, delimiter: str, source: str) -> list[Record]:
    lines = [f"{line.strip() if delimiter == ' ' else line}\n" for line in text.split("\n")]
    reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=True)
    records, start = [], 0
    try:
        for cells in reader:
            if reader.line_num > start + 1:
                # A quote left open swallows the rows below it, so these must be well formed.
                spanned = lines[start : reader.line_num]
                next(csv.reader(spanned, delimiter=delimiter, skipinitialspace=True, strict=True))
            if cells:
                limits.require_within(len(cells), limits.MAX_COLUMNS, "columns", source)
                records.append(Record(start + 1, list(map(str.strip, cells))))
            start = reader.line_num
    except csv.Error:
        raise InputError(
            f"{source}, line {start + 1}: a quote is never closed, or a cell is longer than the "
            f"limit of {limits.MAX_CELL_LENGTH:,} characters"
        ) from None
    return records


def _find_delimiter(text: str) -> str:
    """Let clevercsv choose among the marks that most lines hold.

    Given every mark to choose from, it splits a one-column file at the spaces or bars in its cells.
    """
    import clevercsv

    masked = _ONE_CELL.sub("0", text[:200_000])
    lines = [line.strip(" ") for line in masked.split("\n") if line.strip()][:60]
    if not lines:
        return ","
    seen = {mark: sum(mark in line for line in lines) for mark in "\t;,| "}
    candidates = [mark for mark in "\t;," if 2 * seen[mark] >= len(lines)]
    # Bars and spaces also stand inside cells, as in a lone column of sets or sentences.
    least = max(0.7 * (len(lines) - 1), *(seen[mark] for mark in "\t;,"))
    if re.search("[| ]", lines[0]) or (_has_numbers(lines[-1]) and not _has_numbers(lines[:2][-1])):
        candidates += ["|"] if seen["|"] >= max(least, 1) else []
        is_even = len({len(line.split()) for line in lines[-3:]}) == 1
        are_cells = is_even or all(map(_has_numbers, lines[-2:]))
        candidates += [" "] if seen[" "] > least and are_cells else []
    if len(candidates) < 2:
        return candidates[0] if candidates else ","
    sample = "\n".join(re.sub("(?<=[0-9]),(?=[0-9]+(?:[;\t|]|$))", ".", line) for line in lines)
    dialect = clevercsv.Detector().detect(sample, delimiters=candidates)
    return (dialect and dialect.delimiter) or candidates[0]


def _has_numbers(line: str) -> bool:
    return any(map(is_numeric, re.split("[| ]", line)))


def _with_quoted_brackets(text: str, delimiter: str) -> str:
    """People type `[1, 2]` and `{a, b}` without quotes, though these hold the separator."""
    start, end = rf"(?<![^{delimiter}\n]) *", rf"(?= *(?:[{delimiter}\n]|\Z))"
    bare = rf'([\[(][-+−0-9.,;inf ]{{1,80}}[\])]|\{{[^{{}}"\n]{{1,2000}}\}}){end}'
    if not re.search(bare, text):
        return text
    cells = re.compile(rf'{start}(?:"(?:[^"]|"")*+"|{bare})')
    return cells.sub(lambda cell: f'"{cell[1]}"' if cell[1] else cell[0], text)
