"""Whether a column holds numbers, categories or text, judged by its cells."""

import re
from collections.abc import Sequence

import numpy as np

from race_tui.table.infer import headings
from race_tui.table.infer.texts import ColumnTexts
from race_tui.table.notation.names import is_braced, is_json_object, is_prose, name_key
from race_tui.table.notation.phrases import KNOWN_UNIT, NOT_DETECTED, is_date

NUMBER, CATEGORY = "number", "category"
IDENTIFIERS, FREE_TEXT, TOO_MANY = "identifiers", "free text", "too many different values"

MOST_CATEGORIES = 100
_FEW_WORDINGS = 5
_GRADES = frozenset({"1+", "2+", "3+", "4+"})
_BOUND = re.compile(rf"[<>≤≥].*|{NOT_DETECTED}", re.IGNORECASE)
_MEASURED = re.compile(r"[0-9] |[-<>+$€£%]")
"""What tells `12 kg` and `<5kg` from a name such as `3G`."""


def infer_kind(column: ColumnTexts) -> str:
    """NUMBER, CATEGORY, or the reason to set the column aside.

    Numbers with a few odd wordings among them are NUMBER, so that those are asked about.
    """
    others = column.others
    if any(map(is_json_object, others)):
        return FREE_TEXT
    if others and not column.plain_texts and all(map(is_braced, others)):
        return CATEGORY
    if _identifies_rows(column):
        return IDENTIFIERS
    if column.name in column.grid.numeric:
        return NUMBER
    if len(grades := _GRADES.intersection(others)) > 1 and not _has_more_digits(column, grades):
        return CATEGORY
    if column.declared is not None:
        are_ranges = any(notation.is_open for notation in column.notations.values())
        return NUMBER if are_ranges and not _odd_wordings(column) else _kind_of_words(column)
    if headings.REMARK.fullmatch(column.name) and not column.plain_texts:
        is_sparse = 2 * sum(others.values()) < len(column.texts)
        return FREE_TEXT if is_sparse or is_varied(column) else _kind_of_words(column)
    odd = _odd_wordings(column)
    if not odd:
        return CATEGORY if not (others or column.plain_texts) and "None" in column.tally else NUMBER
    if _is_meant_as_numbers(column, odd):
        return NUMBER
    dates = sum(others[text] for text in odd if is_date(text))
    return "dates" if 2 * dates > sum(others.values()) else _kind_of_words(column)


def is_varied(column: ColumnTexts) -> bool:
    """Whether few values repeat."""
    return 2 * len(column.counts) >= sum(column.counts.values())


def counts_rows(texts: Sequence[str]) -> bool:
    """Whether the texts are 0, 1, 2, ... or 1, 2, 3, ..."""
    return all(text == str(at) for at, text in enumerate(texts, 0 if texts[0] == "0" else 1))


def unlike_classes(column: ColumnTexts, *, is_named: bool = False) -> str:
    """What a column looks like, if not classes. One that `is_named` as the label may hold words."""
    values, known = np.unique(column.plain[~np.isnan(column.plain)]), sum(column.counts.values())
    if not column.declared and 2 * len(values) > len(column.counts):
        fractions, most = (20, MOST_CATEGORIES) if is_named else (4, 20)
        are_numbered = np.ptp(values) < 2 * len(values) and (is_named or 4 * len(values) <= known)
        if np.count_nonzero(values % 1) > fractions or (len(values) > most and not are_numbered):
            return f"measurements, with {len(column.counts):,} different values"
    if is_named:
        return ""
    kind = "flags" if {"<", ">"} & column.counts.keys() else infer_kind(column)
    is_unique = len(column.tally) == len(column.texts) > 2
    return kind if kind not in (NUMBER, CATEGORY, TOO_MANY) else IDENTIFIERS * is_unique


def holds_ids(column: ColumnTexts) -> bool:
    """By its name, or by one like `userid` over many values without fractions."""
    is_like = headings.LIKE_ID.fullmatch(column.name) and not column.has_fractions
    return headings.names_ids(column.name) or bool(is_like and len(column.counts) > 20)


