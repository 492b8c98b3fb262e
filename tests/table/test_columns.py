"""What the reader makes of each column."""

import re
from math import inf

import pytest

from race_tui.support.errors import InputError
from race_tui.table.read import ReadOptions, read_like, read_table, require_classes
from race_tui.table.table import OTHER, CategoryColumn, TextColumn
from tests.table.helpers import cells, fixed, one_column, read, refusal, refusal_text, saved


def labels(*texts):
    return "x,label\n" + "".join(f"{at},{text}\n" for at, text in enumerate(texts))


@pytest.mark.parametrize(
    ("texts", "cause"),
    [
        (["1", "2", " p "], r"row 3 \(line 4\), column 'x': 'p'.*--missing p"),
        (["p", "1", "2"], "row 1.*--missing p"),
        (["<LOQ"] * 9 + ["ND", "0.5"], "--means 'x:<LOQ=<LIMIT'"),
        (["0-4", "14-Oct", "09-May"], "is a date"),
        (["1", "9-5"], "row 2.*reversed"),
        (["1,234", "900"], "1234 or 1.234.*--decimal"),
        (["2.500", "900"], "--decimal ,"),
        (["<LOQ", "<LOQ", "ND", "5"], "--means 'x:<LOQ=<LIMIT'"),
        (["~5", "6"], "not a number"),
        (["12%", "0.15"], "differ in unit"),
        (["12 kg", "900 g", "3 kg"], "one unit"),
        (["1.5", "2.5", "1.5|2.5"], "not a number"),
    ],
)
def test_a_number_column_never_turns_into_categories(tmp_path, texts, cause):
    assert re.search(cause, refusal_text(tmp_path, one_column(*texts)))


@pytest.mark.parametrize(
    ("texts", "values"),
    [
        (["12%", "0", "7.5 %"], [12, 0, 7.5]),
        (["12 kg", "1.5 kg"], [12, 1.5]),
        (["1,234", "2.5"], [1234, 2.5]),
        (["1,234", "2,5"], [1.234, 2.5]),
        (["1.234", "2,5"], [1234, 2.5]),
    ],
)
def test_units_and_separators(tmp_path, texts, values):
    assert read(tmp_path, one_column(*texts)).column("x").low.tolist() == values


def test_a_file_with_both_decimal_marks(tmp_path):
    table = read(tmp_path, "x;y;label\n0.5;1.250,5;a\n1.125;2.100;b\n", decimal=",")
    assert [column.low.tolist() for column in table.features] == [[0.5, 1.125], [1250.5, 2100]]
    for text in ("x;y;label\n0,5;1.019;a\n1,5;1.021;b\n", "x;y;label\n0.5;1,5;a\n1;1.021;b\n"):
        assert re.search("--decimal ,", refusal_text(tmp_path, text))


def test_missing_matches_other_spellings(tmp_path):
    table = read(tmp_path, one_column("-9", "-9.0", "<loq", "3"), missing=("-9", "<LOQ"))
    assert cells(table.column("x")) == [(-inf, inf)] * 3 + [(3, 3)]


@pytest.mark.parametrize(
    ("name", "texts", "reason"),
    [
        ("patient_id", ["17", "4", "9"], "identifiers"),
        ("code", [f"S{at}" for at in range(12)], "identifiers"),
        ("no", ["1", "2", "3"], "identifiers"),
        ("pid", [str(500 + 3 * at) for at in range(120)], "identifiers"),
        ("comments", ["late", "late", "late", *[""] * 5], "free text"),
        ("seen", ["2020-01-02", "3/4/2021", ""], "dates"),
        ("story", ["it began to rain at noon", "nobody had seen the dog"], "free text"),
        ("place", [f"town{at % 120}" for at in range(480)], "too many different values"),
    ],
)
def test_columns_that_are_set_aside(tmp_path, name, texts, reason):
    reading = read_table(saved(tmp_path, one_column(*texts, name=name)))
    assert reading.table.features == ()
    assert cells(reading.table.column(name)) == texts
    assert f"Kept from the models ({reason}): {name}" in reading.notes


def test_none_is_a_category_but_an_unknown_number(tmp_path):
    assert read(tmp_path, one_column("None", "mild", "?")).column("x").categories == (
        "None",
        "mild",
        OTHER,
    )
    assert read(tmp_path, one_column("None", "3")).column("x").open.tolist() == [True, False]


