"""Eight ensembles on a table with 15% of its cells blank: time, memory and questions.

`python -m tests.benchmarks.ensembles FILE...` counts the questions on those precise tables.
"""

import sys
from statistics import median

import numpy as np
from lightgbm import LGBMClassifier
from sklearn import ensemble
from sklearn.tree import DecisionTreeClassifier
from threadpoolctl import threadpool_limits
from xgboost import XGBClassifier

from race_tui import Race, Settings, from_estimators, read_table, table_from_arrays
from race_tui.models.boxes import Boxes
from tests.benchmarks.races import synthetic
from tests.benchmarks.result import Result
from tests.benchmarks.timing import cpu_time, median_seconds, peak_bytes

SEEDS = (10, 11, 12)
"""The limits on splitting were chosen on the seeds 0 and 1."""
TRAINING_ROWS, STEPS = 1_000, 60


def six_ensembles(seed: int) -> list:
    """Each has 100 trees."""
    return [
        ensemble.RandomForestClassifier(random_state=seed),
        ensemble.ExtraTreesClassifier(random_state=seed),
        ensemble.GradientBoostingClassifier(random_state=seed),
        ensemble.HistGradientBoostingClassifier(random_state=seed),
        XGBClassifier(n_jobs=1),
        LGBMClassifier(n_jobs=1, verbose=-1),
    ]


def blanked(points: np.ndarray, labels: np.ndarray, seed: int):
    is_blank = np.random.default_rng(seed).random(points.shape) < 0.15
    return table_from_arrays(np.where(is_blank, np.nan, points), labels=labels)


def answer_next(race: Race, points: np.ndarray) -> None:
    question = race.snapshot().ranking[0]
    value = points[question.row_number, race.pool.layout.features.index(question.column)]
    race.answer(question.row, question.column, value)


def split(source: str, seed: int) -> tuple[list, np.ndarray, np.ndarray]:
    """Half of a table trains six ensembles and two trees. Up to 300 other rows race."""
    boxes = Boxes.of(read_table(source).table)
    points, labels = boxes.low, boxes.labels.argmax(axis=1)
    training, rest = np.array_split(np.random.default_rng([seed, 1]).permutation(len(points)), 2)
    trees = [DecisionTreeClassifier(max_depth=depth, random_state=seed) for depth in (3, 6)]
    models = [m.fit(points[training], labels[training]) for m in (*six_ensembles(seed), *trees)]
    return models, points[rest[:300]], labels[rest[:300]]


def questions(source: str, seed: int) -> tuple[int, int]:
    """The questions to a proof, and the open cells. The winner must be best on the true rows."""
    models, points, labels = split(source, seed)
    table, pool = from_estimators(blanked(points, labels, seed), models)
    race = Race(table, pool, Settings(seed=seed))
    while race.status == "running":
        answer_next(race, points)
    errors = [(model.predict(points) != labels).sum() for model in models]
    assert errors[pool.names.index(race.snapshot().winner)] == min(errors)
    return race.step, table.open_cells


def share_asked(sources: list[str]) -> Result:
    asked, open_cells = np.sum([questions(s, seed) for s in sources for seed in SEEDS], axis=0)
    return Result(
        f"ensembles, {len(sources)} tables: share of cells asked", asked / open_cells, 0.17
    )


def timed_models() -> list:
    shallow = ensemble.RandomForestClassifier(max_depth=6, random_state=1)
    models = [*six_ensembles(0), shallow, XGBClassifier(max_depth=3, n_jobs=1)]
    points, labels = synthetic(TRAINING_ROWS + 10_000)
    return [model.fit(points[:TRAINING_ROWS], labels[:TRAINING_ROWS]) for model in models]


def times(models: list, rows: int) -> tuple[float, float, float]:
    """CPU seconds of the models' own `predict`, of the set-up with the import, and of a step."""
    points, labels = (part[-rows:] for part in synthetic(TRAINING_ROWS + 10_000))
    predict = median_seconds(lambda: [model.predict(points) for model in models], 5)
    table, start = blanked(points, labels, 0), cpu_time()
    race = Race(*from_estimators(table, models))
    race.snapshot().ranking[:20]
    set_up, steps = cpu_time() - start, []
    for _ in range(STEPS):
        start = cpu_time()
        answer_next(race, points)
        race.snapshot().ranking[:20]
        steps.append(cpu_time() - start)
    return predict, set_up, median(steps)


def measure() -> list[Result]:
    models = timed_models()
    predict, set_up, step = times(models, 1_000)
    _, large_set_up, large_step = times(models, 10_000)
    return [
        Result("ensembles, 1,000 rows: median step / predict", step / predict, 1),
        Result("ensembles, 1,000 rows: set-up / predict", set_up / predict, 200),
        Result("ensembles: median step, 10,000 rows / 1,000", large_step / step, 12),
        Result("ensembles: set-up, 10,000 rows / 1,000", large_set_up / set_up, 12),
        Result("ensembles, 10,000 rows: peak memory in GiB", peak_bytes() / 2**30, 2),
        share_asked(["breast-cancer", "wine"]),
    ]


if __name__ == "__main__":
    with threadpool_limits(limits=1):
        result = share_asked(sys.argv[1:])
    print(f"{result.description}: {result.ratio:.3f} (at most {result.target})")
