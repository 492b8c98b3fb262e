import re
import subprocess
import sys
from pathlib import Path

import pytest

from race_tui.cli.main import app
from race_tui.models import training
from race_tui.session.storage.paths import claim
from tests.cli.running import WELLS, ask_wells, cells, lines_of, refusal, run, save, state

IRIS = "simulate iris --pool-size 8 --strategy racing"


def test_the_state_has_the_documented_shape():
    now = ask_wells("--pairs")
    assert now.keys() >= {"session", "leader", "minimin", "maximin", "undominated"}
    assert (now["step"], now["open_cells"], now["status"], now["winner"]) == (0, 9, "running", None)
    assert now["models"][0].keys() >= {"name", "risk", "regret", "eliminated_at", "dominated_by"}
    assert [model["risk"] for model in now["models"]] == [[0, 5], [1, 4], [0, 3], [0, 2]]
    assert all(query["value"] == query["E"] + len(query["J"]) for query in now["queries"])
    scores = [query["score"] for query in now["queries"]]
    assert scores == sorted(scores, reverse=True) and len(scores) == 9
    assert list(now["pairs"]) == now["undominated"]
    assert state("resume s.jsonl --top 2")["queries"] == now["queries"][:2]


def test_without_a_terminal_ask_says_what_it_read_and_how_to_answer():
    save(wells=WELLS)
    ended = run("ask wells.csv --pool-size 5 --save 'my race.jsonl'")
    assert "Label: status" in ended.err
    assert "race-tui answer 'my race.jsonl' ROW COLUMN VALUE" in ended.out


def test_a_row_that_is_passed_over_can_be_kept():
    save(wells=WELLS + "Total,9,,,\n")
    said = run("ask wells.csv --family svm --pool-size 2").err
    assert "no data: 9" in said and "--keep-rows 9" in said


def test_an_ending_names_the_session_in_commands_that_fit_and_run():
    save(wells=WELLS)
    ended = run("ask wells.csv --pool-size 5")
    assert "--limits" in ended.err
    commands = [line for line in ended.out.splitlines() if line.startswith("  race-tui")]
    assert max(map(len, commands)) < 80
    assert len(commands) == 2
    run(commands[-1].removeprefix("  race-tui"))
    assert lines_of("sheet.csv")


@pytest.mark.parametrize("options", ["", "--budget 1"])
def test_an_ended_race_offers_two_next_steps_and_they_run(options):
    run(f"export {state(IRIS)['session']} --table new.csv")
    offered = re.findall("  race-tui (.*)", run(f"{IRIS} {options}").out)
    assert len(offered) == 2
    for line in offered:
        run(line)
    assert Path("report.html").exists()


def test_a_bare_resume_takes_the_latest_unfinished_session():
    Path("sessions").mkdir()
    assert "no saved session is unfinished" in refusal("resume")
    for name, options in (("old", "--budget 1"), ("new", "--budget 1"), ("done", "")):
        run(f"{IRIS} {options} --save sessions/{name}.jsonl")
    assert "Resuming sessions/new.jsonl" in run("resume --budget 999").err
    assert state("resume")["session"] == "sessions/old.jsonl"


def test_skeptic_leaves_out_a_column_that_is_empty_in_training():
    save(train="x,soil,label1\n1,,0\n2,,0\n8,,1\n9,,1\n", new="x,soil\n1,clay\n9,sand\n")
    save(plain="x,label1\n1,0\n2,0\n8,1\n9,1\n", bare="soil,label1\n,0\n,1\n")
    ended = run("skeptic predict train.csv new.csv")
    assert "empty in train.csv: soil" in ended.err
    assert ended.out == run("skeptic predict plain.csv new.csv").out
    assert "only empty columns" in refusal("skeptic predict bare.csv new.csv")


