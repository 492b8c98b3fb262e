"""Read a table from a file, a built-in name or OpenML."""

import os
from dataclasses import dataclass, replace
from pathlib import Path

from race_tui.support.errors import InputError
from race_tui.support.text import listed, quoted
from race_tui.table.formats.datasets import BUILT_IN, built_in_grid, openml_grid
from race_tui.table.formats.grid import Grid, read_grid
from race_tui.table.infer.columns import build_like, build_table
from race_tui.table.options import ReadOptions
from race_tui.table.table import Table

__all__ = ["ReadOptions", "Reading", "read_like", "read_table", "require_classes"]

_DEFAULTS = ReadOptions()


@dataclass(frozen=True)
class Reading:
    table: Table
    name: str
    """Short, for titles and file names: `wells` for `data/wells.csv.gz`."""
    notes: tuple[str, ...]
    """A line for each thing that the reader decided."""
    header: tuple[str, ...]
    """Every column of the source, the id among them."""


def read_table(source: str | Path, options: ReadOptions = _DEFAULTS) -> Reading:
    grid, name, target = _open(source, options)
    table, notes = build_table(grid, replace(options, label=options.label or target))
    return Reading(table, name, tuple(notes), grid.header)


def read_like(source: str | Path, template: Table, options: ReadOptions = _DEFAULTS) -> Reading:
    """Read the template's columns, by name, with its kinds and in its order.

    Other columns are left out. Categories start with the template's.
    """
    grid, name, _ = _open(source, options)
    return Reading(build_like(grid, template, options), name, tuple(grid.notes), grid.header)


def require_classes(table: Table, source: str | Path) -> None:
    if len(table.classes) < 2:
        found = f"only one class, {quoted(table.classes[0])}" if table.classes else "no class"
        raise InputError(
            f"{source}: the label column {quoted(table.label.name)} has {found}, and a race needs "
            "two. Name another column with --label, or the other classes with --classes"
        )


def _open(source: str | Path, options: ReadOptions) -> tuple[Grid, str, str | None]:
    """The grid, its short name, and its label if the source names one."""
    if isinstance(source, str) and not os.path.isfile(source):  # noqa: PTH113 (long names)
        if source in BUILT_IN:
            return built_in_grid(source), source, BUILT_IN[source]
        if source.lower().startswith("openml:"):
            grid, target = openml_grid(source)
            return grid, source.replace(":", "-"), target
        if source.replace("-", "").replace("_", "").isalpha() and not Path(source[:200]).exists():
            raise InputError(
                f"{source}: there is no such file; the built-in data are {listed(BUILT_IN)}"
            )
    grid = read_grid(source, sheet=options.sheet, header=options.header)
    return grid, Path(Path(source).name.removesuffix(".gz")).stem, None
