"""Which columns of a file of predictions are models, and why the others are not."""

import warnings
from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import dataclass

import numpy as np

from race_tui.models.importing.predictions.columns import FileColumn, about_rows
from race_tui.models.importing.predictions.probabilities import Chances, find_groups
from race_tui.models.importing.predictions.spellings import Spellings, is_sentence
from race_tui.support.arrays import Ints
from race_tui.table.infer.headings import (
    MARKED,
    PREDICTED,
    PROBABLE,
    TRUTH,
    names_rows,
    names_the_truth,
    words,
)
from race_tui.table.notation.names import match_name
from race_tui.table.table import Table

RACING = CLASSES, GROUPED, NUMBERS = "classes", "a class's probability", "numbers"
LABELS, NO_CLASSES = "the true labels", "no classes in them"
DOUBTFUL = "this may be a model, or else the true labels, a feature or bookkeeping"

BOOKKEEPING = frozenset(["fold", "kfold", "split", "correct", "match", "train", "repeat", "id"])
_LABEL_WORDS = frozenset(["y", "label", "labels", "class", "target", "answer", "expected", "obs"])
_FILLERS = frozenset(["x", "id", "idx", "name", "text", "correct", "test", "val", "1"])
_ORACLE_WORDS = TRUTH | {"ytrue", "gt", "human", "expert", "annotator", "reference", "observed"}


@dataclass
class Plan:
    """One file's columns by what they hold."""

    roles: dict[FileColumn, str]
    """One of RACING, or DOUBTFUL, or the reason not to race."""
    groups: list[Chances]
    as_model: Collection[str]
    """The headings that race whatever they hold."""
    is_table: bool
    """Whether the file is the table's too, so that its other columns describe the rows."""

    def holding(self, *roles: str) -> list[FileColumn]:
        return [column for column, role in self.roles.items() if role in roles]

    def is_recoding(self, codes: Ints) -> bool:
        """Whether the codes stand one to one for some model's classes, on enough rows to tell."""
        kinds, own = len(np.unique(codes)), codes.tolist()
        return 1 < kinds < len(own) / 4 and any(
            kinds == len(model.values) == len(set(zip(own, model.codes.tolist(), strict=True)))
            for model in self.holding(CLASSES)
        )


def likely_classes(columns: Sequence[FileColumn], known: Collection[str]) -> list[str]:
    """The `known` classes, and those of the column that is most like the others."""
    named = [
        column
        for column in columns
        if not (column.has_fractions or names_rows(column.heading))
        if 2 * sum(n for t, n in column.counts.items() if not is_sentence(t)) >= len(column.codes)
        if not known or any(name in known for name in column.counts)
    ]
    uses = Counter(name for column in named for name in column.counts)

    def likeness(column: FileColumn) -> tuple[bool, bool, float, bool]:
        rivals = sum(uses[name] for name in column.counts) / len(column.counts)
        repeats = 1 < len(column.counts) < len(column.codes)
        return column.is_named(PREDICTED), repeats, rivals, column.is_worded

    texts = max(named, key=likeness).counts if named else ()
    return list(dict.fromkeys([*known, *(text for text in texts if not is_sentence(text))]))


