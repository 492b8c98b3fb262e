"""Write tables as CSV or TSV that is safe to open in a spreadsheet, and reads back the same."""

import csv
import gzip
import io
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import compress
from pathlib import Path
from typing import Any, Literal, TypeVar

import numpy as np

from race_tui.support.arrays import first_equal
from race_tui.support.errors import InputError
from race_tui.support.files import write_bytes
from race_tui.table.formats.grid import FORMULA, Grid, Record
from race_tui.table.formats.header import find_table
from race_tui.table.infer import column_types, headings
from race_tui.table.infer.column_types import CATEGORY
from race_tui.table.infer.columns import build_table
from race_tui.table.infer.texts import ColumnTexts
from race_tui.table.notation.cells import format_cell
from race_tui.table.notation.names import CONTROL_PICTURES, unused_name
from race_tui.table.notation.numbers import PLAIN_NUMBER
from race_tui.table.options import ReadOptions
from race_tui.table.table import CategoryColumn, Column, Table, TextColumn, ValueColumn

Described = TypeVar("Described")

_SEPARATORS = {"": ",", ".csv": ",", ".txt": ",", ".data": ",", ".tsv": "\t", ".tab": "\t"}


def write_grid(
    path: str | Path,
    header: Sequence[str],
    rows: Iterable[Sequence[object]],
    *,
    overwrite: bool = False,
) -> None:
    """CSV, or TSV or gzip if the name says so."""
    separator = separator_for(path)
    buffer = io.StringIO()
    # With no separator in the file, the spaces in a lone column could pass for one.
    quoting: Literal[0, 1] = csv.QUOTE_ALL if len(header) == 1 else csv.QUOTE_MINIMAL
    writer = csv.writer(buffer, delimiter=separator, lineterminator="\n", quoting=quoting)
    writer.writerow(map(_guarded, header))
    writer.writerows(map(_guarded, row) for row in rows)
    text = buffer.getvalue()
    # Without the mark, Excel reads UTF-8 as a Windows encoding.
    data = text.encode("utf-8" if text.isascii() else "utf-8-sig", errors="replace")
    is_packed = Path(path).name.lower().endswith(".gz")
    write_bytes(path, gzip.compress(data) if is_packed else data, overwrite=overwrite)


def separator_for(path: str | Path) -> str:
    suffix = Path(Path(path).name.lower().removesuffix(".gz")).suffix
    if suffix not in _SEPARATORS:
        raise InputError(f"{path}: cannot write a table as {suffix}; name it .csv or .tsv")
    return _SEPARATORS[suffix]


def write_table(path: str | Path, table: Table) -> ReadOptions:
    """Write the table, and return the options that read it back.

    Those are the classes, or also the label, if that is enough. Else every role is stated.
    """
    columns = table_texts(table)
    header, rows = list(columns), list(zip(*columns.values(), strict=True))
    write_grid(path, header, rows)
    records, line = [], 1
    for cells in (header, *rows):
        records.append(Record(line, list(cells)))
        line += 1 + "".join(cells).count("\n")
    id_name = header[0] if len(header) > len(table.columns) else None
    unseen = compress(table.classes, ~table.label.is_shown) if table.label_name else ()
    plain = ReadOptions(classes=tuple(unseen), labelled=bool(table.label_name))
    named = replace(plain, label=table.label_name, id=id_name, group=table.group_name)
    stated = replace(
        named,
        ignore=tuple(c.name for c in table.columns if isinstance(c, TextColumn)),
        categories=tuple(c.name for c in table.columns if isinstance(c, CategoryColumn)),
        numbers=tuple(column.name for column in table.numbers),
    )
    for options in (plain, named, stated):
        with suppress(InputError):
            read = build_table(find_table(records, options, ""), options).table
            if read.id_name == id_name and _roles(read) == _roles(table):
                return options
    # Odd rows are looked for from the table's edges inwards.
    return replace(stated, header=True, keep_rows=tuple({records[1].line, records[-1].line}))


def _roles(table: Table) -> object:
    kinds = [(column.name, type(column)) for column in table.columns]
    return len(table), table.label_name, table.group_name, kinds


def table_texts(table: Table) -> dict[str, Sequence[str]]:
    """Each column as it is written. The ids come first, unless they just count the rows."""
    columns = {
        column.name: _texts(column, column.name == table.label_name) for column in table.columns
    }
    id_name = table.id_name
    if id_name is None:
        if all(row_id == str(at) for at, row_id in enumerate(table.row_ids, 1)):
            return columns
        names = list(columns)
        id_name = unused_name("row id" if headings.default_id(names) else "id", names)
    return {id_name: table.row_ids, **columns}


def _texts(column: Column, is_label: bool) -> Sequence[str]:
    if isinstance(column, TextColumn):
        return column.texts
    if not isinstance(column, CategoryColumn):
        return per_row(column, lambda cell: format_cell(cell, column))
    # A file declares nothing, so a blank feature would read back as any value at all.
    is_blank = column.blank & (is_label or not column.declared)
    known = column.with_possible(column.possible & ~is_blank[:, None])
    texts = per_row(known, lambda cell: format_cell(cell, column))
    as_read = ColumnTexts(Grid("", (column.name,), list(zip(texts))), column.name)
    if is_label or column_types.infer_kind(as_read) == CATEGORY:
        return texts
    # Braces say that these are categories, however much they look like numbers or free text.
    return per_row(known, lambda cell: format_cell(cell, column, in_braces=True))


def per_row(column: ValueColumn, describe: Callable[[Any], Described]) -> list[Described]:
    """`describe` of each row's cell. It is called once for each distinct cell."""
    if isinstance(column, CategoryColumn):
        keys = np.packbits(column.possible, axis=1)
    else:
        keys = np.column_stack([column.low, column.high])
    firsts = first_equal(key.tobytes() for key in keys).tolist()
    described = {row: describe(column.cell(row)) for row in dict.fromkeys(firsts)}
    return [described[row] for row in firsts]


def _guarded(value: object) -> str:
    # The reader gives every line break as \n, and a bare \r would not be quoted.
    text = "" if value is None else str(value).replace("\r\n", "\n").replace("\r", "\n")
    if not text.isprintable():
        text = text.translate(CONTROL_PICTURES)
    is_negative_number = text.startswith("-") and PLAIN_NUMBER.fullmatch(text)
    return f"'{text}" if FORMULA.match(text) and not is_negative_number else text
