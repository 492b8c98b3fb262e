"""One sheet of an xlsx workbook, to rows of cells."""

import datetime
import io
import re
import zlib
from collections.abc import Sequence
from functools import partial
from zipfile import BadZipFile, ZipFile

from race_tui.support.errors import InputError
from race_tui.support.text import listed, quoted
from race_tui.table import limits
from race_tui.table.formats.delimited import Record
from race_tui.table.notation.names import match_name_or_position
from race_tui.table.notation.numbers import format_number

_FILLED_CELL = re.compile(
    rb"""<(?:\w+:)?c\s[^<>]*?\br=["']([A-Za-z]+)(\d{1,12})["'][^<>]*(?<!/)>"""
)
_SHARED_TEXT = re.compile(rb"<(?:\w+:)?si[\s/>]")
_SHARED_USE = re.compile(rb"""t=["']s["'][^<>]{0,200}>\s*<(?:\w+:)?v>(\d{1,9})<""")


def read_sheet(data: bytes, sheet: str | None, source: str) -> tuple[list[Record], list[str]]:
    """The rows of the named sheet, else of the first visible one that has any; and notes."""
    from python_calamine import CalamineError, CalamineWorkbook, SheetVisibleEnum

    try:
        _require_bounded(data, source)
        book = CalamineWorkbook.from_filelike(io.BytesIO(data))
        open_sheet = partial(book.get_sheet_by_name, load_merged_cells=False)
        if sheet is None:
            shown = (s.name for s in book.sheets_metadata if s.visible == SheetVisibleEnum.Visible)
            filled = (name for name in shown if open_sheet(name).height)
            name = next(filled, None)
            if name is None:
                raise InputError(f"{source}: the workbook is empty")
        else:
            name = _named_sheet(sheet, book.sheet_names, source)
        page = open_sheet(name)
        rows: Sequence[Sequence[object]] = page.to_python(preserve_errors=True)
    except InputError:
        raise
    except (CalamineError, BadZipFile, zlib.error, EOFError, RuntimeError, ValueError) as error:
        raise InputError(f"{source}: this is not a readable xlsx workbook ({error})") from None
    first = page.start[0] + 1 if page.start else 1
    records = [Record(line, list(map(_text, row))) for line, row in enumerate(rows, first)]
    others = [other for other in book.sheet_names if other != name]
    return records, [f"Sheet: {name} (--sheet chooses {listed(others)})"] if others else []


def _named_sheet(sheet: str, names: list[str], source: str) -> str:
    name = match_name_or_position(sheet, names)
    if name is None:
        raise InputError(f"{source}: there is no sheet {quoted(sheet)}; it has {listed(names)}")
    return name


def _require_bounded(data: bytes, source: str) -> None:
    """The workbook reader fills a sheet's whole rectangle and copies each shared text."""
    with ZipFile(io.BytesIO(data)) as archive:
        members = archive.infolist()
        size = sum(member.file_size for member in members)
        limits.require_within(size, limits.MAX_UNPACKED_BYTES, "bytes when unpacked", source)
        if not any(member.filename.endswith("workbook.xml") for member in members):
            raise InputError(
                f"{source}: this archive is not an xlsx workbook; unpack or re-save it"
            )
        parts = []
        for member in members:
            with archive.open(member) as part:
                parts.append(part.read(member.file_size + 1))
    lengths = [len(text) for part in parts for text in _SHARED_TEXT.split(part)[1:]]
    for content in parts:
        rows = columns = 0
        for cell in _FILLED_CELL.finditer(content):
            column = 0
            for letter in cell[1][:4].upper():
                column = column * 26 + letter - ord("A") + 1
            rows, columns = max(rows, int(cell[2]) - 1), max(columns, column)
        limits.require_shape(rows, columns, source)
        uses = (int(use[1]) for use in _SHARED_USE.finditer(content))
        size = sum(lengths[at] for at in uses if at < len(lengths))
        limits.require_within(size, limits.MAX_UNPACKED_BYTES, "bytes when unpacked", source)


def _text(value: object) -> str:
    from python_calamine import CellError

    match value:
        case float():
            return format_number(value)
        case str():
            return value.strip()
        case bool():
            return str(value).upper()
        case CellError():
            return value.value
        case datetime.datetime() if value.time() == datetime.time():
            return value.date().isoformat()
    return str(value)
