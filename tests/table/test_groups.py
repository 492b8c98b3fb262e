from dataclasses import replace

import numpy as np
import pytest

from race_tui.session.storage.tables import load_table, store_table
from tests.table.helpers import fixed, read


def test_groups_survive_a_subset_of_rows_and_a_session(tmp_path):
    text = "who,x,label\nann,1,a\nbo,2,b\n,3,a\nann,4,b\n,5,a\n"
    table = replace(read(tmp_path, text, ignore=("who",)), group_name="who")
    assert table.groups.tolist() == [0, 1, 2, 0, 3]
    assert table.take(np.array([3, 1, 0])).groups.tolist() == [0, 1, 0]
    assert load_table(store_table(table)).groups.tolist() == [0, 1, 2, 0, 3]


def visits(name, subjects, each):
    rows = (f"P{at // each},{at}.5,{'ab'[at % 2]}\n" for at in range(subjects * each))
    return f"{name},x,label\n" + "".join(rows)


@pytest.mark.parametrize("name", ["id", "subject", "patient_id", "nr", "individual"])
@pytest.mark.parametrize(("subjects", "each"), [(8, 5), (20, 2), (120, 3)])
def test_repeated_subjects_group_the_rows(tmp_path, name, subjects, each):
    table = read(tmp_path, visits(name, subjects, each))
    assert [column.name for column in table.features] == ["x"]
    assert table.groups.tolist() == [at // each for at in range(subjects * each)]
    assert read(tmp_path, visits(name, 8, 5), categories=(name,)).groups is None


@pytest.mark.parametrize(
    ("name", "subjects", "are_ids"),
    [("RANDID", 40, True), ("userid", 40, True), ("partyid", 8, False), ("Paid", 40, False)],
)
def test_a_name_that_ends_in_id_needs_many_values_and_is_no_word(tmp_path, name, subjects, are_ids):
    assert (read(tmp_path, visits(name, subjects, 5)).groups is not None) == are_ids


def test_fractions_are_no_ids_though_the_name_ends_in_id(tmp_path):
    rows = "".join(f"{row / 7:.2f},{'ab'[row % 2]}\n" for row in range(40))
    assert [c.name for c in read(tmp_path, "rancid,label\n" + rows).features] == ["rancid"]


def test_an_id_that_is_repeated_by_mistake_is_asked_about(tmp_path):
    assert fixed(tmp_path, visits("id", 30, 1) + "P3,1,a\n", ("group", "id")).groups.max() == 29


def test_a_few_ids_with_very_many_rows_each_are_categories(tmp_path):
    assert len(read(tmp_path, visits("StoreID", 5, 60)).column("StoreID").categories) == 5
