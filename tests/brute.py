"""Risks, terms, E and J in exact fractions, straight from their definitions.

A model's class is constant on each face of the arrangement of all decision boundaries, so trying
one point of every face tries every completion. Nothing here is shared with the engine.
"""

from fractions import Fraction
from functools import cache
from itertools import accumulate, combinations, pairwise, product

import numpy as np

from race_tui.table.cells import Interval


@cache
def exact(number):
    return Fraction(repr(float(number)))


def predict(model, point):
    if model["kind"] == "linear":
        scores = [
            exact(score["intercept"]) + sum(exact(w) * x for w, x in zip(score["weights"], point))  # noqa: B905
            for score in model["scores"]
        ]
        return model["scores"][scores.index(max(scores))]["class"]
    if "trees" in model:
        return predict_ensemble(model, point)
    node = model["nodes"][0]
    while "input" in node:
        goes_left = float(np.float32(float(point[node["input"]]))) <= node.get("threshold", 0)
        node = model["nodes"][node["left" if goes_left else "right"]]
    return node["class"]


def predict_ensemble(model, point):
    """Of a model that `on_inputs` has placed, and that scales no column."""
    rounded, values = np.dtype(model.get("compares", "float64")).type, []
    for column in model["columns"]:
        start, names = model["places"][column["feature"]]
        if names is None:
            values.append(float(rounded(float(point[start]))))
        else:
            values.append(
                column["values"].get(names[point.index(1, start) - start], column.get("other"))
            )
    scores = list(model["start"])
    for tree in model["trees"]:
        node = 0 if tree.get("columns") else -1
        while node >= 0:
            value, codes = values[tree["columns"][node]], tree.get("codes_left", {}).get(str(node))
            goes_left = value <= tree["thresholds"][node] if codes is None else value in codes
            node = tree["left" if goes_left else "right"][node]
        width = len(scores) if tree.get("score") is None else 1
        for at in range(width):
            scores[(tree.get("score") or 0) + at] += tree["leaves"][~node * width + at]
    scores = [score / len(model["trees"]) if model.get("is_mean") else score for score in scores]
    return model["classes"][scores.index(max(scores))]


def on_inputs(model, table):
    """The model with each feature's first input and categories, which an ensemble goes by."""
    names = [getattr(column, "categories", None) for column in table.features]
    starts = accumulate((len(own or [0]) for own in names), initial=0)
    return model | {"places": list(zip(starts, names, strict=False))}


def cuts(model):
    """The input and the threshold of each split on a number."""
    for node in model.get("nodes", ()):
        if "input" in node:
            yield node["input"], node.get("threshold", 0)
    for tree in model.get("trees", ()):
        for column, threshold in zip(
            tree.get("columns", ()), tree.get("thresholds", ()), strict=True
        ):
            start, names = model["places"][model["columns"][column]["feature"]]
            if names is None:
                yield start, threshold


def boundaries(model, inputs):
    """Each as (constant, weights...)."""
    if model["kind"] != "linear":
        return {
            (-exact(threshold), *(Fraction(at == tested) for at in range(inputs)))
            for tested, threshold in cuts(model)
        }
    rows = [
        [exact(number) for number in (score["intercept"], *(score["weights"] or [0] * inputs))]
        for score in model["scores"]
    ]
    return {tuple(a - b for a, b in zip(*pair, strict=True)) for pair in combinations(rows, 2)}


def fixed(planes, at, value):
    return {(p[0] + p[at + 1] * value, *p[1 : at + 1], 0, *p[at + 2 :]) for p in planes}


def telling_values(planes, box, at):
    """Values of one input that meet every face, and which of them are isolated inner points."""
    low, high = box[at]
    planes = set(planes)
    for other in (other for other in box if other != at):
        for end in (end for end in box[other] if end is not None):
            planes.add(
                (-end, *(Fraction(i == other) for i in range(len(next(iter(planes), (0,))) - 1)))
            )
    for other in (other for other in box if other != at):
        using = [plane for plane in planes if len(plane) > 1 and plane[other + 1]]
        planes = (planes - set(using)) | {
            tuple(a * q[other + 1] - b * p[other + 1] for a, b in zip(p, q, strict=True))
            for p, q in combinations(using, 2)
        }
    roots = {-plane[0] / plane[at + 1] for plane in planes if len(plane) > 1 and plane[at + 1]}
    inner = {r for r in roots if (low is None or r > low) and (high is None or r < high)}
    marks = sorted(inner | {end for end in (low, high) if end is not None}) or [Fraction(0)]
    values = marks + [(a + b) / 2 for a, b in pairwise(marks)]
    return values + [marks[0] - 1] * (low is None) + [marks[-1] + 1] * (high is None), inner


