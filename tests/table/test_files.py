"""The same table, saved in the ways that people save it."""

import csv
import datetime
import gzip
import io
import random
import zipfile
from math import inf

import openpyxl
import pytest

from race_tui.support.errors import InputError
from race_tui.table import limits
from race_tui.table.formats.files import read_grid
from race_tui.table.options import ReadOptions
from race_tui.table.table import CategoryColumn
from tests.table.helpers import cells, contents, fixed, read, refusal_text, saved

ROWS = [
    ["age", "lead level", "colour", "label"],
    ["30-39", "< 0.5", "red", "sick"],
    ["41", "5 ± 0.2", "café au lait", "well"],
    ["[20; 25]", "1250.75", "red|green", "sick|well"],
    ["65+", "?", "green", "well"],
    ["18", "-2.125", "red", "sick"],
]


def joined(rows=ROWS, delimiter=",", **style):
    buffer = io.StringIO()
    csv.writer(buffer, delimiter=delimiter, **{"lineterminator": "\n", **style}).writerows(rows)
    return buffer.getvalue()


def workbook(**sheets):
    book = openpyxl.Workbook()
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    buffer = io.BytesIO()
    book.save(buffer)
    return buffer.getvalue()


CLEAN = joined()
GERMAN = joined([[cell.replace(".", ",") for cell in row] for row in ROWS], ";")
SAVINGS = {
    "tabs": joined(delimiter="\t"),
    "spaces": joined(delimiter=" "),
    "aligned": joined(delimiter=" ").replace(" red", "    red").replace("\n", " \n  "),
    "bars": joined(delimiter="|"),
    "decimal commas": GERMAN,
    "thousands points": GERMAN.replace("1250", "1.250"),
    "thousands commas": CLEAN.replace("1250.75", '"1,250.75"'),
    "sep line": "sep=;\r\n" + GERMAN,
    "all quoted": joined(quoting=csv.QUOTE_ALL),
    "CRLF": joined(lineterminator="\r\n"),
    "CR": joined(lineterminator="\r"),
    "BOM": CLEAN.encode("utf-8-sig"),
    "UTF-16": joined(delimiter="\t").encode("utf-16"),
    "Windows": CLEAN.encode("cp1252"),
    "gzip": gzip.compress(CLEAN.encode()),
    "empty rows": "\n" + CLEAN.replace("\n41", "\n,,,\n\n41") + ",,,\n",
    "titles": "Lead survey\nSmith, 2020\n\n" + CLEAN,
    "padded titles": "Lead survey,,,\nPrinted:,2020-01-02,,\n,,,\n" + CLEAN,
    "units": joined([ROWS[0], ["years", "µg/l", "", ""], *ROWS[1:]]),
    "units in brackets": joined([ROWS[0], ["", "(mg/kg)", "", ""], *ROWS[1:]]),
    "total": CLEAN + "Total,1253,,\n",
    "footnote": CLEAN + "\nSource: the county lab\n",
    "pandas index": joined([[at - 1 if at else "", *row] for at, row in enumerate(ROWS)]),
    "R row names": joined([ROWS[0], *([at, *row] for at, row in enumerate(ROWS[1:], 1))]),
    "trailing separators": CLEAN.replace("\n", ",\n"),
    "trailing separators below": joined([ROWS[0], *([*row, ""] for row in ROWS[1:])]),
    "trailing separator above": CLEAN.replace("label", "label,"),
    "spaces after commas": CLEAN.replace(",", ", "),
    "Unicode minus": CLEAN.replace("-2", "−2"),
    "letter case": CLEAN.replace("green,well", "GREEN, Well "),
    "repeated header": joined([*ROWS[:3], ROWS[0], *ROWS[3:]]),
    "code fence": f"```csv\n{CLEAN}```\n",
    "unquoted notation": CLEAN.replace("[20; 25]", "[20, 25]").replace("sick|well", "{sick, well}"),
    "unquoted, with semicolons": GERMAN.replace('"', ""),
    "decimal commas and spaces": joined([[c.replace(".", ",") for c in r] for r in ROWS], " "),
    "padded by a spreadsheet": CLEAN.replace("\n", ";;\n"),
    "a title as wide as the table": "Lead, zinc, iron, spring\n" + CLEAN,
    "a rule below the header": joined([ROWS[0], ["---"] * 4, *ROWS[1:]]),
    "two files pasted together": joined(ROWS[:3]) + "\ufeff" + joined([ROWS[0], *ROWS[3:]]),
    "workbook": workbook(data=[["Lead survey"], [], *ROWS[:-1], [18, -2.125, "red", "sick"]]),
}