def test_classes(tmp_path):
    assert read(tmp_path, labels("1.0", "1", "2|1", "0")).classes == ("1", "2", "0")
    assert read(tmp_path, labels("0.000000e+00", "1.200000e+01", "12")).classes == ("0", "12")
    assert read(tmp_path, labels("30-39", "<30", "30-39")).classes == ("30-39", "<30")
    assert read(tmp_path, labels("b", " B ", "\u200bb", "z|a")).classes == ("b", "z", "a")
    assert read(tmp_path, labels("NA", "EU", "None")).classes == ("EU",)
    table = read(tmp_path, labels("NA", "EU", ""), classes=("NA", "AS"))
    assert cells(table.label) == [{"NA"}, {"EU"}, {"NA", "EU", "AS"}]


def test_a_loose_set_of_classes_is_not_a_new_class(tmp_path):
    assert re.search(
        r"row 3.*mean cat\|dog", refusal_text(tmp_path, labels("cat", "dog", "cat/dog"))
    )
    assert len(read(tmp_path, labels("cat", "dog", "cat/dog"), classes=("cat/dog",)).classes) == 3


def test_too_few_classes_are_refused_only_on_request(tmp_path):
    for texts, cause in ((["", ""], "no class"), (["a", "A"], "only one class, 'a'")):
        table = read(tmp_path, labels(*texts))
        with pytest.raises(InputError, match=cause):
            require_classes(table, "file")


def test_blank_rows_and_columns(tmp_path):
    table = read(tmp_path, "x,y,label\n1,,a\n?,?,?\n2,,b\n")
    assert (len(table), table.open_cells) == (3, 5)


def test_the_default_label(tmp_path):
    assert read(tmp_path, "Class,x\na,1\nb,2\n").label_name == "Class"
    assert read(tmp_path, "x,kind,id\n1,a,7\n2,b,8\n").label_name == "kind"
    assert re.search(
        r"looks like measurements.*--label",
        refusal_text(tmp_path, "kind,x\n" + "".join(f"a,{at}.5\n" for at in range(9))),
    )
    assert read(tmp_path, "x,y\n1,0\n2,1\n", labelled=False).label_name is None


def test_ids(tmp_path):
    assert read(tmp_path, one_column("10", "020", name="ID")).row_ids == ("10", "020")
    assert read(tmp_path, one_column("p", "q"), id="x").row_ids == ("p", "q")
    assert re.search(
        r"row 2.*'7' is repeated from row 1",
        refusal_text(tmp_path, one_column("7", "7", name="id")),
    )
    assert read(tmp_path, one_column("7", "7", name="id"), ignore=("id",)).row_ids == ("1", "2")


def test_pairs_of_columns(tmp_path):
    text = "x.min,y_low,x.max,y_high,label\n1,,2,5,a\n3,4,3,,b\n"
    table = read(tmp_path, text)
    assert [cells(column) for column in table.features] == [[(1, 2), (3, 3)], [(-inf, 5), (4, inf)]]
    assert len(read(tmp_path, text, numbers=("x.min",), ignore=("y",)).features) == 2
    assert re.search(
        r"row 1.*'x.min': a reversed interval", refusal_text(tmp_path, text.replace("1,,2", "9,,2"))
    )


def test_limits_narrow_cells_and_refuse_conflicts(tmp_path):
    text = "x,y,label\n<5,?,a\n3,2,b\n"
    table = read(tmp_path, text, limits=("y=1:9", "*=0:"))
    assert [cells(column)[0] for column in table.features] == [(0, 5), (1, 9)]
    assert cells(read(tmp_path, "id,x,label\nr,?,a\n", limits=("2=1:9",)).column("x")) == [(1, 9)]
    for limit, cause in {
        "x=4:": "row 2.*'3' lies outside",
        "z=0:1": "no number column 'z'",
        "x=2:1": "lower limit first",
        "x=1": "COLUMN=LOW:HIGH",
    }.items():
        assert re.search(cause, refusal_text(tmp_path, text, limits=(limit,)))


def test_options_name_columns(tmp_path):
    text = "a,b,c,d\n1,2,3,4\n5,6,7,8\n"
    table = read(tmp_path, text, label="1", ignore=("B,c",), categories=("d",))
    assert [type(column) for column in table.columns[1:]] == [
        TextColumn,
        TextColumn,
        CategoryColumn,
    ]
    assert re.search(
        "--label: .*no column 'e'; the columns are a, b, c, d",
        refusal_text(tmp_path, text, label="e"),
    )
    assert re.search(
        "both label and ignored", refusal_text(tmp_path, text, label="a", ignore=("a",))
    )


def test_a_name_in_single_quotes_is_found_without_them(tmp_path):
    assert read(tmp_path, "'vote' 'age'\n1 30\n0 41\n", label="vote").label_name == "'vote'"


def test_context_may_hold_anything(tmp_path):
    table = read(tmp_path, one_column("1", "9-5", "a|"), context_only=True)
    assert cells(table.column("x")) == ["1", "9-5", "a|"]


