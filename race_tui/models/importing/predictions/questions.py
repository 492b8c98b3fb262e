"""What the plans leave open: columns that may be no models, stray words, and the label."""

import re
from collections import Counter
from collections.abc import Collection, Iterator, Mapping, Sequence
from difflib import get_close_matches

import numpy as np

from race_tui.models.importing.predictions.columns import PREDICTED, FileColumn, outputs_fix
from race_tui.models.importing.predictions.plan import (
    CLASSES,
    DOUBTS,
    GROUPED,
    LABELS,
    NO_CLASSES,
    NUMBERS,
    RACING,
    Plan,
    known_labels,
)
from race_tui.models.importing.predictions.spellings import Spellings, is_sentence
from race_tui.support.errors import Fix, InputError, Questions
from race_tui.support.text import counted, listed, quoted
from race_tui.table.infer.categories import class_fix
from race_tui.table.infer.headings import default_label
from race_tui.table.limits import MAX_CLASSES, require_within
from race_tui.table.notation.names import match_name, name_key
from race_tui.table.options import ReadOptions
from race_tui.table.table import Table, TextColumn

_EXTRACT = Fix("extract", "PATTERN", "the part of a reply that is its class", is_example=True)
_FRACTIONS = re.compile(r"[\[{(\s]+-?[0-9]*\.[0-9]")
_FEWEST_ONE_OFFS, _MOST_STRAY_WORDS = 10, 5
_MANY_LABELS, _SOME_LABELS, _SEVERAL_ERRORS = 30, 10, 3
"""A column that matches every known label may be the truth. Ask from 30 labels if it is alone,
or from 10 if each column that errs does so at least 3 times: luck explains that once in twenty."""


def is_free_text(counts: Mapping[str, int], classes: Collection[str] = ()) -> bool:
    """Whether most of the distinct texts occur once, and are no known class."""
    one_offs = sum(count == 1 and text not in classes for text, count in counts.items())
    return one_offs >= _FEWEST_ONE_OFFS and 2 * one_offs > len(counts)


def require_no_free_text(plan: Plan, classes: Collection[str]) -> None:
    """Among classes, a right answer in other words would count as wrong."""
    models = plan.holding(CLASSES)
    free = [column for column in models if is_free_text(column.counts, classes)]
    if free and 2 * len(free) >= len(models) + len(plan.groups):
        cause = f"this seems to be free text, with {len(free[0].counts):,} different answers"
        fixes = outputs_fix(free[0].grid.source), _EXTRACT, free[0].as_model()
        raise free[0].question(cause, *fixes)


def column_questions(table: Table, plan: Plan, spellings: Spellings) -> Iterator[InputError]:
    label, labels = table.label, known_labels(table)
    known = int((is_known := labels >= 0).sum())
    said = {column: column.indices(spellings.classes) for column in plan.holding(CLASSES, LABELS)}
    errors = {c: int((said[c] != labels)[is_known].sum()) for c in plan.holding(CLASSES)}
    of_models = (count for column, count in errors.items() if count or column.is_named(PREDICTED))
    rivals_err = min(of_models, default=0) >= _SEVERAL_ERRORS
    is_only = list(errors.values()).count(0) == 1
    is_surprise = (rivals_err and known >= _SOME_LABELS) or (is_only and known >= _MANY_LABELS)
    for column, role in plan.roles.items():
        cause = role if role in DOUBTS else None
        if role == LABELS:
            rows = np.flatnonzero((said[column] >= 0) & ~label.blank)
            for row in rows[~label.possible[rows, said[column][rows]]][:1].tolist():
                cause = f"this looks like the labels, but differs on row {table.row_ids[row]}, "
                cause += "so the files' rows may be in another order"
        elif role == NO_CLASSES and not (column.model and plan.holding(CLASSES, GROUPED)):
            yield from _other_spellings(column, plan, spellings)
        elif role == CLASSES:
            yield from _replies(column, spellings, allowed=0)
            is_blank_alike = 0 < known < len(table) and ((column.texts != "") == is_known).all()
            is_sure = column.model or column.heading in plan.as_model or column.is_named(PREDICTED)
            if (is_surprise or is_blank_alike) and not (errors[column] or is_sure):
                cause = f"this agrees with all {known:,} known labels, so it may be the truth"
        if cause:
            yield column.question(cause, column.as_model())


def _replies(column: FileColumn, spellings: Spellings, allowed: float) -> Iterator[InputError]:
    """A question, if more than `allowed` cells hold a class among other text."""
    others = (text for text in column.counts if text not in spellings.classes and "|" not in text)
    replies = [text for text in others if spellings.holds_a_class(text)]
    if sum(column.counts[text] for text in replies) > allowed:
        when = "to take the last class that a reply names"
        fixes = [Fix("extract", spellings.pattern.pattern, when)] * (len(spellings.classes) <= 12)
        fixes += [_EXTRACT, *[class_fix(replies[0])] * (not is_sentence(replies[0]))]
        fixes += [outputs_fix(column.grid.source)] * is_free_text(column.counts)
        cause = f"{quoted(replies[0])} holds a class among other text"
        yield column.question(cause, *fixes, text=replies[0])


