"""Which key stands for which class or category, and what typed text means."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import Self

from race_tui.table.cells import Cell, Options
from race_tui.table.notation.names import match_name, name_key
from race_tui.table.table import ValueColumn
from race_tui.ui.race.frame import Frame

FEW_NAMES = 9
"""Up to this many classes each get a key. More are found by typing."""
NUMBER_STARTS = "0123456789-+.,<>≤≥=[("

_SPARE_LETTERS = "abcdefhlmnowxyz"
_WORD = re.compile(r"[^\W_]+")


@dataclass(frozen=True, eq=False)
class Query:
    """The cell that the prompt asks about. A new one is made each time that it is put."""

    row: str
    row_number: int
    column: ValueColumn
    all_names: tuple[str, ...]
    """The column's classes or categories, as `Frame.names` orders them. A number has none."""
    is_correction: bool

    @classmethod
    def of(cls, frame: Frame, row_number: int, column: str, *, is_correction: bool = False) -> Self:
        row = frame.snapshot.table.row_ids[row_number]
        return cls(row, row_number, frame.column(column), frame.names(column), is_correction)

    @cached_property
    def known(self) -> Cell:
        return self.column.cell(self.row_number)

    @cached_property
    def names(self) -> list[str]:
        """Those that can be the answer."""
        known = self.known
        if self.is_correction or not isinstance(known, Options):
            return list(self.all_names)
        return [name for name in self.all_names if name in known.names]


@dataclass(frozen=True)
class Reply:
    """An answer, with the query that was on screen when it was given."""

    query: Query
    text: str
    given: Cell | str
    correct: bool = False
    """Whether it may contradict the record, or bring a new name."""


@lru_cache(maxsize=32)
def keys_for(names: tuple[str, ...]) -> dict[str, str]:
    """Names by the key that answers with them at once. No key starts another name."""
    starts = [name[:1].casefold() for name in names]
    keys = {name: name for name in names if len(name) == 1 and starts.count(name.casefold()) == 1}
    if len(names) > FEW_NAMES:
        return keys
    # Beside classes that are numbers, a digit would look like one of them.
    digits = "" if any(start in NUMBER_STARTS for start in starts) else "123456789"
    free = (key for key in digits + _SPARE_LETTERS if key not in starts)
    return keys | dict(zip(free, [name for name in names if name not in keys], strict=False))


@lru_cache(maxsize=32)
def name_starts(names: tuple[str, ...]) -> frozenset[str]:
    """The characters, in lower case, with which someone may start to type one of these names.

    Among many names, people search by any word.
    """
    words = [word for name in names for word in _WORD.findall(name)]
    texts = [*names, *map(name_key, names), *(words if len(names) > FEW_NAMES else ())]
    return frozenset(text[:1].casefold() for text in texts)


_key_of = lru_cache(maxsize=4096)(name_key)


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
