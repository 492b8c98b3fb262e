"""Columns, rows and numbers that may not be data: each is read, or refused with fixes that work."""

from math import inf

import pytest

from race_tui.support.errors import InputError
from race_tui.table.read import ReadOptions, read_like, read_table
from race_tui.table.table import OTHER
from tests.table.helpers import cells, fixed, one_column, read, refusal, refusal_text, saved

FLAGGED = [(-inf, 0.5), (2, 2), (3, 3)]


def with_flags(name, flags, values="lead"):
    rows = zip(("0.5", "2", "3"), flags.split(","), "aba", strict=True)
    return f"{values},{name},label\n" + "".join(",".join(row) + "\n" for row in rows)


@pytest.mark.parametrize(
    ("name", "flags"),
    [
        ("lead_remark", "<,,"),
        ("Lead Q", "U,,J"),
        ("code.lead", "LT,EQ,EQ"),
        ("RMK", "<,E,"),
        ("op", "<,=,="),
        ("Lab Qualifier", "ND,,J"),
        ("censoring", "left,none,none"),
        ("Condition", "Not Detected,,"),
    ],
)
def test_flags_are_refused_until_they_are_named(tmp_path, name, flags):
    table = fixed(tmp_path, with_flags(name, flags), ("qualifiers", f"lead={name}"))
    assert [cells(column) for column in table.features] == [FLAGGED]
    assert len(fixed(tmp_path, with_flags(name, flags), ("categories", name)).features) == 2


@pytest.mark.parametrize(
    ("name", "texts"),
    [
        ("flag", "0,1,0"),
        ("licensed", "0,1,1"),
        ("fraud_detected", "1,0,0"),
        ("qualification", "BSc,ND,MSc"),
        ("sex", "M,U,"),
        ("sign", "Leo,Aries,Leo"),
        ("unit", "kg,l,pcs"),
    ],
)
def test_ordinary_columns_are_no_flags(tmp_path, name, texts):
    assert len(read(tmp_path, with_flags(name, texts)).features) == 2


@pytest.mark.parametrize("name", ["LeadCen", "nondetect", "detect_flag"])
def test_a_name_may_raise_the_question_of_flags(tmp_path, name):
    assert f"--qualifier lead={name}" in refusal_text(tmp_path, with_flags(name, "1,0,0"))


def test_an_unclear_flag_is_asked_about(tmp_path):
    for text, fix in (
        (with_flags("f", "K,,"), "f:K=>"),
        (with_flags("f", "TRUE,FALSE,FALSE"), "f:TRUE=>"),
        (with_flags("f", "1,0,0", values="days"), "f:1=>"),
    ):
        table = fixed(tmp_path, text, ("means", fix), qualifiers=("1=f",))
        assert cells(table.features[0])[0] == (0.5, inf)


def test_a_flagged_blank_takes_its_bound_from_the_limits(tmp_path):
    text = "result,remark,MDL,label\n,ND,0.5,a\n2,,0.5,b\n3,,,a\n"
    table = read(tmp_path, text, qualifiers=("result=remark,MDL",))
    assert [cells(column) for column in table.features] == [FLAGGED]
    assert "with no limit" in refusal_text(tmp_path, text, qualifiers=("result=remark",))
    table = read(tmp_path, text, qualifiers=("result=remark",), means=("remark:ND=<0.5",))
    assert cells(table.column("result")) == FLAGGED


def test_a_column_of_mixed_units_is_refused(tmp_path):
    assert "mg/L, µg/L" in refusal_text(tmp_path, with_flags("Units", "mg/L,µg/L,mg/L"))


@pytest.mark.parametrize("code", ["-9", "-99", "-999.9", "-9999.00", "-8888", "99", "9999"])
def test_codes_for_unknown(tmp_path, code):
    text = one_column(code, "1.5", "4", code)
    assert cells(fixed(tmp_path, text, ("missing", code)).column("x"))[0] == (-inf, inf)
    real = fixed(tmp_path, text, ("means", f"x:{code}={code}"))
    assert real.column("x").low[0] == float(code)


def test_a_code_with_a_decimal_comma(tmp_path):
    text = one_column("-99,9", "1,25", "4")
    assert fixed(tmp_path, text, ("missing", "-99,9")).open_cells == 1
    assert read(tmp_path, text, missing=("-99.90",)).open_cells == 1
    assert read(tmp_path, one_column("9,999", "1,25", "4"), missing=("9,999",)).open_cells == 1


@pytest.mark.parametrize(
    "texts", ["-9,-9,-3,4", "99,99,87,45", "999,120,450", "-77,-60,-88", "88,88,3,5", "-1,-1,0,1"]
)
def test_numbers_among_their_like_are_no_codes(tmp_path, texts):
    assert read(tmp_path, one_column(*texts.split(","))).open_cells == 0


