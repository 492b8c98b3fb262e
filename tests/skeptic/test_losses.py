"""Ranking loss and F1, against all-pairs maximality in fractions."""

import random
from decimal import Decimal
from itertools import permutations

import numpy as np
import pytest

from race_tui.skeptic import CredalTree, IndependentLabels, MemberHull, TooLargeError
from race_tui.skeptic.sets import f1, maximality
from tests.skeptic import brute_force
from tests.skeptic.samples import random_members, random_nodes, random_pair


def tree(seed, count):
    nodes = random_nodes(seed, count)
    # Only seven nodes stay imprecise, so that the corners can be listed.
    for name in random.Random(seed).sample(sorted(nodes), max(0, len(nodes) - 7)):
        nodes[name] = nodes[name][:1] * 2
    return CredalTree(nodes), list(brute_force.tree_corners(nodes, count))


def independent(seed, count):
    rng = random.Random(seed)
    marginals = [random_pair(rng, 10, 5) for _ in range(count)]
    return IndependentLabels(marginals), list(brute_force.independent_corners(marginals))


def hull(seed, count):
    members = random_members(seed, count)
    return MemberHull(members), brute_force.member_corners(members)


@pytest.mark.parametrize("kind", [tree, independent, hull])
@pytest.mark.parametrize(("count", "cases"), [(1, 8), (2, 40), (3, 25), (4, 6)])
def test_both_losses_agree_with_the_definitions(kind, count, cases):
    for seed in range(cases):
        credal, corners = kind(seed, count)
        vectors = brute_force.vectors(count)
        assert list(credal.maximal_f1()) == brute_force.maximal(
            vectors, brute_force.f1_loss, corners
        )
        vector = vectors[seed % len(vectors)]
        scores = [
            1 - sum(p * brute_force.f1_loss(vector, y) for y, p in each.items()) for each in corners
        ]
        assert credal.expected_f1(vector) == pytest.approx((min(scores), max(scores)))

        assert credal.order.tolist() == brute_force.order(corners, count)
        rankings = brute_force.maximal(
            permutations(range(count)), brute_force.ranking_loss, corners
        )
        named = [tuple(credal.labels[at] for at in ranking) for ranking in rankings]
        assert credal.maximal_rankings() == named


def test_f1_on_eight_labels_agrees_with_the_definition():
    members = np.random.default_rng(0).integers(0, 9, (2, 8)) / 10
    expected = brute_force.maximal(
        brute_force.vectors(8), brute_force.f1_loss, brute_force.member_corners(members)
    )
    assert list(MemberHull(members).maximal_f1()) == expected


def test_larger_trees_decide_alike_in_fractions_and_with_few_corners_kept(monkeypatch):
    def decisions():
        trees = (CredalTree(random_nodes(seed, 5)) for seed in range(6))
        return [(each.maximal_f1(), each.maximal_rankings()) for each in trees]

    expected = decisions()
    monkeypatch.setattr(maximality, "DOUBT", 100)
    monkeypatch.setattr(maximality, "_CORNERS_KEPT", 3)
    assert decisions() == expected


def test_alike_labels_take_about_one_corner_for_each_vector(monkeypatch):
    searches, closest = [], f1.F1Scores.closest
    monkeypatch.setattr(f1.F1Scores, "closest", lambda *call: searches.append(1) or closest(*call))
    assert IndependentLabels([[0.3, 0.7]] * 10).maximal_f1().size == 968
    assert len(searches) < 1.2 * 2**10


def test_a_ranking_can_follow_the_order_and_still_be_beaten():
    members = MemberHull([[0.9, 0.4, 0.5], [0.4, 0.5, 0.1], [0.5, 0.8, 0.55]], "abc")
    assert not members.order.any()
    assert ("c", "b", "a") not in members.maximal_rankings()
    assert len(IndependentLabels(members.marginals).maximal_rankings()) == 6


def test_a_lead_too_small_for_floats_still_counts():
    barely, half = Decimal("0.5000000000000000000001"), Decimal("0.5")
    for credal in (
        MemberHull([[half, barely]]),
        IndependentLabels([[half, half], [barely, barely]]),
        CredalTree({"": [half, half], "0": [barely, barely], "1": [barely, barely]}),
    ):
        assert credal.maximal_rankings() == [("Y2", "Y1")]
    assert list(MemberHull([[barely]]).maximal_f1()) == ["1"]
    assert list(MemberHull([[half]]).maximal_f1()) == ["0", "1"]


def test_hundreds_of_labels_are_ordered():
    chances = np.linspace(1, 0, 300)
    swapped = chances[[1, 0, *range(2, 300)]]
    nearly_total = MemberHull([chances, swapped])
    assert nearly_total.order.sum() == 300 * 299 // 2 - 1
    assert [each[:2] for each in nearly_total.maximal_rankings()] == [("Y1", "Y2"), ("Y2", "Y1")]


def test_past_a_limit_the_refusal_names_the_alternative():
    with pytest.raises(TooLargeError, match="The order itself has no limit"):
        IndependentLabels([[0.2, 0.9]] * 8).maximal_rankings()
    for count in (13, 300):
        with pytest.raises(TooLargeError, match="Hamming or ranking loss"):
            IndependentLabels([[0.2, 0.9]] * count).maximal_f1()
