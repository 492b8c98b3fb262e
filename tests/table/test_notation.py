import random
from math import inf

import numpy as np
import pytest

from race_tui.support.errors import InputError
from race_tui.table.cells import Interval, Options
from race_tui.table.notation.answers import parse_answer
from race_tui.table.notation.cells import describe_cell, format_cell
from race_tui.table.notation.intervals import parse_number
from race_tui.table.notation.names import match_name, sorted_names
from race_tui.table.table import CategoryColumn, NumberColumn, Table

NUMBERS = NumberColumn("x", np.zeros(0), np.zeros(0))


def parse_cell(text, column, decimal=None):
    return parse_answer(text, column, Table((), (), None, decimal=decimal))


def categories(*names):
    return CategoryColumn("pet", names, np.zeros((0, len(names)), bool), np.zeros(0, bool))


MEANINGS = {
    (1.2, 3.4): ["[1.2, 3.4]", "[1,2; 3,4]", "1.2..3.4", "[1.2,3.4]", "1,2 - 3,4", "[1,2, 3,4]"],
    (1, 3): ["(1, 3]", "]1;3[", "1 to 3", "1–3", "1-3", "[1-3)", "(1,3)", "1...3", "1% - 3%"],
    (-3, -1): ["-3 - -1", "-3--1", "−3 to −1", "-3..-1"],
    (4.8, 5.2): ["5 ± 0.2", "5+/-0.2", "5 +- 0,2", "5 ± 4%"],
    (0.2, 0.4): ["0.3 ± 0.1"],
    (-inf, 0.5): ["<0.5", "< 0,5", "≤ .5", "<=0.5", "(-inf, 0.5]", "[, 0.5]"],
    (65, inf): [">65", "≥ 65", "65+", "[65, ∞)"],
    (-inf, inf): ["", " ", "?", "NA", "n/a", "NaN", "null", "-", "None"],
    (2, 2): ["2 - 2", "[2, 2]", "+2", "2.", "2e0", "$2", "2 %"],
    (0.001, 0.002): ["1e-3-2e-3"],
    (1234567.5, 1234567.5): ["1,234,567.5", "1.234.567,5", "1 234 567,5", "1'234'567.5"],
}


def test_every_notation():
    for ends, texts in MEANINGS.items():
        for text in texts:
            assert parse_cell(text, NUMBERS) == Interval(*ends), text


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("5-3", "reversed"),
        ("[inf, inf]", "reversed"),
        ("5 ± -1", "reversed"),
        ("1,234", "1234 or 1.234"),
        ("1e31", "too large"),
        ("<1e999", "too large"),
        ("14-Oct", "a date"),
        ("2019-10-14", "a date"),
        ("inf", "not a number"),
        ("(1,234)", "not a number"),
        ("1_000", "not a number"),
        ("1,23,4", "not a number"),
        ("10²", "not a number"),
    ],
)
def test_refusals_name_their_cause(text, cause):
    with pytest.raises(InputError, match=cause):
        parse_cell(text, NUMBERS)


def test_the_decimal_mark_settles_only_what_is_ambiguous():
    assert parse_number("1,234", decimal=",") == 1.234
    assert parse_number("1,234", decimal=".") == 1234
    assert parse_number("1.234", decimal=",") == 1234
    assert parse_number("1.234") == 1.234
    assert parse_number("0,125", decimal=".") == 0.125


def test_category_answers():
    pets = categories("cat", "Dog", "NA", "1", "a|b")
    for text, names in {
        " CAT ": {"cat"},
        "dog|cat": {"cat", "Dog"},
        "{cat, dog}": {"cat", "Dog"},
        "{'cat', 'dog'}": {"cat", "Dog"},
        "na": {"NA"},
        "1.0": {"1"},
        "a|b": {"a|b"},
        "?": set(pets.categories),
    }.items():
        assert parse_cell(text, pets).names == names
    with pytest.raises(InputError, match=r"'cow' is not.*cat, Dog"):
        parse_cell("cat|cow", pets)


def test_any_text_parses_or_is_refused():
    pieces = [*"0123456789,,..--+ eE<>=[](){};|%±'\"$−\0", "inf", "to", "000", "1e30", "cat", "٣"]
    rng = random.Random(0)
    parsed = 0
    for _ in range(6_000):
        text = "".join(rng.choices(pieces, k=rng.randint(1, 7)))
        for column in (NUMBERS, categories("cat", "1")):
            try:
                cell = parse_cell(text, column, rng.choice([None, ",", "."]))
            except InputError:
                continue
            parsed += 1
            assert parse_cell(format_cell(cell, column), column) == cell, text
            assert describe_cell(cell, column)
    assert parsed > 300


def test_written_cells_are_safe_from_spreadsheets():
    assert format_cell(Interval(10, 14), NUMBERS) == "[10, 14]"
    for name in ("10-14", "=1+1", "@x", "3/4", "Oct-14", "007"):
        assert format_cell(Options(frozenset([name])), categories(name)) == f"{{{name}}}"


def test_descriptions():
    for ends, text in {
        (12.1, 15): "12.1–15",
        (-inf, 0.5): "≤ 0.5",
        (-inf, inf): "any",
        (-3, -1): "-3 to -1",
        (502.12345678, 1210.1234567): "502.1–1211",
        (1.00000012, 1.00000031): "1.0000001–1.0000004",
        (1.51580123, 1.51720123): "1.515–1.518",
        (12345.678, 98765.432): "12345–98766",
    }.items():
        assert describe_cell(Interval(*ends), NUMBERS) == text
    pets = categories("dog", "cat", "cow")
    assert describe_cell(Options(frozenset(["dog", "cat"])), pets) == "cat | dog"
    assert describe_cell(Options(frozenset(pets.categories)), pets) == "any"


def test_names():
    assert sorted_names(["m10", "M2", "10", "9", "a"]) == ["9", "10", "a", "M2", "m10"]
    assert match_name("CO", ["Co", "CO"]) == "CO"
    assert match_name("co", ["Co", "CO"]) is None
