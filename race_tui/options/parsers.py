"""Parsers of options. Each takes typed text or a Python value, and gives a plain checked one."""

import csv
import math
import re
from collections.abc import Callable, Iterable, Mapping
from numbers import Real
from pathlib import Path
from typing import Any

from race_tui.support.errors import InputError
from race_tui.support.text import quoted

LARGEST = 2**62


def number(value: Any) -> float:
    """NaN for anything else, so that a check of the range refuses it."""
    if isinstance(value, str):
        # 1,5 has a decimal comma, and 1,500 is ambiguous.
        try:
            return float(value if re.search(r",\d{3}\b", value) else value.replace(",", "."))
        except ValueError:
            return math.nan
    return float(value) if isinstance(value, Real) and not isinstance(value, bool) else math.nan


def whole(low: int = 0, high: int = LARGEST) -> Callable[[Any], int]:
    def parse(value: Any) -> int:
        # Text is digits alone, since 1.000 may mean a thousand.
        is_whole = value.strip().isdecimal() if isinstance(value, str) else number(value) % 1 == 0
        if not (is_whole and low <= number(value) <= high):
            span = f"from {low} up" if high == LARGEST else f"from {low} to {high:,}"
            raise InputError(f"must be a whole number {span}, not {value}")
        return int(value)

    return parse


def share(is_allowed: Callable[[float], bool], allowed: str) -> Callable[[Any], float]:
    """0.95 or 95%. `allowed` says in words what `is_allowed` accepts."""

    def parse(value: Any) -> float:
        percent = _percent(value)
        fraction = number(value) if percent is None else round(percent / 100, 12)
        if not is_allowed(fraction):
            raise InputError(f"must be {allowed}; not {value}")
        return fraction

    return parse


def amount_or_share(value: Any) -> float | str:
    """A number, or a percentage, which stays text."""
    percent = _percent(value)
    amount = number(value) if percent is None else percent
    if not 0 <= amount <= (LARGEST if percent is None else 100):
        raise InputError(f"must be a number from 0 up, or a share such as 1%; not {value}")
    plain = int(amount) if amount.is_integer() else amount
    return plain if percent is None else f"{plain}%"


def _percent(value: Any) -> float | None:
    is_percent = isinstance(value, str) and value.strip().endswith("%")
    return number(value.strip().removesuffix("%")) if is_percent else None


def amounts(form: str) -> Callable[[Any], dict[Any, float]]:
    """NAME=NUMBER, or a mapping. `form` shows how to write one."""

    def parse(value: Any) -> dict[Any, float]:
        if not isinstance(value, Mapping):
            name, _, amount = (part.strip() for part in str(value).rpartition("="))
            if not name:
                raise InputError(f"write {form}; not {value!r}")
            value = {name: amount.strip("$€£¥")}
        for name, amount in value.items():
            if not 0 <= number(amount) <= 1e15:
                raise InputError(f"{name!r} needs a number from 0 up, not {amount!r}")
        return {name: number(amount) for name, amount in value.items()}

    return parse


class OneOf:
    """One of a fixed list of names, which the help and the set-up then offer."""

    def __init__(self, *names: str) -> None:
        self.names = names

    def __call__(self, value: Any) -> str:
        if (name := str(value).lower()) not in self.names:
            choices = ", ".join(map(repr, self.names))
            raise InputError(f"there is no {value!r}; choose from {choices}")
        return name


def texts(value: str | Path | Iterable[Any]) -> tuple[Any, ...]:
    return (value,) if isinstance(value, str | Path) else tuple(value)


def paths(value: str | Path | Iterable[str | Path]) -> tuple[Path, ...]:
    return tuple(map(Path, texts(value)))


def names(value: str | Iterable[str]) -> tuple[str, ...]:
    """`a,b`, with double quotes around a name that holds a comma."""
    if not isinstance(value, str):
        return tuple(value)
    bare = value[1:-1] if value.startswith("{") and value.endswith("}") else value
    rows = csv.reader(bare.splitlines(), skipinitialspace=True)
    return tuple(name.strip() for row in rows for name in row if name.strip())


def line_numbers(value: str | Iterable[int]) -> tuple[int, ...]:
    """`2,3` or `2-4`."""
    if not isinstance(value, str):
        return tuple(value)
    lines: list[int] = []
    for part in value.split(","):
        span = re.fullmatch(r" *([1-9][0-9]{0,6})(?:-([1-9][0-9]{0,6}))? *", part)
        if span is None or int(span[2] or span[1]) < int(span[1]):
            raise InputError(f"{quoted(value)}: write line numbers from 1, such as 2,3")
        lines.extend(range(int(span[1]), int(span[2] or span[1]) + 1))
    return tuple(lines)


def as_text(value: Any, parse: object = None) -> list[str | bool]:
    """The texts from which `parse` would give this value."""
    if isinstance(value, Mapping):
        keys = (":".join(key) if isinstance(key, tuple) else key for key in value)
        return [f"{key}={as_text(item)[0]}" for key, item in zip(keys, value.values(), strict=True)]
    if parse in (names, line_numbers):
        return [",".join(_quoted_if_needed(str(item)) for item in value)]
    if isinstance(value, tuple):
        return list(map(str, value))
    if isinstance(value, float):
        return [str(value).removesuffix(".0")]
    return [value if isinstance(value, bool) else str(value)]


def _quoted_if_needed(name: str) -> str:
    return '"' + name.replace('"', '""') + '"' if re.search('[,"{}]', name) else name
