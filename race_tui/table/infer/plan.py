"""The role of each column of a grid, as plain data, and the questions that this leaves open."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from race_tui.support.errors import Fix, InputError, Questions
from race_tui.support.text import listed, quoted
from race_tui.table.formats.grid import Grid
from race_tui.table.infer import column_types, headings
from race_tui.table.infer.column_types import CATEGORY, IDENTIFIERS, NUMBER
from race_tui.table.infer.qualifiers import flag_questions
from race_tui.table.infer.texts import ColumnTexts
from race_tui.table.notation.names import match_name
from race_tui.table.options import ReadOptions, find_column, find_columns, find_joined_columns
from race_tui.table.table import NumberColumn, Table

LABEL, ID, GROUP, IGNORED, CONTEXT = "label", "id", "groups the rows", "ignored", "context"
ANOTHER_LABEL = Fix("label", "COLUMN", "to name the label", is_example=True)
_FEWEST_REPEATS = 5
_FEWEST_SUBJECTS, _FEW_KINDS, _MOST_ROWS_EACH = 5, 10, 50
"""An id of a few values with very many rows each, such as a shop's, is a category."""

Texts = Mapping[str, ColumnTexts]


class Planned(NamedTuple):
    """One column of the table to be."""

    role: str
    """LABEL, ID, NUMBER, CATEGORY, or the reason to keep it from the models."""
    sources: tuple[str, ...]
    """Its column of the grid, or the two that hold an interval's ends."""
    is_sure: bool = False
    """Whether it was stated, so that its numbers raise no question."""


@dataclass
class Plan:
    """How to read a grid. Columns that it does not mention are left out."""

    columns: dict[str, Planned] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)
    alternatives: list[Fix] = field(default_factory=list)
    """Options that would undo what the notes report."""
    questions: Questions = field(default_factory=Questions)

    def holder(self, role: str) -> str | None:
        return next((name for name, column in self.columns.items() if column.role == role), None)

    def ask(self, place: str, cause: str, *fixes: Fix) -> None:
        self.questions.append(InputError(f"{place}: {cause}", fixes=fixes))


def plan_table(grid: Grid, texts: Texts, options: ReadOptions) -> Plan:
    """Of the columns in `texts`. The options' positions count all of the grid's."""
    plan, intervals = Plan(), _stated_intervals(options.intervals, grid)
    stated = _stated_roles(grid, options, intervals)
    roles, names = dict(stated), list(texts)
    if names and names[0] not in roles and _is_spare_index(texts[names[0]], options):
        names.pop(0)
        plan.notes.append("Skipped the unnamed column of row numbers")
    plain_id = options.id is None and headings.default_id([n for n in names if n not in roles])
    # An id that is often repeated names a subject. A rare repeat is a fault.
    if plain_id and len(grid.rows) - len(texts[plain_id].tally) < _FEWEST_REPEATS:
        roles[plain_id] = ID
    if options.labelled and not options.unlabelled:
        free = [name for name in names if roles.get(name, CATEGORY) == CATEGORY]
        _choose_label(plan, roles, free, texts, options)
    for name in (name for name in names if name not in roles):
        roles[name] = CONTEXT if options.context_only else _infer_role(plan, texts[name], roles)
    numbers = [name for name in names if roles[name] == NUMBER]
    unstated = [texts[n] for n in names if n not in stated and roles[n] not in (ID, LABEL)]
    plan.questions += flag_questions(unstated, numbers)
    intervals |= _named_intervals(plan, [name for name in numbers if name not in stated], texts)
    pairs = {end: (name, ends) for name, ends in intervals.items() for end in ends}
    for name in names:
        own, sources = pairs[name] if name in pairs and roles[name] == NUMBER else (name, (name,))
        plan.columns[own] = Planned(roles[name], sources, name in stated and name not in pairs)
    return plan


def plan_like(grid: Grid, texts: Texts, template: Table, options: ReadOptions) -> Plan:
    """The template's columns, found by name."""
    plan, pairs = Plan(), headings.end_pairs(grid.header)
    for statement in options.intervals:
        with suppress(InputError):  # This file may hold the interval in one column.
            pairs |= _stated_intervals([statement], grid)
    for model in template.columns:
        name, stem = match_name(model.name, texts), match_name(model.name, pairs)
        is_label = model.name == template.label_name
        if isinstance(model, NumberColumn) and (name or stem):
            sources = (name,) if name else pairs[str(stem)]
            is_familiar = all(_lies_within(texts[source], model) for source in sources)
            plan.columns[model.name] = Planned(NUMBER, sources, is_familiar)
        elif name:
            role = LABEL if is_label else getattr(model, "reason", CATEGORY)
            plan.columns[model.name] = Planned(role, (name,))
        elif model in template.features or (options.labelled and is_label):
            cause = f"the column {quoted(model.name)} is missing; it has {listed(grid.header, 40)}"
            plan.ask(grid.source, cause)
    unused = [n for n in texts if all(n not in each.sources for each in plan.columns.values())]
    unstated = [texts[n] for n in unused if not match_name(n, options.ignore + options.categories)]
    plan.questions += flag_questions(unstated, [column.name for column in template.numbers])
    id_name = options.id and find_column(options.id, grid.header, "id", grid.source)
    if name := id_name or match_name(template.id_name or "", unused) or headings.default_id(unused):
        plan.columns.setdefault(name, Planned(ID, (name,)))
    return plan


