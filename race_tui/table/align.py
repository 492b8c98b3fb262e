"""Rows found by their ids, also as a spreadsheet gives them back."""

import re
from collections.abc import Sequence
from functools import cached_property

from race_tui.table.notation.names import name_key


class RowFinder:
    def __init__(self, row_ids: Sequence[str]) -> None:
        self._exact = {row: number for number, row in enumerate(row_ids)}

    def find(self, text: str) -> int | None:
        """The row that `text` names exactly, else the only one up to case and leading zeros."""
        return self._exact[text] if text in self._exact else self._loose.get(_key(text))

    @cached_property
    def _loose(self) -> dict[str, int | None]:
        found: dict[str, int | None] = {}
        for row, number in self._exact.items():
            found[_key(row)] = None if _key(row) in found else number
        return found


def _key(text: str) -> str:
    return re.sub(r"\A0+(?=[0-9]+\Z)", "", name_key(text))