def test_read_like(tmp_path):
    template = read(tmp_path, "id,x,zone,label\nr,1,7,a\ns,2,8,b\n", categories=("zone",))
    new = saved(tmp_path, "ZONE,extra,x_low,x_high,id\n9,u,1,2,p\n8.0,v,3,3,q\n", "new.csv")
    table = read_like(new, template, ReadOptions(labelled=False)).table
    assert (table.row_ids, table.label_name) == (("p", "q"), None)
    assert cells(table.column("x")) == [(1, 2), (3, 3)]
    assert table.column("zone").categories == ("7", "8", "9")
    with pytest.raises(InputError, match="'label' is missing"):
        read_like(new, template, ReadOptions())
    with pytest.raises(InputError, match="'zone' is missing"):
        read_like(saved(tmp_path, "x,label\n1,a\n"), template, ReadOptions())


@pytest.mark.parametrize(
    ("texts", "kind"),
    [
        ([f"{'AB'[at % 2]}/{at} 5" if at % 4 else str(900 + at) for at in range(40)], TextColumn),
        ([f"{1900 + at % 110}{['PASS', 'FAIL'][at % 2]}" for at in range(300)], TextColumn),
        (["7:30", "300", *(f"The film number {at}" for at in range(30))], TextColumn),
        (["1Room", "2.5Room", "Loft", "Studio"] * 3, CategoryColumn),
        (["2", "3", "5more"] * 3, CategoryColumn),
    ],
)
def test_digits_among_many_words_or_few_repeated_ones_raise_no_question(tmp_path, texts, kind):
    assert type(read(tmp_path, one_column(*texts)).column("x")) is kind


def test_row_names_with_gaps_are_no_feature(tmp_path):
    assert read(tmp_path, one_column("1", "2", "5", name="rownames")).features == ()


def test_two_columns_are_one_interval_on_request(tmp_path):
    text = "t_min,t_max,from,to,label\n1,5,,2,a\n2,7,3,3,b\n"
    assert len(read(tmp_path, text).features) == 4
    table = read(tmp_path, text, intervals=("t=t_min,t_max", "c=3,to"))
    assert [cells(column) for column in table.features] == [[(1, 5), (2, 7)], [(-inf, 2), (3, 3)]]
    again = read_like(tmp_path / "table.csv", table, ReadOptions(intervals=("c=3,4",))).table
    assert cells(again.column("c")) == cells(table.column("c"))
    assert "NAME=LOW,HIGH" in refusal_text(tmp_path, text, intervals=("label=from,to",))


def test_a_refusal_lists_every_open_question(tmp_path):
    text = "id,x,y,label\n1,1.5,1,cat\n2,ND,-999,dog\n3,2.5,2,TBD\n3,lost,4,cat\n5,3.5,3,dog\n"
    questions = refusal(tmp_path, text).questions
    found = {
        word
        for word in ("'3'", "'ND'", "'lost'", "'-999'", "'TBD'")
        for each in questions
        if word in each.message
    }
    assert len(found) == len(questions) == 5


def test_a_refusal_lists_every_range_that_became_a_date(tmp_path):
    sizes = ["0-2", "15-17", "24-26", *(f"2019-{month:02}-14" for month in range(3, 9))]
    text = "size,label\n" + "".join(f"{size},{label}\n" for label in "ab" for size in sizes)
    assert len(refusal(tmp_path, text).questions) == 6


def test_a_repeated_name_is_told_apart_by_its_position(tmp_path):
    table = read(tmp_path, "x,x,label\n1,2,a\n")
    assert [(c.name, cells(c)) for c in table.features] == [("x", [(1, 1)]), ("x (2)", [(2, 2)])]


@pytest.mark.parametrize(
    ("name", "texts", "kind"),
    [
        ("place", [f"({40 + at / 7}, -73.{at})" for at in range(30)], TextColumn),
        ("Case Number", [str(at * 37 % 211) for at in range(120)], TextColumn),
        ("entry", [str(900 - 3 * at) for at in range(120)], TextColumn),
        ("cylinders", ["4", "6", "8"] * 20 + ["rotary"], CategoryColumn),
    ],
)
def test_numbers_that_measure_nothing(tmp_path, name, texts, kind):
    assert type(read(tmp_path, one_column(*texts, name=name)).column(name)) is kind


def test_a_dash_on_most_rows_may_be_a_class(tmp_path):
    text = labels("a", "b", "-", "-", "-")
    assert fixed(tmp_path, text, ("classes", "-")).classes == ("a", "b", "-")
    assert read(tmp_path, labels("a", "b", "-")).open_cells == 1


def test_low_and_high_that_are_often_reversed_are_two_features(tmp_path):
    assert len(read(tmp_path, "risk_Low,risk_High,label\n" + "1,0,a\n0,1,b\n" * 5).features) == 2
