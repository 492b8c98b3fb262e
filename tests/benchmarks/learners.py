"""The learners: how good the model handed back is, and how long a new user waits.

`python -m tests.benchmarks.learners FILE...` measures the accuracies on those precise tables.
"""

import sys
import warnings
from statistics import mean, median

import numpy as np
from threadpoolctl import threadpool_limits

from race_tui import Blurring, Race, Recipe, Settings, blur, read_table, reply, train_pool
from race_tui.models.boxes import Boxes
from race_tui.models.learners.catalogue import CATALOGUE
from race_tui.models.learners.training import lack_of_labels
from race_tui.models.prediction import accuracy
from race_tui.race.simulation.blurring import Simulation
from race_tui.session.endings import kept_model
from race_tui.table.convert import table_from_arrays
from tests.benchmarks.races import started, step, step_times, synthetic
from tests.benchmarks.result import Result
from tests.benchmarks.steps import yardstick
from tests.benchmarks.timing import cpu_time, seconds

BLANK_SEEDS, LABEL_SEEDS = range(10, 13), range(10, 30)
"""The learners and the questions were tuned on the seeds 0 to 7 and 100 to 115."""
REFITS = 20
"""Uncertainty sampling asks for its labels in at most this many batches."""


def handed_back(race: Race, test) -> float:
    return accuracy(kept_model(race.pool, race.leader, race.table, race.loss), test)


def raced(table, truth, recipe: Recipe, test, budget: int | None = None) -> tuple[Race, float, int]:
    """The finished race. Then the accuracy that it handed back at the start, and that leader."""
    race = Race(table, train_pool(table, recipe), Settings(seed=recipe.seed, budget=budget))
    unasked, first = handed_back(race, test), race.leader
    while race.status == "running":
        race.make(reply(truth, race.snapshot().ranking[0]))
    return race, unasked, first


def with_blanks(source: str, seed: int) -> tuple[float, float, float]:
    """Test accuracy: of the learners' winner, their leader with no question, and the SVMs' best."""
    blurring = Blurring(alpha=0.15, train_share=0.5, shape="missing", seed=seed)
    made = blur(read_table(source).table, blurring)
    race, unasked, _ = raced(made.table, made.truth, Recipe("learners", seed=seed), made.test)
    # A race of the SVMs ends on a model that is best on the true rows.
    svms = train_pool(made.table, Recipe(seed=seed))
    best = svms.take(Race(made.truth, svms).standing.low.argmin(keepdims=True))
    return handed_back(race, made.test), unasked, accuracy(best, made.test)


def with_few_labels(source: str, seed: int) -> tuple[float, ...]:
    """Test accuracy: of the race, with no question, and of uncertainty sampling twice.

    That samples with the race's last leader, and then with its first. Last comes the share of the
    open labels that the race asked. All may ask a quarter.
    """
    made = blur(read_table(source).table, Blurring(alpha=0, train_share=0.5, seed=seed))
    truth, label = made.truth, made.truth.label
    is_hidden = np.random.default_rng([seed, 2]).random(len(truth)) < 0.8
    possible = label.possible | is_hidden[:, None]
    table = truth.with_column(label.with_possible(possible, blank=is_hidden))
    if lack_of_labels(table):
        print("left out, with too few labels for learners:", source, "seed", seed)
        return (np.nan,) * 5
    budget = int(is_hidden.sum()) // 4
    race, unasked, first = raced(table, truth, Recipe("learners", seed=seed), made.test, budget)

    models = (CATALOGUE[race.pool.names[leader]].build() for leader in (race.leader, first))
    fitted = (sampled_by_uncertainty(model, truth, is_hidden, budget) for model in models)
    sampled = (model.score(*as_arrays(made.test)) for model in fitted)
    return handed_back(race, made.test), unasked, *sampled, race.step / is_hidden.sum()


def sampled_by_uncertainty(model, truth, is_hidden: np.ndarray, count: int):
    """The model, fitted after it has asked for that many labels."""
    (points, labels), is_hidden = as_arrays(truth), is_hidden.copy()
    for batch in np.array_split(np.arange(count), np.clip(count, 1, REFITS)):
        model.fit(points[~is_hidden], labels[~is_hidden])
        least_sure = np.where(is_hidden, margins(model, points), np.inf).argsort()
        is_hidden[least_sure[: len(batch)]] = False
    return model.fit(points[~is_hidden], labels[~is_hidden])


