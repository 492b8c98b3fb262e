import random
from decimal import Decimal

import numpy as np
import pytest

from race_tui.skeptic import (
    CredalTree,
    Criterion,
    IndependentLabels,
    MemberHull,
    TooLargeError,
    example_tree,
)
from race_tui.skeptic.sets import admissibility
from tests.skeptic import brute_force
from tests.skeptic.samples import random_members, random_nodes, random_pair


def decisions(credal):
    return {criterion.value: list(credal.decide(criterion)) for criterion in Criterion}


def assert_agrees(credal, risk):
    expected = brute_force.criteria(risk) | {"e_admissible": brute_force.e_admissible(risk)}
    assert decisions(credal) == expected
    losses = [[float(min(own)), float(max(own))] for own in risk.values()]
    np.testing.assert_allclose(credal.expected_losses(list(risk)), losses, atol=1e-12)
    for vector in risk:
        better = credal.dominator(vector)
        assert (better is None) == (vector in expected["maximal"])
        if better is not None:
            margin = brute_force.least_advantage(risk, better, vector)
            assert better in expected["maximal"] and margin > 0


def test_the_posters_example():
    tree = example_tree()
    published = {"1*": 0.444, "0*": 0.456, "*1": 0.498, "*0": 0.354}
    published |= {"11": 0.942, "10": 0.846, "01": 1.001, "00": 0.810}
    for partial, figure in published.items():
        loss = [
            sum(own not in ("*", value) for own, value in zip(partial, vector, strict=True))
            for vector in brute_force.vectors(2)
        ]
        assert tree.lower_expectation(loss) == pytest.approx(figure, abs=1e-3)
    assert tree.lower_expectation([0, 0, -1, -1]) == pytest.approx(-0.556)
    assert tree.outer == "**"
    assert list(tree.decide()) == ["00", "10", "11"]
    assert list(tree.decide("gamma_minimax")) == ["10"]
    assert list(tree.decide("gamma_minimin")) == ["00"]


@pytest.mark.parametrize(("count", "trees"), [(1, 15), (2, 200), (3, 40)])
def test_trees_agree_with_the_definitions(count, trees):
    for seed in range(trees):
        nodes = random_nodes(seed, count)
        assert_agrees(CredalTree(nodes), brute_force.risks(brute_force.tree_corners(nodes, count)))


def test_independent_labels_agree_with_the_definitions_and_with_figure_2():
    for seed in range(80):
        rng = random.Random(seed)
        marginals = [random_pair(rng, 10, 5) for _ in range(rng.randint(1, 4))]
        credal = IndependentLabels(marginals)
        assert_agrees(credal, brute_force.risks(brute_force.independent_corners(marginals)))
        kept = {name: set(vectors) for name, vectors in decisions(credal).items()}
        assert kept["gamma_minimin"] == kept["gamma_minimax"] <= kept["e_admissible"]
        assert kept["e_admissible"] == kept["maximal"] <= kept["interval_dominance"]


def test_hulls_agree_with_the_definitions():
    for seed in range(80):
        members = random_members(seed, 1 + seed % 4)
        assert_agrees(MemberHull(members), brute_force.risks(brute_force.member_corners(members)))


def test_a_hull_of_hundreds_of_labels_is_decided_on_the_undecided_ones():
    hull = MemberHull([[0.9] * 200 + [0.2, 0.7], [0.8] * 200 + [0.6, 0.35]])
    assert [vector[200:] for vector in hull.decide()] == ["00", "01", "10"]
    assert hull.decide("gamma_minimin").partial == "1" * 200 + "01"
    with pytest.raises(TooLargeError, match="naive model"):
        hull.decide("interval_dominance")


def test_widening_a_hull_widens_each_interval():
    wider = MemberHull([[0.2, 0.95], [0.6, 0.5]]).widened(0.1)
    assert wider.marginals.tolist() == [[0.1, 0.7], [0.4, 1]]


def test_rounding_does_not_decide_a_tie():
    tree = CredalTree({"": [0.2, 0.7], "0": [0.4, 0.4], "1": [0.9, 0.9]})
    assert list(tree.decide()) == ["00", "01", "11"]
    barely = [Decimal("0.5000000000000000000001"), 1]
    assert CredalTree({"": barely}).outer == IndependentLabels([barely]).outer == "1"
    assert IndependentLabels([[0.8, 0.9]]).widened(0.3).outer == "*"


def test_a_vector_can_be_best_only_between_the_corners():
    nodes = {"": [0.1, 0.9], "0": [0.2, 0.2], "1": [0.7, 0.7]}
    assert brute_force.best_at_a_corner(brute_force.risks(brute_force.tree_corners(nodes, 2))) == [
        "00",
        "11",
    ]
    assert list(CredalTree(nodes).decide("e_admissible")) == ["00", "10", "11"]


def test_a_maximal_vector_need_not_be_e_admissible():
    nodes = {"": [0.1, 0.9], "0": [0.35, 0.35], "1": [0.55, 0.55]}
    kept = decisions(CredalTree(nodes))
    assert "01" in kept["maximal"]
    assert "01" not in kept["e_admissible"]


def test_larger_trees_decide_alike_in_fractions_and_in_small_pieces(monkeypatch):
    trees = [random_nodes(seed, 5) for seed in range(12)]
    expected = [decisions(CredalTree(nodes)) for nodes in trees]
    monkeypatch.setattr("race_tui.skeptic.sets.dependent.DOUBT", 100)
    monkeypatch.setattr(admissibility, "_MOST_FLOAT_STEPS", 0)
    monkeypatch.setattr("race_tui.skeptic.sets.tree._MOST_FLOATS_AT_ONCE", 8)
    monkeypatch.setattr("race_tui.skeptic.sets.tree._MOST_INTEGERS_AT_ONCE", 64)
    assert [decisions(CredalTree(nodes)) for nodes in trees] == expected


def test_fourteen_undecided_labels_full_of_ties():
    tree = CredalTree(np.tile([0.5, 0.7], (2**14 - 1, 1)))
    assert tree.decide().size == 2**14


def test_hundreds_of_independent_labels_are_never_listed():
    credal = IndependentLabels([[0.6, 0.7], [0.2, 0.9], [0.1, 0.3]] * 200)
    assert credal.decide().partial == "1*0" * 200
    assert credal.decide().size == 2**200
    assert credal.decide("gamma_minimax").partial == "110" * 200
    with pytest.raises(TooLargeError, match="interval dominance"):
        IndependentLabels([[0.6, 0.7]] * 200).decide("interval_dominance")


@pytest.mark.parametrize(("count", "criterion"), [(16, "maximal"), (13, "e_admissible")])
def test_too_many_undecided_labels_point_to_binary_relevance(count, criterion):
    with pytest.raises(TooLargeError, match=f"{count} undecided. Binary relevance"):
        CredalTree(np.tile([0.3, 0.7], (2**count - 1, 1))).decide(criterion)
