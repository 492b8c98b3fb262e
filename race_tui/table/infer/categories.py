"""A column of texts to a category feature or the label."""

from collections.abc import Collection, Container, Iterator, Sequence
from itertools import chain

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
    # A source may declare both `a` and `A`. Otherwise, spellings of one name count once.
    exact, stated = {*first, *last}, {name_key(name): name for name in reversed([*first, *last])}
    spellings, members = dict(stated), {}
    place = f"{column.grid.source}, column {quoted(column.name)}"
    what = "classes" if is_label else "categories"
    for text in column.tally:
        found = _members(column, text, stated, is_label)
        members[text] = [n if n in exact else spellings.setdefault(name_key(n), n) for n in found]
        if is_declared and len(spellings) - (OTHER in spellings) > len(stated):
            cause = f"{quoted(text)} is not among the declared values ({listed(last or first)})"
            fix = means_fix(column.name, text, "NAME", "one of them, or ?", is_example=True)
            raise column.refusal(text, cause, [fix, *[class_fix(text)] * is_label])
        limits.require_within(len(spellings), limits.MAX_CLASSES, what, place)
    Questions(_label_questions(column, spellings, stated) if is_label else ()).refuse()
    met = dict.fromkeys([*first, *chain(*members.values()), *last])
    names = [name for name in met if is_label or name != OTHER]
    is_needed = OTHER in met or (not is_declared and [] in members.values())
    names += [OTHER] * (not is_label and (is_needed or bool(like and OTHER in like.categories)))
    limits.require_category_flags(len(column.texts) * len(names), column.grid.source)
    number = {name: at for at, name in enumerate(names)}
    patterns = np.zeros((len(members), len(names)), dtype=bool)
    for at, each in enumerate(members.values()):
        patterns[at, [number[name] for name in each] or slice(None)] = True
    position = {text: at for at, text in enumerate(members)}
    codes = np.array(list(map(position.__getitem__, column.texts)), dtype=np.intp)
    blank = np.array([not each for each in members.values()])[codes]
    return CategoryColumn(column.name, tuple(names), patterns[codes], blank, is_declared)


def _members(column: ColumnTexts, text: str, stated: Container[str], is_label: bool) -> list[str]:
    """The names that a cell allows; none if it is unknown."""
    meant = column.meanings.of(text)
    key = name_key(meant)
    # These words for unknown may also be names. Python writes a missing label as None.
    is_none = key == "none" and (not is_label or (meant != "None" and bool(_words(column))))
    if (key in stated and key != "?") or is_none or (key == "-" and "+" in column.tally):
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


def _label_questions(
    column: ColumnTexts, keys: Collection[str], stated: Container[str]
) -> Iterator[InputError]:
    """`cat/dog`, `cat.` and `TBD` beside `cat` and `dog` are probably no classes of their own."""
    for text, count in column.tally.items():
        key, parts = name_key(text), LOOSE_OR.split(text.strip("[]").rstrip(".?"))
        is_stated = column.meanings.stated(text) or key in stated
        if is_stated or is_braced(text) or isinstance(text, PointText):
            continue
        may_be_unknown = (
            (text == "None" and any(map(str.istitle, _words(column))))
            or (text == "-" and key not in keys and count > len(column.texts) / 2)
            or (key in _NOT_YET and len(keys) > 2)
        )
        if may_be_unknown or (parts != [text] and all(name_key(n) in keys for n in (text, *parts))):
            meant = "?" if may_be_unknown else "|".join(map(str.strip, parts))
            fixes = [means_fix(column.name, text, meant, "if it means that"), class_fix(text)]
            cause = f"{quoted(text)} may be a class, or mean {meant.replace('?', 'unknown')}"
            yield column.refusal(text, cause, fixes)


def class_fix(name: str) -> Fix:
    return Fix("classes", braced([name])[1:-1], "if it is a class")
