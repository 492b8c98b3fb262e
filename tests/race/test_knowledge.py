"""Changing what is known, and saving it."""

from unittest.mock import Mock

import numpy as np
import pytest

from race_tui.models.loss import Loss
from race_tui.models.training import Recipe, train_pool
from race_tui.race.knowledge import Knowledge
from race_tui.race.places import value_columns
from tests.making import random_problem


def started(rows=30):
    table, truth = random_problem(np.random.default_rng(0), rows, categories=1, classes=3)
    pool = train_pool(table, Recipe(size=6))
    knowledge = Knowledge(table, pool, Loss.of(table, {"a": 3}), "exact")
    cells = zip(
        knowledge.questions.row.tolist(), knowledge.questions.position.tolist(), strict=True
    )
    return knowledge, [(row, at, value_columns(truth)[at].cell(row)) for row, at in cells]


def change(knowledge, edits):
    knowledge.change(edits, knowledge.standing.eliminations, 1)


def assert_same(one, other):
    for name in ("low", "high", "pairs", "unsettled"):
        assert (one.to_arrays()[name] == other.to_arrays()[name]).all()
    assert (one.is_open == other.is_open).all()
    assert (one.table.label.possible == other.table.label.possible).all()


def test_many_cells_at_once_equal_one_at_a_time():
    (together, edits), (singly, _) = started(), started()
    change(together, edits[:1])
    change(together, edits[1::2])
    change(together, edits[2:3])
    for edit in (edits[0], *edits[1::2], edits[2]):
        change(singly, [edit])
    assert_same(together, singly)
    assert 0 < together.is_open.sum() < len(edits) / 2


def test_saved_bounds_give_the_same_knowledge_without_studying_a_row(monkeypatch):
    knowledge, edits = started()
    change(knowledge, edits[5:])
    parts = knowledge.table, knowledge.pool, knowledge.loss, knowledge.dominance
    with monkeypatch.context() as patch:
        patch.delattr(Knowledge, "_bounds_of")
        restored = Knowledge(*parts, start=knowledge.start, saved=knowledge.to_arrays())
    assert restored.standing.eliminations.step.max() == 1
    for each in (knowledge, restored):
        change(each, edits[:3])
    assert_same(restored, knowledge)


def test_an_interrupted_change_changes_nothing(monkeypatch):
    (knowledge, edits), (untouched, _) = started(), started()
    knowledge.standing_if(*edits[0])
    with monkeypatch.context() as patch:
        patch.setattr("race_tui.race.knowledge.bounds_of_rows", Mock(side_effect=KeyboardInterrupt))
        with pytest.raises(KeyboardInterrupt):
            change(knowledge, edits[:1])
    assert_same(knowledge, untouched)


def test_a_cache_is_told_of_each_changed_row_once():
    knowledge, edits = started()
    row = edits[-1][0]
    everywhere, in_part = knowledge.stale_rows(), knowledge.stale_rows(np.array([1, row]))
    assert (len(everywhere.take()), in_part.take().tolist()) == (30, [0, 1])
    change(knowledge, edits[-1:])
    assert (everywhere.take().tolist(), in_part.take().tolist()) == ([row], [1])
    assert not len(everywhere.take())


def test_a_changed_label_leaves_earlier_tables_as_they_were():
    knowledge, edits = started(300)
    labels = [edit for edit in edits if edit[1] == 3][:10]
    tables = [knowledge.table]
    for edit in labels:
        change(knowledge, [edit])
        tables.append(knowledge.table)
    for answered, table in enumerate(tables):
        is_open = [table.label.cell(row).is_open for row, _, _ in labels]
        assert is_open == [False] * answered + [True] * (10 - answered)
        assert (table.label.open == (table.label.possible.sum(axis=1) > 1)).all()