def as_arrays(precise) -> tuple[np.ndarray, np.ndarray]:
    boxes = Boxes.of(precise)
    return boxes.low, boxes.labels.argmax(axis=1)


def margins(model, points: np.ndarray) -> np.ndarray:
    """How far each point's best class is ahead of the next."""
    scores = getattr(model, "predict_proba", None) or model.decision_function
    scores = scores(points)
    return np.abs(scores) if scores.ndim == 1 else np.diff(np.sort(scores)[:, -2:])[:, 0]


def mean_of(run, sources: list[str], seeds: range) -> np.ndarray:
    """In percent. It prints each table's figures as they come."""
    runs = []
    for source in sources:
        runs.append(100 * np.array([run(source, seed) for seed in seeds]))
        print(run.__name__, source, np.nanmean(runs[-1], axis=0).round(1), flush=True)
    means = np.nanmean(runs, axis=1).mean(axis=0)
    by_seed = np.nanmean([each - each[:, :1] for each in runs], axis=0)
    errors = by_seed.std(axis=0, ddof=1) / np.sqrt(len(seeds))
    print(run.__name__, "mean", means.round(2))
    print(run.__name__, "standard error of the difference from the first", errors.round(2))
    return means


def accuracies(sources: list[str]) -> list[Result]:
    winner, unasked, svm = mean_of(with_blanks, sources, BLANK_SEEDS)
    labelled, _, sampled, *_ = mean_of(with_few_labels, sources, LABEL_SEEDS)
    return [
        Result("learners, blanks: points above the best of 100 SVMs", winner - svm, 2, True),
        Result("learners, blanks: points above no question", winner - unasked, 0, True),
        Result(
            "learners, labels: points above uncertainty sampling", labelled - sampled, -0.5, True
        ),
    ]


def times(recipe: Recipe, rows: int) -> tuple[float, float]:
    """CPU seconds to the first question, and of a step, on 20 features with 15% blank."""
    points, labels = synthetic(rows)
    is_blank = np.random.default_rng(0).random(points.shape) < 0.15
    table = table_from_arrays(np.where(is_blank, np.nan, points), labels=labels)
    truth, start = table_from_arrays(points, labels=labels), cpu_time()
    race = Race(table, train_pool(table, recipe))
    race.snapshot().ranking[:20]
    first = cpu_time() - start
    steps = [seconds(step, race, reply(truth, race.snapshot().ranking[0])) for _ in range(40)]
    return first, median(steps)


def label_steps(rows: int) -> tuple[float, float]:
    """The median and the mean of 300 steps in CPU seconds, with four labels in five missing."""
    points, labels = synthetic(rows)
    partly = [label if row < rows // 5 else None for row, label in enumerate(labels)]
    made = Simulation(*(table_from_arrays(points, labels=each) for each in (partly, labels)))
    steps = step_times(started(made, Recipe("learners")), made, 300)
    return median(steps), mean(steps)


def measure() -> list[Result]:
    times(Recipe("learners"), 50)  # The imports are not counted.
    (first, usual), (large_first, large_step) = (
        times(Recipe("learners"), n) for n in (1000, 10_000)
    )
    svm_first, svm_step = times(Recipe(), 1000)
    (label_median, label_mean), query = label_steps(10_000), yardstick(10_000)
    return [
        Result(
            "learners, labels of 10,000 rows: query / median step", query / label_median, 25, True
        ),
        Result("learners, labels of 10,000 rows: query / mean step", query / label_mean, 5, True),
        Result("learners, 1,000 rows: first question / that of 100 SVMs", first / svm_first, 6),
        Result("learners, 1,000 rows: median step / that of 100 SVMs", usual / svm_step, 5),
        Result("learners: first question, 10,000 rows / 1,000", large_first / first, 10),
        Result("learners: median step, 10,000 rows / 1,000", large_step / usual, 10),
    ]


if __name__ == "__main__":
    with threadpool_limits(limits=1), warnings.catch_warnings(action="ignore"):
        print(*accuracies(sys.argv[1:]), sep="\n")
