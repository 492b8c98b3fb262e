"""A grid of texts to a table, by its plan."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import compress

import numpy as np

from race_tui.support.errors import Fix, InputError
from race_tui.support.files import stem_of
from race_tui.support.text import counted, listed, quoted
from race_tui.table import limits
from race_tui.table.cells import Interval
from race_tui.table.formats.grid import Grid
from race_tui.table.infer.categories import class_fix, read_categories
from race_tui.table.infer.column_types import CATEGORY, NUMBER
from race_tui.table.infer.doubts import number_questions
from race_tui.table.infer.numbers import read_numbers
from race_tui.table.infer.plan import (
    ANOTHER_LABEL,
    CONTEXT,
    GROUP,
    ID,
    LABEL,
    Plan,
    Texts,
    plan_like,
    plan_table,
)
from race_tui.table.infer.qualifiers import with_bounds
from race_tui.table.infer.texts import ColumnTexts
from race_tui.table.notation.meanings import means_fix, parse_meanings
from race_tui.table.notation.names import match_name, name_key, sorted_names, unused_name
from race_tui.table.notation.numbers import format_number
from race_tui.table.options import ReadOptions, parse_limits
from race_tui.table.table import CategoryColumn, Column, Meaning, NumberColumn, Table, TextColumn


@dataclass(frozen=True)
class Reading:
    """A table, and how it was read."""

    table: Table
    name: str
    """Short, for titles and file names: `wells` for `data/wells.csv.gz`."""
    notes: tuple[str, ...]
    """A line for each thing that the reader decided."""
    header: tuple[str, ...]
    """Every column of the source, the id among them."""
    alternatives: tuple[Fix, ...] = ()
    """Options that would undo what the notes report."""


def build_table(grid: Grid, options: ReadOptions, apart: Sequence[str] = ()) -> Reading:
    """The columns `apart` stay out of the table, but still count in the options' positions."""
    means = parse_meanings(options.means, options.missing, grid.header)
    grid, flags = with_bounds(grid, options.qualifiers, means)
    texts = texts_of(grid, means, [*apart, *flags])
    plan = plan_table(grid, texts, options)
    table = replace(_follow(plan, grid, texts, options), means=means)
    if table.label_name is None and options.labelled:
        table = with_label(table, options.classes)
        plan.notes.append("No column holds labels, so every label is unknown")
        plan.alternatives.append(ANOTHER_LABEL)
    notes = (*_describe(table, plan, texts), *grid.notes, *plan.notes)
    name = stem_of(grid.source.replace("openml:", "openml-"))
    return Reading(table, name, notes, grid.header, (*grid.alternatives, *plan.alternatives))


def build_like(grid: Grid, template: Table, options: ReadOptions) -> Table:
    """The template's columns, found by name and read with its kinds, decimal mark and meanings."""
    inherited = (
        each._replace(column=each.column and (match_name(each.column, grid.header) or each.column))
        for each in template.means
    )
    stated = parse_meanings(options.means, options.missing, grid.header)
    means = tuple(dict.fromkeys([*inherited, *stated]))
    # True values may lack the flags that the template had.
    held = (q for q in options.qualifiers if match_name(re.split("[=,]", q + "=")[1], grid.header))
    grid, flags = with_bounds(grid, held, means)
    texts = texts_of(grid, means, flags)
    table = _follow(plan_like(grid, texts, template, options), grid, texts, options, template)
    for column, model in zip(table.numbers, template.numbers, strict=True):
        if column.unit and model.unit and column.unit != model.unit:
            cause = f"is in {column.unit}, but the table's is in {model.unit}"
            raise InputError(f"{grid.source}: the column {quoted(column.name)} {cause}")
    return replace(table, means=means)


def with_label(table: Table, classes: Sequence[str] = ()) -> Table:
    """The table with these classes too, and with a column of unknown labels if it has no label."""
    if table.label_name is None:
        name = unused_name("label", [column.name for column in table.columns])
        label = CategoryColumn(name, (), np.ones((len(table), 0), bool), np.ones(len(table), bool))
        table = replace(table, columns=(*table.columns, label), label_name=name)
    known = set(map(name_key, table.classes))
    new = [name for name in classes if name_key(name) not in known]
    return table.with_column(table.label.with_categories(new)) if new else table


def texts_of(grid: Grid, means: Sequence[Meaning] = (), apart: Sequence[str] = ()) -> Texts:
    grid.require_rows()
    return {name: ColumnTexts(grid, name, means) for name in grid.header if name not in apart}


