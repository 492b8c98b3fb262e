"""The five criteria from their definitions, in fractions, over every corner distribution."""

from fractions import Fraction
from itertools import combinations, product
from math import prod


def vectors(count):
    return ["".join(bits) for bits in product("01", repeat=count)]


def prefixes(count):
    return [prefix for length in range(count) for prefix in vectors(length)]


def tree_corners(nodes, count):
    names = prefixes(count)
    for ends in product(*({Fraction(str(end)) for end in nodes[name]} for name in names)):
        p = dict(zip(names, ends, strict=True))
        yield {
            y: prod(p[y[:at]] if y[at] == "1" else 1 - p[y[:at]] for at in range(count))
            for y in vectors(count)
        }


def independent_corners(marginals):
    for ends in product(*([Fraction(str(end)) for end in pair] for pair in marginals)):
        yield {
            y: prod(p if value == "1" else 1 - p for p, value in zip(ends, y, strict=True))
            for y in vectors(len(marginals))
        }


def hamming(one, other):
    return sum(a != b for a, b in zip(one, other, strict=True))


def risks(corners):
    """For each vector, its expected loss under each corner."""
    corners = list(corners)
    return {
        y: [sum(p * hamming(y, truth) for truth, p in corner.items()) for corner in corners]
        for y in corners[0]
    }


def least_advantage(risk, better, worse):
    return min(w - b for b, w in zip(risk[better], risk[worse], strict=True))


def criteria(risk):
    worst = min(map(max, risk.values()))
    best = min(map(min, risk.values()))
    return {
        "maximal": [y for y in risk if not any(least_advantage(risk, z, y) > 0 for z in risk)],
        "interval_dominance": [y for y in risk if min(risk[y]) <= worst],
        "gamma_minimax": [y for y in risk if max(risk[y]) == worst],
        "gamma_minimin": [y for y in risk if min(risk[y]) == best],
    }


def best_at_a_corner(risk):
    lowest = [min(column) for column in zip(*risk.values(), strict=True)]
    return [y for y in risk if any(own == low for own, low in zip(risk[y], lowest, strict=True))]


def e_admissible(risk):
    """Those that some mixture of corners makes no worse than any vector one label away."""

    def leads(y):
        neighbours = [z for z in risk if hamming(y, z) == 1]
        columns = zip(risk[y], *(risk[z] for z in neighbours), strict=True)
        return {tuple(other - own for other in others) for own, *others in columns}

    return [y for y in risk if some_mixture_is_nonnegative(leads(y))]


def some_mixture_is_nonnegative(points):
    """Fourier-Motzkin: mix each pair so that one coordinate is 0, then forget that coordinate."""
    points = [
        p for p in points if not any(q != p and all(map(Fraction.__ge__, q, p)) for q in points)
    ]
    if not points or any(all(value >= 0 for value in point) for point in points):
        return bool(points)
    mixed = {point[1:] for point in points if point[0] >= 0}
    for p, q in combinations(points, 2):
        if p[0] * q[0] < 0:
            share = q[0] / (q[0] - p[0])
            mixed.add(tuple(share * a + (1 - share) * b for a, b in zip(p, q, strict=True))[1:])
    return some_mixture_is_nonnegative(mixed)


def f1_loss(vector, truth):
    total = (vector + truth).count("1")
    common = sum(a == b == "1" for a, b in zip(vector, truth, strict=True))
    return 1 - Fraction(2 * common, total) if total else 0


def ranking_loss(ranking, truth):
    return sum(truth[above] < truth[below] for above, below in combinations(ranking, 2))


def maximal(answers, loss, corners):
    """All pairs of answers, compared at every corner."""
    risk = {}
    for answer in answers:
        losses = {truth: loss(answer, truth) for truth in corners[0]}
        risk[answer] = [sum(p * losses[y] for y, p in corner.items()) for corner in corners]
    return [y for y in risk if not any(all(map(Fraction.__lt__, risk[z], risk[y])) for z in risk)]


def order(corners, count):
    chances = [
        [sum(p for y, p in corner.items() if y[at] == "1") for at in range(count)]
        for corner in corners
    ]
    return [[all(p[i] > p[j] for p in chances) for j in range(count)] for i in range(count)]


def member_corners(members):
    return [next(independent_corners([[p] for p in member])) for member in members]
