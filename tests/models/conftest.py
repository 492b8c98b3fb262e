import pytest

from race_tui.models.trees.ensembles import training


@pytest.fixture(autouse=True)
def few_trees(monkeypatch):
    """Brute force tries every pair of thresholds, so the trained ensembles are kept small."""
    monkeypatch.setattr(training, "TREES", 2)
