"""What labs and surveys write, and which decimal mark it has."""

from math import inf

import pytest

from race_tui.table.table import CategoryColumn
from tests.table.helpers import cells, fixed, one_column, read, refusal, refusal_text

UNKNOWN = (-inf, inf)
COLUMNS = [
    {"Under 21": (-inf, 21), "21 to 29": (21, 29), "70 and over": (70, inf), "Refused": UNKNOWN},
    {"17 or younger": (-inf, 17), "18-24 yrs": (18, 24), "75 years old or older": (75, inf)},
    {"Less than 1 year": (-inf, 1), "1 year": (1, 1), "2 years": (2, 2), "10+ years": (10, inf)},
    {"$15,000 to under $30,000": (15e3, 30e3), "$200,000 and up": (200e3, inf)},
    {"£10k-£20k": (10e3, 20e3), "£20-50K": (20e3, 50e3), "More than £1.5M": (1.5e6, inf)},
    {"$500-$1K": (500, 1e3), "$1 million or more": (1e6, inf), "250": (250, 250)},
    {"R1 - R99": (1, 99), "R100+": (100, inf)},
    {"Below Rs. 10,000": (-inf, 1e4), "Rs. 1,00,000 and above": (1e5, inf)},
    {"501-1,000 staff": (501, 1000), "10,001+ staff": (10_001, inf)},
    {"Low (<10)": (-inf, 10), "Mid (10-20)": (10, 20), "T3: [20.5, 30)": (20.5, 30)},
    {"'(-inf-1.5]'": (-inf, 1.5), "'(1.5-inf)'": (1.5, inf), "0<=X<20": (0, 20)},
    {"ND (0.2)": (-inf, 0.2), "BDL<1": (-inf, 1), "<3 (ND)": (-inf, 3), "7": (7, 7)},
    {"0.2 U": (-inf, 0.2), "1UJ": (-inf, 1), "1.4 J": (1.4, 1.4), "=8": (8, 8), "{2}": (2, 2)},
    {"<0.5 µg/L": (-inf, 0.5), "3 ug/l": (3, 3), "ND (0.1 µg/L)": (-inf, 0.1)},
    {"<1 x 10^2": (-inf, 100), "1.2×10³": (1200, 1200), "5·10⁻¹": (0.5, 0.5)},
    {"[1, 2)": (1, 2), "{4}": (4, 4)},
    {"12 U/L": (12, 12), "<5 U/L": (-inf, 5)},
    {"between 6 and 9": (6, 9), "at most 3": (-inf, 3), "at least 4": (4, inf), "unknown": UNKNOWN},
]


@pytest.mark.parametrize("column", COLUMNS, ids=lambda column: next(iter(column)))
def test_wordings_are_read_as_intervals(tmp_path, column):
    assert cells(read(tmp_path, one_column(*column)).column("x")) == list(column.values())


@pytest.mark.parametrize(
    "texts",
    [
        "<1H OCEAN,INLAND,NEAR BAY",
        "1st class,2nd class,3rd class",
        "7th-8th,11th,HS-grad",
        "3G,4G,5G",
        "5K,10K,Marathon",
        "R0,R1,R2",
        "C00-C14,C15-C26",
        "12 Oak Street,5 Elm Road,9 Mill Lane",
        "1 - Poor,2 - Fair,3 - Good",
        "120/80,130/85",
        "Daily,Weekly,Never,2-3 times a week",
        "Less than high school,2 year degree,4 year degree,Graduate",
        "ND,SD,MN",
        "Detected,Not detected",
        "unknown,missing,other",
    ],
)
def test_names_with_digits_or_lab_words_stay_categories(tmp_path, texts):
    names = texts.split(",")
    text = "n\tx\tlabel\n" + "".join(f"{at}.5\t{name}\ta\n" for at, name in enumerate(names * 2))
    assert read(tmp_path, text).column("x").categories == tuple(names)


@pytest.mark.parametrize(
    "text", ["ND", "<LOD", "b.d.l.", "not detected", "trace", ">LIMIT", "<=2/38"]
)
def test_advice_never_discards_a_bound(tmp_path, text):
    content = one_column("1.5", text, "3", "4")
    assert "missing" not in [fix.field for fix in refusal(tmp_path, content).fixes]
    table = read(tmp_path, content, means=(f"x:{text}=<0.25",))
    assert cells(table.column("x"))[1] == (-inf, 0.25)


