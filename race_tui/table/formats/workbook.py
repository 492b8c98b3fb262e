"""One sheet of an xlsx workbook.

calamine reads values and merged cells quickly. It does not expose number formats or formulas, so
openpyxl, which is much slower, reads those of a workbook in which they matter.
"""

import io
import re
import warnings
import zlib
from decimal import Decimal
from typing import Any
from zipfile import BadZipFile, ZipFile

from race_tui.support.errors import Fix, InputError
from race_tui.support.text import listed, quoted
from race_tui.table import limits
from race_tui.table.formats.grid import Grid, Record, skip_fix, unguarded
from race_tui.table.formats.header import find_table
from race_tui.table.formats.objects import cell_text
from race_tui.table.notation.names import match_name_or_position
from race_tui.table.notation.numbers import PointText, format_number
from race_tui.table.options import ReadOptions

_FILLED_CELL = re.compile(
    rb"""<(?:\w+:)?c\s[^<>]*?\br=["']([A-Za-z]+)(\d{1,12})["'][^<>]*(?<!/)>"""
)
_SHARED_TEXT = re.compile(rb"<(?:\w+:)?si[\s/>]")
_SHARED_USE = re.compile(rb"""t=["']s["'][^<>]{0,200}>\s*<(?:\w+:)?v>(\d{1,9})<""")
_FORMAT_OR_BARE_FORMULA = re.compile(
    rb"""numFmtId=["'](?:9|10)["']|formatCode=(?!["'](?:General|[-\\/:. dmyhsDMYHS]+)["'])"""
    rb"|f>(?:<(?:\w+:)?v ?/>|<(?:\w+:)?v></|</(?:\w+:)?c>)"
)
_QUOTED = re.compile(r'"[^"]*"|\\.')
_DEPENDS_ON_VALUE = re.compile(r'(?=.*;).*([<>≤≥]|(^|;)"\w[^"]*"(;|$))')
"""A number format whose sections have a condition, a bound's sign, or a word for the number."""
_DAMAGE = (BadZipFile, zlib.error, EOFError, RuntimeError, ValueError, LookupError, SyntaxError)


def read_workbook(data: bytes, options: ReadOptions, source: str, totals: bool) -> Grid:
    """The table on the named sheet, else on the first visible one that has several columns."""
    from python_calamine import CalamineError, CalamineWorkbook

    try:
        parts = _bounded_parts(data, source)
        book = CalamineWorkbook.from_filelike(io.BytesIO(data))
        page = _chosen_sheet(book, options.sheet, source)
        rows = page.to_python(skip_empty_area=False, preserve_errors=True, empty_as_none=True)
        if any(map(_FORMAT_OR_BARE_FORMULA.search, parts)):
            _apply_formats(rows, data, page.name, options, source)
    except InputError:
        raise
    except (CalamineError, TypeError, OSError, *_DAMAGE) as error:
        raise InputError(f"{source}: this is not a readable xlsx workbook ({error})") from None
    records = [Record(line, list(map(_text, row))) for line, row in enumerate(rows, 1)]
    for (top, left), (bottom, right) in page.merged_cell_ranges:
        for _, cells in records[top : bottom + 1]:
            # A title that is merged across the columns must still look like a title.
            end = right + 1 if any(cells[:left] + cells[right + 1 :]) else left + 1
            cells[left:end] = records[top].cells[left : left + 1] * len(cells[left:end])
    grid = find_table(records, options, source, totals)
    if others := [name for name in book.sheet_names if name != page.name]:
        note = f"Sheet: {page.name} (the others are {listed(others)})"
        return grid.noting(note, Fix("sheet", others[0], "to read another sheet"))
    return grid


def _chosen_sheet(book: Any, sheet: str | None, source: str) -> Any:
    from python_calamine import SheetVisibleEnum

    names = [own.name for own in book.sheets_metadata if own.visible == SheetVisibleEnum.Visible]
    if sheet is not None and not (names := [match_name_or_position(sheet, book.sheet_names)])[0]:
        cause = f"there is no sheet {quoted(sheet)}; it has {listed(book.sheet_names)}"
        raise InputError(f"{source}: {cause}", field="sheet")
    pages = []
    for name in names:
        pages.append(book.get_sheet_by_name(name, load_merged_cells=True))
        if pages[-1].width > 1:  # A lone column is probably a cover sheet.
            return pages[-1]
    return max(pages, key=lambda page: page.height > 0)


def _apply_formats(
    rows: list[list[Any]], data: bytes, sheet: str, options: ReadOptions, source: str
) -> None:
    """Replace each number in `rows` by what it shows, and refuse a cell where that is unclear."""
    from openpyxl import load_workbook

    with warnings.catch_warnings(action="ignore"):  # About styles and extensions that it drops.
        page = load_workbook(io.BytesIO(data), read_only=True, keep_links=False)[sheet]
        page.reset_dimensions()
        for line, cells in enumerate(page.iter_rows(max_row=limits.MAX_ROWS + 1), 1):
            values = rows[line - 1] if line <= len(rows) else []
            for at, cell in enumerate(cells):
                value = values[at] if at < len(values) else None
                style = (cell.number_format or "") if type(value) in (int, float) else ""
                is_lacking = value is None and cell.data_type == "f"
                if (is_lacking or _DEPENDS_ON_VALUE.match(style)) and line not in options.skip_rows:
                    cause = f"the format {style}" if style else "a formula without a stored value"
                    advice = "open the workbook in a spreadsheet program, and save it as CSV"
                    place = f"{source}, cell {cell.coordinate}"
                    raise InputError(f"{place}: {cause}; {advice}", fixes=[skip_fix(line)])
                if style:
                    values[at] = shown(values[at], style)


def shown(value: float, style: str) -> str:
    """`35%` for 0.35 under `0%`, and `<0.5` under `"<"0.0`. The number keeps all its digits."""
    number = Decimal(repr(value)).scaleb(2 * ("%" in _QUOTED.sub("", style)))
    bare = re.sub(r'["\\ ]', "", style)
    before, after = bare[:1] * (bare[:1] in "<>≤≥"), "%" * ("%" in bare) + "+" * (bare[-1:] == "+")
    return PointText(f"{before}{format_number(float(number))}{after}")


def _bounded_parts(data: bytes, source: str) -> list[bytes]:
    """The files in the archive, if they are within the limits.

    The workbook reader fills a sheet's whole rectangle and copies each shared text.
    """
    with ZipFile(io.BytesIO(data)) as archive:
        members = archive.infolist()
        size = sum(member.file_size for member in members)
        limits.require_within(size, limits.MAX_UNPACKED_BYTES, "bytes when unpacked", source)
        if not any(member.filename.endswith("workbook.xml") for member in members):
            raise BadZipFile("it is another kind of archive")
        parts = [archive.open(member).read(member.file_size + 1) for member in members]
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
    return parts


def _text(value: Any) -> str:
    if isinstance(value, str):
        return value if isinstance(value, PointText) else unguarded(value.strip())
    if isinstance(value, bool):
        return str(value).upper()
    text = cell_text(getattr(value, "value", value))  # An error cell holds its text, such as #REF!.
    return text if isinstance(value, float) else text.removesuffix(" 00:00:00")
