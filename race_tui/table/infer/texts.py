"""One column's texts, sorted once into plain numbers, unknowns and the rest."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from functools import cached_property, lru_cache
from math import isnan, nan

import numpy as np

from race_tui.support.arrays import Floats
from race_tui.support.errors import Fix, InputError
from race_tui.table.formats.grid import Grid
from race_tui.table.limits import MAX_MAGNITUDE
from race_tui.table.notation.intervals import Notation, read_notation
from race_tui.table.notation.meanings import Meanings
from race_tui.table.notation.names import is_unknown
from race_tui.table.notation.numbers import PLAIN_NUMBER
from race_tui.table.notation.phrases import NO_ANSWER
from race_tui.table.table import Mark, Meaning

_NUMBER_CHARACTERS = re.compile(r"[-+0-9.eE?\n]*")
_AS_NAN = {"": "nan", "?": "nan"}


class ColumnTexts:
    """Plain numbers are converted all at once, and every other distinct text is parsed once."""

    def __init__(self, grid: Grid, name: str, meanings: Iterable[Meaning] = ()) -> None:
        self.grid, self.name = grid, name
        self.texts = grid.columns[name]
        self.meanings = meant = Meanings(meanings, name)
        self.declared = grid.declared.get(name)
        # The type counts: a stored number and a typed one may differ in their decimal mark.
        self.notation = lru_cache(None, typed=True)(lambda t: read_notation(meant.of_number(t)))

    @cached_property
    def joined(self) -> str:
        return "\n".join(self.texts)

    @cached_property
    def separator(self) -> Mark:
        """The mark in the column's plain numbers. It may yet turn out to stand for thousands."""
        return "," if "," in self.joined and "." not in self.joined else "."

    @cached_property
    def tally(self) -> Counter[str]:
        """How often each text occurs, in order of first appearance."""
        return Counter(self.texts)

    @cached_property
    def plain(self) -> Floats:
        """Each cell as a number with `separator` as its decimal mark; NaN where it is more."""
        values = _only_numbers(self.joined.replace(self.separator, "."), len(self.texts))
        if values is None:
            numbers = {text: _number(text.replace(self.separator, ".")) for text in self.tally}
            if all(map(isnan, numbers.values())):
                return np.full(len(self.texts), nan)
            values = np.array(list(map(numbers.__getitem__, self.texts)))
        values[(np.abs(values) > MAX_MAGNITUDE) | np.isin(values, self.meanings.numbers)] = nan
        return values + 0.0

    @cached_property
    def plain_texts(self) -> Sequence[str]:
        is_plain = ~np.isnan(self.plain)
        if is_plain.all():
            return self.texts
        return [self.texts[row] for row in np.flatnonzero(is_plain).tolist()]

    @property
    def has_fractions(self) -> bool:
        return bool((self.plain % 1 > 0).any())

    @cached_property
    def others(self) -> dict[str, int]:
        """How often each text occurs that is neither a plain number nor unknown."""
        rows = np.flatnonzero(np.isnan(self.plain)).tolist()
        counts = Counter(map(self.texts.__getitem__, rows)) if self.plain_texts else self.tally
        return {text: n for text, n in counts.items() if not is_unknown(self.meanings.of(text))}

    @cached_property
    def counts(self) -> dict[str, int]:
        """How often each text occurs that says something."""
        return Counter(self.plain_texts) | Counter(self.others)

    @cached_property
    def notations(self) -> dict[str, Notation]:
        """Those of `others` that are numbers or intervals."""
        return {text: found for text in self.others if (found := self.notation(text))}

    def is_no_number(self, text: str) -> bool:
        """Whether `text`, in a column of numbers, says that the number is not known."""
        meant = self.meanings.of(text)
        return is_unknown(meant) or NO_ANSWER.fullmatch(meant) is not None

    def refusal(self, text: str, cause: str, fixes: Sequence[Fix] = ()) -> InputError:
        """An error at the first cell that holds `text`."""
        place = self.grid.place(self.texts.index(text), self.name)
        return InputError(f"{place}: {cause}", fixes=fixes)


def _only_numbers(joined: str, rows: int) -> Floats | None:
    """The quick way, for a column of nothing but plain numbers and blanks."""
    if not _NUMBER_CHARACTERS.fullmatch(joined):
        return None
    texts = joined.split("\n")
    if "" in texts or "?" in joined:
        texts = [_AS_NAN.get(text, text) for text in texts]
    try:
        return np.array(texts, dtype=float) if len(texts) == rows else None
    except ValueError:  # Such as 30-39.
        return None


def _number(text: str) -> float:
    return float(text) if PLAIN_NUMBER.fullmatch(text) else nan
