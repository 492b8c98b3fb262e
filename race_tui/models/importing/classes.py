"""The classes that users' own models name, checked against their table's."""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from difflib import get_close_matches
from functools import cache
from typing import NamedTuple, Self

from race_tui.models.pool import Pool
from race_tui.support.errors import Fix, InputError
from race_tui.support.text import listed, quoted
from race_tui.table.limits import MAX_CLASSES, require_within
from race_tui.table.notation.names import braced, name_key, plain_name, sorted_names
from race_tui.table.table import Table

_MOST_FIXES = 4


class _TableAndPool(NamedTuple):
    table: Table
    pool: Pool


class OwnModels(_TableAndPool):
    """The models of a race, and the table with the classes and categories that they bring.

    It unpacks as `table, pool`. `notes` has a line for each thing that was decided on the way.
    """

    notes: tuple[str, ...] = ()

    def noting(self, notes: Iterable[str]) -> Self:
        noted = type(self)(*self)
        noted.notes = (*self.notes, *notes)
        return noted


@dataclass(frozen=True)
class Mention:
    """Where a file first names a class, and what else could settle a doubt about it."""

    place: str
    fixes: Sequence[Fix] = ()


def with_classes(
    table: Table,
    of_models: Sequence[Iterable[str]],
    source: str,
    mention_of: Callable[[str], Mention] | None = None,
) -> Table:
    """Add the classes that only the models name, unless they look like other spellings.

    `mention_of` is for files, whose words can be given a meaning.
    """
    key_of, spelling = cache(name_key), dict[str, str]()
    models: list[list[str]] = []
    for names in of_models:
        keys = {key_of(name): name for name in names}
        spelling |= {key: plain_name(name) for key, name in keys.items() if key not in spelling}
        models.append(list(keys))
        require_within(len(spelling), MAX_CLASSES, "classes", source)
    mentions = Counter(key for keys in models for key in keys)
    known = {key_of(name): name for name in table.classes}
    new = [key for key in spelling if key not in known]
    if known:
        doubtful = _doubtful(table, known, new, mentions, min(2, len(models)))
        cause = f"is not among the table's, which are {listed(table.classes)}"
    else:
        # Only the other models show that one writes 0 and 1 for ham and spam.
        alone = (own for own in models if len(own) > 1 and all(mentions[k] == 1 for k in own))
        doubtful = next(alone, []) if len(models) > 1 else []
        known = {key: name for key, name in spelling.items() if key not in doubtful}
        cause = "and the rest of this model's are named by no other model"
    if doubtful:
        names = [spelling[key] for key in doubtful]
        mention = mention_of(names[0]) if mention_of else Mention(source)
        fixes = [*(meaning_fixes(names, list(known.values())) if mention_of else ())]
        # A model that shares no class with the table writes the same classes in another way.
        if all(known.keys() & own for own in models if len(own) > 1 and doubtful[0] in own):
            when = "if it is one more class" if len(names) == 1 else "if they are more classes"
            fixes.append(Fix("classes", braced(names)[1:-1], when))
        message = f"{mention.place}: the class {quoted(names[0])} {cause}"
        raise InputError(message, fixes=[*fixes, *mention.fixes])
    return table.with_column(table.label.with_categories(spelling[key] for key in new))


def meaning_fixes(words: Sequence[str], classes: Sequence[str]) -> list[Fix]:
    """Ways to say which class each word stands for. Codes are proposed in sorted order."""
    words, classes = sorted_names(words), sorted_names(classes)
    free = [name for name in classes if name not in words] or ["CLASS"]
    fixes = []
    for at, word in enumerate(words[:_MOST_FIXES]):
        close = get_close_matches(word, classes, 1)
        meant = close[0] if close else free[at % len(free)]
        when = "if it stands for that class"
        fixes.append(Fix("means", f"{word}={meant}", when, is_example=not close))
    return fixes


def _doubtful(
    table: Table, known: dict[str, str], new: list[str], mentions: Counter[str], enough: int
) -> list[str]:
    """Those of the `new` classes that may be misspellings or codes of `known` ones."""
    unnamed = sum(key not in mentions for key in known)
    if len(known) < 2:
        return new if unnamed and len(new) > 1 else []
    # Among many classes, a rare one may go unnamed by every model.
    is_mismatch = 10 * unnamed > len(known) or 3 * unnamed > len(new)
    widespread = [key for key in new if mentions[key] >= enough]
    if is_mismatch or not widespread or not table.label.blank.any():
        return new
    # The table shows only some of the classes, so a rare name is suspect only if it is a near miss.
    sure = [*known, *widespread]
    rare = (key for key in new if mentions[key] < enough and not key[-1].isdigit())
    return [key for key in rare if get_close_matches(key, sure, 1, 0.75)]