def test_the_clean_table(tmp_path):
    table = read(tmp_path, CLEAN)
    assert cells(table.column("age")) == [(30, 39), (41, 41), (20, 25), (65, inf), (18, 18)]
    assert table.column("colour").categories == ("red", "café au lait", "green")
    assert table.open_cells == 8


@pytest.mark.parametrize("saving", SAVINGS)
def test_resavings_read_like_the_clean_table(tmp_path, saving):
    assert contents(read(tmp_path, SAVINGS[saving])) == contents(read(tmp_path, CLEAN))


@pytest.mark.parametrize(
    ("text", "line"),
    [
        (joined([ROWS[0], ["How old?", "How much?", "Which?", "Ill?"], *ROWS[1:]]), "2"),
        (CLEAN + "\nFrom the county lab\n", "8"),
    ],
)
def test_an_odd_row_at_the_edge_is_asked_about(tmp_path, text, line):
    assert contents(fixed(tmp_path, text, ("skip_rows", line))) == contents(read(tmp_path, CLEAN))


@pytest.mark.parametrize(
    ("text", "rows", "first_name"),
    [
        ("1.5,2,cat\n3,4,dog\n", 2, "column 1"),
        ("1,5;cat\n2,5;dog\n", 2, "column 1"),
        ("1.5,,,\n3,4,5,dog\n3,4,6,cat\n", 3, "column 1"),
        ("sun,weak,no\nsun,strong,yes\nrain,weak,no\n", 3, "column 1"),
        ("sky,wind,play\nsun,weak,no\nrain,weak,yes\n", 2, "sky"),
        ("0,1,2,label\n5,6,7,a\n8,9,1,b\n", 2, "0"),
        ("x,y\n1,a\n", 1, "x"),
        ("cat\ndog\ncat\n", 3, "column 1"),
        ("label\ncat|dog\nbig cat|dog\n", 2, "label"),
        ("id,a,b,c,label\nr1,,,,\nr2,1,2,3,x\n", 2, "id"),
        ("sun|rain,weak|strong\nsun,weak\nrain,weak\n", 3, "column 1"),
        ("Survey\nx kind\n1 a\n2 b\n", 2, "x"),
        ("Survey\nx|kind\n1|a\n2|b\n", 2, "x"),
    ],
)
def test_the_first_row_is_kept_as_what_it_is(tmp_path, text, rows, first_name):
    grid = read_grid(saved(tmp_path, text))
    assert (len(grid.rows), grid.header[0]) == (rows, first_name)


def test_a_row_with_question_marks_is_data_and_not_units(tmp_path):
    with pytest.raises(InputError, match=r"row 1 .*'kg' is not a number"):
        read(tmp_path, "weight,height,label\nkg,?,?\n3,1,b\n4,2,a\n5,3,b\n")


@pytest.mark.parametrize("remark", ["(lost)", "<LOQ"])
def test_a_remark_beside_blanks_is_data_and_not_units(tmp_path, remark):
    with pytest.raises(InputError, match=r"row 1 .*column 'lead'"):
        read(tmp_path, f"lead,zinc,label\n{remark},,\n3,1,b\n4,2,a\n")