def _lies_within(column: ColumnTexts, model: NumberColumn) -> bool:
    values, seen = column.plain[~np.isnan(column.plain)], model.observed
    return bool(len(values) and seen and seen.low <= values.min() and values.max() <= seen.high)


def _stated_intervals(statements: Sequence[str], grid: Grid) -> dict[str, tuple[str, str]]:
    intervals = {}
    for text in statements:
        name, ends = find_joined_columns(text, grid.header, "intervals", grid.source)
        if len(ends) != 2 or name in set(grid.header) - set(ends):
            message = f"{quoted(text)}: write NAME=LOW,HIGH, with a name that no other column has"
            raise InputError(message, field="intervals")
        intervals[name] = ends[0], ends[1]
    return intervals


def _stated_roles(
    grid: Grid, options: ReadOptions, intervals: dict[str, tuple[str, str]]
) -> dict[str, str]:
    if options.label is not None and options.unlabelled:
        raise InputError("an unlabelled table has no label column to name", field="label")
    pairs, roles = headings.end_pairs(grid.header) | intervals, dict[str, str]()
    for option, role, given in (
        ("label", LABEL, [options.label] if options.labelled else []),
        ("id", ID, [options.id]),
        ("group", GROUP, [options.group]),
        ("ignore", IGNORED, options.ignore),
        ("categories", CATEGORY, options.categories),
        ("numbers", NUMBER, [*options.numbers, *intervals]),
    ):
        for stem in find_columns(filter(None, given), [*grid.header, *pairs], option, grid.source):
            for name in pairs.get(stem, [stem]):
                earlier = roles.setdefault(name, role)
                if earlier != role and (earlier, role) not in ((LABEL, CATEGORY), (GROUP, IGNORED)):
                    message = f"{grid.source}: {quoted(name)} cannot be both {earlier} and {role}"
                    raise InputError(message, field=option)
    return roles


def _is_spare_index(column: ColumnTexts, options: ReadOptions) -> bool:
    """The row numbers that pandas and R write. Shuffled ones may pair rows with predictions."""
    texts = column.texts
    is_index = column.name in column.grid.unnamed and all(map(str.isdecimal, texts))
    if options.context_only:
        return is_index and column_types.counts_rows(texts)
    return is_index and len(column.tally) == len(texts)


def _choose_label(
    plan: Plan, roles: dict[str, str], free: Sequence[str], texts: Texts, options: ReadOptions
) -> None:
    """The stated label, else one so named, else the last column if it holds classes."""
    grid = next(iter(texts.values())).grid
    named = next((name for name in roles if roles[name] == LABEL), None)
    named = named or headings.default_label(free, or_truth=options.context_only)
    name = named or next((name for name in reversed(free) if name not in grid.unnamed), "")
    kind = name and column_types.unlike_classes(texts[name], is_named=bool(named))
    if name and (not kind or name in find_columns(options.categories, grid.header, "", "")):
        roles[name] = LABEL
    elif named or not options.label_optional:
        fixes = [ANOTHER_LABEL, Fix("unlabelled", True, "if no column holds labels")]
        cause = "no column is left to be the label"
        if name:
            cause = f"the {'label' if named else 'last column'} {quoted(name)} looks like {kind}"
            fixes[2 - bool(named) :] = [Fix("categories", name, "if these are classes")]
            roles[name] = IGNORED
        plan.ask(grid.source, f"{cause}; the columns are {listed(grid.header, 40)}", *fixes)


def _infer_role(plan: Plan, column: ColumnTexts, roles: dict[str, str]) -> str:
    if column.name in column.grid.unnamed:
        return "no name"
    subjects = len(column.counts) if column_types.holds_ids(column) else 0
    if not _FEWEST_SUBJECTS <= subjects < (known := sum(column.counts.values())):
        return column_types.infer_kind(column)
    if subjects <= _FEW_KINDS and known > _MOST_ROWS_EACH * subjects:
        plan.alternatives.append(Fix("group", column.name, "if one subject's rows belong together"))
        return CATEGORY
    plan.alternatives.append(Fix("categories", column.name, "if it is a feature"))
    return IDENTIFIERS if GROUP in roles.values() else GROUP


def _named_intervals(plan: Plan, numbers: list[str], texts: Texts) -> dict[str, tuple[str, str]]:
    """The pairs whose values confirm their names: they are in order, but for a rare fault.

    `temp_min` and `temp_max` are two features, unless many rows give one value in both.
    """
    intervals = {}
    for name, (low, high) in headings.end_pairs(numbers).items():
        gaps = texts[high].plain - texts[low].plain
        are_extremes = low.lower().endswith(("_min", " min")) and np.mean(gaps == 0) < 0.2
        if name in texts or are_extremes or (gaps < 0).sum() > 1 + len(gaps) / 20:
            when = "if these are the ends of one unknown value"
            plan.alternatives.append(Fix("intervals", f"{name}={low},{high}", when, name in texts))
        else:
            intervals[name] = low, high
    return intervals