def test_a_range_that_became_a_date_can_be_restored(tmp_path):
    for text in ("45944", "2014-10-01"):
        content = one_column("0-4", text, "15-19")
        assert f"x:{text}=" in refusal_text(tmp_path, content)
        table = read(tmp_path, content, means=(f"x:{text}=10..14",))
        assert table.open_cells == 3


def test_hundreds_of_numbers_are_classes_only_on_request(tmp_path):
    text = "x,class\n" + "".join(f"{at % 7},{at * 3}\n" for at in range(150))
    assert len(fixed(tmp_path, text, ("categories", "class")).classes) == 150
    arsenic = "arsenic,x\n" + "".join(f"{at % 50}.5,{at % 2}\n" for at in range(200))
    assert "50 different values" in refusal_text(tmp_path, arsenic, label="arsenic")
    codes = "x,class\n" + "".join(f"{at % 7},{at % 120}\n" for at in range(600))
    assert len(read(tmp_path, codes).classes) == 120


def test_a_table_without_labels(tmp_path):
    text = "id,message\n1,Win a big prize now\n2,Lunch at noon today\n3,Your bill is late\n"
    for options in ({"label_optional": True}, {"unlabelled": True}):
        table = read(tmp_path, text, context_only=True, **options)
        assert (table.classes, table.label.blank.all(), len(table.columns)) == ((), True, 2)
    assert read(tmp_path, "x,y\n1,a\n2,b\n", label_optional=True).label_name == "y"


@pytest.mark.parametrize("text", ["cat#dog", "cat or dog", "[cat, dog]"])
def test_joined_labels_invent_no_class(tmp_path, text):
    content = f"x\tlabel\n1\tcat\n2\tdog\n3\t{text}\n"
    table = fixed(tmp_path, content, ("means", f"label:{text}=cat|dog"))
    assert cells(table.label)[2] == {"cat", "dog"}
    assert fixed(tmp_path, content, ("classes", _member(text))).classes[2] == text


def _member(name):
    return f'"{name}"' if "," in name else name


def test_labels_from_annotation_tools(tmp_path):
    assert cells(read(tmp_path, "x\tlabel\n1\t['a', 'b']\n2\tb\n").label) == [{"a", "b"}, {"b"}]
    assert "JSON object" in refusal_text(tmp_path, 'x\tlabel\n1\ta\n2\t{"choices": ["b"]}\n')


HEADER = "id,x,colour,label\n"
BODY = "r1,1,red,a\nr2,2,blue,b\nr3,3.5,red,a\nr4,4,blue,b\nr5,4,red,b\n"


@pytest.mark.parametrize("rows", [",mg/L,,", ",[kg],,", "---,---,---,---", "# wet weight"])
def test_metadata_under_the_header_is_skipped_and_reported(tmp_path, rows):
    reading = read_table(saved(tmp_path, f"{HEADER}{rows}\n{BODY}"))
    assert (len(reading.table), reading.table.classes) == (5, ("a", "b"))
    assert ("keep_rows", "2") in [(fix.field, fix.value) for fix in reading.alternatives]


@pytest.mark.parametrize(
    ("text", "lines"),
    [
        (f"{HEADER}Who,How tall are you?,What colour is it?,Will you buy it?\n{BODY}", "2"),
        (f"{HEADER},mg/L,,\nMDL,0.01,,\n{BODY}", "3"),
        (f"{HEADER},mg/L,,\n,,,class\n{BODY}", "3"),
        (f"{HEADER}5s,8n,10s,6s\n{BODY}", "2"),
        (f"{HEADER}string,continuous,discrete,discrete\nId,How?,Which?,Why?\n{BODY}", "2,3"),
        (f"{HEADER}Method,EPA 200.8,,\n{BODY}", "2"),
        (f"{HEADER}{BODY}Sum,14.5,,\n", "7"),
        (f"{HEADER}{BODY}Mean,2.9,,\nSD,1.3,,\n", "7,8"),
        (f"{HEADER}{BODY}Data from the county,,,\n", "7"),
    ],
)
def test_a_doubtful_row_is_asked_about(tmp_path, text, lines):
    assert len(fixed(tmp_path, text, ("skip_rows", lines))) == 5


@pytest.mark.parametrize(
    "text",
    [
        f"{HEADER}{BODY}Total,14.5,,\n",
        f"{HEADER}{BODY}\nNote: all dry,,,\n",
        "x,y,label\n1,2,a\n,,\n3,4,b\n",
    ],
)
def test_any_skipped_row_can_be_kept(tmp_path, text):
    reading = read_table(saved(tmp_path, text))
    kept = read_table(saved(tmp_path, text), ReadOptions().with_fix(reading.alternatives[0]))
    assert len(kept.table) == len(reading.table) + 1


def test_a_last_text_with_blanks_is_a_row(tmp_path):
    text = "text,source,label\nWin a prize,web,spam\nLunch today?,work,ham\n{},,\n"
    assert len(read(tmp_path, text.format("Notes from the call"))) == 3
    assert len(fixed(tmp_path, text.format("Source: the mail"), ("keep_rows", "4"))) == 3