@pytest.mark.parametrize(
    ("text", "rows"),
    [
        ("1 - 2\n3 - 4\n", [("1 - 2",), ("3 - 4",)]),
        ("age group\n1 - 2\n3 - 4\n", [("1 - 2",), ("3 - 4",)]),
        ("[1, 2],a\n[3, 4],a\n", [("[1, 2]", "a"), ("[3, 4]", "a")]),
        ("w x y z\n1 - 2 a\n3 - 4 b\n", [("1", "-", "2", "a"), ("3", "-", "4", "b")]),
        ("a,b,label\n(,),x\n(,),x\n", [("(", ")", "x")] * 2),
        ("1,5|2,5\n3,5|4\n", [("1,5", "2,5"), ("3,5", "4")]),
        ("1.5 - 2.5,0\n3.5 - 4.5,1\n", [("1.5 - 2.5", "0"), ("3.5 - 4.5", "1")]),
    ],
)
def test_a_notation_that_holds_the_separator_stays_whole(tmp_path, text, rows):
    assert read_grid(saved(tmp_path, text)).rows == rows


@pytest.mark.parametrize(("last", "rows"), [(",9,12,", 3), ("Sum,9,12,", 3), (",9,11,", 4)])
def test_a_last_row_is_a_total_only_if_it_adds_up(tmp_path, last, rows):
    text = f"grade,x,y,label\ngood,1,2,a\npoor,3,4,b\ngood,5,6,a\n{last}\n"
    assert len(read(tmp_path, text)) == rows


def test_the_last_row_of_a_double_spaced_file_is_no_footnote(tmp_path):
    assert len(read(tmp_path, "text,x,label\n\nhi there,1,a\n\nso long,2,b\n\nsee you,,\n")) == 3


