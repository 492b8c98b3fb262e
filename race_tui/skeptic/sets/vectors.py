"""Sets of label vectors. A vector is a string such as "010"; a partial one may hold "*"."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import product
from typing import Self

import numpy as np

from race_tui.support.arrays import Floats, Ints
from race_tui.support.errors import InputError

MOST_LISTED = 2**16


class TooLargeError(InputError):
    """The work asked for is past a stated limit."""


@dataclass(frozen=True)
class VectorSet:
    """The vectors that a criterion keeps. Iterating lists them in order, one at a time."""

    partial: str
    """Each label's value if all the vectors agree on it, else "*"."""
    members: frozenset[str] | None = None
    """None if the set holds every completion of `partial`."""

    @classmethod
    def of(cls, vectors: Iterable[str]) -> Self:
        members = frozenset(vectors)
        signs = signs_of(list(members), len(next(iter(members))))
        partial = partial_of((signs > 0).mean(axis=0))
        return cls(partial, None if len(members) == 2 ** partial.count("*") else members)

    @property
    def size(self) -> int:
        """How many vectors there are, which may be more than `len` could return."""
        return 1 << self.partial.count("*") if self.members is None else len(self.members)

    def __contains__(self, vector: str) -> bool:
        if self.members is not None:
            return vector in self.members
        return all(own in ("*", value) for own, value in zip(self.partial, vector, strict=True))

    def __iter__(self) -> Iterator[str]:
        if self.members is not None:
            return iter(sorted(self.members))
        return map("".join, product(*("01" if own == "*" else own for own in self.partial)))


def spelled(code: int, length: int) -> str:
    """The vector numbered `code`. The first label is the highest bit."""
    return format(code, f"0{length}b")


def completed(partial: str, codes: Iterable[int]) -> list[str]:
    """For each code, `partial` with its stars replaced by the code's bits."""
    template, stars = partial.replace("*", "{}"), partial.count("*")
    return [template.format(*spelled(code, stars)) for code in codes]


def signs_of(vectors: Sequence[str], length: int) -> Ints:
    """One row per vector: +1 where it has a 1, and -1 where it has a 0."""
    digits = np.frombuffer("".join(vectors).encode(), dtype=np.int8) - ord("0")
    return (2 * digits - 1).reshape(len(vectors), length)


def values_of(partial: str) -> list[float]:
    return [np.nan if value == "*" else float(value) for value in partial]


def partial_of(values: Floats) -> str:
    return "".join("1" if value == 1 else "0" if value == 0 else "*" for value in values.tolist())


def count_text(count: int) -> str:
    """A number of vectors, short enough for a line of text."""
    if count < 10**9:
        return f"{count:,}"
    return f"{'' if count.bit_count() == 1 else 'over '}2^{count.bit_length() - 1}"