def _follow(
    plan: Plan, grid: Grid, texts: Texts, options: ReadOptions, template: Table | None = None
) -> Table:
    """Read the planned columns, or refuse with every open question."""
    questions = plan.questions
    measured = {name: column for name, column in plan.columns.items() if column.role == NUMBER}
    wanted = [source for column in measured.values() for source in column.sources]
    numbers, mark = read_numbers([texts[n] for n in wanted], options.mark, template, questions)
    bounds = parse_limits(options.limits, list(measured), grid.header, grid.source)
    columns: list[Column] = []
    ids, flags = row_ids(grid, None), 0
    for name, (role, sources, is_sure) in plan.columns.items():
        own = texts[sources[0]]
        with questions.noting():
            if role == ID:
                ids = row_ids(grid, name)
            elif role in (LABEL, CATEGORY):
                like = template and template.column(name)
                assert like is None or isinstance(like, CategoryColumn)
                classes = options.classes if role == LABEL else None
                read = read_categories(own, like=like, classes=classes)
                flags += len(grid.rows) * len(read.categories)
                columns.append(replace(read, name=name))
            elif role != NUMBER:
                columns.append(TextColumn(name, tuple(map(str, own.texts)), role))
            elif numbers.keys() >= set(sources):
                for source in () if is_sure else sources:
                    questions += number_questions(texts[source], numbers[source])
                joined = _joined(name, numbers[sources[0]], numbers[sources[-1]], grid)
                columns.append(_within(joined, bounds.get(name), own))
        limits.require_category_flags(flags, grid.source)
    questions.refuse()
    label, id_name, group = map(plan.holder, (LABEL, ID, GROUP))
    return Table(ids, tuple(columns), label, id_name, mark, group_name=group)


def _joined(name: str, low: NumberColumn, high: NumberColumn, grid: Grid) -> NumberColumn:
    for row in np.flatnonzero(low.low > high.high)[:1].tolist():
        fixes = [Fix("numbers", low.name, "if these are two features")]
        cause = f"a reversed interval: this is above {quoted(high.name)}"
        raise InputError(f"{grid.place(row, low.name)}: {cause}", fixes=fixes)
    return NumberColumn(name, low.low, high.high, low.unit)


def _within(column: NumberColumn, limit: Interval | None, source: ColumnTexts) -> NumberColumn:
    if limit is None:
        return column
    low, high = np.maximum(column.low, limit.low), np.minimum(column.high, limit.high)
    for row in np.flatnonzero(low > high)[:1].tolist():
        text, ends = source.texts[row], f"{format_number(limit.low)} to {format_number(limit.high)}"
        fixes = [means_fix(source.name, text, "?", "if it stands for unknown")]
        raise source.refusal(text, f"{quoted(text)} lies outside the limits {ends}", fixes)
    return replace(column, low=low, high=high)


def row_ids(grid: Grid, name: str | None) -> tuple[str, ...]:
    """The texts of the column `name`, which must be distinct; without one, 1, 2, ..."""
    if name is None:
        return tuple(map(str, range(1, len(grid.rows) + 1)))
    rows: dict[str, int] = {}
    for row, text in enumerate(map(str, grid.columns[name])):
        if not text or rows.setdefault(text, row) != row:
            cause, fixes = "the id is blank", grid.skip_fixes(row)
            if text:
                cause = f"the id {quoted(text)} is repeated from row {rows[text] + 1}"
                fixes = [Fix("group", name, "if rows of one subject belong together")]
            fixes.append(Fix("ignore", name, "to number the rows instead"))
            raise InputError(f"{grid.place(row, name)}: {cause}", fixes=fixes)
    return tuple(rows)


def _describe(table: Table, plan: Plan, texts: Texts) -> list[str]:
    notes = []
    if table.label_name in texts:
        classes = listed(sorted_names(table.classes), 8) or "no class is known yet"
        notes.append(f"Label: {table.label_name} ({classes})")
        label = texts[table.label.name]
        for word in dict.fromkeys(compress(label.texts, table.label.blank)):
            if word.casefold() in ("na", "none", "null", "-") and not label.meanings.stated(word):
                notes.append(f"The label {word} means unknown")
                plan.alternatives.append(class_fix(word))
    if table.id_name is not None:
        notes.append(f"Rows are named by {table.id_name}")
    for kind, noun in ((NumberColumn, "number column"), (CategoryColumn, "category column")):
        if names := [column.name for column in table.features if isinstance(column, kind)]:
            notes.append(f"{counted(len(names), noun)}: {listed(names, 6)}")
    context = [c for c in table.columns if isinstance(c, TextColumn) and c.reason != CONTEXT]
    for reason in dict.fromkeys(column.reason for column in context):
        names = [column.name for column in context if column.reason == reason]
        notes.append(f"Kept from the models ({reason}): {listed(names)}")
    if pairs := [name for name, column in plan.columns.items() if len(column.sources) > 1]:
        notes.append(f"Intervals from pairs of columns: {listed(pairs, 6)}")
    if units := [f"{column.name} ({column.unit})" for column in table.numbers if column.unit]:
        notes.append(f"Units: {listed(units, 6)}")
    return notes + ["Numbers have a decimal comma"] * (table.decimal == ",")