def _identifies_rows(column: ColumnTexts) -> bool:
    if holds_ids(column):
        return len(column.counts) > 1 and is_varied(column)
    if headings.names_rows(column.name):
        return len(column.tally) == len(column.texts) and all(map(str.isdecimal, column.texts))
    if len(column.texts) <= MOST_CATEGORIES:
        return False
    if headings.words(column.name)[-1:] in (("number",), ("no",), ("key",)):
        return len(column.tally) == len(column.texts)
    # Whole numbers in order: anywhere if they count, and with gaps at the table's left edge.
    is_first = column.name in column.grid.header[: 1 + len(column.grid.unnamed)]
    is_ordered = is_first and abs(np.sign(np.diff(column.plain)).sum()) == len(column.texts) - 1
    return bool(is_ordered and not column.has_fractions) or counts_rows(column.texts)


def _has_more_digits(column: ColumnTexts, grades: frozenset[str]) -> bool:
    """Beside only 0 and words, as a dipstick gives them, 2+ is not "at least 2"."""
    return any(re.search("[1-9]", text) for text in column.counts.keys() - grades)


def _odd_wordings(column: ColumnTexts) -> list[str]:
    """The texts that are not in the notation. A number with letters is, if they are a unit."""
    words = [text for text in column.others if not column.is_no_number(text)]
    if len(words) == 0 and not column.plain_texts:
        return list(column.others)
    found = {text: n for text in words if (n := column.notation(text)) and not n.is_reversed}
    if not any(notation.is_open for notation in found.values()):
        found = {text: notation for text, notation in found.items() if not is_braced(text)}
    lettered = {text: n.unit for text, n in found.items() if any(map(str.isalpha, n.unit))}
    units = set(lettered.values())
    are_known = all(map(KNOWN_UNIT.fullmatch, units))
    is_measured = any(_MEASURED.search(text) or (are_known and "." in text) for text in lettered)
    if (len(units) == 1 or (are_known and is_varied(column))) and (
        is_measured or len(lettered) > 10
    ):
        lettered = {}
    return [text for text in words if text not in found or text in lettered]


def _is_meant_as_numbers(column: ColumnTexts, odd: list[str]) -> bool:
    """Whether the `odd` texts are faults in a column of numbers, and not its categories or text."""
    counts = column.counts
    numbers = [text for text in counts.keys() - odd if not column.is_no_number(text)]
    if not numbers:
        return any(text[0] in "<>≤≥" for text in odd) and all(map(re.compile(r"\d").search, odd))
    is_few = len(odd) <= _FEW_WORDINGS
    if is_few and any(map(_BOUND.fullmatch, odd)):
        return True
    are_whole = all(text.lstrip("-").isdecimal() for text in numbers)
    if not are_whole and all(map(is_date, odd)):
        return True  # What a spreadsheet makes of ranges.
    are_sets = all("|" in text or is_braced(text) for text in odd)
    is_repeated = min(counts[text] for text in odd) > 1
    is_repetitive = sum(counts.values()) > 10 * len(counts)
    if len(numbers) <= 12 and (is_repeated or (are_whole and (are_sets or is_repetitive))):
        return column.has_fractions
    is_most = 2 * sum(counts[text] for text in numbers) >= sum(counts.values())
    return (is_few and len(numbers) >= len(odd)) or (is_most and not are_whole)


def _kind_of_words(column: ColumnTexts) -> str:
    singles = [text for text in column.counts if "|" not in text and not is_braced(text)]
    distinct, known = len(set(map(name_key, singles))), sum(column.counts.values())
    if column.declared is None:
        if is_prose(singles) and (2 * distinct > known or distinct > MOST_CATEGORIES):
            return FREE_TEXT
        if distinct >= 10 and distinct > 0.8 * known:
            return IDENTIFIERS
    return CATEGORY if distinct <= MOST_CATEGORIES else TOO_MANY
