"""Which columns of a file of predictions are models, and why the others are not."""

from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field

import numpy as np

from race_tui.models.importing.predictions import headings
from race_tui.models.importing.predictions.columns import FileColumn
from race_tui.models.importing.predictions.doubts import (
    TRUTH_OR_MODEL,
    doubt,
    errs_like_a_model,
    require_no_model,
    require_no_odd_one,
)
from race_tui.models.importing.predictions.groups import Group, find_groups
from race_tui.models.importing.predictions.spellings import Spellings, is_sentence
from race_tui.table.align import names_rows
from race_tui.table.notation.names import match_name, name_key
from race_tui.table.table import Table

_SCORE_WORDS = headings.PROBABILITY | headings.LOGIT | headings.CONFIDENCE

TRUTH = "the true labels"
SCORES = "scores"
_COPIES = "copies of the table's columns"
_BOOKKEEPING = "ids, folds or remarks"
_ALIKE = "the same for every model"
_FLAGS = frozenset(["0", "1", "true", "false", "yes", "no"])
_NO_CLASSES = "no classes in them"


@dataclass
class Roles:
    """The columns of a file, by what they hold."""

    classes: list[FileColumn] = field(default_factory=list)
    """Each is a model, with a class per cell."""
    groups: list[Group] = field(default_factory=list)
    numbers: list[FileColumn] = field(default_factory=list)
    """Lone columns of probabilities or other scores."""
    aside: dict[str, list[FileColumn]] = field(default_factory=dict)
    """The columns that do not race, by the reason."""

    def set_aside(self, column: FileColumn, reason: str) -> None:
        self.aside.setdefault(reason, []).append(column)


def find_roles(
    table: Table, columns: Sequence[FileColumn], spellings: Spellings, as_model: Collection[str]
) -> Roles:
    """`as_model` are the headings that race whatever their names suggest."""
    roles = Roles()
    shared = {match_name(column.name, columns[0].grid.header) for column in table.columns}
    is_table = all(column.heading in shared for column in columns)
    own = [c for c in columns if is_table or c.heading not in shared or c.heading in as_model]
    roles.groups = find_groups(own, spellings, table.classes)
    grouped = {column for group in roles.groups for column in group.columns.values()}
    varying = _varying(columns)
    candidates, suspects = [], []
    for column in columns:
        if column in grouped:
            continue
        is_stated = column.heading in as_model
        is_copy = not is_table and column.heading in shared
        reason = None if is_stated else _reason(column, table, spellings, varying, is_copy=is_copy)
        if reason == _BOOKKEEPING:
            suspects.append(column)
        elif reason:
            roles.set_aside(column, reason)
        elif _holds_scores(column, columns, spellings):
            roles.numbers.append(column)
        else:
            candidates.append(column)
    if _are_probabilities_too(candidates, roles.numbers):
        roles.numbers, candidates = [*roles.numbers, *candidates], []
    vocabulary = _vocabulary(table, candidates, roles, spellings)
    for column in candidates:
        keys = column.class_counts(spellings).keys()
        is_stray = len(keys) > 2 * len(vocabulary) + 2 and column.distinct_numbers is not None
        has_classes = bool(keys & vocabulary) if vocabulary else _could_be_classes(column)
        if column.heading in as_model or (has_classes and not (is_stray and vocabulary)):
            roles.classes.append(column)
        else:
            if not is_table:
                require_no_model(column, table, vocabulary)
            roles.set_aside(column, _NO_CLASSES)
    unstated = [column for column in roles.classes if column.heading not in as_model]
    require_no_odd_one(table, unstated, spellings, vocabulary)
    for column in roles.classes:
        vocabulary |= column.class_counts(spellings).keys()
    for column in suspects:
        if _is_model_after_all(column, roles, spellings, vocabulary):
            roles.classes.append(column)
        else:
            roles.set_aside(column, _BOOKKEEPING)
    return roles


def _is_model_after_all(
    column: FileColumn, roles: Roles, spellings: Spellings, vocabulary: set[str]
) -> bool:
    """Whether a column named like bookkeeping holds classes: `fold` with spam and ham in it."""
    keys = (
        column.class_counts(spellings)
        if len(column.values) <= 2 * len(vocabulary) + 20
        else Counter()
    )
    has_classes = 4 * sum(keys[key] for key in vocabulary) >= 3 * len(column.codes)
    if has_classes and column.distinct_numbers is None and not keys.keys() <= _FLAGS:
        return True
    among_lone = roles.numbers and not (roles.classes or roles.groups)
    may_race = has_classes or (among_lone and column.has_fractions and column.is_from_0_to_1)
    owners = {c.key for c in (*roles.classes, *roles.numbers)} | {g.key for g in roles.groups}
    is_about_a_model = bool(column.model) or column.key[:-1] in owners - {()}
    is_plain = headings.is_plainly_bookkeeping(column.heading) or _numbers_rows(column)
    if may_race and not (is_plain or is_about_a_model):
        raise doubt(column, "may be a model, or only bookkeeping")
    return False