def points_of(planes, box):
    if not box:
        yield {}
        return
    at = next(iter(box))
    rest = {other: ends for other, ends in box.items() if other != at}
    for value in telling_values(planes, box, at)[0]:
        for point in points_of(fixed(planes, at, value), rest):
            yield {at: value, **point}


class BruteRow:
    """One row. A cell is a number's (low, high), or a list of category or class numbers.

    `costs` are true classes by predicted ones, and may be replaced at any time.
    """

    def __init__(self, table, row, models, costs=None):
        self.costs = 1 - np.eye(len(table.classes), dtype=int) if costs is None else costs
        self.models = [on_inputs(model, table) for model in models]
        self.cells, self.starts, self.inputs = [], [], 0
        for column in (*table.features, table.label):
            cell = column.cell(row)
            self.starts.append(self.inputs)
            if isinstance(cell, Interval):
                self.cells.append(
                    tuple(None if np.isinf(e) else exact(e) for e in (cell.low, cell.high))
                )
                self.inputs += 1
            else:
                self.cells.append([column.categories.index(name) for name in cell.names])
                self.inputs += len(column.categories) * (column is not table.label)
        self.outcomes, self.answers = cache(self._outcomes), cache(self._answers)

    def _cases(self, cells, who):
        """For each choice of categories: the boundaries, the open numbers and the known inputs."""
        listed = [at for at, cell in enumerate(cells[:-1]) if isinstance(cell, list)]
        for choice in product(*(cells[at] for at in listed)):
            known, box = dict.fromkeys(range(self.inputs), 0), {}
            known |= {
                self.starts[at] + option: 1 for at, option in zip(listed, choice, strict=True)
            }
            for at, cell in enumerate(cells[:-1]):
                if isinstance(cell, tuple) and cell[0] is not None and cell[0] == cell[1]:
                    known[self.starts[at]] = cell[0]
                elif isinstance(cell, tuple):
                    box[self.starts[at]] = cell
            planes = set().union(*(boundaries(self.models[m], self.inputs) for m in who))
            for at in known.keys() - box.keys():
                planes = fixed(planes, at, known[at])
            yield planes, box, known

    def losses(self, who, *answer):
        """Every tuple of losses that some completion gives these models."""
        if who > who[::-1]:
            return {losses[::-1] for losses in self.losses(who[::-1], *answer)}
        outcomes = self.outcomes(who, *answer)
        return {tuple(int(self.costs[label][c]) for c in classes) for label, *classes in outcomes}

    def _outcomes(self, who, position=None, value=None):
        """Every tuple of the label and these models' classes that some completion gives."""
        cells = list(self.cells)
        if position is not None:
            cells[position] = [value] if isinstance(cells[position], list) else (value, value)
        found = set()
        for planes, box, known in self._cases(cells, who):
            for point in points_of(planes, box):
                inputs = list((known | point).values())
                classes = [predict(self.models[model], inputs) for model in who]
                found |= {(label, *classes) for label in cells[-1]}
        return found

    def _answers(self, who, position):
        if isinstance(self.cells[position], list):
            return self.cells[position]
        found = [
            telling_values(planes, box, self.starts[position])
            for planes, box, _ in self._cases(self.cells, who)
        ]
        isolated = set().union(*(inner for _, inner in found))
        marks = sorted({value for values, _ in found for value in values})
        between = [(a + b) / 2 for a, b in pairwise(marks) if a in isolated and b in isolated]
        return [value for value in marks if value not in isolated] + between

    def risk(self, model, *answer):
        losses = self.losses((model,), *answer)
        return min(losses)[0], max(losses)[0]

    def term(self, k, other, *answer):
        return min(a - b for a, b in self.losses((k, other), *answer))

    def narrows(self, model, position):
        answers = self.answers((model,), position)
        return any(self.risk(model, position, value) != self.risk(model) for value in answers)

    def separates(self, k, other, position):
        answers = self.answers((k, other), position)
        return any(self.term(k, other, position, value) > self.term(k, other) for value in answers)


def errors(table, models, costs=None):
    """Each model's errors, or its summed costs, on a precise table."""
    rows = [BruteRow(table, row, models, costs) for row in range(len(table))]
    return np.array([sum(row.risk(model)[0] for row in rows) for model in range(len(models))])
