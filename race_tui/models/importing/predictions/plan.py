"""Which columns of a file of predictions are models, and why the others are not."""

from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from itertools import chain
from statistics import median

import numpy as np

from race_tui.models.importing.predictions.columns import (
    MARKED,
    PREDICTED,
    PROBABLE,
    FileColumn,
    about_rows,
)
from race_tui.models.importing.predictions.probabilities import Chances, find_groups
from race_tui.models.importing.predictions.spellings import Spellings, is_sentence
from race_tui.support.arrays import Floats
from race_tui.table.infer.headings import TRUTH, names_rows, names_the_truth, words
from race_tui.table.notation.names import match_name
from race_tui.table.table import Table

CLASSES, GROUPED, NUMBERS = "classes", "a class's probability", "numbers"
RACING = CLASSES, GROUPED, NUMBERS
LABELS, NO_CLASSES = "the true labels", "no classes in them"
DOUBTS = _BY_NAME, _SHARED = (
    "this may be a model, or else the true labels or bookkeeping",
    "this holds classes, but the table has a column of that name too",
)

_LABEL_WORDS = frozenset(["y", "label", "labels", "class", "target", "answer", "expected", "obs"])
_FILLERS = frozenset(["x", "id", "idx", "name", "text", "correct", "test", "val", "1"])
_ORACLE_WORDS = TRUTH | {"ytrue", "gt", "human", "expert", "annotator", "reference", "observed"}


@dataclass
class Plan:
    """One file's columns by what they hold."""

    roles: dict[FileColumn, str]
    """One of RACING or DOUBTS, or the reason not to race."""
    groups: list[Chances]
    as_model: Collection[str]
    """The headings that race whatever they hold."""
    is_table: bool
    """Whether the file is the table's too, so that its other columns describe the rows."""

    def holding(self, *roles: str) -> list[FileColumn]:
        return [column for column, role in self.roles.items() if role in roles]


def first_classes(files: Sequence[Sequence[FileColumn]], spellings: Spellings) -> Sequence[str]:
    """For a table that shows no class: those of the model that is most like the others."""
    named = list(filter(_could_be_classes, (spellings.of(c) for own in files for c in own)))
    uses = Counter(name for column in named for name in column.counts)

    def likeness(column: FileColumn) -> tuple[bool, bool, float, bool]:
        rivals = np.mean([uses[name] for name in column.counts] or [0])
        is_varied = len(column.counts) > 1
        return column.is_named(PREDICTED), is_varied, float(rivals), not column.are_numbers

    if groups := [group for columns in files for group in find_groups(columns, spellings)]:
        return groups[0].classes
    texts = max(named, key=likeness).counts if named else ()
    return list(dict.fromkeys(n for t in texts if not is_sentence(t) and (n := spellings.name(t))))


def plan_file(
    table: Table, columns: Sequence[FileColumn], spellings: Spellings, as_model: Collection[str]
) -> Plan:
    """A column of classes is a model, unless it is the truth or describes the rows."""
    about, is_table = about_rows(table, columns)
    about = {heading: reason for heading, reason in about.items() if heading not in as_model}
    groups = find_groups([column for column in columns if column.heading not in about], spellings)
    grouped = {column for group in groups for column in group.columns}
    columns = [column if column in grouped else spellings.of(column) for column in columns]
    # Beside columns that are named as predictions, the table's own codes bring no classes.
    named = [column for column in columns if is_table and column.is_named(PREDICTED)]
    vocabulary = _vocabulary(named or [c for c in columns if c.heading not in about], spellings)
    plan = Plan({}, groups, as_model, is_table)
    for column in columns:
        name, is_stated = column.heading, column.heading in as_model
        role = GROUPED if column in grouped else _contents(column, vocabulary, is_stated=is_stated)
        if named and role == CLASSES and not (is_stated or column in named):
            is_code = (column.numbers >= 0) & (column.indices(vocabulary) < 0)
            role = NO_CLASSES if is_code.any() else role
        is_free = is_stated or (column.model and name not in about) or role in (GROUPED, NUMBERS)
        is_label = not is_free and (names_the_truth(name) or match_name(name, [table.label.name]))
        if name in about and not column.model and role == CLASSES and not column.are_flags:
            about[name] = _SHARED
        plan.roles[column] = LABELS if is_label else about.get(name, role)
    _weigh_names(plan, table, spellings.classes)
    scores, models = plan.holding(NUMBERS), plan.holding(CLASSES, GROUPED)
    # One model's file may call its classes after the label. Its confidence is never low.
    has_chances = any(column.is_from_0_to_1 and (column.numbers < 0.2).any() for column in scores)
    for column in [] if models or has_chances or is_table else plan.holding(LABELS)[:1]:
        if not names_the_truth(column.heading):
            plan.roles[column] = _contents(column, vocabulary | set(column.counts))
    return plan


