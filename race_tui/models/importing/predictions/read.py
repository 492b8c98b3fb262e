"""Any models at all, from files or data frames of their predictions."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import chain, compress
from pathlib import Path
from typing import Any

import numpy as np

from race_tui.models.boxes import Layout
from race_tui.models.families import check_pool_size
from race_tui.models.importing.classes import OwnModels
from race_tui.models.importing.predictions import columns, questions
from race_tui.models.importing.predictions.columns import FileColumn
from race_tui.models.importing.predictions.models import Model, gather, with_thresholds
from race_tui.models.importing.predictions.plan import RACING, Plan, likely_classes, plan_file
from race_tui.models.importing.predictions.probabilities import find_groups
from race_tui.models.importing.predictions.spellings import Spellings
from race_tui.models.loss import NO_CLASS
from race_tui.models.precomputed import PrecomputedPool
from race_tui.support.errors import Fix, InputError, Questions
from race_tui.support.text import listed, quoted
from race_tui.table.align import as_context
from race_tui.table.infer.columns import with_label
from race_tui.table.notation.meanings import parse_meanings
from race_tui.table.notation.names import match_name
from race_tui.table.options import DEFAULT_OPTIONS, ReadOptions, find_columns, split_names_of
from race_tui.table.table import Table


def read_predictions(
    table: Table,
    path: str | Path | Sequence[str | Path] | Any,
    options: ReadOptions = DEFAULT_OPTIONS,
    *,
    thresholds: Sequence[str | float] = (),
    positive: str | int | None = None,
    as_model: Sequence[str] = (),
    model_key: str | Sequence[str] = (),
    extract: str | None = None,
    absent: str | None = None,
    table_file: str = "",
) -> OwnModels:
    """`path` is a file, a pandas or polars frame, or a list of them.

    docs/own-models.md describes the layouts and the keywords. Of `options`, `ignore`, `means`,
    `missing`, `classes` and `other_files` apply, and to the `table_file` those on its layout.
    """
    table = with_label(table, options.classes)
    table, files, notes = columns.read_files(table, path, options, model_key, absent, table_file)
    headings = list(dict.fromkeys(name for own in files for name in own[0].grid.header))
    stated = find_columns(as_model, headings, "as_model", "the predictions")
    means = (*table.means, *parse_meanings(options.means, options.missing, headings))
    known = table.classes or _first_classes(list(chain(*files)), Spellings((), means, extract))
    spellings, asked = Spellings(known, means, extract), Questions()
    plans = [plan_file(table, own, spellings, stated) for own in files]
    for plan in plans:
        if not (stated or options.classes):
            questions.require_no_free_text(plan, table)
        asked.extend(questions.column_questions(table, plan, spellings))
    raced = with_label(table, questions.new_classes(table, plans, spellings, options, asked))
    positive = None if positive is None else spellings.name(str(positive))
    if positive is not None and positive not in raced.classes and len(raced.classes) > 1:
        message = f"there is no class {quoted(positive)}; the classes are {listed(raced.classes)}"
        raise InputError(message, field="positive")
    by_file = [gather(plan, raced.classes, positive, asked) for plan in plans]
    raced = _without_models(raced, plans)
    if not (options.label or options.unlabelled):
        asked.extend(questions.label_questions(table, raced, asked))
    asked.refuse()
    for source in (own[0].grid.source for own, got in zip(files, by_file, strict=True) if not got):
        fix = Fix("as_model", "COLUMN", "if a column is a model", is_example=True)
        cause = "no column holds predictions, as classes or as a probability per class"
        raise InputError(f"{source}: {cause}", fixes=[fix, columns.outputs_fix(source)])
    names = columns.distinct_names([[(e.name, e.column) for e in own] for own in by_file])
    models = [replace(e, name=name) for e, name in zip(chain(*by_file), names, strict=True)]
    models = _without_ignored(models, headings, table, options.ignore)
    models = list(with_thresholds(models, list(map(str, thresholds)), raced.classes, positive))
    check_pool_size(len(models), files[-1][0].grid.source)
    given = tuple(model.given for model in models)
    said = np.column_stack([model.classes.astype(np.int16) for model in models])
    raced_names = tuple(model.name for model in models)
    pool = PrecomputedPool(raced_names, Layout.of(raced), said, given if any(given) else ())
    return OwnModels(raced, pool).noting([*notes, *_notes(raced, plans, models)])


def _first_classes(every: list[FileColumn], spellings: Spellings) -> Sequence[str]:
    """For a table that shows no class."""
    groups = find_groups(every, spellings)
    return groups[0].classes if groups else likely_classes(list(map(spellings.of, every)), ())


def _without_models(table: Table, plans: Sequence[Plan]) -> Table:
    """What the models say would sway the person who answers. Only labels can be asked about."""
    hidden = {column.heading for plan in plans if plan.is_table for column in plan.holding(*RACING)}
    kept = (c for c in table.columns if c.name not in hidden - {table.label_name, table.group_name})
    shown = (as_context(c) if c in table.features and c.open.any() else c for c in kept)
    return replace(table, columns=tuple(shown))


def _without_ignored(
    models: list[Model], headings: list[str], table: Table, ignore: Sequence[str]
) -> list[Model]:
    known = [table.id_name or "", *headings, *(each.name for each in (*table.columns, *models))]
    # The lines of an ignored model were never read, so its name is not known here.
    if not any(model.column.model for model in models):
        find_columns(ignore, sorted(set(known)), "ignore", "the race")
    if kept := [e for e in models if not match_name(e.name, split_names_of(ignore))]:
        return kept
    raise InputError("no model is left to race", field="ignore")


def _notes(table: Table, plans: Sequence[Plan], models: Sequence[Model]) -> Iterator[str]:
    aside = {c.heading: why for plan in plans for c, why in plan.roles.items() if why not in RACING}
    for reason in dict.fromkeys(aside.values()):
        names = (name for name in aside if aside[name] == reason)
        yield f"Columns of the predictions that do not race ({reason}): {listed(names)}"
    for name in table.classes[:2]:
        if lone := [model.name for model in models if model.positive == name]:
            yield f"Read as the probability of {name}: {listed(lone, 6)}"
    if deciding := [e.name for e in models if e.given and e.given.decides]:
        yield f"Predicting the class of least expected penalty: {listed(deciding, 6)}"
    gaps = {e.name: int(np.count_nonzero(e.classes == NO_CLASS)) for e in models}
    if any(gaps.values()):
        yield columns.gaps_note(gaps, "prediction", "with no class")
        if len(models) > 1 and (hurt := _could_win_otherwise(table, models)):
            yield f"Had those been right, the winner could change, to {listed(hurt, 6)}"


def _could_win_otherwise(table: Table, models: Sequence[Model]) -> list[str]:
    """The models that may lose only by the mistakes which their outputs without a class make."""
    rows, spare = np.flatnonzero(~table.label.open), int(table.label.open.sum())
    said = np.array([model.classes for model in models])
    is_gap = said == NO_CLASS
    is_wrong = ~table.label.possible[rows, said[:, rows]] & ~is_gap[:, rows]
    least, errors = is_wrong.sum(axis=1), (is_wrong | is_gap[:, rows]).sum(axis=1)
    may_lose = errors + spare >= np.sort(errors)[1]
    is_hurt = is_gap.any(axis=1) & may_lose & (least <= errors.min() + spare)
    return [model.name for model in compress(models, is_hurt)]