def plan_file(
    table: Table, columns: Sequence[FileColumn], spellings: Spellings, as_model: Collection[str]
) -> Plan:
    """A column of classes is a model, unless it is the truth or describes the rows."""
    about, is_table = about_rows(table, columns)
    groups = find_groups([c for c in columns if c not in about or c.heading in as_model], spellings)
    plan = Plan({}, groups, as_model, is_table)
    grouped = {column for group in groups for column in group.columns}
    spelt = {column: spellings.of(column) for column in columns if column not in grouped}
    classes = likely_classes([spelt[c] for c in spelt if c not in about], spellings.classes)
    for given in columns:
        column, name = spelt.get(given, given), given.heading
        role = GROUPED if given in grouped else _contents(column, set(classes))
        is_label = names_the_truth(name) or (
            match_name(name, [table.label.name]) and not given.model
        )
        if name in as_model:
            role = CLASSES if role == NO_CLASSES else role
        elif is_label and role != NUMBERS:
            role = LABELS
        elif given in about:
            is_worded = role == CLASSES and column.is_worded
            role = DOUBTFUL if is_worded and not columns[-1].model else "about the rows"
        plan.roles[column] = role
    for group in [group for group in groups if set(classes).isdisjoint(group.classes)]:
        if plan.is_recoding(group.values.argmax(axis=1)):
            groups.remove(group)
            plan.roles |= dict.fromkeys(group.columns, "a model's classes in other words")
    _weigh_names(plan, table, classes)
    # One model's file may call its classes after the label. Its confidence is never low.
    has_chances = any((column.numbers < 0.2).any() for column in plan.holding(NUMBERS))
    if not (is_table or has_chances or plan.holding(CLASSES, GROUPED)):
        plan.roles |= {c: CLASSES for c in plan.holding(LABELS) if not names_the_truth(c.heading)}
    return plan


def _contents(column: FileColumn, classes: set[str]) -> str:
    held = sum(n for name, n in column.counts.items() if name in classes)
    filled = sum(column.counts.values())
    are_chances = column.is_from_0_to_1 and not held and column.is_named(PROBABLE)
    if are_chances or (column.has_fractions and held < filled):
        return NUMBERS
    # A count of words may also start with the classes 0 and 1.
    is_count = (column.numbers > 0).any() and len(column.counts) > 2 * len(classes) + 2
    return CLASSES if 4 * held >= filled > 0 and not is_count else NO_CLASSES


def _weigh_names(plan: Plan, table: Table, classes: Sequence[str]) -> None:
    """A name that suggests the truth is a question.

    So are bookkeeping, and unmarked columns of a table that marks its predictions, but only if
    their values are like a model's.
    """
    racing, label_words = plan.holding(*RACING), _LABEL_WORDS | set(words(table.label.name))
    marked = [column for column in racing if column.is_named(MARKED)]
    sure = marked or [c for c in plan.holding(CLASSES, GROUPED) if not c.is_named(BOOKKEEPING)]
    sizes = Counter(column.model for column in racing)
    for column in plan.holding(CLASSES, NUMBERS):
        if sizes[column.model] < 2 or column in marked or column.heading in plan.as_model:
            continue
        parts, has_classes = set(words(column.heading)) - _FILLERS, plan.roles[column] == CLASSES
        if has_classes and (set() < parts <= label_words or parts & _ORACLE_WORDS):
            plan.roles[column] = DOUBTFUL
        elif (plan.is_table and marked) or (has_classes and column.is_named(BOOKKEEPING)):
            hits = (own.texts == true.texts for own in sure for true in plan.holding(LABELS))
            is_tally = any(np.array_equal(column.numbers, each) for each in hits if each.any())
            if is_tally or not _is_like(column, [*sure, *plan.holding(LABELS)], classes):
                plan.roles[column] = "unlike any model"
            elif has_classes:
                plan.roles[column] = DOUBTFUL
        elif has_classes and len(racing) - 1 == sum(c.is_named(PREDICTED) for c in marked) > 1:
            plan.roles[column] = DOUBTFUL


def _is_like(column: FileColumn, others: Sequence[FileColumn], classes: Sequence[str]) -> bool:
    """Whether it is correlated with one of the others, and holds no other codes."""
    own, *rest = (
        c.numbers > 0.5 if c.has_fractions else c.indices(classes) for c in (column, *others)
    )
    pairs = (np.array([own, other], float)[:, np.minimum(own, other) >= 0] for other in rest)
    with warnings.catch_warnings(action="ignore"):  # A constant column has no correlation.
        is_correlated = any(abs(np.corrcoef(pair)[0, 1]) > 0.3 for pair in pairs)
    return is_correlated and not ((own < 0) & (column.numbers >= 0)).any()
