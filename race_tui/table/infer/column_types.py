"""What a column is, from its name and its cells."""

import re
from collections import Counter
from collections.abc import Sequence

from race_tui.table.notation.names import is_braced, is_unknown, match_name, name_key
from race_tui.table.notation.numbers import PLAIN_NUMBER, is_date, is_numeric

NUMBER = "number"
CATEGORY = "category"
ROW_NUMBERS = "row numbers"

_MOST_CATEGORIES = 100
_ID_NAME = re.compile(r"(?i:(.*[\W_])?(id|uuid|identifier)|id[\W_].*)|.*[a-z](Id|ID)")
_COUNTER_NAME = re.compile(r"#|n[or]\.?|index|idx|row|row ?(number|names?)|unnamed: 0", re.I)
_REMARK_NAME = re.compile(r"notes|comments?|remarks?", re.I)
_TEXT_NAME = re.compile(rf"name|note|text|description|url|{_REMARK_NAME.pattern}", re.I)
_END_NAME = re.compile(r"(.+?)[._ ](min|max|low|high|lower|upper)", re.I)
_OTHER_END = {"min": "max", "low": "high", "lower": "upper"}
_WITH_UNIT = re.compile(r"(.*[0-9\])+]) ?((?:[^\W\d_]|°)[^\s\d]{0,11}[23]?)")


def default_label(names: Sequence[str]) -> str:
    return match_name("label", names) or match_name("class", names) or names[-1]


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


def known_counts(texts: Sequence[str], missing: frozenset[str]) -> dict[str, int]:
    """How often each text that says something occurs, in order of first appearance."""
    return {
        text: count
        for text, count in Counter(texts).items()
        if not is_unknown(text) and not (missing and name_key(text) in missing)
    }


def without_unit(text: str) -> tuple[str, str] | None:
    """`12 kg` as `12` and `kg`."""
    found = _WITH_UNIT.fullmatch(text) if len(text) < 80 else None
    return (found[1], found[2]) if found and is_numeric(found[1]) else None


def infer_kind(
    name: str, texts: Sequence[str], missing: frozenset[str], *, nominal: bool = False
) -> str:
    """NUMBER, CATEGORY, or the reason to set the column aside.

    A column that is meant as numbers is NUMBER even with words in it, so that they are refused.
    """
    counts = known_counts(texts, missing)
    known = sum(counts.values())
    if not counts:
        if _TEXT_NAME.fullmatch(name):
            return "free text"
        has_none = any(text.casefold() == "none" for text in texts)
        return CATEGORY if nominal or has_none else NUMBER
    if all(map(is_braced, counts)):
        return CATEGORY
    is_varied = 2 * len(counts) > known
    if _COUNTER_NAME.fullmatch(name) and _counts_rows(texts):
        return ROW_NUMBERS
    if _ID_NAME.fullmatch(name) and (is_varied or len(counts) > _MOST_CATEGORIES):
        return "identifiers"
    words = [text for text in counts if not is_numeric(text)]
    if nominal and (words or all(map(PLAIN_NUMBER.fullmatch, counts))):
        return CATEGORY if len(counts) <= _MOST_CATEGORIES else "too many different values"
    if not words:
        return NUMBER
    dates = sum(counts[text] for text in words if is_date(text))
    numbers = counts.keys() - set(words)
    if 2 * dates > known and all(map(PLAIN_NUMBER.fullmatch, numbers)) and len(numbers) < 3:
        return "dates"
    if _REMARK_NAME.fullmatch(name) or (_TEXT_NAME.fullmatch(name) and is_varied):
        return "free text"
    if _is_meant_as_numbers(counts, words, numbers) or (dates and numbers):
        return NUMBER
    return _kind_of_words(counts)


def _counts_rows(texts: Sequence[str]) -> bool:
    first = 0 if texts[0] == "0" else 1
    return all(text == str(at) for at, text in enumerate(texts, first))


def _is_meant_as_numbers(counts: dict[str, int], words: list[str], numbers: set[str]) -> bool:
    # 1|2 is a set of categories whose names are numbers.
    if all("|" in word or is_braced(word) for word in words):
        return len(numbers) > 20 or not all(text.lstrip("-").isdecimal() for text in numbers)
    # A number in quotes, a rough one or a bound such as <LOQ is no category.
    numbers = numbers | {word for word in words if is_numeric(word.strip("'\"=~≈"))}
    if numbers and any(word[0] in "<≤" for word in words):
        return True
    measured = {word for word in words if without_unit(word)}
    # 2D, 3D and 1st, 2nd are categories; 12 kg and 1.5kg are not.
    if len(measured) > 10 or any(re.search(r"[0-9] |[0-9][.,][0-9]", word) for word in measured):
        numbers = numbers | measured
    others = len(counts) - len(numbers)
    has_fraction = any(not text.isdecimal() for text in numbers - measured)
    return (
        len(numbers) >= others
        or 2 * sum(counts[text] for text in numbers) >= sum(counts.values())
        or (has_fraction and others <= 4)
    )


def _kind_of_words(counts: dict[str, int]) -> str:
    singles = [text for text in counts if "|" not in text and not is_braced(text)]
    known = sum(counts.values())
    distinct = len({name_key(text) for text in singles})
    is_prose = sum(len(text.split()) for text in singles) > 3 * len(singles)
    if is_prose and (2 * distinct > known or distinct > _MOST_CATEGORIES):
        return "free text"
    if distinct >= 10 and distinct > 0.8 * known:
        return "identifiers"
    return CATEGORY if distinct <= _MOST_CATEGORIES else "too many different values"
