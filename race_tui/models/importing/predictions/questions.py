"""What the plans leave open: columns that may be no models, stray words, and the label."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from difflib import get_close_matches

import numpy as np

from race_tui.models.importing.predictions import plan as roles
from race_tui.models.importing.predictions.columns import FileColumn, outputs_fix
from race_tui.models.importing.predictions.plan import CLASSES, GROUPED, Plan
from race_tui.models.importing.predictions.spellings import Spellings, is_sentence
from race_tui.support.errors import Fix, InputError, Questions
from race_tui.support.text import counted, listed, quoted
from race_tui.table.infer.categories import class_fix
from race_tui.table.infer.headings import PREDICTED, default_label
from race_tui.table.limits import MAX_CLASSES, require_within
from race_tui.table.notation.names import match_name, name_key
from race_tui.table.options import ReadOptions
from race_tui.table.table import Table, TextColumn

_EXTRACT = Fix("extract", "PATTERN", "the part of a reply that is its class", is_example=True)
_FRACTIONS = re.compile(r"[\[{(\s]+-?[0-9]*\.[0-9]")
_FEWEST_ONE_OFFS, _MOST_STRAY_WORDS = 10, 5
_MANY_LABELS, _SEVERAL_ERRORS = 30, 3
"""The only column without an error may be the truth, from this many labels or rivals' errors."""


def require_no_free_text(plan: Plan, table: Table) -> None:
    """Among classes, a right answer in other words would count as wrong."""

    def is_free(column: FileColumn) -> bool:
        one_offs = sum(n == 1 and text not in table.classes for text, n in column.counts.items())
        return one_offs >= _FEWEST_ONE_OFFS and 2 * one_offs > len(column.counts)

    free = list(filter(is_free, models := plan.holding(CLASSES)))
    if free and 2 * len(free) >= len(models) + len(plan.groups):
        cause = f"this seems to be free text, with {len(free[0].counts):,} different answers"
        raise free[0].question(
            cause, outputs_fix(free[0].grid.source), _EXTRACT, free[0].as_model()
        )


def column_questions(table: Table, plan: Plan, spellings: Spellings) -> Iterator[InputError]:
    label, errors = table.label, {}
    for column in plan.holding(CLASSES, roles.LABELS):
        said = column.indices(label.categories)
        rows = np.flatnonzero(~label.blank & ((said >= 0) | (plan.roles[column] == CLASSES)))
        errors[column] = rows[(said[rows] < 0) | ~label.possible[rows, said[rows]]]
    counts = sorted(len(errors[column]) for column in plan.holding(CLASSES))[1:] or [0]
    known = int((~label.blank).sum())
    is_surprise = counts[0] >= (1 if known >= _MANY_LABELS else _SEVERAL_ERRORS) and known >= 10
    for column, role in plan.roles.items():
        cause = role if role == roles.DOUBTFUL else None
        if role == roles.LABELS and len(errors[column]):
            row = table.row_ids[errors[column][0]]
            cause = f"this looks like the labels, but differs on row {row}; is it in another order?"
        elif role == roles.NO_CLASSES and not (column.model and plan.holding(CLASSES, GROUPED)):
            yield from _other_spellings(column, plan, spellings)
        elif role == CLASSES:
            yield from _replies(column, spellings, allowed=0)
            is_blank_alike = 0 < known < len(table) and ((column.texts == "") == label.blank).all()
            is_sure = column.model or column.heading in plan.as_model or column.is_named(PREDICTED)
            if (is_surprise or is_blank_alike) and not (len(errors[column]) or is_sure):
                cause = f"this agrees with all {known:,} known labels, so it may be the truth"
        if cause:
            yield column.question(cause, column.as_model())


def _replies(column: FileColumn, spellings: Spellings, allowed: float) -> Iterator[InputError]:
    """A question, if more than `allowed` cells hold a class among other text."""
    replies = list(filter(spellings.holds_a_class, column.counts))
    if sum(column.counts[text] for text in replies) > allowed:
        when = "to take the last class that a reply names"
        fixes = [Fix("extract", spellings.pattern.pattern, when)] * (len(spellings.classes) <= 12)
        fixes += [_EXTRACT, *[class_fix(replies[0])] * (not is_sentence(replies[0]))]
        cause = f"{quoted(replies[0])} holds a class among other text"
        yield column.question(cause, *fixes, outputs_fix(column.grid.source), text=replies[0])


def _other_spellings(column: FileColumn, plan: Plan, spellings: Spellings) -> Iterator[InputError]:
    """A question, if a column without classes may be a model that writes them in another way."""
    texts, filled = list(column.counts), sum(column.counts.values())
    short = [text for text in texts if not is_sentence(text)]
    is_few = 1 < len(short) <= max(2, len(spellings.classes)) + 1 and len(texts) < max(filled, 3)
    is_context = plan.is_table and plan.holding(*roles.RACING)
    is_spare = is_context or column.is_named(roles.BOOKKEEPING) or 2 * filled < len(column.codes)
    is_named = column.is_named(PREDICTED) and (is_few or 2 * len(texts) <= filled)
    if not texts or (is_context and len(texts) == 1) or plan.is_recoding(column.codes):
        return
    if _FRACTIONS.match(texts[0]):
        cause = f"write probabilities as a column per class, such as {column.heading}_CLASS"
        yield from [] if is_context else [column.question(cause, text=texts[0])]
    elif replies := list(_replies(column, spellings, allowed=filled / 2)):
        yield from replies
    elif is_named or (is_few and not is_spare):
        fixes = [Fix("means", f"{text}=CLASS", "for its class", True) for text in short[:4]]
        cause = f"none of {listed(map(quoted, texts), 4)} is a class ({listed(spellings.classes)})"
        yield column.question(cause, *fixes)


