from unittest.mock import AsyncMock

import pytest

from race_tui.ui.race.input import letters, presses


@pytest.fixture
def path(tmp_path):
    return tmp_path / "race.jsonl"


@pytest.fixture
def quick_reader(monkeypatch):
    """Tests press keys faster than people do."""
    for name in ("SECONDS_TO_FIRST_REPEAT", "SECONDS_BETWEEN_REPEATS", "SECONDS_TO_READ"):
        monkeypatch.setattr(presses, name, 0)


@pytest.fixture
def unhurried(quick_reader, monkeypatch):
    """Every letter also counts as pressed on its own."""
    monkeypatch.setattr(letters.LetterGate, "takes", AsyncMock(return_value=False))
