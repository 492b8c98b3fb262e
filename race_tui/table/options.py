"""The reader's options, matched to a table's columns."""

from collections.abc import Callable, Iterable, Sequence
from functools import reduce
from math import inf
from typing import TypeVar

from race_tui.options.reading import LAYOUT_FIELDS as LAYOUT_FIELDS
from race_tui.options.reading import ReadOptions as ReadOptions
from race_tui.support.errors import InputError, Questions
from race_tui.support.text import listed, quoted
from race_tui.table.cells import Interval
from race_tui.table.notation.intervals import parse_number
from race_tui.table.notation.names import match_name, match_name_or_position

DEFAULT_OPTIONS = ReadOptions()
_Read = TypeVar("_Read")
_STAGES, _ASSUMED = 3, ("header", "skip_rows", "means")


def asking_at_once(read: Callable[[ReadOptions], _Read], options: ReadOptions) -> _Read:
    """`read(options)`, but a refusal also lists the questions of the later stages.

    Those are found by assuming an answer to each question on a row or a word, where all have one.
    """
    questions = Questions()
    for _ in range(_STAGES):
        try:
            result = read(options)
            break
        except InputError as error:
            # A later fault without a fix may come from a wrong assumption.
            questions += [each for each in error.questions if each.fixes or not questions]
            fixes = [each.fixes[0] for each in error.questions if each.fixes]
            assumed = [fix for fix in fixes if fix.field in _ASSUMED and not fix.is_example]
            if len(assumed) < len(error.questions):
                break
            options = reduce(ReadOptions.with_fix, assumed, options)
    questions.refuse()
    return result


def find_column(text: str, names: Sequence[str], field: str, source: str) -> str:
    """The column that the option `field` names, by its name or its position from 1."""
    name = match_name_or_position(text, names)
    if name is None:
        message = f"{source} has no column {quoted(text)}; the columns are {listed(names, 40)}"
        raise InputError(message, field=field)
    return name


def find_columns(texts: Iterable[str], names: Sequence[str], field: str, source: str) -> list[str]:
    """Like `find_column`, where one text may also list several columns, with commas."""
    return [
        find_column(part, names, field, source)
        for text in texts
        for part in ([text] if match_name(text, names) else text.split(","))
    ]


def split_names_of(texts: Sequence[str]) -> list[str]:
    """Each text, and the names that it may list with commas."""
    return list(dict.fromkeys(name for text in texts for name in (text, *text.split(","))))


def find_joined_columns(
    text: str, names: Sequence[str], field: str, source: str
) -> tuple[str, list[str]]:
    """The name and the columns in NAME=A or NAME=A,B."""
    name, _, rest = text.partition("=")
    if not name or not rest:
        raise InputError(f"{quoted(text)}: write a name, then = and the columns", field=field)
    return name.strip(), find_columns([rest], names, field, source)


def parse_limits(
    texts: Iterable[str], names: Sequence[str], header: Sequence[str], source: str
) -> dict[str, Interval]:
    """The limits of each of the number columns `names` that has any."""
    limits: dict[str, Interval] = {}
    for text in sorted(texts, key=lambda text: not text.startswith("*")):
        column, _, ends = text.rpartition("=")
        low, colon, high = map(str.strip, ends.partition(":"))
        name = match_name(match_name_or_position(column, header) or column, names)
        try:
            least, most = parse_number(low) if low else -inf, parse_number(high) if high else inf
            if not column or not colon or least > most:
                raise InputError("write COLUMN=LOW:HIGH, the lower limit first, as in age=0:120")
        except InputError as error:
            raise InputError(f"{quoted(text)}: {error.message}", field="limits") from None
        if name is None and column.strip() != "*":
            cause = f"no number column {quoted(column)}; it has {listed(names, 40) or 'none'}"
            raise InputError(f"{source} has {cause}", field="limits")
        limits |= dict.fromkeys([name] if name else names, Interval(least, most))
    return limits
