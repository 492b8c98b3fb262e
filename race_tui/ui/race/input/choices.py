"""Which key stands for which class or category, and what typed text means."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache, partial
from string import ascii_lowercase

from race_tui.race.moves import OutOfRangeError
from race_tui.session.session import Session
from race_tui.support.errors import InputError
from race_tui.table.cells import Cell, Options
from race_tui.table.notation.answers import UnknownNameError, parse_answer
from race_tui.table.notation.names import match_name, name_key, sorted_names
from race_tui.table.table import CategoryColumn, NumberColumn
from race_tui.ui.race.frame import Frame
from race_tui.ui.race.values import SeenValues

FEW_NAMES = 9
"""Up to this many classes each get a key. More are found by typing."""
_NUMBER_STARTS = "0123456789-+.<>"

_in_order = lru_cache(maxsize=32)(sorted_names)
_key_of = lru_cache(maxsize=4096)(name_key)


class Query:
    """The cell that the prompt asks about. A new one is made each time that it is put."""

    def __init__(self, frame: Frame, row_number: int, column: str, is_correction: bool = False):
        self.row, self.row_number = frame.snapshot.table.row_ids[row_number], row_number
        self.column, self.is_correction = frame.snapshot.table.values(column), is_correction
        self.known = known = self.column.cell(row_number)
        now, at_first = self.column, frame.problem.table.column(column)
        self.all_names: tuple[str, ...] = ()
        """The classes or categories. Those that answers added come last, so that no key moves."""
        if isinstance(now, CategoryColumn) and isinstance(at_first, CategoryColumn):
            self.all_names = (*_in_order(at_first.named), *now.named[len(at_first.named) :])
        left = known.names if isinstance(known, Options) and not is_correction else None
        self.names = [name for name in self.all_names if left is None or name in left]
        """Those that can be the answer."""


@dataclass(frozen=True)
class Reply:
    """An answer, with the query that was on screen when it was given."""

    query: Query
    text: str
    given: Cell | str
    is_confirmed: bool = False
    """Whether it may contradict the record, bring a new name, or lie far from the other rows."""

    def save(self, session: Session) -> None:
        query, column, given = self.query, self.query.column, self.given
        if query.is_correction and not self.is_confirmed and isinstance(given, str):
            # The session would take a mistyped name as a new class, with no confirmation.
            given = parse_answer(given, column, session.table)
        check = partial(session.check_answer, query.row, column.name, given)
        try:
            answer = check(correct=query.is_correction)
        except (OutOfRangeError, UnknownNameError):
            if not self.is_confirmed:
                raise
            answer = check(correct=True)
        if isinstance(column, NumberColumn) and not self.is_confirmed:
            seen = SeenValues(column)
            if seen.is_far(answer.after, answer.before):
                raise FarOutError(f"{self.text} is far from the other rows, which have {seen.text}")
        session.make(answer, "keyboard")


class FarOutError(InputError):
    """A number that its cell allows, but that may well be a slip."""


@lru_cache(maxsize=32)
def keys_for(names: tuple[str, ...]) -> dict[str, str]:
    """Names by the key that answers with them at once. No key starts another name."""
    starts = [name[:1].casefold() for name in names]
    keys = {name: name for name in names if len(name) == 1 and starts.count(name.casefold()) == 1}
    if len(names) > FEW_NAMES:
        return keys
    # Beside classes that are numbers, a digit would look like one of them.
    digits = "" if any(start in _NUMBER_STARTS for start in starts) else "123456789"
    free = (key for key in digits + ascii_lowercase if key not in starts)
    return keys | dict(zip(free, [name for name in names if name not in keys], strict=False))


def matches(text: str, names: Sequence[str]) -> list[str]:
    """The names that hold every word of `text`: an equal one first, then those it starts."""
    typed = name_key(text)
    found = [name for name in names if all(word in _key_of(name) for word in typed.split())]
    started = set(_started(typed, found))
    return sorted(found, key=lambda name: (_key_of(name) != typed, name not in started))


def completed(text: str, query: Query) -> str | None:
    """The name that `text` spells, is the key of, or alone starts."""
    if name := match_name(text, query.all_names) or keys_for(query.all_names).get(text.strip()):
        return name
    started = _started(typed, query.names) if (typed := name_key(text)) else []
    return started[0] if len(started) == 1 else None


def _started(typed: str, names: Sequence[str]) -> list[str]:
    """The names that start with `typed` or, if none does, word by word: `t u f`, top_up_failed."""
    by_words = re.compile(r"[^\W_]*[\W_]+".join(map(re.escape, typed.split())))
    literally = [name for name in names if _key_of(name).startswith(typed)]
    return literally or [name for name in names if by_words.match(_key_of(name))]


def meaning(text: str, query: Query) -> Options | None:
    """One name, or several joined by bars. None if `text` is anything else."""
    if whole := match_name(text, query.all_names):
        return Options(frozenset([whole]))
    names = [completed(part, query) for part in text.split("|")]
    return None if None in names else Options(frozenset(map(str, names)))