def test_sessions_go_to_the_data_folder_unless_there_is_one_nearby():
    far = Path(state(IRIS)["session"])
    assert Path.home() in far.parents
    Path("sessions").mkdir()
    near = Path(state(IRIS)["session"])
    assert list(Path("sessions").iterdir()) == [near]
    assert [entry["session"] for entry in state("inspect")["sessions"]] == [str(near), str(far)]


def test_sessions_started_together_get_names_of_their_own():
    writers = [claim(None, "wells") for _ in range(3)]
    assert len({writer.path for writer in writers}) == 3
    for writer in writers:
        writer.close()


def test_a_spent_budget_can_be_raised_and_the_race_is_the_same():
    whole = state(f"{IRIS} --save whole.jsonl")
    part = state(f"{IRIS} --budget 2 --save s.jsonl")
    assert (part["status"], part["step"], part["winner"]) == ("budget", 2, None)
    assert "--budget 4" in run("resume s.jsonl").out
    assert state("resume s.jsonl --budget 1000") == whole | {"session": "s.jsonl"}
    assert whole["status"] == "proven" and state("inspect s.jsonl")["status"] == "proven"


def test_within_stops_sooner_with_that_guarantee():
    whole, near = state(IRIS), state(f"{IRIS} --within 2 --save s.jsonl")
    regret = {model["name"]: model["regret"] for model in near["models"]}
    assert near["status"] == "proven" and near["step"] < whole["step"]
    assert 0 < regret[near["winner"]] <= 2
    assert "proven within" in run("inspect s.jsonl").out


@pytest.mark.parametrize("name", ["arsenic", "' ARSENIC '", "2"])
def test_a_cost_finds_its_column_as_other_options_do(name):
    dear = ask_wells(f"--strategy racing --cost {name}=1000")["queries"]
    plain = state("ask wells.csv --models models.csv --strategy racing")["queries"]
    assert cells(dear) != cells(plain)
    scores = {(query["row"], query["column"]): query["score"] for query in dear}
    for query in plain:
        price = 1000 if query["column"] == "arsenic" else 1
        assert scores[query["row"], query["column"]] * price == pytest.approx(query["score"], 1e-3)
    run("answer s.jsonl 007 arsenic 3")
    assert state("answer s.jsonl 007 depth 31")["spent"] == 1001


def test_inspect_at_a_step_is_the_state_of_that_moment():
    start = ask_wells()
    second = state("answer s.jsonl 020 arsenic 12 --top 0")
    run("answer s.jsonl 060 arsenic 7")
    for step, then in enumerate([start, second]):
        assert state(f"inspect s.jsonl --step {step} --top 0").items() >= then.items()
    assert state("inspect s.jsonl")["questions_by_column"] == {"arsenic": 2}
    assert "has steps 0 to 2" in refusal("inspect s.jsonl --step 3")
    told = run("replay s.jsonl --step 1").out
    assert "Step 2: row 060, arsenic = 7" in told and "Step 1" not in told


