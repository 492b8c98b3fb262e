"""A race's description, its command line, and the flags that name its fields."""

from pathlib import Path

import pytest

from race_tui import Blurring, ReadOptions, Recipe, Settings
from race_tui.cli import sessions
from race_tui.models.families import FAMILIES
from race_tui.models.learners.catalogue import LEARNERS
from race_tui.models.metrics import METRICS
from race_tui.options.groups import OPTIONS
from race_tui.race.strategies import STRATEGIES
from race_tui.session import prepare
from race_tui.session.flags import as_command, as_flag
from race_tui.session.spec import ModelFiles, PredictionsFile, RaceSpec, TruthFile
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
        RaceSpec(
            "a.csv", models=PredictionsFile(Path("p.csv"), ("a=.1,.2", ".5"), as_model=("y",))
        ),
        RaceSpec("a.csv", oracle=TruthFile(Path("t.csv")), settings=Settings(seed=3)),
    ],
)
def test_the_command_line_of_a_spec_describes_the_same_race(spec, monkeypatch):
    described = []
    monkeypatch.setattr(prepare, "start_session", lambda spec, *rest: described.append(spec))
    monkeypatch.setattr(sessions, "run_race", lambda start, output: start(None))
    parts = spec.reading, spec.models, spec.oracle, spec.settings
    given = [text for part in parts if part for text in part.as_texts()]
    given += [("family", "svm")] * (spec.models == Recipe(seed=spec.settings.fixed_seed))
    command = as_command("simulate" if spec.oracle else "ask", spec.data, given)
    run(command.removeprefix("race-tui"))
    assert described == [spec]


def test_a_command_line_leaves_out_the_defaults():
    given = Settings(penalties={("a", "b"): 5.0}).as_texts()
    assert as_command("ask", "-a.csv", given) == "race-tui ask ./-a.csv --penalty a:b=5"


def test_the_choices_that_are_offered_are_those_that_exist():
    registered = {
        "strategy": STRATEGIES,
        "metric": METRICS,
        "family": [LEARNERS, *FAMILIES],
    }
    for field, names in registered.items():
        assert set(OPTIONS[field].choices) == set(names), field


@pytest.mark.parametrize("field", OPTIONS)
def test_every_declared_option_is_a_flag_with_its_help(field):
    shown = " ".join(run("simulate --help").out.split())
    assert f" {as_flag(field)} " in shown
    assert OPTIONS[field].help in shown


def test_the_help_opens_with_the_most_used_options():
    first = run("ask --help").out.partition("Most used:")[2].partition("\n\n")[0]
    flags = [line.split()[0] for line in first.splitlines() if line.startswith("  --")]
    assert len(flags) == 10 and flags[0] == "--label"


def test_python_takes_what_a_person_would_type():
    typed = Settings(budget="30", confidence="95%", penalties="ill=2,5", within=" 1.0% ")
    assert typed == Settings(budget=30, confidence=0.95, penalties={"ill": 2.5}, within="1%")
    assert Settings(costs="biopsy=$120").costs == {"biopsy": 120}
    assert Blurring(alpha="7%").alpha == 0.07
    assert ReadOptions(ignore="name", skip_rows="2-4") == ReadOptions(
        ignore=("name",), skip_rows=(2, 3, 4)
    )
