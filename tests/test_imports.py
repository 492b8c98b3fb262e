"""Imports point one way, and heavy libraries load only when they are needed."""

import ast
import re
import subprocess
import sys
from graphlib import TopologicalSorter
from pathlib import Path

import pytest

import race_tui

PACKAGE = Path(race_tui.__file__).parent
LAYERS = (
    "support",
    "options",
    "table",
    "models",
    "race",
    "session",
    "skeptic",
    "experiments",
    "ui",
    "cli",
)


def imported_by(path):
    for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            assert node.level == 0, f"{path} has a relative import"
            yield from (f"{node.module}.{alias.name}" for alias in node.names)


def test_every_package_is_a_layer():
    assert {path.parent.name for path in PACKAGE.glob("*/__init__.py")} == set(LAYERS)


@pytest.mark.parametrize("layer", LAYERS)
def test_a_layer_imports_only_those_below_it(layer):
    above = LAYERS[LAYERS.index(layer) + 1 :]
    barred = (*(f"race_tui.{name}" for name in above), *["textual"] * (layer != "ui"))
    for path in (PACKAGE / layer).rglob("*.py"):
        assert not [name for name in imported_by(path) if name.startswith(barred)], path


def test_no_modules_import_each_other_in_a_circle():
    """Imports inside functions and for type checking count too."""
    paths = {
        ".".join(path.relative_to(PACKAGE.parent).with_suffix("").parts): path
        for path in PACKAGE.rglob("*.py")
    }
    imports = {
        module: paths.keys()
        & {m for name in imported_by(path) for m in (name, name.rpartition(".")[0])}
        for module, path in paths.items()
    }
    assert "race_tui.ui.race.screens.answering" in imports["race_tui.ui.app"]
    TopologicalSorter(imports).prepare()


def test_strategies_have_no_way_to_the_truth():
    barred = "race_tui.race.simulation"
    for path in (PACKAGE / "race").rglob("*.py"):
        assert not [name for name in imported_by(path) if name.startswith(barred)], path


def test_the_command_starts_without_heavy_libraries():
    probe = "import sys, race_tui.cli.main; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", probe], text=True).split()
    assert not {"numpy", "sklearn", "textual", "matplotlib"} & set(loaded)


def test_only_commands_screens_and_reports_spell_a_flag():
    may_spell = ("cli/", "ui/", "session/flags.py", "session/reports/")
    spelled = [
        f"{name}:{node.lineno}"
        for path in PACKAGE.rglob("*.py")
        if not (name := path.relative_to(PACKAGE).as_posix()).startswith(may_spell)
        for node in ast.walk(ast.parse(path.read_text(encoding="utf-8")))
        if isinstance(node, ast.Constant) and re.search(r"(?<![\w-])--[a-z]", str(node.value))
    ]
    assert not spelled
