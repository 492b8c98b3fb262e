"""Workbooks, ARFF, JSON Lines, Parquet and data frames, against what each format says."""

import io
import sys
import zipfile
from math import inf

import openpyxl
import pandas as pd
import polars as pl
import pytest

from race_tui.support.errors import InputError
from race_tui.table.convert import table_from_frame
from race_tui.table.formats.files import read_grid
from race_tui.table.formats.workbook import shown
from race_tui.table.read import ReadOptions, read_like
from race_tui.table.table import OTHER
from tests.table.helpers import cells, contents, fixed, read, refusal_text, saved


def workbook(rows, formats=(), merged=()):
    book = openpyxl.Workbook()
    for row in rows:
        book.active.append(row)
    for place, number_format in dict(formats).items():
        book.active[place].number_format = number_format
    for span in merged:
        book.active.merge_cells(span)
    buffer = io.BytesIO()
    book.save(buffer)
    return buffer.getvalue()


@pytest.mark.parametrize(
    ("value", "number_format", "text"),
    [
        (0.07, "0%", "7%"),
        (0.12345, "0.0%", "12.345%"),
        (12, '0"%"', "12%"),
        (0.5, '"<"0.0', "<0.5"),
        (100, "\\>\\ General", ">100"),
        (65, '0"+"', "65+"),
        (2, "+0;-0", "2"),
        (0, '_("$"* #,##0_);_("$"* \\(#,##0\\);_("$"* "-"_);_(@_)', "0"),
        (-1234.5, "#,##0.00_);[Red](#,##0.00)", "-1234.5"),
        (1234.5, "#,##0.00\\ [$€-407]", "1234.5"),
        (12000, '0,"K"', "12000"),
        (1.5, '0.0" kg"', "1.5"),
        (0.75, "# ?/?", "0.75"),
        (7, "@", "7"),
    ],
)
def test_what_a_numeric_cell_shows(value, number_format, text):
    assert shown(value, number_format) == text


@pytest.mark.parametrize("style", ['[<0.5]"<0.5";0.0', '0.0;-0.0;"ND"', '0.0;"<"0.0'])
def test_a_format_whose_meaning_depends_on_the_value_is_refused(tmp_path, style):
    book = workbook([["x", "label"], [0, "a"], [2, "b"]], {"A2": style})
    assert f"cell A2: the format {style}; open" in refusal_text(tmp_path, book)


def test_a_workbook_is_read_by_what_it_shows(tmp_path):
    rows = [[], [None, "share", "tin", "label"], [None, 0.35, 0.5, "a"], [None, "12%", 2.125, "b"]]
    rows.append([None, 1, ">1.000,5", "a"])
    table = read(tmp_path, workbook(rows, {"B3": "0%", "B5": "0.0%", "C3": '"<"0.0'}))
    assert cells(table.column("share")) == [(35, 35), (12, 12), (100, 100)]
    assert cells(table.column("tin")) == [(-inf, 0.5), (2.125, 2.125), (1000.5, inf)]
    assert table.decimal == ","


def test_merged_cells(tmp_path):
    rows = [["Wells"], ["x", "y", "label"], [1, None, "p"], [2, 3], [4, 5, "q"]]
    table = read(tmp_path, workbook(rows, merged=["A1:C1", "C3:C4", "A3:B3"]))
    assert cells(table.label) == [{"p"}, {"p"}, {"q"}]
    assert table.column("y").low.tolist() == [1, 3, 5]


def test_errors_and_formulas_without_values_are_refused(tmp_path):
    book = workbook([["x", "label"], [1, "#REF!"], [2, "a"], ["#N/A", "b"]])
    assert fixed(tmp_path, book, ("missing", "#REF!")).open_cells == 2
    formula = workbook([["x", "label"], ["=1+1", "a"], [3, "b"], [4, "b"]])
    assert "cell A2: a formula without a stored value" in refusal_text(tmp_path, formula)


@pytest.mark.parametrize(
    ("cell", "first"),
    [('<c r="A2"><f>1+1</f><v>2</v>', (2, 2)), ('<c r="A2" t="str"><f>""</f><v></v>', (-inf, inf))],
)
def test_a_formula_counts_by_its_stored_value(tmp_path, cell, first):
    original = zipfile.ZipFile(io.BytesIO(workbook([["x", "label"], [77, "a"], [3, "b"]])))
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for name in original.namelist():
            part = original.read(name).replace(b'<c r="A2" t="n"><v>77</v>', cell.encode())
            archive.writestr(name, part)
    assert cells(read(tmp_path, buffer.getvalue()).column("x"))[0] == first


ARFF = """@relation 'Pets: -C 1'
@attribute x numeric % in kg
@attribute c {a, A, '50%'} % three
@attribute class {+,-,NA}
@data
"""


