"""A race's description, its command line, and the flags that name its fields."""

from dataclasses import fields
from pathlib import Path

import pytest

from race_tui import Blurring, ReadOptions, Recipe, Settings
from race_tui.cli import racing
from race_tui.cli.options.race import RaceOptions
from race_tui.cli.options.table import TableOptions
from race_tui.session import prepare
from race_tui.session.spec import ModelFiles, PredictionsFile, RaceSpec, TruthFile, command_line
from tests.cli.running import run

READING = ReadOptions(
    label="the label",
    id="2",
    ignore=("it's", "a,b"),
    missing=("-9", "$HOME"),
    limits=("*=0:",),
    sheet="Sheet 2",
    classes=("a, b", "NA"),
    categories=("zip",),
    numbers=("age",),
    header=False,
    decimal=",",
    delimiter=";",
    encoding="cp1252",
    skip_rows=(2, 3),
    keep_rows=(9,),
    means=("lead:ND=<0.5",),
    qualifiers=("lead=flag",),
    unlabelled=True,
)
SETTINGS = Settings(
    "racing", "intervals", 0, "1.5%", {"a=b": 1.234}, 7, {"ill": 1e-5, "a:b": 2.5}, 0.95
)


@pytest.mark.parametrize(
    "spec",
    [
        RaceSpec("iris"),
        RaceSpec("my wells.csv", READING, Recipe("tree", 7, 2), None, SETTINGS),
        RaceSpec("iris", models=Recipe("svm"), oracle=Blurring("both", 0.25, 1.0, "binned")),
        RaceSpec("iris", oracle=Blurring(), settings=Settings(within=2.5, penalties="balanced")),
        RaceSpec("a.csv", models=ModelFiles((Path("a b.json"), Path("-c.txt")), True)),
        RaceSpec("a.csv", models=PredictionsFile(Path("p.csv")), oracle=Blurring("labels")),
        RaceSpec("a.csv", models=PredictionsFile(Path("p.csv"), ("a=.1,.2", ".5"), "ill", ("y",))),
        RaceSpec("a.csv", oracle=TruthFile(Path("t.csv")), settings=Settings(seed=3)),
    ],
)
def test_the_command_line_of_a_spec_describes_the_same_race(spec, monkeypatch):
    described = []
    monkeypatch.setattr(prepare, "start_session", lambda spec, *rest: described.append(spec))
    monkeypatch.setattr(racing, "run_race", lambda start, output: start(None))
    run(command_line(spec).removeprefix("race-tui"))
    assert described == [spec]


def test_a_command_line_leaves_out_the_defaults():
    spec = RaceSpec("-a.csv", models=Recipe("tree"), settings=Settings(penalties={("a", "b"): 5.0}))
    assert command_line(spec) == "race-tui ask ./-a.csv --family tree --penalty a:b=5"


def test_every_setting_and_reading_option_has_a_flag():
    def names(kind):
        return {field.name for field in fields(kind)}

    assert names(RaceOptions) == names(Settings)
    assert names(TableOptions) == {field for field, _ in READING.as_texts()}
    assert names(ReadOptions) - names(TableOptions) == {
        "labelled",
        "context_only",
        "label_optional",
        "other_files",
    }
