"""A column of texts to a column of cells. Each distinct text is parsed once."""

import re
import shlex
from collections.abc import Container, Iterable, Sequence
from functools import cached_property
from math import inf

import numpy as np

from race_tui.support.arrays import Ints
from race_tui.support.errors import InputError
from race_tui.support.text import listed, quoted
from race_tui.table import limits
from race_tui.table.cells import Interval
from race_tui.table.formats.grid import Grid
from race_tui.table.infer.column_types import known_counts, without_unit
from race_tui.table.notation.names import (
    LOOSE_OR,
    braced,
    is_braced,
    is_unknown,
    name_key,
    plain_name,
    split_names,
)
from race_tui.table.notation.numbers import (
    PLAIN_NUMBER,
    POINT_OR_THOUSANDS,
    UNIT_SIGN,
    decimal_marks,
    format_number,
    is_numeric,
    is_value,
    parse_interval,
)
from race_tui.table.table import CategoryColumn, NumberColumn


class ColumnReader:
    def __init__(self, grid: Grid, missing: Iterable[str]) -> None:
        self.grid = grid
        self.missing = frozenset(map(name_key, missing))
        self.notes: list[str] = []
        self._flags = 0

    @cached_property
    def texts(self) -> dict[str, Sequence[str]]:
        rows = self.grid.rows
        return {name: [row[at] for row in rows] for at, name in enumerate(self.grid.header)}

    def numbers(self, name: str) -> NumberColumn:
        known = list(known_counts(self.texts[name], self.missing))
        bare = self._without_units(name, known)
        decimal_comma = self._decimal_comma(name, known)
        lows, highs = [], []
        for text, number in zip(known, bare, strict=True):
            is_plain = PLAIN_NUMBER.fullmatch(number) and not (decimal_comma and "." in number)
            if is_plain and abs(value := float(number) + 0.0) <= limits.MAX_MAGNITUDE:
                lows.append(value)
                highs.append(value)
                continue
            try:
                cell = parse_interval(number, decimal_comma=decimal_comma)
            except InputError as error:
                raise self._refusal(name, text, f"{error}{_advice(name, number)}") from None
            lows.append(cell.low)
            highs.append(cell.high)
        codes = self._codes(name, known)
        return NumberColumn(name, np.array([*lows, -inf])[codes], np.array([*highs, inf])[codes])

    def pair(self, name: str, low_name: str, high_name: str) -> NumberColumn:
        low, high = self.numbers(low_name).low, self.numbers(high_name).high
        for row in np.flatnonzero(low > high)[:1]:
            raise InputError(
                f"{self.grid.place(int(row), low_name)}: a reversed interval: "
                f"{format_number(low[row])} is above {format_number(high[row])} in "
                f"{quoted(high_name)}. If these are two features, pass "
                f"--number {shlex.quote(low_name)}"
            )
        return NumberColumn(name, low, high)

    def categories(
        self, name: str, *, first: Sequence[str] = (), last: Sequence[str] = (), label: bool = False
    ) -> CategoryColumn:
        """`first` and `last` are categories that stand before and after those in the cells."""
        stated = {name_key(category) for category in (*first, *last)}
        spelling = {name_key(category): category for category in first}
        position = {key: at for at, key in enumerate(spelling)}
        members: dict[str, list[int]] = {}
        for text in dict.fromkeys(self.texts[name]):
            key = name_key(text)
            is_name = (key in stated and key != "?") or (key == "none" and not label)
            if key in self.missing or (is_unknown(text) and not is_name):
                continue
            try:
                names = [plain_name(text)] if is_name else split_names(text)
            except InputError as error:
                raise self._refusal(name, text, str(error)) from None
            for category in names:
                spelling.setdefault(name_key(category), category)
            members[text] = [position.setdefault(name_key(n), len(position)) for n in names]
            self._require_few(name, len(spelling), label)
        if label:
            self._require_no_loose_sets(
                name, [t for t in members if name_key(t) not in stated], spelling
            )
        for category in last:
            spelling.setdefault(name_key(category), plain_name(category))
        self._require_few(name, len(spelling), label)
        self._flags += len(self.grid.rows) * len(spelling)
        limits.require_within(
            self._flags, limits.MAX_CATEGORY_FLAGS, "rows times categories", self.grid.source
        )
        patterns = np.zeros((len(members) + 1, len(spelling)), dtype=bool)
        for at, positions in enumerate(members.values()):
            patterns[at, positions] = True
        patterns[-1] = True
        codes = self._codes(name, list(members))
        return CategoryColumn(name, tuple(spelling.values()), patterns[codes], codes == -1)

    def row_ids(self, name: str | None) -> tuple[str, ...]:
        if name is None:
            return tuple(map(str, range(1, len(self.grid.rows) + 1)))
        rows: dict[str, int] = {}
        for row, text in enumerate(self.texts[name]):
            if not text or rows.setdefault(text, row) != row:
                cause = "the id is blank"
                if text:
                    cause = f"the id {quoted(text)} is repeated from row {rows[text] + 1}"
                raise InputError(
                    f"{self.grid.place(row, name)}: {cause}. Give each row its own, or "
                    f"number the rows with --ignore {shlex.quote(name)}"
                )
        return tuple(rows)

    def within(self, column: NumberColumn, limit: Interval) -> NumberColumn:
        low, high = np.maximum(column.low, limit.low), np.minimum(column.high, limit.high)
        for row in np.flatnonzero(low > high)[:1]:
            texts = self.texts.get(column.name)
            raise InputError(
                f"{self.grid.place(int(row), column.name)}: "
                f"{quoted(texts[row]) if texts else 'the interval'} lies outside the --limits "
                f"{format_number(limit.low)} to {format_number(limit.high)}. Correct it, widen "
                "the limits, or pass it to --missing if it stands for unknown"
            )
        return NumberColumn(column.name, low, high)

    def _codes(self, name: str, known: list[str]) -> Ints:
        """The position of each cell's text in `known`, or -1."""
        position = {text: at for at, text in enumerate(known)}
        return np.array([position.get(text, -1) for text in self.texts[name]], dtype=np.intp)

    def _refusal(self, name: str, text: str, cause: str) -> InputError:
        return InputError(f"{self.grid.place(self.texts[name].index(text), name)}: {cause}")

    def _require_few(self, name: str, count: int, label: bool) -> None:
        what = "classes (is this the --label?)" if label else "categories"
        limits.require_within(
            count, limits.MAX_CLASSES, what, f"{self.grid.source}, column {quoted(name)}"
        )

    def _without_units(self, name: str, known: list[str]) -> list[str]:
        """A unit is dropped only when all cells share it: 12% beside 0.12 would be misread."""
        if known and without_unit(known[0]):
            parts = [part for text in known if (part := without_unit(text))]
            if len(parts) == len(known) > 1 and len({unit for _, unit in parts}) == 1:
                self.notes.append(f"{name} is in {parts[0][1]}")
                return [number for number, _ in parts]
        if UNIT_SIGN.search("".join(known)):
            examples: dict[str, str] = {}
            for text in known:
                is_relative = re.fullmatch(r"[^%]*(±|\+/?-).*%", text)
                if is_numeric(text) and text != "0" and not is_relative:
                    sign = UNIT_SIGN.search(text)
                    examples.setdefault(sign[0] if sign else "", text)
            if len(examples) > 1:
                one, other, *_ = examples.values()
                cause = f"{quoted(other)} and {quoted(one)} differ in unit; write all cells alike"
                raise self._refusal(name, other, cause)
            if "".join(examples):
                self.notes.append(f"{name} is in {listed(examples)}, as written")
        return known

    def _require_no_loose_sets(self, name: str, texts: list[str], keys: Container[str]) -> None:
        for text in texts:
            parts = [part.strip() for part in LOOSE_OR.split(text)]
            if len(parts) > 1 and not is_braced(text) and all(name_key(p) in keys for p in parts):
                cause = (
                    f"{quoted(text)} may be a class of its own or one of several; write "
                    f"{'|'.join(parts)}, or pass --classes {shlex.quote(braced([text]))}"
                )
                raise self._refusal(name, text, cause)

    def _decimal_comma(self, name: str, known: list[str]) -> bool | None:
        """A file may have both decimal marks, so `2.100` is checked against its own column."""
        in_file = self.grid.decimal_comma
        if in_file is False:
            return False
        with_comma = [text for text in known if "," in text and "," in decimal_marks(text)]
        if any("." in decimal_marks(text) for text in known if "." in text):
            return None
        doubtful = [text for text in known if POINT_OR_THOUSANDS.search(text)]
        has_hundreds = any(len(text) == 3 and text.isdecimal() for text in known)
        if in_file or with_comma:
            is_grouped = any("." in text.replace("..", "") for text in with_comma)
            if not doubtful or is_grouped or (in_file and (with_comma or has_hundreds)):
                return True
            reason = "the file also has decimal commas"
        else:
            # Whoever writes 900 does not pad 2.5 to 2.500.
            doubtful = [text for text in doubtful if text.endswith("0")]
            if not (doubtful and has_hundreds):
                return None
            reason = "the column also has three-digit numbers"
        cause = (
            f"the point in {quoted(doubtful[0])} may mark decimals or thousands, since {reason}; "
            "write the column with one decimal mark and no other"
        )
        raise self._refusal(name, doubtful[0], cause)


def _advice(name: str, text: str) -> str:
    if is_value(text):
        return ""
    column = shlex.quote(name)
    advice = f"; if the column is not numbers, pass --category {column} or --ignore {column}"
    if without_unit(text):
        return f". Write the column in one unit{advice}"
    return f". If it means unknown, add --missing {shlex.quote(text[:60])}{advice}"
