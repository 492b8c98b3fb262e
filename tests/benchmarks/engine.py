"""The engine on hard inputs: censored measurements, many classes and many rows."""

import json
import warnings
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

import numpy as np
from sklearn.datasets import make_classification
from sklearn.svm import LinearSVC

from race_tui import Race, Recipe, table_from_arrays
from race_tui.models.boxes import Layout
from race_tui.models.precomputed import PrecomputedPool
from race_tui.models.training import draw_completion, train_pool, trainable_boxes
from race_tui.table.table import CategoryColumn, NumberColumn, Table
from tests.benchmarks.commands import timed_command
from tests.benchmarks.result import Result
from tests.benchmarks.timing import cpu_time, in_fresh_processes, peak_bytes, seconds


def _classified(rows: int, features: int, classes: int) -> tuple[np.ndarray, np.ndarray]:
    return make_classification(
        rows, features, n_informative=12, n_classes=classes, n_clusters_per_class=1, random_state=0
    )


def _with_blanks(points: np.ndarray) -> np.ndarray:
    return np.where(np.random.default_rng(0).random(points.shape) < 0.15, np.nan, points.round(3))


def _choices(name: str, chosen: np.ndarray) -> CategoryColumn:
    possible = chosen[:, None] == np.arange(chosen.max() + 1)
    names = tuple(f"{name}{at}" for at in range(possible.shape[1]))
    return CategoryColumn(name, names, possible, np.zeros(len(chosen), dtype=bool))


def censored_survey() -> Table:
    """Like a survey of wells: 6 regions, 60 districts, and a quarter of the values `<limit`."""
    rng = np.random.default_rng(0)
    points, labels = _classified(3_500, 25, 6)
    columns: list[NumberColumn | CategoryColumn] = []
    for at, values in enumerate(np.exp(points / points.std(axis=0)).T):
        limit = np.quantile(values, (at / 24) ** 3 * 0.97)
        low = np.where(values < limit, -np.inf, values)
        columns.append(NumberColumn(f"x{at}", low, np.maximum(values, limit)))
    columns.append(_choices("type", np.minimum(rng.geometric(0.25, len(labels)) - 1, 25)))
    columns.append(_choices("district", 10 * labels + rng.integers(10, size=len(labels))))
    columns.append(_choices("region", labels))
    return Table(tuple(map(str, range(len(labels)))), tuple(columns), "region")


def first_question(table: Table) -> float:
    return seconds(lambda: Race(table, train_pool(table, Recipe("svm"))).snapshot().ranking[:20])


def plain_fits(table: Table) -> float:
    """What 100 SVMs take to fit on the standardised table, judged by five."""
    points, labels = draw_completion(trainable_boxes(table), np.random.default_rng(0))
    points = (points - points.mean(axis=0)) / np.maximum(points.std(axis=0), 1e-9)
    model = LinearSVC(dual=False, max_iter=30)
    with warnings.catch_warnings(action="ignore"):
        return 20 * sum(seconds(model.fit, points, labels) for _ in range(5))


def answer_command(classes: int) -> float:
    """One `answer` to a saved race of 100 SVMs on 1,000 rows with 15% blanks."""
    points, labels = _classified(1_000, 20, classes)
    lines = [",".join([*(f"x{at}" for at in range(20)), "label"])]
    for row, label in zip(_with_blanks(points).astype(str), labels, strict=True):
        lines.append(",".join([*row, f"c{label}"]).replace("nan", ""))
    with TemporaryDirectory() as name:
        folder = Path(name)
        (folder / "data.csv").write_text("\n".join(lines) + "\n")
        printed = timed_command("ask data.csv --family svm --save s.jsonl --json", folder)[1]
        first = json.loads(printed)["queries"][0]
        value = points[int(first["row"]) - 1, int(first["column"][1:])]
        return timed_command(
            f"answer s.jsonl {first['row']} {first['column']} {value:.3f}", folder
        )[0]


def label_steps(classes: int) -> tuple[float, int]:
    """The median step and the peak memory, for 100 models' predictions of 50,000 blank labels."""
    rng, rows = np.random.default_rng(0), 50_000
    truth = rng.integers(classes, size=rows)
    # Rows differ in difficulty and models in skill, and mistakes fall on a few likely classes.
    is_wrong = rng.random((rows, 100)) < rng.beta(0.5, 1.5, (rows, 1)) * rng.uniform(0.7, 1.3, 100)
    predictions = (truth[:, None] + is_wrong * rng.geometric(0.4, is_wrong.shape)) % classes
    names = tuple(f"c{at}" for at in range(classes))
    anything = np.ones((rows, classes), dtype=bool)
    label = CategoryColumn("label", names, anything, np.ones(rows, dtype=bool))
    table = Table(tuple(map(str, range(rows))), (label,), "label")
    models = tuple(f"m{at}" for at in range(100))
    race = Race(table, PrecomputedPool(models, Layout.of(table), predictions.astype(np.int16)))
    times = []
    for _ in range(60):
        question = race.snapshot().ranking[0]
        start = cpu_time()
        race.answer(question.row, "label", names[truth[question.row_number]])
        race.snapshot().ranking[:20]
        times.append(cpu_time() - start)
    return median(times), peak_bytes()


def set_up(rows: int) -> float:
    points, labels = _classified(rows, 20, 2)
    return first_question(table_from_arrays(_with_blanks(points), labels=labels))


def measure() -> list[Result]:
    (few, _), (many, memory) = in_fresh_processes(label_steps, (10, 1_000))
    survey = censored_survey()
    fits = plain_fits(survey)
    answers = answer_command(100) / answer_command(10)
    return [
        Result(
            "censored survey: first question / 100 plain fits", first_question(survey) / fits, 0.29
        ),
        Result("blanks: one answer command, 100 classes / 10", answers, 3),
        Result("predictions, 50,000 rows: median step, 1,000 classes / 10", many / few, 2),
        Result("predictions, 50,000 rows, 1,000 classes: peak memory in GiB", memory / 2**30, 2),
        Result("blanks: set-up, 100,000 rows / 10,000", set_up(100_000) / set_up(10_000), 12),
    ]
