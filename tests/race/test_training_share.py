"""Among learners, a label also scores by what it teaches the winner."""

import numpy as np
import pytest

from race_tui import Race, Recipe, Settings, reply, table_from_arrays, train_pool
from race_tui.ui.race.reasons import Reasons

COSTS = np.array([[0, 4, 4], [1, 0, 1], [1, 1, 0]])


@pytest.fixture(scope="module")
def problem():
    """A table with 40 open labels and 5 open features, its truth, and its learners."""
    rng = np.random.default_rng(0)
    labels = np.arange(60) % 3
    points, names = rng.normal(size=(60, 2)) + labels[:, None], np.array(["a", "b", "c"])[labels]
    truth = table_from_arrays(points, labels=names)
    points[:5, 0] = np.nan
    table = table_from_arrays(points, labels=[*names[:20], *[None] * 40])
    return table, truth, train_pool(table, Recipe("learners"))


@pytest.mark.parametrize(("budget", "share"), [(None, 50), (1000, 50), (8, 75)])
def test_training_scores_how_close_the_expected_penalties_are(problem, budget, share):
    table, truth, pool = problem
    race = Race(table, pool, Settings(penalties={"a": 4}, budget=budget))
    for _ in range(3):
        race.make(reply(truth, race.snapshot().ranking[0]))
    for question in race.snapshot().ranking[::3]:
        explanation, closeness = race.explain(question.row, question.column), 0
        if question.column == table.label_name:
            chances = {min(each.cell.names): each.chance for each in explanation.consequences}
            best, second, _ = np.sort([chances.get(name, 0) for name in "abc"] @ COSTS)
            closeness = 2 * best / (best + second)
        assert explanation.for_training == pytest.approx(share * closeness, abs=0.01)
        total = explanation.for_training + sum(rival.adds for rival in explanation.rivals)
        assert total == pytest.approx(question.score, abs=0.01)


@pytest.mark.parametrize("is_retrained", [True, False])
def test_only_a_race_of_learners_asks_for_training_and_says_so(problem, is_retrained):
    table, _, pool = problem
    race = Race(table, pool if is_retrained else pool.copies[0])
    snapshot = race.snapshot()
    question = next(each for each in snapshot.ranking if each.column == table.label_name)
    explanation = race.explain(question.row, question.column)
    lines = Reasons(explanation, snapshot, table.label, False, False).in_full(100)
    texts = ["".join(span.text for span in line) for line in lines]
    assert ("training" in snapshot.reason) == is_retrained
    assert any(text.startswith("score") and "training" in text for text in texts) == is_retrained