def new_classes(
    table: Table,
    plans: Sequence[Plan],
    spellings: Spellings,
    options: ReadOptions,
    asked: Questions,
) -> list[str]:
    """The classes that only the models name. A word that may stand for a class is a question."""
    named = [dict.fromkeys(c.counts, c) for plan in plans for c in plan.holding(CLASSES)]
    groups = [dict(zip(g.classes, g.columns, strict=True)) for plan in plans for g in plan.groups]
    uses, known = Counter(name for names in named + groups for name in names), spellings.classes
    is_stated = table.label.declared or all(match_name(c, options.classes) for c in table.classes)
    is_closed = is_stated and len(table.classes) > 1  # Then any other word is a wrong answer.
    words = (n for n in uses if not ("|" in n or is_sentence(n) or spellings.holds_a_class(n)))
    new = [n for own in (*groups, () if is_closed else words) for n in own if n not in known]
    new = list(dict.fromkeys(new))
    require_within(len(known) + len(new), MAX_CLASSES, "classes", "the predictions")
    is_open = table.label.blank.any() or len(known) < 2
    sure = [*known, *(name for name in new if is_open and 2 * uses[name] > len(named + groups))]
    # Where the table shows only some of the classes, a rare name is suspect if it is a near miss.
    may_be_rare = len(sure) > len(known) or not table.classes
    may_be_rare |= len(table.classes) > 3 and 1 in table.label.known_counts
    # With no blank label it is only a mistake, unless it stands for a class that a model lacks.
    may_be_rare |= not is_open and all(own.keys() >= set(table.label.shown) for own in named)
    for name in (name for name in new if name not in sure and len(asked) < _MOST_STRAY_WORDS):
        near = [] if name[-1].isdigit() else get_close_matches(name, sure, 1, 0.75)
        own = next(own for own in named + groups if name in own)
        if near or not may_be_rare or own.keys().isdisjoint(sure):
            means = Fix("means", f"{name}={near[0] if near else 'CLASS'}", "if it is", not near)
            fixes = means, class_fix(name), Fix("missing", name, "if the model gave no class")
            cause = f"{quoted(name)} is not among the classes, which are {listed(sure)}"
            asked.append(own[name].question(cause, *fixes, text=name))
    if uses and not asked and all(plan.holding(CLASSES, GROUPED) for plan in plans):
        asked.extend(_unpredicted(table, uses, options))
    return [name for name in (*known, *new) if name not in table.classes]


def _unpredicted(table: Table, uses: Counter[str], options: ReadOptions) -> Iterator[InputError]:
    """A label that no model ever predicts often marks the rows that nobody has labelled."""
    counts = table.label.possible[~table.label.blank].sum(axis=0).tolist()
    is_mismatch = uses.keys().isdisjoint(table.label.shown) and len(table.label.shown) > 1
    for name, rows in zip(table.classes, counts, strict=True):
        if rows and name not in uses and (is_mismatch or not match_name(name, options.classes)):
            message = f"no model predicts {quoted(name)}, the label of {counted(rows, 'row')}"
            fixes = [Fix("missing", name, "if these rows are unlabelled"), class_fix(name)]
            means = Fix("means", f"WORD={name}", "if the models write it otherwise", True)
            message += f"; the models predict {listed(uses, 6)}"
            yield InputError(message, fixes=[means] if is_mismatch else fixes)


def label_questions(table: Table, raced: Table, asked: Questions) -> Iterator[InputError]:
    """Whether the label that `table` took unasked is the right column, given `raced`'s classes."""
    label, classes = table.label, set(map(name_key, raced.classes))
    is_guessed = not default_label([label.name], or_truth=True)
    others = [
        column.name
        for column in raced.columns
        if isinstance(column, TextColumn) and column.reason != "ignored"
        if set() < {name_key(text.strip("{}")) for text in set(column.texts)} - {"", "?"} <= classes
    ]
    names = others + [label.name] * is_guessed
    fixes = [Fix("label", name, "if it holds the true classes") for name in names]
    if (is_guessed and (others or asked)) or (others and label.blank.all()):
        fixes.append(Fix("unlabelled", when="if no label is known yet"))
        yield InputError(f"it is unclear which column is the label: {listed(names)}", fixes=fixes)
    elif len(table.classes) == 1 < len(raced.classes) and len(table) > 5 and not label.blank.any():
        fixes.append(Fix("label", label.name, "if that is true of every row"))
        cause = "blank those that are only proposed, or were rejected"
        yield InputError(f"every label is {quoted(table.classes[0])}; {cause}", fixes=fixes)
