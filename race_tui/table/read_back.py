"""The options that a written table needs in order to be read back as it was."""

from collections.abc import Sequence
from contextlib import suppress
from itertools import compress

from race_tui.support.errors import InputError
from race_tui.table.formats.grid import Grid
from race_tui.table.formats.records import Record
from race_tui.table.infer import column_types
from race_tui.table.infer.column_types import CATEGORY, NUMBER
from race_tui.table.infer.doubts import require_no_doubt
from race_tui.table.infer.header import find_table
from race_tui.table.infer.qualifiers import find_qualifier, require_one_unit
from race_tui.table.infer.roles import default_label
from race_tui.table.infer.texts import ColumnTexts
from race_tui.table.options import DEFAULT_OPTIONS, ReadOptions
from race_tui.table.table import CategoryColumn, Column, NumberColumn, Table, TextColumn
from race_tui.table.write import table_texts


def read_back_options(table: Table, written: dict[str, Sequence[str]] | None = None) -> ReadOptions:
    """The options with which the file from `write_table` reads back as `table`. Often none.

    Pass what `write_table` gave back, to spare writing every cell again.
    """
    written = written or table_texts(table)
    header = tuple(written)
    grid = Grid("", header, list(zip(*written.values(), strict=True)))
    texts = {name: ColumnTexts(grid, name) for name in header}
    numbers = {c.name: texts[c.name] for c in table.numbers}
    id_name = header[0] if len(header) > len(table.columns) else None
    plain_id = column_types.default_id([name for name in header if name != table.label_name])
    mistaken = {
        end for ends in column_types.end_pairs(header).values() for end in ends
    } & numbers.keys()
    if id_name is None and plain_id is not None:
        mistaken.add(plain_id)
    stated = [
        column
        for column in table.columns
        if column.name != table.label_name
        if column.name in mistaken or not _shows_its_kind(column, texts[column.name], numbers)
    ]
    label, classes = table.label_name, []
    if label is not None:
        classes = list(compress(table.classes, ~table.label.is_shown))
        taken = {id_name, *(c.name for c in stated if not isinstance(c, CategoryColumn))}
        free = [name for name in header if name not in taken]
        with suppress(InputError):
            guessed = default_label(free, texts, grid, is_optional=False)
            if label == guessed != column_types.default_id(header):
                label = None
    has_header, keep_rows = _layout_options(grid)
    return ReadOptions(
        label=label,
        id=None if id_name == plain_id else id_name,
        ignore=tuple(column.name for column in stated if isinstance(column, TextColumn)),
        classes=tuple(classes),
        categories=tuple(column.name for column in stated if isinstance(column, CategoryColumn)),
        numbers=tuple(column.name for column in stated if isinstance(column, NumberColumn)),
        header=has_header,
        keep_rows=keep_rows,
        labelled=table.label_name is not None,
    )


def _shows_its_kind(column: Column, texts: ColumnTexts, numbers: dict[str, ColumnTexts]) -> bool:
    """Whether the reader gives the column its kind unasked, and has no doubt about it."""
    try:
        if find_qualifier(texts, numbers):
            return False
        require_one_unit(texts, list(numbers))
        if isinstance(column, NumberColumn):
            require_no_doubt(texts, column)
    except InputError:
        return False
    kind = column_types.infer_kind(texts)
    if isinstance(column, TextColumn):
        return kind not in (NUMBER, CATEGORY)
    return kind == (NUMBER if isinstance(column, NumberColumn) else CATEGORY)


def _layout_options(grid: Grid) -> tuple[bool | None, tuple[int, ...]]:
    """The `header` and `keep_rows` with which the reader finds the header and drops no row."""
    records, line = [], 1
    for cells in (grid.header, *grid.rows):
        records.append(Record(line, list(cells)))
        line += 1 + "".join(cells).count("\n")
    for options in (DEFAULT_OPTIONS, ReadOptions(header=True)):
        with suppress(InputError):
            found = find_table(records, options, "")
            if found.header == records[0].cells and found.records == records[1:]:
                return options.header, ()
    # Metadata and footers are looked for from the table's edges inwards.
    return True, tuple(sorted({records[1].line, records[-1].line}))
