"""What a person can tell the reader."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, fields, replace
from math import inf
from pathlib import Path
from typing import Any, NamedTuple, Self, cast

from race_tui.support.errors import Fix, InputError
from race_tui.support.text import listed, quoted
from race_tui.table.cells import Interval
from race_tui.table.notation.intervals import parse_number
from race_tui.table.notation.names import (
    braced,
    is_braced,
    match_name,
    match_name_or_position,
    split_names,
)
from race_tui.table.table import Mark

_SET_BY_COMMANDS = ("labelled", "context_only", "label_optional")
LAYOUT_FIELDS = ("encoding", "delimiter", "sheet", "skip_rows", "keep_rows")
"""These describe one file. Written as FILE:VALUE, they are for a file beside the table."""
_FOR_A_FILE = re.compile(r"(.+):(:|[^:]+)")


class FileOption(NamedTuple):
    """One of `LAYOUT_FIELDS`, for a file of predictions, models or true values."""

    file: str
    field: str
    text: str

    def is_for(self, path: str | Path) -> bool:
        """The file is given by its path, or by its name alone."""
        return self.file == Path(path).name or Path(self.file).resolve() == Path(path).resolve()


@dataclass(frozen=True)
class ReadOptions:
    """What settles how a table is read. A column is given by its name or its position from 1."""

    label: str | None = None
    id: str | None = None
    ignore: tuple[str, ...] = ()
    missing: tuple[str, ...] = ()
    limits: tuple[str, ...] = ()
    """Each is COLUMN=LOW:HIGH. A side may be empty, and * is every number column."""
    sheet: str | None = None
    classes: tuple[str, ...] = ()
    """Added to the label's classes. Also says that NA or None is a class."""
    categories: tuple[str, ...] = ()
    """Columns to read as categories."""
    numbers: tuple[str, ...] = ()
    """Columns to read as numbers."""
    header: bool | None = None
    labelled: bool = True
    """Whether there is a label column."""
    context_only: bool = False
    """Whether every column but the label is context, which may hold anything."""
    decimal: str | None = None
    """The decimal mark, `.` or `,`. It settles numbers such as 1,234 and 12.000."""
    delimiter: str | None = None
    """One character, or `tab` or `space`."""
    encoding: str | None = None
    skip_rows: tuple[int, ...] = ()
    """Lines of the file, from 1, that are no part of the table."""
    keep_rows: tuple[int, ...] = ()
    """Lines of the file that are data, even if they look like units, totals or footnotes."""
    means: tuple[str, ...] = ()
    """Each is [COLUMN:]TEXT=NOTATION, such as `lead:ND=<0.5`."""
    qualifiers: tuple[str, ...] = ()
    """Each is COLUMN=FLAGS: the column FLAGS says which values of COLUMN are bounds.

    With COLUMN=FLAGS,LIMITS, a flagged blank takes its bound from the column LIMITS.
    """
    unlabelled: bool = False
    """Whether the source lacks the label column. One is added, with every label unknown."""
    label_optional: bool = False
    """Whether to read the source as `unlabelled` if no column looks like a label."""
    other_files: tuple[FileOption, ...] = ()

    def __post_init__(self) -> None:
        if self.decimal not in (None, ".", ","):
            raise InputError(f"{self.decimal!r} is no decimal mark; write . or ,", field="decimal")

    @property
    def mark(self) -> Mark | None:
        """`decimal`, once it has been checked."""
        return cast(Mark | None, self.decimal)

    def with_fix(self, fix: Fix) -> Self:
        """These options with a way out that a refusal offered. Lists grow; the rest is set."""
        return self.with_text(fix.field, fix.value)

    def with_text(self, field: str, text: str | bool) -> Self:
        """These options with one more value for `field`, written as a person would type it."""
        if field in LAYOUT_FIELDS and (found := _FOR_A_FILE.fullmatch(str(text))):
            option = FileOption(found[1], field, found[2])
            return replace(self, other_files=(*self.other_files, option))
        old = getattr(self, field)
        value: Any = text
        if isinstance(text, str) and isinstance(old, tuple):
            if field in ("skip_rows", "keep_rows"):
                value = (*old, *_line_numbers(text, field))
            elif field == "classes":
                value = (*old, *split_names(text if is_braced(text) else f"{{{text}}}"))
            else:
                value = (*old, text)
        return replace(self, **{field: value})

    def as_texts(self) -> list[tuple[str, str | bool]]:
        """Each stated field with a value as it would be typed: the inverse of `with_text`."""
        texts: list[tuple[str, str | bool]] = []
        for field in fields(self):
            value = getattr(self, field.name)
            if value == field.default or field.name in _SET_BY_COMMANDS:
                continue
            if field.name == "other_files":
                texts.extend((name, f"{file}:{text}") for file, name, text in value)
            elif field.name in ("skip_rows", "keep_rows"):
                texts.append((field.name, ",".join(map(str, value))))
            elif field.name == "classes":
                texts.append((field.name, braced(value)[1:-1]))
            elif isinstance(value, str | bool):
                texts.append((field.name, value))
            else:
                texts.extend((field.name, text) for text in value)
        return texts


DEFAULT_OPTIONS = ReadOptions()


def _line_numbers(text: str, field: str) -> list[int]:
    """`2,3` or `2-4`."""
    lines: list[int] = []
    for part in text.split(","):
        span = re.fullmatch(r" *([1-9][0-9]{0,6})(?:-([1-9][0-9]{0,6}))? *", part)
        if span is None or int(span[2] or span[1]) < int(span[1]):
            raise InputError(f"{quoted(text)}: write line numbers from 1, such as 2,3", field=field)
        lines.extend(range(int(span[1]), int(span[2] or span[1]) + 1))
    return lines


def find_column(text: str, names: Sequence[str], field: str, source: str) -> str:
    """The column that the option `field` names, by its name or its position from 1."""
    name = match_name_or_position(text, names)
    if name is None:
        raise InputError(
            f"{source} has no column {quoted(text)}; the columns are {listed(names, 40)}",
            field=field,
        )
    return name


def find_columns(texts: Iterable[str], names: Sequence[str], field: str, source: str) -> list[str]:
    """Like `find_column`, where one text may also list several columns, with commas."""
    return [
        find_column(part, names, field, source)
        for text in texts
        for part in ([text] if match_name(text, names) else text.split(","))
    ]


def parse_limits(
    texts: Iterable[str], names: Sequence[str], header: Sequence[str], source: str
) -> dict[str, Interval]:
    """The limits of each of the number columns `names` that has any."""
    general: dict[str, Interval] = {}
    particular: dict[str, Interval] = {}
    for text in texts:
        try:
            column, limit = _parse_limit(text)
        except InputError as error:
            raise InputError(f"{quoted(text)}: {error.message}", field="limits") from None
        if column.strip() == "*":
            general = dict.fromkeys(names, limit)
        elif name := match_name(match_name_or_position(column, header) or column, names):
            particular[name] = limit
        else:
            raise InputError(
                f"{source} has no number column {quoted(column)}; "
                f"the number columns are {listed(names, 40) or 'none'}",
                field="limits",
            )
    return general | particular


def _parse_limit(text: str) -> tuple[str, Interval]:
    column, _, ends = text.rpartition("=")
    low, colon, high = ends.partition(":")
    if not column or not colon:
        raise InputError("write COLUMN=LOW:HIGH, such as age=0:120")
    limit = Interval(
        parse_number(low) if low.strip() else -inf, parse_number(high) if high.strip() else inf
    )
    if limit.low > limit.high:
        raise InputError("reversed; write the lower limit first")
    return column, limit
