"""Refuses columns that may or may not be models, since a wrong guess could change the winner."""

import re
from collections.abc import Collection, Sequence

import numpy as np

from race_tui.models.importing.classes import meaning_fixes
from race_tui.models.importing.predictions import headings
from race_tui.models.importing.predictions.columns import FileColumn, names_models
from race_tui.models.importing.predictions.probabilities import Entrant
from race_tui.models.importing.predictions.spellings import CODE, Spellings, is_failure, is_sentence
from race_tui.models.loss import NO_CLASS
from race_tui.support.arrays import Ints
from race_tui.support.errors import Fix, InputError
from race_tui.support.text import listed, quoted
from race_tui.table.notation.names import name_key
from race_tui.table.table import Table

TRUTH_OR_MODEL = "may hold the true labels, or a model's classes"
_FRACTIONS = re.compile(r"[\[(\s]*-?[0-9]*[.,][0-9]+.*", re.DOTALL)
_MANY_LABELS, _SOME_LABELS, _SEVERAL_ERRORS = 30, 10, 3
"""A column that matches every known label may be the truth. It is refused from 30 known labels, or
from 10 if each column that errs does so at least 3 times: luck explains that once in twenty."""


def doubt(column: FileColumn, why: str) -> InputError:
    return InputError(
        f"{column.grid.source}: the column {quoted(column.heading)} {why}",
        fixes=[column.not_a_model(), column.a_model()],
    )


def require_no_odd_one(
    table: Table, columns: Sequence[FileColumn], spellings: Spellings, vocabulary: set[str]
) -> None:
    """Refuse a column of classes whose name or values stand out from all the other models'."""
    plain = [column for column in columns if not headings.names_a_model(column.heading)]
    is_marked = [c.is_named(headings.PREDICTION) for c in columns]
    if plain and sum(is_marked) > len(plain):
        raise doubt(plain[0], "holds classes, but is not named as a prediction like the others")
    for column in plain:
        is_topic = set(headings.words(column.heading)) <= headings.TOPICS
        if is_topic and not len(_contradicted(table, column, spellings)[0]):
            raise doubt(column, TRUTH_OR_MODEL)
    strays = [column for column in columns if _mostly_strays(column, spellings, vocabulary)]
    if len(strays) == 1 and len(columns) > 2 and len(table.classes) < 2:
        raise doubt(strays[0], "holds numbers that no other model predicts")


def _mostly_strays(column: FileColumn, spellings: Spellings, vocabulary: set[str]) -> bool:
    if column.distinct_numbers is None:
        return False
    keys = column.class_counts(spellings)
    return 2 * sum(keys[key] for key in keys.keys() - vocabulary) >= len(column.codes)


def require_no_model(column: FileColumn, table: Table, vocabulary: set[str]) -> None:
    """Refuse a column without classes that may be a model which writes them in another way."""
    texts = [text for text in column.counts if not is_failure(text)]
    filled = sum(column.counts.values())
    is_named = column.is_named(headings.PREDICTION)
    if not texts or (2 * filled < len(column.codes) and not is_named):
        return
    is_few = len(texts) <= max(2, len(vocabulary)) + 1 and not any(map(is_sentence, texts))
    is_code = CODE.fullmatch(texts[0]) and texts[0][-1] in "01" and not column.model
    is_setting = len(texts) == 1 and (names_models(column.heading) or not is_code)
    place, first = column.place_of(texts[0]), quoted(texts[0])
    if is_few and (is_named or not is_setting) and len(texts) < max(filled, 3):
        classes = table.classes if len(table.classes) > 1 else sorted(vocabulary)
        raise InputError(
            f"{place}: the class {first} is not among the table's or the other models', which "
            f"are {listed(classes)}, and nor is anything else in this column",
            fixes=[*meaning_fixes(texts, classes), column.not_a_model()],
        )
    sample = texts[:200]
    mentions = sum(not vocabulary.isdisjoint(headings.words(text)) for text in sample)
    fractions = sum(map(bool, map(_FRACTIONS.fullmatch, sample)))
    is_worded = column.distinct_numbers is None
    if is_named or (is_worded and 2 * max(mentions, fractions) > len(sample)):
        raise InputError(
            f"{place}: a model's cell holds one class or one probability, not {first}",
            fixes=[column.not_a_model()],
        )


def _contradicted(table: Table, column: FileColumn, spellings: Spellings) -> tuple[Ints, Ints, int]:
    """The rows whose label the column contradicts, its classes, and how many rows it can judge."""
    position = {name_key(name): at for at, name in enumerate(table.classes)}
    keys = (name_key(spellings.name(text, column.heading)) for text in column.values)
    classes = np.array([position.get(key, NO_CLASS) for key in keys])[column.codes]
    rows = np.flatnonzero((classes != NO_CLASS) & ~table.label.blank)
    return rows[~table.label.possible[rows, classes[rows]]], classes, len(rows)


def errs_like_a_model(table: Table, column: FileColumn, spellings: Spellings) -> bool:
    """Whether it contradicts more known labels than corrections of the truth would explain.

    Without ids, many errors may instead show that the rows are shuffled.
    """
    apart, _, judged = _contradicted(table, column, spellings)
    is_in_order = np.array_equal(column.rows, np.arange(len(table)))
    may_be_shuffled = is_in_order and table.id_name not in column.grid.header
    return len(apart) > max(1, judged / 20) and not (may_be_shuffled and 3 * len(apart) > judged)


def require_no_hidden_truth(
    table: Table, entrants: Sequence[Entrant], as_model: Collection[str]
) -> list[str]:
    """Refuse a column that the known labels suggest is the truth, whatever it is called.

    Returns the models that are just as flawless, but are plainly models.
    """
    known = np.flatnonzero(~table.label.open)
    if len(known) < _SOME_LABELS:
        return []
    labels = table.label.possible.argmax(axis=1)[known]
    errors = [int((entrant.classes[known] != labels).sum()) for entrant in entrants]
    if len(known) < _MANY_LABELS and min(filter(None, errors), default=0) < _SEVERAL_ERRORS:
        return []
    flawless = [entrant for entrant, wrong in zip(entrants, errors, strict=True) if not wrong]
    for entrant in flawless:
        column, heading = entrant.column, entrant.column.heading
        is_named = headings.names_a_model(heading) or headings.names_an_algorithm(heading)
        if not (is_named or entrant.given or column.model or heading in as_model):
            raise doubt(
                column, f"agrees with all {len(known):,} known labels, so it {TRUTH_OR_MODEL}"
            )
    return [entrant.name for entrant in flawless if entrant.column.heading not in as_model]


def check_truth(table: Table, column: FileColumn, spellings: Spellings, *, by_order: bool) -> int:
    """How many known labels a copy of the truth contradicts. Too many show a wrong pairing."""
    apart, classes, judged = _contradicted(table, column, spellings)
    # Where ids pair the rows, a few labels may have been corrected since.
    if len(apart) > (0 if by_order else max(1, judged // 4)):
        row = int(apart[0])
        fixes = [Fix("ignore", column.heading, "if the rows do pair so, and the table is right")]
        is_label = name_key(column.heading) == name_key(table.label.name)
        raise InputError(
            f"{column.place(row)}: this looks like the true label, but the table's row "
            f"{table.row_ids[row]} cannot be {quoted(table.classes[classes[row]])}, so the files' "
            "rows may be in another order; give both files a column of the same ids",
            fixes=[column.a_model()] if is_label else [*fixes, column.a_model()],
        )
    return len(apart)