@pytest.mark.parametrize(
    "texts",
    [
        ["<=0.5/9.5", "1/19", "2/38"],
        ["<1:10", "1:20", "1:40"],
        ["<1:10", "1:80", "1:160", "1:320"],
        ["Never", "1-2 times", "3-5 times"],
        ["6-12 months", "1-2 years"],
        ["10k-20k", "20k-90k", "1M+"],
    ],
)
def test_ranges_that_cannot_be_read_are_not_taken_for_categories(tmp_path, texts):
    table = fixed(tmp_path, one_column(*texts), ("categories", "x"))
    assert isinstance(table.column("x"), CategoryColumn)


def test_a_meaning_holds_in_its_column_before_the_general_one(tmp_path):
    text = "a,b,label\nnd,ND,L0\n1,2,L1\n"
    table = read(
        tmp_path, text, keep_rows=(2,), means=("b:ND=<=2", "ND=<1", "L0=ham", "label:L1=ham|spam")
    )
    assert [cells(column)[0] for column in table.features] == [(-inf, 1), (-inf, 2)]
    assert cells(table.label) == [{"ham"}, {"ham", "spam"}]
    assert "[COLUMN:]TEXT=NOTATION" in refusal_text(tmp_path, text, keep_rows=(2,), means=("ND",))


@pytest.mark.parametrize(
    ("texts", "flag"), [(["2 U", "5 U"], "U"), (["2 B", "5", "6"], "B"), (["E 2", "5", "6"], "E")]
)
def test_a_doubtful_flag_is_settled_either_way(tmp_path, texts, flag):
    for meaning, first in (("<", (-inf, 2)), ("exact", (2, 2))):
        table = fixed(tmp_path, one_column(*texts), ("means", f"x:{flag}={meaning}"))
        assert cells(table.column("x"))[0] == first


@pytest.mark.parametrize(
    ("text", "with_point", "with_comma"),
    [
        ("x;label\n12.000;a\n95;b\n", 12, 12_000),
        ("x;label\n1.234;a\n5.678;b\n", 1.234, 1234),
        ('x,label\n"1,234",a\n900,b\n', 1234, 1.234),
        ("x,label\n1.250 €,a\n2.125 €,b\n", 1.25, 1250),
        ("x,label\n10.000 €,a\n25.000 €,b\n", 10, 10_000),
        ("x;y;label\n1.019;0,5;a\n1.021;1;b\n", 1.019, 1019),
    ],
)
def test_an_ambiguous_mark_is_settled_by_the_option(tmp_path, text, with_point, with_comma):
    for mark, value in ((".", with_point), (",", with_comma)):
        table = fixed(tmp_path, text, ("decimal", mark))
        assert (table.column("x").low[0], table.decimal) == (value, mark)


def test_only_number_columns_show_the_mark(tmp_path):
    text = 'x,picks,notes,label\n"1,500","1,2","3,5 or so",a\n2.5,"2,3",ok,b\n9,1,,a\n'
    table = fixed(tmp_path, text, ("categories", "picks"))
    assert (table.column("x").low[0], table.decimal) == (1500, ".")
    assert read(tmp_path, "x,label\n1,a\n2,b\n").decimal is None
    assert read(tmp_path, "x,label\n1.125,a\n2.250,b\n").column("x").low.tolist() == [1.125, 2.25]


@pytest.mark.parametrize("lowest", ["0", "neg", "trace"])
def test_grades_are_categories_unless_a_number_stands_beside_them(tmp_path, lowest):
    grades = read(tmp_path, one_column(lowest, "1+", "2+")).column("x")
    assert set(grades.categories) == {lowest, "1+", "2+"} and not grades.open.any()
    for counts in (("0", "0", "1+"), ("3", "1+", "2+"), ("12+", "1+", "2+")):
        assert read(tmp_path, one_column(*counts)).column("x").high[2] == float("inf")


def test_a_titre_is_not_called_a_date(tmp_path):
    assert "'1:40' is not a number" in str(refusal(tmp_path, one_column("1:40", "<1:10", "1:20")))
