"""A column of texts to a category feature or the label."""

from collections.abc import Sequence

import numpy as np

from race_tui.support.errors import Fix, InputError, Questions
from race_tui.support.text import listed, quoted
from race_tui.table import limits
from race_tui.table.infer.texts import ColumnTexts
from race_tui.table.notation.meanings import means_fix
from race_tui.table.notation.names import (
    LOOSE_OR,
    braced,
    is_braced,
    is_unknown,
    name_key,
    plain_name,
    split_names,
)
from race_tui.table.notation.numbers import PointText
from race_tui.table.table import OTHER, CategoryColumn

_NOT_YET = frozenset(["tbd", "todo", "skip", "unsure", "unlabelled", "unlabeled"])


class _Names:
    """The categories met so far, in order. Spellings of one name count once."""

    def __init__(self, stated: Sequence[str]) -> None:
        self.positions: dict[str, int] = {}
        self._exact = frozenset(stated)  # A source may declare both `a` and `A`.
        self._spellings = {name_key(name): name for name in reversed(stated)}
        self.stated_keys = frozenset(self._spellings)

    def add(self, name: str) -> int:
        if name not in self._exact:
            name = self._spellings.setdefault(name_key(name), name)
        return self.positions.setdefault(name, len(self.positions))

    def __contains__(self, name: str) -> bool:
        return name_key(name) in self._spellings


def read_categories(
    column: ColumnTexts,
    *,
    like: CategoryColumn | None = None,
    classes: Sequence[str] | None = None,
) -> CategoryColumn:
    """Categories start with those of `like`. For the label, `classes` are more that it has."""
    is_label = classes is not None
    first = like.named if like else ()
    own = [name for name in column.declared or () if column.meanings.of(name) not in ("", "?")]
    last = [plain_name(column.meanings.of(name)) for name in (*own, *(classes or ()))]
    is_declared = bool(column.declared) or (like is not None and like.declared)
    names = _Names([*first, *last])
    for name in first:
        names.add(name)
    members: dict[str, list[str]] = {}
    place = f"{column.grid.source}, column {quoted(column.name)}"
    what = "classes" if is_label else "categories"
    for text in column.tally:
        members[text] = _members(column, text, names, is_label)
        for name in members[text]:
            if is_declared and name not in names and name != OTHER:
                cause = f"{quoted(text)} is not among the declared values ({listed(last or first)})"
                fix = means_fix(column.name, text, "NAME", "one of them, or ?", is_example=True)
                raise column.refusal(text, cause, [fix, *[class_fix(text)] * is_label])
            if name != OTHER or is_label:
                names.add(name)
        limits.require_within(len(names.positions), limits.MAX_CLASSES, what, place)
    if is_label:
        _require_no_variants(column, names)
    for name in last:
        names.add(name)
    limits.require_within(len(names.positions), limits.MAX_CLASSES, what, place)
    is_needed = any(not each or OTHER in each for each in members.values())
    if not is_label and ((is_needed and not is_declared) or (like and OTHER in like.categories)):
        names.add(OTHER)
    limits.require_category_flags(len(column.texts) * len(names.positions), column.grid.source)
    patterns = np.zeros((len(members), len(names.positions)), dtype=bool)
    for at, each in enumerate(members.values()):
        patterns[at, list(map(names.add, each)) if each else slice(None)] = True
    position = {text: at for at, text in enumerate(members)}
    codes = np.array(list(map(position.__getitem__, column.texts)), dtype=np.intp)
    blank = np.array([not each for each in members.values()])[codes]
    return CategoryColumn(column.name, tuple(names.positions), patterns[codes], blank, is_declared)


def _members(column: ColumnTexts, text: str, names: _Names, is_label: bool) -> list[str]:
    """The names that a cell allows; none if it is unknown."""
    meant = column.meanings.of(text)
    key = name_key(meant)
    # These words for unknown may also be names. Python writes a missing label as None.
    is_none = key == "none" and (not is_label or (meant != "None" and bool(_words(column))))
    if (key in names.stated_keys and key != "?") or is_none or (key == "-" and "+" in column.tally):
        return [plain_name(meant)]
    if is_unknown(meant):
        return []
    if isinstance(text, PointText) and ", " in text:
        meant = f"{{{text[1:-1]}}}"  # A stored list of two numbers.
    try:
        members = split_names(meant)
    except InputError as error:
        fix = means_fix(column.name, text, "A|B", "the names that it allows", is_example=True)
        unknown = Fix("missing", text, "if the value is unknown")
        raise column.refusal(text, error.message, [fix, unknown]) from None
    return members if len(members) == 1 else [column.meanings.of(name) for name in members]


def _words(column: ColumnTexts) -> list[str]:
    return [name for name in column.others if name[0].isalpha() and name not in ("True", "False")]


def _require_no_variants(column: ColumnTexts, names: _Names) -> None:
    """`cat/dog`, `cat.` and `TBD` beside `cat` and `dog` are probably no classes of their own."""
    questions = Questions()
    for text in column.tally:
        is_stated = column.meanings.stated(text) or name_key(text) in names.stated_keys
        parts = [part.strip() for part in LOOSE_OR.split(text.strip("[]").rstrip(".?"))]
        if is_stated or is_braced(text) or isinstance(text, PointText):
            continue
        is_like_a_class = text == "None" and any(map(str.istitle, _words(column)))
        is_like_a_class |= (
            text == "-" and text not in names and column.tally[text] > len(column.texts) / 2
        )
        if is_like_a_class or (name_key(text) in _NOT_YET and len(names.positions) > 2):
            questions.append(_question(column, text, "?"))
        elif parts != [text] and text in names and all(part in names for part in parts):
            questions.append(_question(column, text, "|".join(parts)))
    questions.refuse()


def _question(column: ColumnTexts, text: str, meant: str) -> InputError:
    fixes = [means_fix(column.name, text, meant, "if it means that"), class_fix(text)]
    cause = f"{quoted(text)} may be a class, or mean {meant.replace('?', 'unknown')}"
    return column.refusal(text, cause, fixes)


def class_fix(name: str) -> Fix:
    return Fix("classes", braced([name])[1:-1], "if it is a class")