def test_a_blank_category_may_be_a_value_that_no_row_shows(tmp_path):
    table = read(tmp_path, "smoker,sex,label\nyes,f,a\n,m,\n")
    assert [column.categories for column in table.columns] == [("yes", OTHER), ("f", "m"), ("a",)]
    assert cells(table.column("smoker")) == [{"yes"}, {"yes", OTHER}]
    assert cells(table.column("smoker").among_shown()) == [{"yes"}, {"yes"}]


def test_more_rows_are_read_as_the_table_was(tmp_path):
    text = "x;zone;label\n0,5;n;a\nND;;b\n"
    template = read(tmp_path, text, means=("x:ND=<2",))
    more = read_like(saved(tmp_path, "X;zone;label\n1.500;s;a\nND;n;b\n950;;a\n"), template).table
    assert cells(more.column("x")) == [(1500, 1500), (-inf, 2), (950, 950)]
    assert more.column("zone").categories == ("n", "s", OTHER)


def test_more_rows_are_judged_by_the_tables_numbers(tmp_path):
    template = read(tmp_path, "x;y;label\n12.000;0,5;a\n1;2;b\n950;1;b\n")

    def more(*rows):
        path = saved(tmp_path, "\n".join(["x;y;label", *rows]))
        return read_like(path, template).table.column("x").low.tolist()

    assert more("15.000;1;a") == [15_000]
    assert more("2;1;a", "3;1;a", "999;1;a") == [2, 3, 999]
    for row, cause in (("-9999;1;a", "code for unknown"), ("1;1.125;a", "1.125 or 1125")):
        with pytest.raises(InputError, match=cause):
            more(row)


def test_flags_in_the_last_column_are_no_label(tmp_path):
    assert "looks like flags" in refusal_text(tmp_path, "y,x,op\na,1,<\nb,2,=\n")


def test_options_survive_being_written_as_text():
    options = ReadOptions(
        label="y", classes=("a, b", "NA"), header=False, skip_rows=(2, 3), means=("A=1", "B=2")
    )
    again = ReadOptions()
    for field, text in options.as_texts():
        again = again.with_text(field, text)
    assert again == options


def test_the_file_options(tmp_path):
    assert read(tmp_path, "x:label\n1:a\n2:b\n", delimiter=":").classes == ("a", "b")
    russian = "x,label\n1,да\n2,нет\n".encode("cp1251")
    assert read(tmp_path, russian, encoding="cp1251").classes == ("да", "нет")
    signs = "x,label\n" + "".join(f"{at}.5 ± 0.2,{'pq'[at % 2]}\n" for at in range(200))
    assert read(tmp_path, signs.encode("cp1252")).open_cells == 200
    for field, value in (("encoding", "klingon"), ("delimiter", "ab"), ("decimal", ";")):
        assert refusal(tmp_path, "x,label\n1,a\n", **{field: value}).field == field


@pytest.mark.parametrize("code", ["99", "-9"])
def test_one_code_stands_out_on_a_rating_scale(tmp_path, code):
    assert fixed(tmp_path, one_column(*"12345" * 3, code), ("missing", code)).open_cells == 1


@pytest.mark.parametrize("texts", ["3,80,41,777", "LT,GT,LT"])
def test_counts_and_countries_are_no_codes_or_flags(tmp_path, texts):
    rows = (f"{at},{text},{'ab'[at % 2]}\n" for at, text in enumerate(texts.split(",")))
    assert read(tmp_path, "y,x,label\n" + "".join(rows)).open_cells == 0


def test_a_word_for_unknown_may_be_a_class(tmp_path):
    def labelled(*classes):
        return "x,label\n" + "".join(f"1,{name}\n" for name in classes)

    assert read(tmp_path, labelled("none", "soft", "hard")).classes == ("none", "soft", "hard")
    assert read(tmp_path, labelled("+", "-")).classes == ("+", "-")
    assert read(tmp_path, labelled("None", "soft", "hard")).classes == ("soft", "hard")
    text = labelled("None", "Low", "High")
    assert fixed(tmp_path, text, ("classes", "None")).classes == ("None", "Low", "High")
    assert fixed(tmp_path, text, ("means", "label:None=?")).classes == ("Low", "High")


def test_a_rare_class_in_the_first_row_is_no_second_header(tmp_path):
    names = ["owl", *["cat", "dog"] * 4, "eel"]
    assert len(read(tmp_path, "kind,label\n" + "".join(f"{n},{n}\n" for n in names))) == 10


def test_questions_on_rows_and_on_cells_come_together(tmp_path):
    error = refusal(tmp_path, f"{HEADER}{BODY}r6,ND,red,a\nMean,2.9,,\n")
    assert [each.fixes[0].field for each in error.questions] == ["skip_rows", "means"]
