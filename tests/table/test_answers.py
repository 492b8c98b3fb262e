"""An answer is read as the table's own cells were."""

from math import inf

import pytest

from race_tui.support.errors import InputError
from race_tui.table.cells import Interval, Options
from race_tui.table.notation.answers import UnknownNameError, parse_answer, says_unknown
from race_tui.table.notation.cells import spell_cell
from race_tui.table.notation.numbers import PointText
from race_tui.table.table import OTHER
from tests.table.helpers import read

TEXT = """income;lead;weight;share;soil;label
12.000;0,5;3 kg;0,1;clay;safe
950;ND;4 kg;0,9;;unsafe
-9;2;5 kg;1;sand;unknown
"""


@pytest.fixture
def table(tmp_path):
    return read(tmp_path, TEXT, missing=("-9",), means=("lead:ND=<0.5", "ok=safe"))


def answer(table, column, given):
    return parse_answer(given, table.column(column), table)


@pytest.mark.parametrize(
    ("column", "given", "ends"),
    [
        ("income", "15.000", (15_000, 15_000)),
        ("income", "15.5", (15.5, 15.5)),
        ("income", 15.125, (15.125, 15.125)),
        ("income", PointText("15.125"), (15.125, 15.125)),
        ("income", "-9,0", (-inf, inf)),
        ("lead", "nd", (-inf, 0.5)),
        ("lead", "0,2 U", (-inf, 0.2)),
        ("lead", "between 1,125 and 2", (1.125, 2)),
        ("lead", "Don't know", (-inf, inf)),
        ("weight", "at most 3 KG", (-inf, 3)),
    ],
)
def test_numbers(table, column, given, ends):
    assert answer(table, column, given) == Interval(*ends)


@pytest.mark.parametrize(
    ("column", "given", "cause"),
    [
        ("weight", "900 g", "written in kg"),
        ("lead", "3 mg", "without a unit"),
        ("lead", "1.125", "1.125 or 1125"),
        ("share", "35%", "up to 1"),
        ("income", "ND", "not a number"),
    ],
)
def test_an_answer_on_another_scale_is_refused(table, column, given, cause):
    with pytest.raises(InputError, match=cause):
        answer(table, column, given)


def test_names(table):
    assert answer(table, "label", "Safe or unsafe").names == {"safe", "unsafe"}
    assert answer(table, "label", "OK").names == {"safe"}
    assert answer(table, "label", "unknown").names == {"unknown"}
    assert answer(table, "soil", "anything else").names == {OTHER}
    assert says_unknown("unknown", table.column("soil"), table)


def test_a_sheets_own_wording_reads_back(table):
    for column, cell in (
        ("income", Interval(1.125, 2500.5)),
        ("lead", Interval(-inf, 1e-7)),
        ("lead", Interval(-inf, inf)),
        ("soil", Options(frozenset(["clay", OTHER]))),
    ):
        assert answer(table, column, spell_cell(cell, table.decimal)) == cell


def test_a_new_name_is_told_apart_from_other_faults(table):
    with pytest.raises(UnknownNameError, match="did you mean 'unsafe'") as raised:
        answer(table, "label", "safe|unsfae|toxic")
    moved = raised.value.at("line 2")
    assert moved.args == (moved.message,)
    assert moved.message.startswith("line 2: ") and moved.names == ("unsfae", "toxic")
    for text in ("safe|", "#REF!"):
        with pytest.raises(InputError) as other:
            answer(table, "label", text)
        assert not isinstance(other.value, UnknownNameError)