@pytest.mark.parametrize(
    "text",
    [
        "weight,2020,kind\n1,2,a\n3,4,b\n",
        "smoker,sex,sick\nsmoker,m,sick\nnon-smoker,m,well\n",
        "red,,yes\nblue,2,no\ngreen,3,no\n",
        "400,410,420,430,kind\n5,6,7,1,a\n8,9,1,1,b\n",
        "0,1\n1.5,a\n3.5,b\n",
        "1,2,3,4,a\n5,1,2,2,b\n1,1,1,1,a\n",
    ],
)
def test_a_doubtful_header_is_asked_about(tmp_path, text):
    assert "--header if the first row is names --no-header" in refusal_text(tmp_path, text)
    assert len(read_grid(saved(tmp_path, text), ReadOptions(header=True)).rows) == 2


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("", "is empty"),
        ("x,label\n", "no rows"),
        ("x,y,label\n1,2,a\n1,b\n3,4,a\n", r"row 2 \(line 3\): a ragged row"),
        ("x,y,label\n1,2,a\n1,5,2,b\n3,4,a\n", r"row 2 \(line 3\): a ragged row"),
        ('x,label\n1,"a\n2,b\n3,a\n', "line 2: a quote is never closed"),
        ('x,label\n1,a\n2,b\n3,"a\n4,b', "line 4: a quote is never closed"),
        ("x,label\n1,a\0b\n", "NUL"),
        ('{"x": 1}\n{"x": ', "line 2: this is not JSON Lines"),
        (b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR", "not text"),
        (gzip.compress(b"x,label\n1,a\n", mtime=0)[:-9], "cut short"),
        (b"PK\x03\x04 cut", "not a readable xlsx"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_bad_files_are_refused_by_name(tmp_path, content, cause):
    with pytest.raises(InputError, match=f"table.csv.*{cause}"):
        read(tmp_path, content)


def test_damaged_files_never_crash(tmp_path):
    rng = random.Random(0)
    refused = 0
    originals = [CLEAN.encode(), GERMAN.encode(), ARFF.encode(), SAVINGS["workbook"]]
    for _ in range(400):
        data = bytearray(rng.choice(originals))
        for _ in range(rng.randint(1, 4)):
            at = rng.randrange(len(data) + 1)
            data[at : at + rng.choice([0, 1, 9, 99])] = rng.choices(b',;"\n\r {}|[?1\t', k=2)
        try:
            read(tmp_path, bytes(data))
        except InputError:
            refused += 1
    assert 50 < refused < 400


def test_sheets(tmp_path):
    assert len(read(tmp_path, workbook(cover=[["Lead survey"], ["2020"]], data=ROWS))) == 5
    book = workbook(first=ROWS, second=[["x", "label"], [1.0, True], [0.1, False]])
    assert len(read(tmp_path, book)) == 5
    assert read(tmp_path, book, sheet="SECOND").classes == ("TRUE", "FALSE")
    with pytest.raises(InputError, match=r"no sheet 'third'.*first, second"):
        read(tmp_path, book, sheet="third")


def test_a_range_that_excel_made_a_date(tmp_path):
    rows = [["size", "label"], ["0-4", "a"], *[[datetime.date(2019, 10, 14), "b"]] * 3]
    with pytest.raises(
        InputError, match=r"row 2 \(line 3\), column 'size': '2019-10-14' is a date"
    ):
        read(tmp_path, workbook(data=rows))


ARFF = """% a comment
@RELATION pets
@attribute 'body weight' numeric
@attribute age {'0-4','5-9'}
@attribute zone {1,2}
@attribute class {cat,'it\\'s, a dog'}
@data
1.5, '0-4', 2, cat % the first
?,5-9,1,'it\\'s, a dog'
{1 5-9, 2 2}
"""


@pytest.mark.parametrize("description", ["", "Pets, weighed\nin 2020\n"])
def test_arff(tmp_path, description):
    table = read(tmp_path, description + ARFF)
    assert cells(table.column("body weight")) == [(1.5, 1.5), (-inf, inf), (0, 0)]
    assert cells(table.column("age")) == [(0, 4), (5, 9), (5, 9)]
    assert isinstance(table.column("zone"), CategoryColumn)
    assert cells(table.label) == [{"cat"}, {"it's, a dog"}, {"cat"}]


@pytest.mark.parametrize(
    ("limit", "what"),
    [
        ("MAX_ROWS", "rows"),
        ("MAX_COLUMNS", "columns"),
        ("MAX_CELLS", "cells"),
        ("MAX_CLASSES", "categories"),
        ("MAX_CATEGORY_FLAGS", "rows times categories"),
        ("MAX_CELL_LENGTH", "characters"),
        ("MAX_UNPACKED_BYTES", "bytes"),
    ],
)
def test_limits(tmp_path, monkeypatch, limit, what):
    monkeypatch.setattr(limits, limit, 2)
    for content in (CLEAN, SAVINGS["workbook"]):
        with pytest.raises(InputError, match=f"too many {what}.*the limit is 2"):
            read(tmp_path, content)


def test_small_files_that_unpack_to_huge_ones(tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "MAX_UNPACKED_BYTES", 100_000)
    archive = io.BytesIO()
    with zipfile.ZipFile(archive, "w", zipfile.ZIP_DEFLATED) as parts:
        parts.writestr("xl/workbook.xml", "")
        parts.writestr("xl/sharedStrings.xml", f"<sst><si><t>{'x' * 30_000}</t></si></sst>")
        parts.writestr("xl/worksheets/sheet1.xml", '<c r="A1" t="s"><v>0</v></c>' * 9)
    long_cells = workbook(data=[[letter * 30_000] for letter in "abcd"])
    for content in (gzip.compress(b"1,a\n" * 10**6), long_cells, archive.getvalue()):
        with pytest.raises(InputError, match="when unpacked"):
            read(tmp_path, content)


def test_a_workbook_with_one_far_cell(tmp_path):
    book = openpyxl.Workbook()
    book.active["A1"] = book.active["ZZ900000"] = "x"
    book.save(tmp_path / "far.xlsx")
    with pytest.raises(InputError, match="too many cells"):
        read_grid(tmp_path / "far.xlsx")


def test_a_name_above_sentences_is_not_taken_for_one(tmp_path):
    text = "message,spam\nWin a prize today,spam\nSee you at lunch,ham\nBuy cheap pills,spam\n"
    assert "--header" in refusal_text(tmp_path, text)
    assert len(read(tmp_path, text.split("\n", 1)[1], header=False)) == 3