def test_arff_keeps_what_it_declares(tmp_path):
    table = read(tmp_path, ARFF + "1,A,-\n2 '50%' +\n?,?,?,{1.0}\n{0 4, 2 NA}, {1} % was 0 99\n")
    assert cells(table.column("x")) == [(1, 1), (2, 2), (-inf, inf), (4, 4)]
    assert cells(table.column("c")) == [{"A"}, {"50%"}, {"a", "A", "50%"}, {"a"}]
    assert cells(table.label) == [{"-"}, {"+"}, {"+", "-", "NA"}, {"NA"}]
    assert read_grid(tmp_path / "table.csv").relation == "Pets: -C 1"


def test_arff_enforces_what_it_declares(tmp_path):
    assert "'b' is not among the declared" in refusal_text(tmp_path, ARFF + "1,b,+\n")
    assert "o" in fixed(tmp_path, ARFF + "1,a,o\n", ("classes", "o")).classes
    assert "'one' is not a number" in refusal_text(tmp_path, ARFF + "one,a,+\ntwo,a,-\n")
    assert "'relational'" in refusal_text(tmp_path, ARFF.replace("numeric", "relational"))
    misspelt = ARFF.replace("@attribute c", "@atribute c", 1) + "{0 1}\n{0 2}\n"
    assert "line 3: expected @attribute" in refusal_text(tmp_path, misspelt)
    template = read(tmp_path, ARFF + "1,a,+\n")
    with pytest.raises(InputError, match="'z' is not among the declared"):
        read_like(saved(tmp_path, "x,c,class\n1,z,+\n"), template)


CSV = "id,x,band,label\np,1.125,1..2,a|b\nq,,>3,b\n"
COLUMNS = {
    "id": ["p", "q"],
    "x": [1.125, None],
    "band": [[1, 2], [3, None]],
    "label": [["a", "b"], ["b"]],
}


def test_json_lines_parquet_and_polars_read_like_a_file(tmp_path):
    expected = contents(read(tmp_path, CSV))
    frame, parquet = pl.DataFrame(COLUMNS), io.BytesIO()
    frame.write_parquet(parquet)
    for content in (frame.write_ndjson(), frame.write_json(), parquet.getvalue()):
        assert contents(read(tmp_path, content)) == expected
    assert contents(table_from_frame(frame.with_columns(band=pl.Series(["1-2", "3+"])))) == expected
    assert "not a readable Parquet" in refusal_text(tmp_path, parquet.getvalue()[:-20])
    with pytest.raises(InputError, match="not LazyFrame"):
        table_from_frame(frame.lazy())


def test_a_line_that_is_no_json_can_be_skipped(tmp_path):
    path = saved(tmp_path, '// exported today\n{"x": 1}\n{"y": 2}\n', "rows.jsonl")
    with pytest.raises(InputError, match="line 1: this is not JSON Lines"):
        read_grid(path)
    assert read_grid(path, ReadOptions(skip_rows=(1,))).rows == [("1", ""), ("", "2")]


def test_parquet_without_its_extra(tmp_path, monkeypatch):
    content = pd.DataFrame({"label": ["a", "b"]}).to_parquet()
    monkeypatch.setitem(sys.modules, "pyarrow", None)
    assert "pip install pyarrow" in refusal_text(tmp_path, content)


def test_categoricals_declare_their_values(tmp_path):
    sizes = ["s", "m", "l"]
    frame = pd.DataFrame(
        {
            "size": pd.Categorical(["m", None], sizes),
            "label": pd.Categorical(["a", "a"], ["a", "b"]),
        }
    )
    enums = pl.DataFrame(
        {"size": ["m", None], "label": ["a", "a"]},
        {"size": pl.Enum(sizes), "label": pl.Enum(["a", "b"])},
    )
    for table in (
        table_from_frame(frame),
        table_from_frame(enums),
        read(tmp_path, frame.to_parquet()),
    ):
        assert cells(table.column("size")) == [{"m"}, set(sizes)]
        assert table.column("size").declared
        assert table.classes == ("a", "b")


def test_json_by_columns_is_named(tmp_path):
    assert "an object for each row" in refusal_text(tmp_path, '{"x": [1, 2], "y": ["a", "b"]}')


def test_parquet_keeps_a_frames_index_and_its_categories_of_numbers(tmp_path):
    frame = pd.DataFrame({"ward": pd.Categorical([1, None, 3], [1, 3, 7]), "y": list("aba")})
    for index in (pd.RangeIndex(101, 104, name="id"), pd.Index(list("pqr"), name="id")):
        table = read(tmp_path, frame.set_index(index).to_parquet())
        assert (table.row_ids, table.label_name) == (tuple(map(str, index)), "y")
    assert cells(table.column("ward")) == [{"1"}, {"1", "3", OTHER}, {"3"}]


def test_lists_of_two_numbers_are_intervals_except_as_labels():
    columns = {"x": [[1.0, 2.0], [3.0, 5.0]], "outcome": [[0, 1], [1, 2]]}
    for frame in (pl.DataFrame(columns), pl.DataFrame(columns).to_pandas()):
        table = table_from_frame(frame, ReadOptions(label="outcome"))
        assert cells(table.column("x")) == [(1, 2), (3, 5)]
        assert cells(table.label) == [{"0", "1"}, {"1", "2"}]
