"""Labels and coverage of a measured score, and the range on new rows, on files of predictions.

    python -m tests.benchmarks.measuring [--f1 CLASS] PREDICTIONS TRUTH [PREDICTIONS TRUTH...]

It needs ppi-python. Each task has 50 searches of 100 labels, and 10 measurements after each.
"""

import argparse
from dataclasses import replace
from pathlib import Path

import numpy as np
from ppi_py import ppi_mean_ci

from race_tui import Race, ReadOptions, Settings, reply
from race_tui.race.measure.sample import Frame, Outputs, Sample
from race_tui.session.prepare import prepare
from race_tui.session.spec import PredictionsFile, RaceSpec, TruthFile

SEARCHES, RUNS, PEER_RUNS, SEARCH_LABELS = 50, 10, 1, 100


def confusion_of(true, said, classes):
    cells = true * (classes + 1) + said % (classes + 1)
    return np.bincount(cells, minlength=classes * (classes + 1)).reshape(classes, -1)


def measured(survey, is_known, true, said, metric, margin, rng):
    """The labels that it took, and whether the interval held. They come as shrinking sheets."""
    frame, is_known = Frame.of(survey, rng.permutation(len(true))), is_known.copy()
    labels, before = np.eye(max(true.max(), said.max()) + 1, dtype=bool)[true], is_known.sum()
    while True:
        now = Sample(
            frame, ~is_known, labels | ~is_known[:, None], [Outputs(said, said.clip(0))], metric
        )
        if not len(rows := now.next_rows(margin)):
            score = metric.score(confusion_of(true, said, labels.shape[1]))
            return is_known.sum() - before, now.score.low <= score <= now.score.high
        is_known[rows[: np.clip(len(rows) // 2, 4, 150)]] = True


def wilson_labels(is_right, margin, rng):
    """Random rows until Wilson's interval, corrected for the table's size, is narrow enough."""
    counts = np.arange(1, len(is_right) + 1)
    shares = rng.permutation(is_right).cumsum() / counts
    ratio = 1.96**2 * (1 - counts / len(counts)) / counts
    reach = np.sqrt(ratio * shares * (1 - shares) + ratio**2 / 4) / (1 + ratio)
    return counts[(reach <= margin).argmax()]


def ppi_labels(is_right, guesses, margin, rng):
    """PPI++ is given the guesses' exact mean and the same correction, which both favour it."""
    order, count = rng.permutation(len(is_right)), 200
    while count < len(order):
        drawn = order[:count]
        low, high = ppi_mean_ci(is_right[drawn], guesses[drawn], np.tile(guesses, 20), alpha=0.05)
        excess = ((high - low)[0] / 2 / margin) ** 2 * (1 - count / len(order))
        if excess <= 1:
            break
        count += max(5, int(count * (1 - 1 / excess) / 2))
    return count


def trials(problem, settings, margin):
    """Means of: our labels and coverage, the same on a hostile table, and the peers' labels."""
    true, found = problem.truth.label.possible.argmax(axis=1), []
    for seed in range(SEARCHES):
        race = Race(problem.table, problem.pool, replace(settings, seed=seed, budget=SEARCH_LABELS))
        while race.status == "running":
            race.make(reply(problem.truth, race.snapshot().ranking[0]))
        engine, metric, rng = race._now().engine, race.loss.metric, np.random.default_rng(seed)
        doubts = engine.strategy.guesses.doubts(race.leader)
        survey = engine.measurer.survey([race.leader], engine.strategy.guesses, margin, None)
        is_known, said = ~race.table.label.open, engine.knowledge.first_votes[:, race.leader]
        # All models are wrong on a tenth of the half of the rows that look safest.
        is_trap = (doubts <= np.median(doubts)) & ~is_known & (rng.random(len(true)) < 0.1)
        hostile = np.where(is_trap, (said + 1) % len(race.table.classes), true)
        ours, trapped = (
            np.mean([measured(survey, is_known, of, said, metric, margin, rng) for _ in runs], 0)
            for of, runs in ((true, range(RUNS)), (hostile, range(RUNS // 2)))
        )
        if metric.is_additive:
            is_right, is_open = (said == true).astype(float), ~is_known
            share = margin / is_open.mean()
            random = [wilson_labels(is_right, margin, rng) for _ in range(RUNS)]
            ppi = [
                ppi_labels(is_right[is_open], 1 - doubts[is_open], share, rng)
                for _ in range(PEER_RUNS)
            ]
        else:
            # Random rows are given their true variance, which favours them.
            confusion = confusion_of(true, said, len(race.table.classes))
            spread = len(true) * metric.slope(confusion)[true, said].var()
            random = [len(true) * spread / ((margin / 1.96) ** 2 + spread)]
            ppi = [np.nan]
        found.append([*ours, *trapped, np.mean(random), np.mean(ppi)])
    return np.mean(found, axis=0)


def new_rows_held(problem, settings, rng):
    """Whether the range from 1,000 labelled rows holds the leader's score on all the others."""
    rows = rng.permutation(len(problem.table))
    here, there = np.sort(rows[:1000]), rows[1000:]
    end = Race(problem.truth.take(here), problem.pool.take_rows(here), settings).snapshot()
    true = problem.truth.label.possible.argmax(axis=1)[there]
    said = problem.pool.predict(None, there)[:, end.choice]
    low, high = end.verdict.new_rows.range
    return low <= end.loss.metric.score(confusion_of(true, said, len(end.table.classes))) <= high


def main():
    parser = argparse.ArgumentParser()
    parser.add_argument("files", nargs="+", type=Path)
    parser.add_argument("--f1", metavar="CLASS")
    given = parser.parse_args()
    settings = Settings(metric="f1", positive=given.f1) if given.f1 else Settings()
    print("task", "labels", "held", "hostile", "held", "random", "PPI++", "new rows", sep="\t")
    for predictions, truth in zip(given.files[::2], given.files[1::2], strict=True):
        parts = ReadOptions(unlabelled=True), PredictionsFile((predictions,)), TruthFile(truth)
        problem, rng = prepare(RaceSpec(str(predictions), *parts)), np.random.default_rng(0)
        figures = trials(problem, settings, 0.07 if given.f1 else 0.015)
        held = np.mean([new_rows_held(problem, settings, rng) for _ in range(SEARCHES * RUNS)])
        print(problem.name, *(f"{each:.4g}" for each in (*figures, held)), sep="\t", flush=True)


if __name__ == "__main__":
    main()
