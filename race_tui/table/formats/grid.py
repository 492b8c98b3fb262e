"""Any supported file as a header and rows of text."""

import gzip
import io
import re
import zlib
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from race_tui.support.errors import InputError
from race_tui.support.text import counted, quoted
from race_tui.table import limits
from race_tui.table.formats.arff import is_arff, read_arff
from race_tui.table.formats.delimited import Record, decode, split_records
from race_tui.table.formats.workbook import read_sheet
from race_tui.table.infer.header import TablePosition, find_layout
from race_tui.table.notation.numbers import decimal_marks

FORMULA = re.compile(r"'*\s*[=+\-@]")
"""Text that a spreadsheet would run. It is written behind one more apostrophe."""


@dataclass(frozen=True)
class Grid:
    source: str
    header: tuple[str, ...]
    """A column without a name is called "column 3"."""
    rows: Sequence[Sequence[str]]
    """As wide as the header, without outer spaces."""
    lines: Sequence[int] = ()
    """The line of the file on which each row starts."""
    decimal_comma: bool | None = None
    """None when the file does not show its decimal mark."""
    notes: tuple[str, ...] = ()
    unnamed: frozenset[str] = frozenset()
    """The columns that the file's header left blank."""
    nominal: frozenset[str] = frozenset()
    """The columns that the source declares to be categories."""

    def place(self, row: int, column: int | str | None = None) -> str:
        """For messages. `row` counts from 0; `column` is a position or a name."""
        place = f"{self.source}, row {row + 1}"
        if self.lines:
            place += f" (line {self.lines[row]})"
        if column is None:
            return place
        return (
            f"{place}, column {quoted(self.header[column] if isinstance(column, int) else column)}"
        )


def read_grid(
    path: str | Path, *, sheet: str | None = None, header: bool | None = None, totals: bool = True
) -> Grid:
    """`header` says whether the first row names the columns; None looks at the cells.

    `totals` says whether the last rows may be totals or means, to be skipped.
    """
    source = str(path)
    data = _read_bytes(Path(path), source)
    if data.startswith(b"PK\x03\x04"):
        records, notes = read_sheet(data, sheet, source)
        layout = find_layout(records, header, source, totals=totals)
        return _grid(
            source, TablePosition(layout.header, layout.records, notes + layout.notes), None
        )
    if data.startswith(b"\xd0\xcf\x11\xe0"):
        raise InputError(f"{source}: an old or encrypted workbook; save it as plain xlsx or CSV")
    text = decode(data, source)
    if is_arff(text):
        names, records, nominal = read_arff(text, source)
        return _grid(source, TablePosition(names, records, []), False, nominal)
    if re.match(r'\s*(<(!doctype|html|\?xml)|\[\s*\{\s*"|\{\s*"[^"]*"\s*:)', text, re.IGNORECASE):
        raise InputError(f"{source}: this is JSON, HTML or XML; save the table as CSV or xlsx")
    records, delimiter = split_records(text, source)
    layout = find_layout(records, header, source, totals=totals)
    return _grid(source, layout, _decimal_comma(layout.records, delimiter))


def require_distinct(header: Sequence[str], source: str) -> None:
    for name, count in Counter(header).items():
        if count > 1:
            first, second, *_ = (at for at, other in enumerate(header, 1) if other == name)
            raise InputError(
                f"{source}: the column name {quoted(name)} is repeated "
                f"(columns {first} and {second}); rename one"
            )


def _read_bytes(path: Path, source: str) -> bytes:
    most = limits.MAX_UNPACKED_BYTES
    try:
        with path.open("rb") as file:
            limits.require_within(path.stat().st_size, most, "bytes", source)
            data = _bounded(file, source)
        if data.startswith(b"\x1f\x8b"):
            return _bounded(gzip.GzipFile(fileobj=io.BytesIO(data)), source)
    except (gzip.BadGzipFile, EOFError, zlib.error):
        raise InputError(f"{source}: the gzip file is damaged or cut short") from None
    except FileNotFoundError:
        raise InputError(f"{source}: there is no such file") from None
    except OSError as error:
        raise InputError(f"{source}: cannot be read: {error.strerror}") from None
    return data


def _bounded(file: io.BufferedIOBase, source: str) -> bytes:
    chunks, size = [], 0
    while chunk := file.read(1 << 20):
        size += len(chunk)
        limits.require_within(size, limits.MAX_UNPACKED_BYTES, "bytes when unpacked", source)
        chunks.append(chunk)
    return b"".join(chunks)


def _decimal_comma(records: list[Record], delimiter: str) -> bool | None:
    # Brackets prove nothing: a spreadsheet leaves them as they were, whatever its language.
    def proves(mark: str) -> bool:
        cells = (cell for _, row in records for cell in row if "," in cell or mark in cell)
        return any(cell[0] not in "[(" and mark in decimal_marks(cell) for cell in cells)

    comma, point = proves(","), proves(".")
    if comma == point or (point and delimiter == ";"):
        return None
    return comma


def _grid(
    source: str,
    layout: TablePosition,
    decimal_comma: bool | None,
    nominal: frozenset[str] = frozenset(),
) -> Grid:
    records = layout.records
    names = _fitted_header(layout)
    width = len(names)
    limits.require_shape(len(records), width, source)
    for row, (line, cells) in enumerate(records, 1):
        if len(cells) < width or any(cells[width:]):
            hint = "; put quotes round a cell that holds the separator" * (len(cells) > width)
            raise InputError(
                f"{source}, row {row} (line {line}): a ragged row, with "
                f"{counted(len(cells), 'cell')} where the table has {width} columns{hint}"
            )
    kept = [at for at, name in enumerate(names) if name or any(cells[at] for _, cells in records)]
    header = tuple(
        _unguarded(" ".join(names[at].splitlines())) or f"column {number}"
        for number, at in enumerate(kept, 1)
    )
    require_distinct(header, source)
    limits.require_within(
        max(map(len, header), default=0), limits.MAX_CELL_LENGTH, "characters in a name", source
    )
    unnamed = (name for name, at in zip(header, kept, strict=True) if not names[at])
    grid = Grid(
        source,
        header,
        [tuple([_unguarded(cells[at]) for at in kept]) for _, cells in records],
        [line for line, _ in records],
        decimal_comma,
        tuple(layout.notes),
        frozenset(unnamed if layout.header else ()),
        nominal,
    )
    for row, texts in enumerate(grid.rows):
        if (longest := max(map(len, texts), default=0)) > limits.MAX_CELL_LENGTH:
            place = grid.place(row, list(map(len, texts)).index(longest))
            limits.require_within(longest, limits.MAX_CELL_LENGTH, "characters in a cell", place)
    return grid


def _fitted_header(layout: TablePosition) -> list[str]:
    """One name, perhaps empty, for each column of the rows."""
    rows = [cells for _, cells in layout.records]
    if layout.header is None:
        return [""] * Counter(map(len, rows)).most_common(1)[0][0]
    names = layout.header.copy()
    shortest = min(map(len, rows), default=0)
    while len(names) > shortest and not names[-1]:
        names.pop()
    # R writes no name above the row names.
    if len(rows) > 1 and len(names) > 1 and all(len(cells) == len(names) + 1 for cells in rows):
        counts_rows = all(cells[0] == str(at) for at, cells in enumerate(rows, 1))
        if counts_rows and any(cells[-1] for cells in rows):
            return ["", *names]
    return names


def _unguarded(text: str) -> str:
    return text[1:] if text[:1] == "'" and FORMULA.match(text) else text
