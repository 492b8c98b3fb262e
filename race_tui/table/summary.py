"""How a table was read, for people and for scripts."""

from collections.abc import Iterator

import numpy as np

from race_tui.support.errors import Spelling
from race_tui.support.text import counted, listed, printable
from race_tui.support.text_table import columns_text, fit
from race_tui.table.notation.cells import cell_document, describe_cell
from race_tui.table.notation.names import sorted_names
from race_tui.table.read import Reading
from race_tui.table.table import NumberColumn, Table, TextColumn


def summary_document(reading: Reading) -> dict[str, object]:
    table = reading.table
    columns = [{"name": name, "kind": kind, "open": n} for name, kind, n, _ in _columns(table)]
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
    rows = [
        (fit(name, 32).rstrip(), kind, f"{count:,}", content)
        for name, kind, count, content in _columns(table)
    ]
    return [
        f"{source}: {counted(len(table), 'row')}, {counted(len(table.features), 'feature')}, "
        f"{counted(table.open_cells, 'open cell')}",
        "",
        columns_text(("column", "kind", "open", "holds"), rows, left=(0, 1, 3)),
        "",
        *map(printable, reading.notes),
    ]


def _columns(table: Table) -> Iterator[tuple[str, str, int, str]]:
    """Each column's name, kind and count of open cells, and what it holds in a few words."""
    if table.id_name is not None:
        yield table.id_name, "id", 0, listed(table.row_ids[:3]) + ", ..."
    for column in table.columns:
        if isinstance(column, TextColumn):
            yield column.name, "ignored", 0, column.reason
            continue
        if isinstance(column, NumberColumn):
            kind, seen, loose = "number", column.observed, column.unbounded_cells
            content = f"{describe_cell(seen, column)} {column.unit}".strip() if seen else ""
            content += f"; {loose:,} unbounded" if seen and loose else ""
        elif column.name == table.label_name:
            counts = zip(column.categories, column.known_counts, strict=True)
            kind, content = "label", listed(sorted_names(f"{c} ({n:,})" for c, n in counts), 6)
        else:
            kind, content = "category", listed(sorted_names(column.categories), 6)
        yield column.name, kind, int(column.open.sum()), content or "nothing known"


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