def _varying(columns: Sequence[FileColumn]) -> set[str]:
    """In a long file, the headings under which the models' lines differ."""
    first: dict[str, FileColumn] = {}
    return {
        column.heading
        for column in columns
        if (other := first.setdefault(column.heading, column)).values != column.values
        or not np.array_equal(other.codes, column.codes)
    }


def _reason(
    column: FileColumn, table: Table, spellings: Spellings, varying: set[str], *, is_copy: bool
) -> str | None:
    """Why a column does not race, as far as its name and the table's labels show."""
    heading = column.heading
    role = headings.role_of(heading, table.label.name)
    if role == "bookkeeping" or (role is None and _numbers_rows(column)):
        return _BOOKKEEPING
    if heading in varying:
        return None
    if role == "truth":
        if heading == "y" != table.label.name and {"x", "z"} <= set(column.grid.header):
            raise doubt(column, TRUTH_OR_MODEL)
        return TRUTH
    if column.model and any(map(_may_be_prediction, varying)):
        return _COPIES if is_copy else _ALIKE
    names = (spellings.name(text, heading) for text in column.counts)
    holds_classes = bool(column.counts) and all(map(spellings.is_class, names))
    if is_copy and not holds_classes:
        return _COPIES
    if is_copy:
        raise doubt(column, "holds classes, but the table has a column of that name too")
    is_open = table.label.open
    if holds_classes and is_open.any() and _are_blank_alike(column, table):
        return TRUTH
    if role == "maybe truth" and not column.has_fractions and _could_be_classes(column):
        if errs_like_a_model(table, column, spellings):
            return None
        raise doubt(column, TRUTH_OR_MODEL)
    return None


def _may_be_prediction(heading: str) -> bool:
    return headings.role_of(heading) != "bookkeeping" and not headings.owner(heading)


def _numbers_rows(column: FileColumn) -> bool:
    is_predicted = column.is_named(headings.MARKERS)
    return names_rows(column.heading, column.grid) and not is_predicted


def _are_blank_alike(column: FileColumn, table: Table) -> bool:
    """Whether the column is blank on just the rows whose label is open, as a copy would be."""
    is_blank = np.array([not text for text in column.values])[column.codes]
    return np.array_equal(is_blank, table.label.open) and is_blank.sum() > 1


def _holds_scores(column: FileColumn, columns: Sequence[FileColumn], spellings: Spellings) -> bool:
    if column.distinct_numbers is None:
        return False
    is_marked = column.is_named(_SCORE_WORDS)
    if is_marked and any(other is not column and other.key == column.key for other in columns):
        return True
    if not (is_marked or column.has_fractions):
        return False
    return not all(spellings.is_class(spellings.name(t, column.heading)) for t in column.counts)


def _are_probabilities_too(candidates: list[FileColumn], numbers: list[FileColumn]) -> bool:
    """Whether the candidates hold only 0.0 and 1.0, beside more columns of probabilities."""
    keys = {(), *(column.key for column in candidates)}
    lone = [column for column in numbers if column.key not in keys and column.is_from_0_to_1]
    return len(candidates) <= len(lone) and all(column.holds_certainties for column in candidates)


def _vocabulary(
    table: Table, candidates: Sequence[FileColumn], roles: Roles, spellings: Spellings
) -> set[str]:
    """The keys of the table's classes. With fewer than two, also of names in two columns."""
    keys = set(map(name_key, table.classes))
    if len(keys) >= 2:
        return keys
    likely = [c for c in (*candidates, *roles.aside.get(TRUTH, ())) if _could_be_classes(c)]
    named = [*(group.columns for group in roles.groups), *(column.counts for column in likely)]
    spellings.learn(text for texts in named for text in texts)
    counts = Counter(
        key for texts in named for key in {spellings.key(spellings.name(t)) for t in texts}
    )
    # A model that is blank on most rows counts too, if it names no class of its own.
    for column in set(candidates).difference(likely):
        if (own := column.class_counts(spellings).keys()) <= counts.keys():
            counts.update(own)
    return keys | {key for key, count in counts.items() if count > 1}


def _could_be_classes(column: FileColumn) -> bool:
    """Whether most cells hold a short name, and such names repeat in a long column."""
    names = {text: n for text, n in column.counts.items() if not is_sentence(text)}
    is_unique = len(names) == len(column.codes) > 1000
    return 2 * sum(names.values()) >= len(column.codes) and not is_unique