def test_a_branch_shares_the_past_and_leaves_the_original_alone():
    run(f"{IRIS.replace('racing', 'widest')} --save s.jsonl")
    original, before = state("inspect s.jsonl"), Path("s.jsonl").read_bytes()
    other = state("branch s.jsonl --step 2 --strategy random --save random.jsonl")
    assert (other["strategy"], other["status"]) == ("random", "proven")
    asked = cells(state("inspect random.jsonl")["history"])
    assert asked[:2] == cells(original["history"])[:2] and asked != cells(original["history"])
    old, new = (run(f"replay {name}.jsonl").out.splitlines() for name in ("s", "random"))
    assert new[1] == old[1]
    by_hand = state("branch s.jsonl --step 2 --by-hand --save hand.jsonl")
    assert by_hand["queries"] == state("inspect s.jsonl --step 2")["queries"]
    assert Path("s.jsonl").read_bytes() == before

    compared = run("compare s.jsonl random.jsonl --plot both.svg").out
    assert "s (widest)" in compared and "random (random)" in compared
    assert "<svg" in Path("both.svg").read_text()
    assert state("compare s.jsonl random.jsonl")["sessions"][0] == original


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("ask absent.csv", "absent.csv: there is no such file"),
        ("ask wells.csv --save wells.csv", "already exists"),
        ("ask wells.csv --save absent/s.jsonl", "no folder absent"),
        ("ask wells.csv --label colour", "no column 'colour'"),
        ("ask wells.csv --family network", "svm, logistic, tree"),
        ("ask wells.csv --strategy best", "no strategy 'best'"),
        ("ask wells.csv --family tree --dominance published", "linear models of two classes"),
        ("simulate iris --dominance published", "linear models of two classes"),
        ("ask wells.csv --pool-size 1000000000", "1 to 2,000 models"),
        ("ask wells.csv --family tree --depth 99", "from 1 to 10"),
        ("ask wells.csv --budget -1", "--budget"),
        ("ask wells.csv --seed -1", "--seed"),
        ("ask wells.csv --cost depth", "COLUMN=PRICE"),
        ("ask wells.csv --cost depth=-1", "from 0 up"),
        ("ask wells.csv --cost width=1", "--cost: the table has no column 'width'"),
        ("ask wells.csv --cost id=1", "never asked"),
        ("ask wells.csv --cost depth=1 --cost Depth=2", "two prices"),
        ("ask wells.csv --models m.csv --family tree", "--family does not go with --models"),
        ("simulate wells.csv", "--truth"),
        ("simulate iris --alpha 2", "--alpha"),
        ("simulate iris --train-share 0", "--train-share"),
        ("simulate iris --predictions p.csv --blur features", "--blur labels"),
        ("resume absent.jsonl", "no such file"),
        (f"ask wells.csv --save {'n' * 300}.jsonl", "too long"),
        (f"inspect {'n' * 300}", "too long"),
        (f"resume {'n' * 300}.jsonl", "too long"),
        ("ask wells.csv --penalty unsafe=-1", "'unsafe' needs a number"),
        ("ask wells.csv --penalty unsafe=much", "not 'much'"),
        ("ask wells.csv --penalty toxic=3", "--penalty: there is no class 'toxic'"),
        ("ask wells.csv --penalty balanced", "--penalty safe=10"),
        ("ask wells.csv --penalty balanced --penalty safe=2", "give one"),
        ("ask wells.csv --within 200%", "--within"),
        ("ask wells.csv --against m101", "--against: there is no model 'm101'"),
        ("simulate iris --family learners --against forrest", "the models are logistic, "),
        ("ask wells.csv --confidence 95", "--confidence"),
        ("resume wells.csv", "not a race-tui session"),
    ],
)
def test_bad_input_is_refused_before_training_and_leaves_no_file(line, cause, monkeypatch):
    save(wells=WELLS)
    Path("sessions").mkdir()
    monkeypatch.setattr(training, "_fit", None)
    monkeypatch.setattr(training, "train_learners", None)
    assert cause in refusal(line)


def test_every_help_has_an_example_and_loads_no_engine():
    for command in app.registered_commands:
        assert "Example: race-tui" in run(f"{command.callback.__name__} --help").out
    script = "import sys, race_tui.cli.main; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", script], text=True).split()
    assert not {"numpy", "sklearn", "textual"} & set(loaded)


@pytest.mark.parametrize("stream", ["stdin", "stderr"])
def test_a_closed_stream_changes_no_result(stream):
    ask_wells()
    expected = run("resume s.jsonl").out
    close = f"import sys; sys.{stream} = None; from race_tui.cli.main import main; main()"
    command = [sys.executable, "-c", close, "resume", "s.jsonl"]
    ended = subprocess.run(command, capture_output=True, encoding="utf-8", check=False)
    assert (ended.returncode, ended.stdout) == (0, expected)
