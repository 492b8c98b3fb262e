"""Which key stands for which class or category, and what a typed reply means."""

from dataclasses import dataclass
from string import ascii_uppercase, digits

from race_tui.race.ranking import Question
from race_tui.table.cells import Cell, Options
from race_tui.table.notation.cells import sorted_names
from race_tui.table.notation.names import match_name
from race_tui.table.table import CategoryColumn, ValueColumn

CHOICE_LINES = 5
"""How many lines of classes the prompt has room for."""

# The small letters that no command uses.
_LETTERS = "abcdefhlmnowxyz" + ascii_uppercase
_NUMBER_STARTS = digits + "-+.,<>≤≥[("


@dataclass(frozen=True)
class Reply:
    """An answer, with the question that was on screen when it was given."""

    question: Question
    text: str
    given: Cell | str
    correct: bool = False


def keys_for(column: ValueColumn) -> dict[str, str]:
    """Names by key, the same in every row. No key looks like the name of another class."""
    if not isinstance(column, CategoryColumn):
        return {}
    names = sorted_names(column.categories)
    numeric = [name for name in names if name[:1] in _NUMBER_STARTS]
    # With classes 1 and 10, a digit has to start a typed name.
    usable = digits * all(len(name) == 1 or not name[:1].isdigit() for name in numeric) + _LETTERS
    keys = {name: name for name in names if len(name) == 1 and name in usable}
    spare = ("" if numeric else digits[1:]) + _LETTERS
    lookalikes = {name.casefold() for name in names}
    free = (key for key in spare if key.casefold() not in lookalikes)
    return keys | dict(zip(free, [name for name in names if name not in keys], strict=False))


def starts_typing(character: str, column: ValueColumn) -> bool:
    if isinstance(column, CategoryColumn):
        is_start = any(name.startswith(character) for name in column.categories)
        return is_start and character in _NUMBER_STARTS
    return character in _NUMBER_STARTS


def meaning(text: str, column: ValueColumn) -> Cell | str:
    """Typed keys stand for their classes, as in `1|3`. All else is for the table's notation."""
    if not isinstance(column, CategoryColumn) or match_name(text, column.categories):
        return text
    keys = keys_for(column)
    parts = text.split("|")
    names = [match_name(part, column.categories) or keys.get(part.strip()) for part in parts]
    return text if None in names else Options(frozenset(map(str, names)))
