"""Names of classes, categories and columns, and the ways to say "unknown"."""

import re
import unicodedata
from collections.abc import Iterable, Sequence
from decimal import Decimal
from functools import lru_cache, partial

from race_tui.support.errors import InputError
from race_tui.support.text import quoted
from race_tui.table.notation.numbers import AMBIGUOUS_NUMBER, format_number
from race_tui.table.table import OTHER

LOOSE_OR = re.compile("[/,;#]| or ")
"""How people write a set of classes without knowing the notation."""

CONTROL_PICTURES = {
    **{code: 0x2400 + code for code in range(32) if chr(code) not in "\t\n\r"},
    **dict.fromkeys(range(0x7F, 0xA0), 0xFFFD),
}
"""For `str.translate`: a visible sign for each control character, which a terminal would obey."""

_UNKNOWN = frozenset(
    ("", "?", "na", "n/a", "n.a.", "#n/a", "<na>", "nan", "null", "none", "-", "--", "–", "—", ".")
)
_NUMBER = re.compile(r"[+-]?[0-9]*\.?[0-9]+(e[+-]?[0-9]{1,3})?")
_WHOLE_WITH_ZEROS = re.compile(r"(-?[0-9]+)[.,]00?")
_SCIENTIFIC = re.compile(r"-?[0-9](\.[0-9]+)?e\+0[0-9]")
_SPREADSHEET_ERROR = re.compile(r"#[A-Z/0]{3,12}!|#NAME\?|#{4,}|Err:5[0-9]{2}")
_JSON_OBJECT = re.compile(r"""\[?\{\s*(?:"[^"]*"|'[^']*')\s*:""")
_MEMBER = re.compile(r'\s*(?:"((?:[^"]|"")*)"\s*|([^,;|]*))([,;|]|\Z)')


def plain_name(text: str) -> str:
    """`text` without outer spaces, and `1` for `1.0` and `1.000e+00`, as tools write it."""
    text = text.strip()
    if _SCIENTIFIC.fullmatch(text):
        return format_number(float(text))
    whole = _WHOLE_WITH_ZEROS.fullmatch(text)
    return whole[1] if whole else text


@lru_cache(maxsize=4096)
def name_key(text: str) -> str:
    """Spellings of one name share a key."""
    spaced = " ".join(text.replace("−", "-").replace("\u200b", "").split())
    if not spaced.isprintable():
        spaced = spaced.translate(CONTROL_PICTURES)
    return unicodedata.normalize("NFKC", plain_name(spaced).casefold())


def value_key(text: str) -> str | Decimal:
    """Spellings of one word or number share a key: `-99.9`, `-99,9` and `-099.90`."""
    key = name_key(text)
    number = key if AMBIGUOUS_NUMBER.fullmatch(key) else key.replace(",", ".")
    return Decimal(number) if _NUMBER.fullmatch(number) else key


def is_unknown(text: str) -> bool:
    return text.strip().casefold() in _UNKNOWN


def is_prose(texts: Sequence[str]) -> bool:
    return sum(len(text.split()) for text in texts) > 3 * len(texts)


def match_name(text: str, names: Iterable[str]) -> str | None:
    """The name that `text` spells exactly, else the only one it spells up to case and spaces."""
    names = tuple(names)
    if text.strip() in names:
        return text.strip()
    key = name_key(text)
    matches = [name for name in names if name_key(name) == key]
    return matches[0] if len(matches) == 1 else None


def match_name_or_position(text: str, names: Sequence[str]) -> str | None:
    """Positions count from 1. A name needs none of the single quotes that its file gives it."""
    by_position = {str(at): name for at, name in enumerate(names, 1)}
    return (
        match_name(text, names) or by_position.get(text.strip()) or match_name(f"'{text}'", names)
    )


def unused_name(name: str, taken: Sequence[str]) -> str:
    """`name`, with underscores added until it differs from all the `taken` ones."""
    while match_name(name, taken):
        name += "_"
    return name


def sorted_names(names: Iterable[str]) -> list[str]:
    """Natural order: `m2` before `m10`, and `OTHER` last."""
    padded = partial(re.compile("[0-9]+").sub, lambda digits: digits[0].zfill(40))
    return sorted(names, key=lambda name: (name == OTHER, padded(name.casefold()), name))


def is_braced(text: str) -> bool:
    return text.startswith("{") and text.endswith("}")


def is_json_object(text: str) -> bool:
    return _JSON_OBJECT.match(text) is not None


def split_names(text: str) -> list[str]:
    """The names in `a`, `a|b`, `{a, "b, c"}` or `["a", "b"]`, in the order written."""
    text = text.strip()
    if is_json_object(text):
        raise InputError(f"{quoted(text)} is a JSON object, not a name or a set of names")
    if _SPREADSHEET_ERROR.fullmatch(text):
        raise InputError(f"{quoted(text)} is a spreadsheet's error, not a value")
    is_list = text.startswith(("['", '["')) and text.endswith(("']", '"]'))
    if not (is_braced(text) or is_list):
        names = text.split("|")
        if len(names) > 1 and "?" in map(str.strip, names):
            raise InputError(f"{quoted(text)} mixes names with ?; write only names, or only ?")
    else:
        names = []
        for member in _MEMBER.finditer(text[1:-1]):
            bare = (member[2] or "").strip()
            if len(bare) > 2 and bare[0] == bare[-1] == "'":  # As Python prints a set.
                bare = bare[1:-1]
            names.append(bare if member[1] is None else member[1].replace('""', '"'))
            if not member[3]:
                break
    if not all(name.strip() for name in names):
        raise InputError(f"{quoted(text)} holds an empty name; write a|b or {{a, b}}")
    return [plain_name(name) for name in names]


def braced(names: Iterable[str]) -> str:
    """The notation that holds any names at all."""
    members = (
        '"' + name.replace('"', '""') + '"' if re.search("[,;|\"']", name) else name
        for name in names
    )
    return "{" + ", ".join(members) + "}"
