"""The publication's examples, and the cases in which its shortcuts go wrong."""

from math import inf
from unittest.mock import patch

import numpy as np
import pytest

from race_tui.race.race import Race
from race_tui.race.settings import Settings
from race_tui.race.strategies.baselines import Racing
from tests.making import linear, pool_of, table_of

POSITIVE = 1


def race_on(table, models, dominance="exact"):
    return Race(table, pool_of(table, models), Settings("racing", dominance))


def term(box, k, other, dominance="exact", label=POSITIVE):
    return race_on(table_of([box], [label]), [k, other], dominance).standing.pairs[0, 1]


def separating(box, k, leader, dominance="exact", label=POSITIVE):
    """The columns with J(k, leader) = 1."""
    with patch.object(Racing, "leader", return_value=0):
        snapshot = race_on(table_of([box], [label]), [leader, k], dominance).snapshot()
    assert snapshot.leader == "m1"
    return {question.column for question in snapshot.ranking if question.separates}


@pytest.mark.parametrize("dominance", ["exact", "published"])
def test_examples_4_and_5(dominance):
    table = table_of([[(1, 3), (2, 5), (1, 2)]], [POSITIVE])
    snapshot = race_on(table, [linear(0, 2, -1, 1)], dominance).snapshot()
    assert snapshot.runner(0).risk == (0, 1)
    narrows = {question.column: question.narrows for question in snapshot.ranking}
    assert (narrows["x2"], narrows["x3"]) == (True, False)


@pytest.mark.parametrize(
    ("shift", "risk"), [(2.01, (0, 0)), (2, (0, 1)), (-5.99, (0, 1)), (-6, (1, 1))]
)
def test_the_score_of_example_4_runs_from_minus_2_to_6(shift, risk):
    table = table_of([[(1, 3), (2, 5), (1, 2)]], [POSITIVE])
    assert race_on(table, [linear(shift, 2, -1, 1)]).snapshot().runner(0).risk == risk


def test_proposition_7_depends_on_scale_and_the_exact_term_does_not():
    box, other = [(-1, 3)], linear(0, 1)
    assert term(box, linear(-1, 1), other, "published") == 0
    assert term(box, linear(-10, 10), other, "published") == -1
    assert term(box, linear(-1, 1), other) == term(box, linear(-10, 10), other) == 0


def test_proposition_8_misses_an_effect():
    case = [(-1, 1), (-4, 4)], linear(0, 1, 1), linear(0, 2, 1)
    assert "x1" in separating(*case)
    assert "x1" not in separating(*case, "published")


def test_proposition_8_claims_an_effect_that_is_not_there():
    case = [(-3, 3), (-1, 1)], linear(-1.5, 1, 1), linear(0, 1, 1)
    assert "x1" not in separating(*case)
    assert "x1" in separating(*case, "published")


def test_a_model_that_predicts_outside_the_label_set_cannot_gain():
    table = table_of([[(0, 0)]], [[1, 2]], classes=3)
    always = [{"kind": "tree", "nodes": [{"class": predicted}]} for predicted in (0, 2)]
    assert race_on(table, always).standing.pairs.tolist() == [[0, 0], [-1, 0]]


@pytest.mark.parametrize(("label", "errors"), [(0, 0), (1, 1)])
def test_a_score_of_zero_is_negative_also_in_decimals(label, errors):
    table = table_of([[(1, 1), (1, 1)]], [label])
    assert race_on(table, [linear(-0.3, 0.1, 0.2)]).snapshot().runner(0).risk == (errors, errors)


def test_the_point_where_two_boundaries_cross_is_no_effect():
    box = [(-1, 1), (-5, 5)]
    assert "x1" not in separating(box, linear(0, 1, 1), linear(0, -1, 1), label=[0, 1])


def test_an_open_label_can_need_an_inner_value():
    # The two agree between -1 and 1 only.
    assert "x1" in separating([(-3, 3)], linear(1, 1), linear(1, -1), label=[0, 1])


def test_a_blank_is_not_bounded_by_the_values_seen():
    table = table_of([[(1, 1)], [(2, 2)], [(-inf, inf)]], [1, 1, 0])
    snapshot = race_on(table, [linear(100, -1), linear(100, 1)]).snapshot()
    assert (snapshot.status, snapshot.undominated) == ("running", ["m1", "m2"])


def test_the_interval_rule_keeps_what_the_exact_rule_eliminates():
    table = table_of([[(-1, 1), (0, 0)]] * 2 + [[(1, 1), (2, 2)]], [1, 1, 1])
    models = [linear(0, 1, 0), linear(0, 1, -1)]
    assert race_on(table, models).snapshot().undominated == ["m1"]
    loose = race_on(table, models, "intervals").snapshot()
    assert loose.undominated == ["m1", "m2"]
    assert loose.standing.pairs.tolist() == [[0, -3], [-1, 0]]


def test_published_terms_follow_proposition_7_as_printed():
    rng = np.random.default_rng(0)
    for _ in range(30):
        low, label = rng.normal(size=3), int(rng.integers(2))
        high, weights = low + rng.random(3) * 2, rng.normal(size=4) + 0.4 * rng.normal(size=(6, 4))

        def ends(w, low=low, high=high):
            products = np.sort([w[1:] * low, w[1:] * high], axis=0)
            return w[0] + products.sum(axis=1)

        sign = 2 * label - 1
        losses = [sorted(int((end > 0) != label) for end in ends(w)) for w in weights]
        expected = np.zeros((6, 6), dtype=int)
        for k, other in np.argwhere(~np.eye(6, dtype=bool)):
            expected[k, other] = losses[k][0] - losses[other][1]
            if losses[k] == losses[other] == [0, 1]:
                expected[k, other] = -int(ends(sign * (weights[k] - weights[other]))[1] >= 0)
        table = table_of([list(zip(low, high, strict=True))], [label])
        race = race_on(table, [linear(*w.tolist()) for w in weights], "published")
        assert race.standing.pairs.tolist() == expected.tolist()