def _other_spellings(column: FileColumn, plan: Plan, spellings: Spellings) -> Iterator[InputError]:
    """A question, if a column without classes may be a model that writes them in another way."""
    texts, filled = list(column.counts), sum(column.counts.values())
    models = plan.holding(CLASSES, GROUPED)
    short = [text for text in texts if not is_sentence(text)]
    is_few = 1 < len(short) <= max(2, len(spellings.classes)) + 1 and len(texts) < max(filled, 3)
    is_context = plan.is_table and plan.holding(*RACING)
    is_spare = is_context or column.is_bookkeeping or 2 * filled < len(column.codes)
    if any(_recodes(column, model) for model in plan.holding(CLASSES)):
        return
    if texts and _FRACTIONS.match(texts[0]):
        if not is_context and all(other.owner() != column.owner() for other in models):
            cause = f"write probabilities as a column per class, such as {column.heading}_CLASS"
            yield column.question(cause, text=texts[0])
    elif replies := list(_replies(column, spellings, allowed=filled / 2)):
        yield from replies
    elif (is_few and not is_spare) or (texts and column.is_named(PREDICTED)):
        when = "to say which class it stands for"
        fixes = [Fix("means", f"{text}=CLASS", when, is_example=True) for text in short[:4]]
        cause = f"none of {listed(map(quoted, texts), 4)} is a class ({listed(spellings.classes)})"
        yield column.question(cause, *fixes)


def _recodes(column: FileColumn, model: FileColumn) -> bool:
    """Whether a column says in other words what the model says."""
    is_telling = 1 < len(column.values) < len(column.codes) / 4
    return is_telling and np.array_equal(column.codes, model.codes)


def new_classes(
    table: Table,
    plans: Sequence[Plan],
    spellings: Spellings,
    options: ReadOptions,
    asked: Questions,
) -> list[str]:
    """The classes that only the models name. A word that few of them use is a question."""
    named = [dict.fromkeys(c.counts, c) for plan in plans for c in plan.holding(CLASSES)]
    groups = [dict(zip(g.classes, g.columns, strict=True)) for plan in plans for g in plan.groups]
    uses, known = Counter(name for names in named + groups for name in names), spellings.classes
    is_stated = table.label.declared or all(match_name(c, options.classes) for c in table.classes)
    is_closed = is_stated and len(table.classes) > 1  # Then any other word is a wrong answer.
    others, grouped = [name for name in uses if name not in known], set[str]().union(*groups)
    words = {n for n in others if not ("|" in n or is_sentence(n) or spellings.holds_a_class(n))}
    new = [name for name in others if name in grouped or (name in words and not is_closed)]
    require_within(len(known) + len(new), MAX_CLASSES, "classes", "the predictions")
    is_open = table.label.blank.any() or len(known) < 2
    sure = [*known, *(name for name in new if is_open and 2 * uses[name] > len(named + groups))]
    # Where the table shows only some of the classes, a rare name is suspect if it is a near miss.
    may_be_rare = len(sure) > len(known) or not table.classes
    # With no blank label it is only a mistake, unless it stands for a class that a model lacks.
    may_be_rare |= not is_open and all(own.keys() >= set(table.label.shown) for own in named)
    for name in (name for name in new if name not in sure and len(asked) < _MOST_STRAY_WORDS):
        near = [] if name[-1].isdigit() else get_close_matches(name, sure, 1, 0.75)
        if near or not may_be_rare:
            means = Fix("means", f"{name}={near[0] if near else 'CLASS'}", "if it is", not near)
            fixes = means, class_fix(name), Fix("missing", name, "if the model gave no class")
            cause = f"{quoted(name)} is not among the classes, which are {listed(sure)}"
            column = next(own[name] for own in named + groups if name in own)
            asked.append(column.question(cause, *fixes, text=name))
    if not asked and all(p.holding(CLASSES, GROUPED) or not p.holding(NUMBERS) for p in plans):
        asked.extend(_unpredicted(table, uses, options) if uses else ())
    return [name for name in (*known, *new) if name not in table.classes]


def _unpredicted(table: Table, uses: Counter[str], options: ReadOptions) -> Iterator[InputError]:
    """A label that no model ever predicts often marks the rows that nobody has labelled."""
    counts = table.label.possible[~table.label.blank].sum(axis=0).tolist()
    is_mismatch = uses.keys().isdisjoint(table.label.shown) and len(table.label.shown) > 1
    for name, rows in zip(table.classes, counts, strict=True):
        if rows and name not in uses and (is_mismatch or not match_name(name, options.classes)):
            message = f"no model predicts {quoted(name)}, the label of {counted(rows, 'row')}"
            message += f"; the models predict {listed(uses, 6)}" * is_mismatch
            fixes = [Fix("missing", name, "if these rows are unlabelled"), class_fix(name)]
            means = Fix("means", f"WORD={name}", "if the models write it otherwise", True)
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
    fixes.append(Fix("unlabelled", when="if no label is known yet"))
    is_unlike = any(fix.field == "means" for question in asked for fix in question.fixes)
    if (is_guessed and (others or is_unlike)) or (others and label.blank.all()):
        yield InputError(f"it is unclear which column is the label: {listed(names)}", fixes=fixes)
    elif len(table.classes) == 1 < len(raced.classes) and len(table) > 5 and not label.blank.any():
        fixes = [Fix("label", "COLUMN", "if another column is the label", is_example=True)]
        fixes.append(Fix("label", label.name, "if that is true of every row"))
        cause = "blank those that are only proposed, or were rejected"
        yield InputError(f"every label is {quoted(table.classes[0])}; {cause}", fixes=fixes)
