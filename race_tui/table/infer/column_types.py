"""What a column is, from its name and its cells."""

import re
from collections.abc import Sequence

from race_tui.table.infer.samples import is_prose
from race_tui.table.infer.texts import ColumnTexts
from race_tui.table.notation.dates import is_date
from race_tui.table.notation.intervals import is_numeric
from race_tui.table.notation.names import is_braced, is_json_object, match_name, name_key
from race_tui.table.notation.phrases import KNOWN_UNIT

NUMBER = "number"
CATEGORY = "category"
ROW_NUMBERS = "row numbers"
FREE_TEXT = "free text"
TOO_MANY = "too many different values"

_MOST_CATEGORIES = 100
_ID_NAME = re.compile(r"(?i:(.*[\W_])?(id|uuid|identifier)|id[\W_].*)|.*[a-z](Id|ID)")
_COUNTER_NAME = re.compile(r"#|n[or]\.?|index|idx|row|row ?(number|names?)|unnamed: 0", re.I)
_REMARK_NAME = re.compile(r"notes|comments?|remarks?", re.I)
_TEXT_NAME = re.compile(rf"name|note|text|description|url|{_REMARK_NAME.pattern}", re.I)
_END_NAME = re.compile(r"(.+?)[._ ](min|max|low|high|lower|upper)", re.I)
_OTHER_END = {"min": "max", "low": "high", "lower": "upper"}
_NEARLY_A_NUMBER = re.compile(
    r"(?!.*[0-9](?:st|nd|rd|th)\b)(?:"
    r"(?:[<>≤≥~≈]=?|(?:under|over|above|below|(?:less|more) than|up to|about|approx\.?|ca\.) )"
    r" ?\S{0,4}[0-9].{0,24}"
    r"|[^0-9]{0,16}[0-9][\w,.]*(?: \w+)? (?:[-–]|to) [^\s0-9]{0,4} ?[0-9].{0,24}"
    r"|[0-9.]+ \([0-9.]+ ?[-–,] ?[0-9.]+\))",
    re.IGNORECASE,
)
"""A bound, a range or a rough number, in a wording that the reader does not know."""
_GRADES = frozenset({"1+", "2+", "3+", "4+"})
_TITRE_BOUND = re.compile(r"[<>≤≥]=? ?1:[0-9]+")
"""It shows that the 1:20 beside it is a dilution, and no time of day."""


def default_id(names: Sequence[str]) -> str | None:
    return match_name("id", names) or match_name("row id", names)


def end_pairs(names: Sequence[str]) -> dict[str, tuple[str, str]]:
    """Each `x` that is written as two columns, such as `x.min` and `x.max`."""
    found = [end for name in names if (end := _END_NAME.fullmatch(name))]
    ends = {(name_key(end[1]), end[2].lower()): end for end in found}
    pairs = {
        low[1]: (low[0], ends[stem, _OTHER_END[side]][0])
        for (stem, side), low in ends.items()
        if (stem, _OTHER_END.get(side)) in ends
    }
    return {stem: pair for stem, pair in pairs.items() if stem not in names}


def infer_kind(column: ColumnTexts) -> str:
    """NUMBER, CATEGORY, or the reason to set the column aside.

    A column that is meant as numbers is NUMBER even with words in it, so that they are refused.
    """
    name, others = column.name, column.others
    if not others and not column.plain_texts:
        if _TEXT_NAME.fullmatch(name):
            return FREE_TEXT
        has_none = any(text.casefold() == "none" for text in column.texts)
        return CATEGORY if column.declared or has_none else NUMBER
    if any(map(is_json_object, others)):
        return FREE_TEXT
    if not column.plain_texts and all(map(is_braced, others)):
        return CATEGORY
    if _COUNTER_NAME.fullmatch(name) and _counts_rows(column.texts):
        return ROW_NUMBERS
    if _ID_NAME.fullmatch(name) and (_is_varied(column) or len(column.counts) > _MOST_CATEGORIES):
        return "identifiers"
    if name in column.grid.numeric:
        return NUMBER
    if _holds_grades(column):
        return CATEGORY
    if column.declared is not None:
        return _declared_kind(column)
    words = [text for text in others if not _is_sure_number(text, column)]
    return _kind_with_words(column, words) if words else NUMBER


def _holds_grades(column: ColumnTexts) -> bool:
    """As a dipstick gives them: 0 or words, and 1+ to 4+. There 2+ is not "at least 2"."""
    if len(grades := _GRADES.intersection(column.others)) < 2:
        return False
    return not any(re.search("[1-9]", text) for text in column.counts.keys() - grades)


