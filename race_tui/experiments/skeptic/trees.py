"""How often the outer approximation is exact, on random trees."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import product

import numpy as np

from race_tui.experiments.runner import Runner
from race_tui.skeptic.sets.dependent import MOST_UNDECIDED
from race_tui.skeptic.sets.tree import CredalTree
from race_tui.skeptic.sets.vectors import VectorSet
from race_tui.support.charts import Chart, Curve
from race_tui.support.errors import InputError
from race_tui.support.text_table import columns_text

_TREES_PER_JOB = 500


@dataclass(frozen=True)
class _Batch:
    labels: int
    epsilon: float
    seed: int
    numbers: tuple[int, int]


def random_tree(labels: int, epsilon: float, rng: np.random.Generator) -> CredalTree:
    """Each node is [θ − ε, θ + ε] within 0 and 1, for a uniform θ."""
    return CredalTree(np.clip(rng.random((2**labels - 1, 1)) + np.array([-epsilon, epsilon]), 0, 1))


def _surpluses(batch: _Batch) -> list[int]:
    """For each tree, how many dominated vectors the outer approximation holds."""
    rng = np.random.default_rng([batch.seed, batch.labels, batch.numbers[0]])
    trees = (random_tree(batch.labels, batch.epsilon, rng) for _ in range(*batch.numbers))
    return [VectorSet(tree.outer).size - tree.decide().size for tree in trees]


def _check(sizes: Sequence[int], epsilons: Sequence[float]) -> None:
    for size in sizes:
        if not 1 <= size <= MOST_UNDECIDED:
            raise InputError(
                f"a random tree has 1 to {MOST_UNDECIDED} labels, not {size}", field="sizes"
            )
    for epsilon in epsilons:
        if not 0 <= epsilon <= 1:
            raise InputError(f"{epsilon:g} is not between 0 and 1", field="epsilon")


class TreeTrials:
    """The outer and exact sets of `trees` random trees, for each size and ε."""

    def __init__(
        self, runner: Runner, sizes: Sequence[int], epsilons: Sequence[float], trees: int, seed: int
    ) -> None:
        _check(sizes, epsilons)
        self._sizes, self._epsilons, self._trees = sizes, epsilons, trees
        batches = [
            _Batch(size, epsilon, seed, (first, min(trees, first + _TREES_PER_JOB)))
            for size, epsilon, first in product(sizes, epsilons, range(0, trees, _TREES_PER_JOB))
        ]
        results = runner.run("random trees", _surpluses, batches, list[int])
        surpluses = np.concatenate(results).reshape(len(sizes), len(epsilons), trees)
        self.percent_equal = 100 * (surpluses == 0).mean(axis=2)
        """By size and ε."""
        self._errors = np.sqrt(self.percent_equal * (100 - self.percent_equal) / trees)
        self._surplus = surpluses.mean(axis=2)

    def text(self) -> str:
        rows = [
            [str(size), *map("{:.1f} ± {:.1f}".format, self.percent_equal[at], self._errors[at])]
            for at, size in enumerate(self._sizes)
        ]
        header = ["labels", *(f"ε = {epsilon:g}" for epsilon in self._epsilons)]
        return (
            f"Exact against outer: percent of {self._trees:,} random trees with equal sets"
            "\n(± standard error; ε is half the width of each node's interval)\n\n"
            + columns_text(header, rows)
        )

    def charts(self) -> list[Chart]:
        curves = [
            Curve(f"ε = {epsilon:g}", self._sizes, equal.tolist(), errors.tolist())
            for epsilon, equal, errors in zip(
                self._epsilons, self.percent_equal.T, self._errors.T, strict=True
            )
        ]
        return [Chart("Exact against outer", "labels", "% of trees with equal sets", curves)]

    def records(self) -> Iterator[dict[str, object]]:
        for at in np.ndindex(self.percent_equal.shape):
            trial: dict[str, object] = {"data": "random trees", "labels": self._sizes[at[0]]}
            trial |= {"epsilon": self._epsilons[at[1]]}
            equal = {"mean": self.percent_equal[at], "spread": self._errors[at]}
            yield {**trial, "measure": "percent equal", **equal}
            yield {**trial, "measure": "surplus vectors", "mean": self._surplus[at]}
