"""Any models at all, from a file or a data frame of their predictions."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from race_tui.models.boxes import Layout
from race_tui.models.families import check_pool_size
from race_tui.models.importing.classes import OwnModels
from race_tui.models.importing.predictions import headings
from race_tui.models.importing.predictions.columns import FileColumn, lined_up, lines_by_model
from race_tui.models.importing.predictions.doubts import check_truth, require_no_hidden_truth
from race_tui.models.importing.predictions.entrants import gather, with_two_classes
from race_tui.models.importing.predictions.groups import models_in
from race_tui.models.importing.predictions.probabilities import Entrant, with_thresholds
from race_tui.models.importing.predictions.roles import TRUTH, Roles, find_roles
from race_tui.models.importing.predictions.rows_file import (
    require_no_other_label,
    split_names_of,
)
from race_tui.models.importing.predictions.spellings import Spellings
from race_tui.models.importing.predictions.votes import read_votes
from race_tui.models.loss import NO_CLASS
from race_tui.models.precomputed import PrecomputedPool
from race_tui.support.errors import Fix, InputError
from race_tui.support.text import counted, listed, quoted
from race_tui.table.companion import read_companion
from race_tui.table.convert import grid_from_frame, is_frame
from race_tui.table.formats.grid import Grid, read_grid
from race_tui.table.infer.columns import with_label
from race_tui.table.notation.meanings import parse_meanings
from race_tui.table.notation.names import match_name, name_key
from race_tui.table.options import DEFAULT_OPTIONS, ReadOptions
from race_tui.table.table import Table, TextColumn


def read_predictions(
    table: Table,
    path: str | Path | Any,
    options: ReadOptions = DEFAULT_OPTIONS,
    *,
    thresholds: Sequence[str | float] = (),
    positive: str | int | None = None,
    as_model: Sequence[str] = (),
    is_table: bool = False,
) -> OwnModels:
    """`path` may also be a pandas or polars frame. docs/own-models.md describes the layouts.

    Of `options`, `ignore`, `means`, `missing`, `classes` and `other_files` apply. Each of
    `thresholds` is [MODEL=]P[,P...]. `positive` is the class that they, and lone columns of
    probabilities, are for. The columns `as_model` race whatever their names suggest. If the file
    `is_table` too, the options on its layout apply as well.
    """
    grid, table = _open(path, options, is_table=is_table), with_label(table)
    more = [name for name in options.classes if match_name(name, table.classes) is None]
    table = table.with_column(table.label.with_categories(more))
    means = parse_meanings(options.means, options.missing, grid.header)
    spellings = Spellings(table.classes, (*table.means, *means))
    columns, by_order, notes = _columns(table, grid, options, spellings)
    stated = [_column_named(text, grid) for text in as_model]
    try:
        roles = find_roles(table, columns, spellings, stated)
        raced, votes = read_votes(table, roles, spellings, options.classes)
    except InputError as error:
        raise _doubting_the_label(error, table, options) from None
    positive = None if positive is None else str(positive)
    if roles.numbers or positive is not None:
        raced = with_two_classes(raced, positive)
    at = _class_index(raced, positive, spellings)
    entrants = gather(roles, votes, raced.classes, spellings, at, stated)
    entrants = [e for e in entrants if not match_name(e.name, split_names_of(options.ignore))]
    if not entrants:
        raise _no_models(grid, roles)
    if thresholds:
        entrants = with_thresholds(entrants, list(map(str, thresholds)), raced.classes, at)
    check_pool_size(len(entrants), grid.source)
    require_no_other_label(raced, grid, options)
    notes += _truth_notes(raced, roles, spellings, by_order=by_order)
    notes += _notes(raced, roles, entrants)
    if flawless := require_no_hidden_truth(raced, entrants, stated):
        notes.append(
            f"Right on every known label, so check that it is a model: {listed(flawless, 6)}"
        )
    if is_table:
        raced = _without_answers(raced, roles)
    return OwnModels(raced, _pool(raced, entrants)).noting(notes)


def _pool(table: Table, entrants: Sequence[Entrant]) -> PrecomputedPool:
    given = tuple(entrant.given for entrant in entrants)
    return PrecomputedPool(
        tuple(entrant.name for entrant in entrants),
        Layout.of(table),
        np.column_stack([entrant.classes.astype(np.int16) for entrant in entrants]),
        given if any(given) else (),
    )


def _open(path: Any, options: ReadOptions, *, is_table: bool) -> Grid:
    if isinstance(path, str | Path):
        return read_grid(path, options) if is_table else read_companion(path, options)
    if not is_frame(path):
        raise InputError(f"expected a path or a DataFrame, not {type(path).__name__}")
    index = getattr(path, "index", None)
    if index is not None and index.nlevels > 1:
        path = path.reset_index()
    elif index is not None and index.name not in path.columns:
        # An index without a name is read as it is in a file that pandas wrote.
        path = path.reset_index(names="Unnamed: 0" if index.name is None else index.name)
    return grid_from_frame(path, "the predictions")


def _columns(
    table: Table, grid: Grid, options: ReadOptions, spellings: Spellings
) -> tuple[list[FileColumn], bool, list[str]]:
    """Every model's columns, whether any were paired by order, and notes on the layout."""
    if not grid.rows:
        raise InputError(f"{grid.source}: there are no rows, only a header")
    model_column, grids = lines_by_model(grid, len(table)) or (None, {"": grid})
    texts = split_names_of(options.ignore)
    ignored = {name for text in texts if (name := match_name(text, (*grid.header, *grids)))}
    _require_known(options.ignore, table, grid, grids)
    columns: list[FileColumn] = []
    notes = [f"{grid.source}: {note}" for note in grid.notes]
    pairings = []
    for model, lines in grids.items():
        if model not in ignored:
            pairing, own = lined_up(table, lines, {*ignored, model_column or ""}, spellings, model)
            columns += own
            pairings.append(pairing)
    if not columns:
        raise _no_models(grid, Roles())
    if model_column:
        notes.append(f"The predictions have a line per row and model, named by {model_column}")
    notes.append(pairings[0].note("The predictions are"))
    return columns, any(pairing.key is None for pairing in pairings), notes