def _contents(column: FileColumn, vocabulary: set[str], *, is_stated: bool = False) -> str:
    held = sum(n for name, n in column.counts.items() if name in vocabulary)
    filled = sum(column.counts.values())
    are_chances = column.is_from_0_to_1 and not held and column.is_named(PROBABLE)
    if are_chances or (column.has_fractions and held < filled):
        return NUMBERS
    # A count of words may also start with the classes 0 and 1.
    is_count = column.are_numbers and len(column.counts) > 2 * len(vocabulary) + 2
    return CLASSES if is_stated or (4 * held >= filled > 0 and not is_count) else NO_CLASSES


def _weigh_names(plan: Plan, table: Table, classes: Collection[str]) -> None:
    """A name that suggests the truth or bookkeeping is a question.

    But bookkeeping and the table's fractions are set aside if their values are unlike a model's.
    """

    def values(column: FileColumn) -> Floats:
        said = (column.numbers > 0.5) if column.has_fractions else column.indices(classes)
        return np.where(said < 0, np.nan, said)

    racing, label_words = plan.holding(*RACING), _LABEL_WORDS | set(words(table.label.name))
    marked = [column for column in racing if column.is_named(MARKED)]
    sure = marked or [c for c in plan.holding(CLASSES, GROUPED) if not c.is_bookkeeping]
    labels = known_labels(table)
    for column in plan.holding(CLASSES, NUMBERS):
        rivals = [rival for rival in racing if rival.model == column.model and rival is not column]
        if not rivals or column.is_named(MARKED) or column.heading in plan.as_model:
            continue
        parts, is_worded = set(words(column.heading)) - _FILLERS, plan.roles[column] == CLASSES
        is_bookkeeping = column.are_flags and column.is_bookkeeping
        is_feature = plan.is_table and not is_worded and sure
        is_odd_one = len(rivals) > 1 and all(rival.is_named(PREDICTED) for rival in rivals)
        others = chain([labels], map(values, rivals if is_worded else sure))
        if is_worded and (set() < parts <= label_words or parts & _ORACLE_WORDS):
            plan.roles[column] = _BY_NAME
        elif (is_bookkeeping or is_feature) and not any(
            _alike(values(column), o, is_worded) for o in others
        ):
            plan.roles[column] = "unlike any model"
        elif is_worded and (is_bookkeeping or is_odd_one):
            plan.roles[column] = _BY_NAME


def known_labels(table: Table) -> Floats:
    """Per row, the number of its class, or NaN."""
    labels, is_known = np.full(len(table), np.nan), ~(table.label.open | table.label.blank)
    labels[is_known] = table.label.possible[is_known].nonzero()[1]
    return labels


def _alike(first: Floats, second: Floats, is_signed: bool) -> bool:
    """Whether two columns are clearly correlated, on the rows that both have."""
    both = np.stack([first, second])[:, ~np.isnan(first + second)]
    is_varied = both.shape[1] > 2 and np.ptp(both, axis=1).all()
    correlation = np.corrcoef(both)[0, 1] if is_varied else 0
    return bool((correlation if is_signed else abs(correlation)) > 0.4)


def _could_be_classes(column: FileColumn) -> bool:
    """Whether most cells hold a short name, and such names repeat in a long column."""
    names = {text: n for text, n in column.counts.items() if not is_sentence(text)}
    is_unique = len(names) == len(column.codes) > 100 or names_rows(column.heading)
    return 2 * sum(names.values()) >= len(column.codes) and not (is_unique or column.has_fractions)


def _vocabulary(columns: Sequence[FileColumn], spellings: Spellings) -> set[str]:
    """The known classes, and the names that stand beside them in most such columns."""
    known = set(spellings.classes)
    seeds = [c for c in columns if not known.isdisjoint(c.counts) and _could_be_classes(c)]
    usual = median([len(column.counts) for column in seeds] or [0])
    seeds = [column for column in seeds if len(column.counts) <= 2 * usual + 2]
    uses = Counter(name for column in seeds for name in column.counts)
    return known | {name for name, n in uses.items() if 2 * n > len(seeds)}
