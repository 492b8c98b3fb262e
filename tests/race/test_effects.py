"""E and J are worked out late, and must not depend on when, or in which thread."""

from concurrent.futures import ThreadPoolExecutor

import numpy as np

from race_tui.models.training import Recipe, train_pool
from race_tui.race.proof.effect_cache import LeaderEffects
from race_tui.race.race import Race
from race_tui.race.settings import Settings
from race_tui.race.strategies import STRATEGIES, Strategy
from tests.making import play, random_problem


class InOrder(Strategy):
    reason = "the first open cell"
    needs_values = False

    def scores(self, leader, values, within):
        return 1 / (1 + np.arange(len(values)))


def started(monkeypatch, rows):
    monkeypatch.setitem(STRATEGIES, "in order", InOrder)
    table, truth = random_problem(np.random.default_rng(1), rows, categories=1, unbounded=0.1)
    return Race(table, train_pool(table, Recipe("svm", size=12)), Settings("in order")), truth


def test_old_snapshots_give_their_own_effects_in_any_order_and_thread(monkeypatch):
    race, truth = started(monkeypatch, 14)
    snapshots = play(race, truth)
    assert len(snapshots[-1].undominated) < len(snapshots[0].undominated)
    shuffled = [snapshots[at] for at in np.random.default_rng(0).permutation(len(snapshots))]
    with ThreadPoolExecutor(4) as threads:
        rankings = list(threads.map(lambda snapshot: list(snapshot.ranking), shuffled))
    for snapshot, ranking in zip(shuffled, rankings, strict=True):
        fresh = Race(snapshot.table, race.pool, race.settings).snapshot()
        effects = [[(q.narrows, q.separates) for q in each] for each in (ranking, fresh.ranking)]
        assert effects[0] == effects[1]


def test_only_the_rows_that_are_looked_at_are_studied_and_only_once(monkeypatch):
    race, _ = started(monkeypatch, 60)
    studied, real = [], LeaderEffects._work_out
    monkeypatch.setattr(LeaderEffects, "_work_out", lambda *a: studied.extend(a[1]) or real(*a))
    ranking = race.snapshot().ranking
    assert ranking[:6] == ranking[:6]
    assert studied
    assert len(studied) == len(set(studied))
    with_open_features = np.any([column.open for column in race.table.features], axis=0)
    assert {row for row in studied if with_open_features[row]} <= {
        q.row_number for q in ranking[:6]
    }
