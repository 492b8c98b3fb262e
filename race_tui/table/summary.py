"""How a table was read, for people and for scripts."""

import numpy as np

from race_tui.support.errors import Spelling
from race_tui.support.text import counted, listed, printable
from race_tui.support.text_table import fit, width_of
from race_tui.table.notation.cells import cell_document, describe_cell
from race_tui.table.notation.names import sorted_names
from race_tui.table.read import Reading
from race_tui.table.table import CategoryColumn, Column, NumberColumn, Table, TextColumn


def summary_document(reading: Reading) -> dict[str, object]:
    table = reading.table
    columns = [_column_entry(column, table) for column in table.columns]
    if table.id_name is not None:
        columns.insert(0, {"name": table.id_name, "kind": "id", "open": 0})
    values = table.askable
    cells = [
        {"row": table.row_ids[row], "column": values[at].name} | cell_document(values[at].cell(row))
        for row, at in np.argwhere(np.column_stack([column.open for column in values]))
    ]
    return {
        "rows": len(table),
        "label": table.label_name,
        "classes": sorted_names(table.classes),
        "columns": columns,
        "cells": cells,
        "decimal": table.decimal,
        "notes": list(reading.notes),
    }


def summary_lines(reading: Reading, source: str) -> list[str]:
    """The size of the table, a line for each column, and the reader's notes."""
    table = reading.table
    rows = [("column", "kind", "open", "holds")]
    if table.id_name is not None:
        rows.append((table.id_name, "id", "", listed(table.row_ids[:3]) + ", ..."))
    rows += [
        (column.name, column_kind(column, table), f"{open_count(column):,}", holds(column, table))
        for column in table.columns
    ]
    width = min(32, max(width_of(name) for name, *_ in rows))
    return [
        f"{source}: {counted(len(table), 'row')}, {counted(len(table.features), 'feature')}, "
        f"{counted(table.open_cells, 'open cell')}",
        "",
        *(
            f"{fit(name, width)}  {kind:<8} {count:>7}  {printable(content)}"
            for name, kind, count, content in rows
        ),
        "",
        *map(printable, reading.notes),
    ]


def column_kind(column: Column, table: Table) -> str:
    if isinstance(column, TextColumn):
        return "ignored"
    if column.name == table.label_name:
        return "label"
    return "number" if isinstance(column, NumberColumn) else "category"


def open_count(column: Column) -> int:
    return 0 if isinstance(column, TextColumn) else int(column.open.sum())


def _column_entry(column: Column, table: Table) -> dict[str, object]:
    return {"name": column.name, "kind": column_kind(column, table), "open": open_count(column)}


def holds(column: Column, table: Table) -> str:
    """What a column holds, in a few words."""
    if isinstance(column, TextColumn):
        return column.reason
    if isinstance(column, CategoryColumn):
        names = sorted_names(column.categories)
        if column.name == table.label_name:
            count = dict(zip(column.categories, column.known_counts, strict=True))
            names = [f"{name} ({count[name]:,})" for name in names]
        return listed(names, 6) or "nothing known"
    observed = column.observed
    if observed is None:
        return "nothing known"
    seen = describe_cell(observed, column)
    if column.unit:
        seen = f"{seen} ({column.unit})"
    unbounded = column.unbounded_cells
    return f"{seen}; {unbounded:,} unbounded" if unbounded else seen


def limits_advice(table: Table, spell: Spelling) -> list[str]:
    """Lines that ask for the limits of unbounded columns, if there are any."""
    loose = [column for column in table.numbers if column.unbounded_cells]
    loose.sort(key=lambda column: -column.unbounded_cells)
    if not loose:
        return []
    example = spell("limits", f"{loose[0].name}=LOW:HIGH")
    return [
        printable(f"Unbounded cells in {listed((column.name for column in loose), 6)}."),
        "Each may hold a number of any size, which makes a race long. To shorten it,",
        printable(f"state the real limits of each column, as in {example}"),
    ]
