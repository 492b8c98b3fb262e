import numpy as np

from race_tui.experiments.runner import Runner
from race_tui.experiments.skeptic.comparisons import (
    against_ensemble_and_forest,
    against_precise_bayes,
)
from race_tui.experiments.skeptic.labels import HidingPlan, LabelTrials
from race_tui.experiments.skeptic.trees import tree_section
from race_tui.skeptic.io.label_table import demo_table


def test_the_outer_set_is_exact_as_often_as_published():
    section = tree_section(Runner(), [6], [0, 0.05], trees=600, seed=0)
    precise, imprecise = (each.mean for each in section.records if each.measure == "percent equal")
    assert precise == 100
    assert abs(imprecise - 90.3) < 4  # Three standard errors.


def test_missing_labels_make_the_skeptic_cautious_and_its_rivals_keep_pace():
    plan = HidingPlan(s_values=(0, 2), hidden_percents=(0, 80), folds=5, repeats=2, seed=0)
    means = LabelTrials(Runner(), demo_table(), plan, against_precise_bayes).means
    completeness = means[..., 1]
    assert completeness[:, 0].min() > 99
    assert completeness[1, 1, 0] + 20 < completeness[0, 1, 0] < 95
    assert np.ptp(completeness, axis=2).max() < 0.5


def test_the_models_are_compared_at_equal_completeness():
    plan = HidingPlan(s_values=(2,), hidden_percents=(0,), folds=2, repeats=1, seed=0)
    trials = LabelTrials(Runner(), demo_table(), plan, against_ensemble_and_forest)
    assert np.ptp(trials.means[..., 1]) < 0.5
    assert 0 < trials.means[..., 2].min() <= trials.means[..., 2].max() < 25
