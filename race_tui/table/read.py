"""Read a table from a file, a built-in name or OpenML."""

import os
import re
from dataclasses import replace
from pathlib import Path

from race_tui.support.errors import Fix, InputError
from race_tui.support.files import stem_of
from race_tui.support.text import quoted
from race_tui.table.formats.datasets import named_grid
from race_tui.table.formats.files import read_grid
from race_tui.table.formats.grid import Grid
from race_tui.table.infer.columns import Reading, build_like, build_table
from race_tui.table.options import DEFAULT_OPTIONS, ReadOptions, asking_at_once
from race_tui.table.table import Table

__all__ = ["ReadOptions", "Reading", "open_grid", "read_like", "read_table", "require_classes"]


def read_table(source: str | Path, options: ReadOptions = DEFAULT_OPTIONS) -> Reading:
    return asking_at_once(lambda options: build_table(*open_grid(source, options)), options)


def read_like(
    source: str | Path, template: Table, options: ReadOptions = DEFAULT_OPTIONS
) -> Reading:
    """Read the template's columns, by name, with its kinds and in its order.

    Other columns are left out. Categories start with the template's.
    """
    grid = open_grid(source, options)[0]
    table = build_like(grid, template, options)
    return Reading(table, stem_of(source), grid.notes, grid.header, grid.alternatives)


def require_classes(table: Table, source: str | Path) -> None:
    if len(table.classes) < 2:
        found = f"only one class, {quoted(table.classes[0])}" if table.classes else "no class"
        cause = f"the label column {quoted(table.label.name)} has {found}, and a race needs two"
        fixes = [Fix("label", "COLUMN", "if another column is the label", is_example=True)]
        fixes.append(Fix("classes", "A,B", "to name the classes", is_example=True))
        raise InputError(f"{source}: {cause}", fixes=fixes)


def open_grid(source: str | Path, options: ReadOptions) -> tuple[Grid, ReadOptions]:
    """The grid, and the options with its label, if the source names one and they do not."""
    is_name = isinstance(source, str) and not os.path.exists(source)  # noqa: PTH110 (long names)
    if not is_name or not re.fullmatch(r"[\w-]+|(?i:openml):.*", name := str(source)):
        return read_grid(source, options), options
    grid, target = named_grid(name)
    return grid, replace(options, label=options.label or (None if options.unlabelled else target))
