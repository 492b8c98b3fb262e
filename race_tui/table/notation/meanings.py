"""Words whose meaning a person stated, such as `ND` for `<0.5` or `-9` for unknown."""

import re
from collections.abc import Iterable, Sequence

from race_tui.support.errors import Fix, InputError
from race_tui.support.text import quoted
from race_tui.table.notation.names import match_name_or_position, value_key
from race_tui.table.notation.numbers import PLAIN_NUMBER, PointText
from race_tui.table.table import Meaning

SIGNS = {"<": "<", "<=": "<", "≤": "<", ">": ">", ">=": ">", "≥": ">", "=": "", "exact": ""}
"""What a flag can mean, and the sign that it puts before its number."""

_STATEMENT = re.compile(r"(.+?)(?<![<>])=(.+)", re.DOTALL)
_FLAGGED = re.compile(r"(.*[0-9]) ?\(?([^\d()]+)\)?|([^\d()]+?) ?\(?([-.0-9][^()]*)\)?")


def parse_meanings(
    means: Iterable[str], missing: Iterable[str], header: Sequence[str]
) -> tuple[Meaning, ...]:
    """Each of `means` is [COLUMN:]TEXT=NOTATION. A colon after no column's name is part of TEXT."""
    meanings = [Meaning(None, text, "?") for text in missing]
    for statement in means:
        found = _STATEMENT.fullmatch(statement.strip())
        if found is None:
            raise InputError(
                f"{quoted(statement)}: write [COLUMN:]TEXT=NOTATION, such as lead:ND=<0.5",
                field="means",
            )
        column, text = _split_column(found[1], header)
        meanings.append(Meaning(column, text.strip(), found[2].strip()))
    return tuple(meanings)


def _split_column(text: str, header: Sequence[str]) -> tuple[str | None, str]:
    for colon in re.finditer(":", text):
        if column := match_name_or_position(text[: colon.start()], header):
            return column, text[colon.end() :]
    return None, text


def means_fix(column: str, text: str, notation: str, when: str, is_example: bool = False) -> Fix:
    return Fix("means", f"{column}:{text}={notation}", when, is_example)


def flag_fixes(column: str, flag: str) -> list[Fix]:
    meanings = {"<": "a value below that number", ">": "one above", "exact": "the number itself"}
    return [means_fix(column, flag, sign, f"if it flags {how}") for sign, how in meanings.items()]


class Meanings:
    """The meanings that hold in one column. Its own come before those for every column."""

    def __init__(self, meanings: Iterable[Meaning], column: str) -> None:
        own = (meaning for meaning in meanings if meaning.column in (None, column))
        ordered = sorted(own, key=lambda meaning: meaning.column is not None)
        self._notations = {value_key(meaning.text): meaning.notation for meaning in ordered}
        with_points = (str(key).replace(",", ".") for key in self._notations)
        self.numbers = [float(text) for text in with_points if PLAIN_NUMBER.fullmatch(text)]
        """The plain numbers that may have a meaning."""

    def stated(self, text: str) -> str | None:
        """The notation that was stated for the whole of `text`."""
        return self._notations.get(value_key(text)) if self._notations else None

    def of(self, text: str) -> str:
        """What `text` stands for, or else `text` itself."""
        return self.stated(text) or text

    def of_number(self, text: str) -> str:
        """Like `of`, where a word beside a number may also be a flag: `5 B` with `B=<` is `<5`."""
        if not self._notations:
            return text
        notation = self.stated(text)
        if notation is not None and notation not in SIGNS:
            return PointText(notation)
        if flagged := _FLAGGED.fullmatch(text):
            sign = self.stated(flagged[2] or flagged[3])
            if sign in SIGNS:
                return SIGNS[sign] + (flagged[1] or flagged[4]).removeprefix(SIGNS[sign])
        return text