def _is_sure_number(text: str, column: ColumnTexts) -> bool:
    """Whether the text can only be a number. `3 Musketeers` may be a name, and `{4}` is one."""
    notation = column.notation(text)
    if notation is None or is_braced(text):
        return False
    has_letters = notation.flag or any(map(str.isalpha, notation.unit)) or text[-1].isalpha()
    return not has_letters or column.meanings.stated(text) is not None


def _declared_kind(column: ColumnTexts) -> str:
    """Declared values are categories, unless they are ranges."""
    notations = [column.notation(text) for text in column.others if not column.is_no_number(text)]
    if all(notations) and any(notation and notation.is_open for notation in notations):
        return NUMBER
    return CATEGORY if len(column.counts) <= _MOST_CATEGORIES else TOO_MANY


def _kind_with_words(column: ColumnTexts, words: list[str]) -> str:
    counts = column.counts
    numbers = counts.keys() - set(words)
    dates = sum(counts[text] for text in words if is_date(text))
    has_ranges = not numbers.isdisjoint(column.others) or any(map(_TITRE_BOUND.fullmatch, words))
    if 2 * dates > sum(counts.values()) and not has_ranges and len(numbers) < 3:
        return "dates"
    is_text_name = _TEXT_NAME.fullmatch(column.name) and _is_varied(column)
    if is_text_name or _REMARK_NAME.fullmatch(column.name):
        return FREE_TEXT
    if (dates and numbers) or _is_meant_as_numbers(column, words, numbers):
        return NUMBER
    return _kind_of_words(counts)


def _is_varied(column: ColumnTexts) -> bool:
    return 2 * len(column.counts) > sum(column.counts.values())


def _counts_rows(texts: Sequence[str]) -> bool:
    first = 0 if texts[0] == "0" else 1
    return all(text == str(at) for at, text in enumerate(texts, first))


def _is_meant_as_numbers(column: ColumnTexts, words: list[str], numbers: set[str]) -> bool:
    """Whether a column of both `words` and `numbers` is measurements, and not categories."""
    counts = column.counts
    # 1|2 is a set of categories whose names are numbers.
    if all("|" in word or is_braced(word) for word in words):
        return len(numbers) > 20 or not all(text.lstrip("-").isdecimal() for text in numbers)
    # A bound such as <LOQ is no category.
    if numbers and any(word[0] in "<≤" for word in words):
        return True
    worded = _measurements(column, words) | set(filter(_NEARLY_A_NUMBER.fullmatch, words))
    # Beside <=0.25/4.75, the dose of two drugs, 1/19 is no category; nor is 1:40 beside <1:10.
    if shapes := set(map(_shape, worded)):
        worded |= {word for word in words if _shape(word) in shapes}
    rest = [word for word in words if word not in worded and not column.is_no_number(word)]
    if not numbers and not worded:
        return False
    has_fraction = any(is_numeric(text) and not text.isdecimal() for text in numbers)
    return (
        len(numbers) >= len(rest)
        or len(numbers) + len(worded) > len(rest)
        or 2 * sum(counts[text] for text in numbers) >= sum(counts.values())
        or (has_fraction and len(rest) <= 4)
    )


def _shape(word: str) -> str:
    """The word without its bound's sign, and with 0 for each number."""
    return re.sub("[0-9.,]*[0-9]", "0", word.lstrip("<>≤≥= "))


def _measurements(column: ColumnTexts, words: list[str]) -> set[str]:
    """The words that are numbers with a unit, such as `12 kg` and `18-24 years`.

    `2D` beside `3D` is no measurement, and nor is `12 Oak Street`.
    """
    found = {word: notation for word in words if (notation := column.notation(word))}
    units = {notation.unit for notation in found.values()}
    is_one_scale = len(units) <= min(3, len(found) / 2) or all(
        not unit or KNOWN_UNIT.fullmatch(unit) for unit in units
    )
    is_measured = len(found) > 10 or any(
        re.search(r"[0-9] |[0-9][.,][0-9]|[-<>+$€£]", word) for word in found
    )
    if is_one_scale and is_measured:
        return set(found)
    return {word for word, notation in found.items() if notation.is_open and not notation.flag}


def _kind_of_words(counts: dict[str, int]) -> str:
    singles = [text for text in counts if "|" not in text and not is_braced(text)]
    known = sum(counts.values())
    distinct = len({name_key(text) for text in singles})
    if is_prose(singles) and (2 * distinct > known or distinct > _MOST_CATEGORIES):
        return FREE_TEXT
    if distinct >= 10 and distinct > 0.8 * known:
        return "identifiers"
    return CATEGORY if distinct <= _MOST_CATEGORIES else TOO_MANY
