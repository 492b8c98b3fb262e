"""What a person can tell the reader."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from math import inf

from race_tui.support.errors import InputError
from race_tui.support.text import listed, quoted
from race_tui.table.cells import Interval
from race_tui.table.notation.names import braced, match_name, match_name_or_position
from race_tui.table.notation.numbers import parse_number


@dataclass(frozen=True)
class ReadOptions:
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


def find_column(text: str, names: Sequence[str], option: str, source: str) -> str:
    """The column that an option names, by its name or its position from 1."""
    name = match_name_or_position(text, names)
    if name is None:
        raise InputError(
            f"{source}: there is no column {quoted(text)} for {option}; "
            f"the columns are {listed(names, 40)}"
        )
    return name


def find_columns(texts: Iterable[str], names: Sequence[str], option: str, source: str) -> list[str]:
    """Like `find_column`, where one text may also list several columns, with commas."""
    return [
        find_column(part, names, option, source)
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
        column, _, ends = text.rpartition("=")
        low, colon, high = ends.partition(":")
        if not column or not colon:
            raise InputError(f"--limits {quoted(text)}: write COLUMN=LOW:HIGH, such as age=0:120")
        try:
            limit = Interval(
                parse_number(low) if low.strip() else -inf,
                parse_number(high) if high.strip() else inf,
            )
        except InputError as error:
            raise InputError(f"--limits {quoted(text)}: {error}") from None
        if limit.low > limit.high:
            raise InputError(f"--limits {quoted(text)}: reversed; write the lower limit first")
        if column.strip() == "*":
            general = dict.fromkeys(names, limit)
        elif name := match_name(match_name_or_position(column, header) or column, names):
            particular[name] = limit
        else:
            raise InputError(
                f"{source}: there is no number column {quoted(column)} for --limits; "
                f"the number columns are {listed(names, 40) or 'none'}"
            )
    return general | particular


def option_words(options: ReadOptions) -> list[str]:
    """The command-line words that say `options`."""
    values: dict[str, Sequence[str | None]] = {
        "--sheet": [options.sheet],
        "--label": [options.label],
        "--id": [options.id],
        "--ignore": options.ignore,
        "--missing": options.missing,
        "--limits": options.limits,
        "--classes": [braced(options.classes)[1:-1]],
        "--category": options.categories,
        "--number": options.numbers,
    }
    words = [
        word for flag, texts in values.items() for text in texts if text for word in (flag, text)
    ]
    return words + {None: [], True: ["--header"], False: ["--no-header"]}[options.header]
