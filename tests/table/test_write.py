import os
import random
from dataclasses import replace
from math import inf

import numpy as np
import pytest

from race_tui.support.errors import InputError, SaveError
from race_tui.support.files import write_bytes
from race_tui.table.formats.files import read_grid
from race_tui.table.notation.names import match_name
from race_tui.table.read import ReadOptions, read_table
from race_tui.table.table import OTHER, CategoryColumn, NumberColumn, Table, TextColumn
from race_tui.table.write import write_grid, write_table
from tests.table.helpers import contents, read

AWKWARD = [
    *["cat", "big dog", "NA", "None", "?", "1", "2", "-3", "1,5", "10-14", "a|b", "{x}", "=1+1"],
    *[
        "'=x",
        "@",
        "a;b",
        'say "hi"',
        "it's",
        "猫",
        "two\nlines",
        "<",
        "ND",
        "12 kg",
        "Under 18",
        "#REF!",
        "cat.",
        "['a']",
        "1,3",
        "[Age]",
        "Total",
        "kg",
    ],
]
HEADINGS = [
    "x",
    "x.min",
    "x.max",
    "id",
    "class",
    "notes",
    "2020",
    "=y",
    "a, b",
    "größe",
    "a b",
    "x_cens",
]


def random_column(rng, name, rows, kind):
    if kind == "text":
        return TextColumn(name, tuple(rng.choices([*AWKWARD, ""], k=rows)), "ignored")
    if kind == "number":
        values = [-inf, -2.5, 0, 1.234, 1e-7, -9999, 1e30, rng.random(), inf]
        ends = [sorted([rng.choice(values[:-1]), rng.choice(values[1:])]) for _ in range(rows)]
        return NumberColumn(name, *np.array(ends, dtype=float).T)
    names = tuple(rng.sample(AWKWARD, min(rows, 3)))
    possible = np.array([[rng.random() < 0.2 for _ in names] for _ in range(rows)])
    possible[np.arange(rows), np.arange(rows) % len(names)] = True
    blank = np.array([row >= 3 and rng.random() < 0.3 for row in range(rows)])
    column = CategoryColumn(name, names, possible | blank[:, None], blank)
    if kind == "declared":
        return replace(column, declared=True)
    return column.with_categories([OTHER]) if kind == "category" and blank.any() else column


def random_table(rng):
    rows = rng.choice([1, 2, 5, 12])
    id_name, label, *others = rng.sample(HEADINGS, rng.randint(2, 6))
    columns = [
        random_column(rng, name, rows, rng.choice(["text", "number", "category", "declared"]))
        for name in others
    ]
    columns.insert(rng.randint(0, len(columns)), random_column(rng, label, rows, "label"))
    if rng.random() < 0.5:
        return Table(tuple(rng.sample(AWKWARD, rows)), tuple(columns), label, id_name)
    return Table(tuple(str(row + 1) for row in range(rows)), tuple(columns), label)


def test_any_table_reads_back_equal(tmp_path):
    rng = random.Random(0)
    for at in range(200):
        table = random_table(rng)
        path = tmp_path / f"{at}.{rng.choice(['csv', 'tsv', 'csv.gz'])}"
        options = write_table(path, table)
        assert contents(read_table(path, options).table) == contents(table), at


def test_a_usual_table_needs_no_options(tmp_path):
    text = "id,x,zone,notes,label\n10,<2,1,call back,NA\n20,3-4,2,,None\n30,,?,,?\n"
    table = read(tmp_path, text, categories=("zone",), classes=("NA", "None"))
    assert write_table(tmp_path / "out.csv", table) == ReadOptions()
    again = read_table(tmp_path / "out.csv").table
    assert contents(again) == contents(table)
    assert again.label.blank.tolist() == [False, False, True]


def test_rows_keep_their_names_in_a_part_of_a_table(tmp_path):
    part = read(tmp_path, "x,label\n1,a\n2,b\n3,a\n").take(np.array([2, 1]))
    write_table(tmp_path / "part.csv", part)
    assert read_table(tmp_path / "part.csv").table.row_ids == ("3", "2")


def test_formulas_are_guarded_and_numbers_are_not(tmp_path):
    row = ("-5", "-x", "+1", "'@a")
    write_grid(tmp_path / "a.csv", ["=a", "b", "c", "d"], [row])
    assert (tmp_path / "a.csv").read_bytes() == b"'=a,b,c,d\n-5,'-x,'+1,''@a\n"
    grid = read_grid(tmp_path / "a.csv", ReadOptions(header=True))
    assert (grid.header[0], grid.rows) == ("=a", [row])


def test_names_choose_the_format(tmp_path):
    write_grid(tmp_path / "a.tsv", ["é", "b"], [[1, None]])
    assert (tmp_path / "a.tsv").read_bytes() == "é\tb\n1\t\n".encode("utf-8-sig")
    with pytest.raises(InputError, match=r"\.xlsx"):
        write_grid(tmp_path / "a.xlsx", ["a"], [])


def test_a_file_is_never_overwritten_or_left_half_written(tmp_path, monkeypatch):
    def disk_full(_):
        raise OSError(28, "No space left on device")

    path = tmp_path / "a"
    write_bytes(path, b"old")
    with pytest.raises(InputError, match="already exists"):
        write_bytes(path, b"new")
    write_bytes(path, b"kept", overwrite=True)
    monkeypatch.setattr(os, "fsync", disk_full)
    for target in (path, tmp_path / "b", tmp_path / "no" / "folder"):
        with pytest.raises(SaveError, match=r"No space|No such"):
            write_bytes(target, b"new", overwrite=True)
    assert [(file.name, file.read_bytes()) for file in tmp_path.iterdir()] == [("a", b"kept")]


def test_escape_codes_are_written_as_visible_signs(tmp_path):
    write_grid(tmp_path / "a.csv", ["\x1b[2Jx", "label"], [["a\x07\x9b", "two\nlines"]])
    assert (tmp_path / "a.csv").read_text("utf-8-sig") == '␛[2Jx,label\na␇\ufffd,"two\nlines"\n'
    assert match_name("␛[2Jx", ["\x1b[2Jx"]) == "\x1b[2Jx"