def _require_known(ignore: Sequence[str], table: Table, grid: Grid, models: Iterable[str]) -> None:
    """Each text names columns or models of either file. A number is a place in the table."""
    known = {*grid.header, *models, table.id_name or "", *(c.name for c in table.columns)}
    if ignore:
        known.update(*map(models_in, grid.header))
    keys = set(map(name_key, known))
    for text in ignore:
        for part in [text] if name_key(text) in keys else text.split(","):
            if not (part.strip().isdecimal() or name_key(part) in keys):
                raise InputError(
                    f"neither the table nor {grid.source} has a column {quoted(part)}; the "
                    f"predictions have {listed(grid.header, 40)}",
                    field="ignore",
                )


def _column_named(text: str, grid: Grid) -> str:
    name = match_name(text, grid.header)
    if name is None:
        message = f"{grid.source} has no column {quoted(text)}; it has {listed(grid.header, 40)}"
        raise InputError(message, field="as_model")
    return name


def _class_index(table: Table, text: str | None, spellings: Spellings) -> int | None:
    if text is None:
        return None
    name = match_name(spellings.name(text), table.classes)
    if name is None:
        message = f"there is no class {quoted(text)}; the classes are {listed(table.classes)}"
        raise InputError(message, field="positive")
    return table.classes.index(name)


def _doubting_the_label(error: InputError, table: Table, options: ReadOptions) -> InputError:
    """Classes that do not match may also show that the last column was no label."""
    name = table.label.name
    is_guessed = options.label_optional and options.label is None and not headings.role_of(name)
    if not (is_guessed and any(fix.field == "means" for fix in error.fixes)):
        return error
    unlabelled = Fix("unlabelled", when=f"if the table's column {name} is not the label")
    return InputError(error.message, fixes=[*error.fixes, unlabelled])


def _without_answers(table: Table, roles: Roles) -> Table:
    """What the models say is no context: it would sway the person who answers."""
    grouped = (column for group in roles.groups for column in group.columns.values())
    hidden = {column.heading for column in (*roles.classes, *roles.numbers, *grouped)}
    kept = (c for c in table.columns if c.name not in hidden or not isinstance(c, TextColumn))
    return replace(table, columns=tuple(kept))


def _no_models(grid: Grid, roles: Roles) -> InputError:
    columns = [column for columns in roles.aside.values() for column in columns]
    return InputError(
        f"{grid.source}: no column holds predictions; give each model a column of classes, or a "
        "column of probabilities per class",
        fixes=list(dict.fromkeys(column.a_model() for column in columns))[:4],
    )


def _truth_notes(
    table: Table, roles: Roles, spellings: Spellings, *, by_order: bool
) -> Iterator[str]:
    """Check each copy of the truth against the known labels."""
    for column in {column.heading: column for column in roles.aside.get(TRUTH, ())}.values():
        if apart := check_truth(table, column, spellings, by_order=by_order):
            rows = counted(apart, "row")
            yield f"{column.heading} differs from the table's label on {rows}; the table's counts"


def _notes(table: Table, roles: Roles, entrants: Sequence[Entrant]) -> Iterator[str]:
    for reason, columns in roles.aside.items():
        names = dict.fromkeys(column.heading for column in columns)
        yield f"Columns of the predictions that do not race ({reason}): {listed(names)}"
    for at, name in enumerate(table.classes[:2]):
        if lone := [entrant.name for entrant in entrants if entrant.positive == at]:
            yield f"Read as the probability of {name}: {listed(lone, 6)}"
    if deciding := [e.name for e in entrants if e.given and e.given.decides]:
        yield f"Predicting the class of least expected penalty: {listed(deciding, 6)}"
    gaps = {e.name: int(np.count_nonzero(e.classes == NO_CLASS)) for e in entrants}
    if worst := sorted(filter(gaps.__getitem__, gaps), key=lambda name: -gaps[name]):
        counts = listed((f"{name[:24]} {gaps[name]:,}" for name in worst), 8)
        total = counted(sum(gaps.values()), "prediction")
        yield f"{total} with no class, counted as wrong: {counts}"
