"""Which columns of a file of predictions are models, and why the others are not."""

from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from race_tui.models.importing.predictions.columns import FileColumn, about_rows
from race_tui.models.importing.predictions.probabilities import Chances, find_groups
from race_tui.models.importing.predictions.spellings import Spellings, is_sentence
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
_ORACLE_WORDS = {"ytrue", "gt", "human", "expert", "annotator", "reference", "observed"}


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


def likely_classes(columns: Sequence[FileColumn], known: Collection[str]) -> list[str]:
    """The `known` classes, and those of the column that is most like the others."""
    named = [
        column
        for column in columns
        if column.is_named(PREDICTED) or not column.is_named(BOOKKEEPING)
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
    plan, grouped = Plan({}, groups, as_model, is_table), {c for g in groups for c in g.columns}
    spelt = {column: spellings.of(column) for column in columns if column not in grouped}
    classes = set(likely_classes([spelt[c] for c in spelt if c not in about], spellings.classes))
    for given in columns:
        column, name = spelt.get(given, given), given.heading
        role = GROUPED if given in grouped else _contents(column, classes)
        is_label = match_name(name, [table.label.name]) and not given.model
        if name in as_model:
            role = CLASSES if role == NO_CLASSES else role
        elif (is_label or names_the_truth(name)) and role != NUMBERS:
            role = LABELS
        elif given in about:
            may_be_model = role == CLASSES and column.is_worded and not columns[-1].model
            role = DOUBTFUL if may_be_model else "about the rows"
        plan.roles[column] = role
    for column in _suspects(plan, table.label.name):
        has_other_codes = not (column.is_worded or column.counts.keys() <= classes)
        is_one_fold = column.is_named(BOOKKEEPING) and len(column.counts) == 1
        is_spare = has_other_codes or is_one_fold or _marks_hits(column, plan)
        plan.roles[column] = "unlike any model" if is_spare else DOUBTFUL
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
    is_count = not column.is_worded and len(column.counts) > 2 * len(classes) + 2
    return CLASSES if 4 * held >= filled > 0 and not is_count else NO_CLASSES


def _suspects(plan: Plan, label: str) -> Iterator[FileColumn]:
    """The columns of classes whose names suggest no model, or lack the mark that others have."""
    racing, label_words = plan.holding(*RACING), _LABEL_WORDS | set(words(label))
    marked = [column for column in racing if column.is_named(MARKED)]
    is_one_unmarked = len(racing) - 1 == sum(c.is_named(PREDICTED) for c in marked) > 1
    needs_mark = is_one_unmarked or (plan.is_table and marked)
    sizes = Counter(column.model for column in racing)
    for column in plan.holding(CLASSES):
        if sizes[column.model] < 2 or column in marked or column.heading in plan.as_model:
            continue
        is_like_label = set() < set(words(column.heading)) - _FILLERS <= label_words
        if needs_mark or is_like_label or column.is_named(TRUTH | _ORACLE_WORDS | BOOKKEEPING):
            yield column


def _marks_hits(column: FileColumn, plan: Plan) -> bool:
    """Whether it is 1 just where another column equals the true labels."""
    others = (other for other in plan.holding(CLASSES) if other is not column)
    hits = (other.texts == true.texts for other in others for true in plan.holding(LABELS))
    return any(np.array_equal(column.numbers == 1, each) for each in hits)
