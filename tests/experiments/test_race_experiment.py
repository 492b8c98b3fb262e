import shutil
from pathlib import Path

import pytest

from race_tui import Session
from race_tui.experiments.race import trial
from race_tui.session.history import Replay
from race_tui.support import cache
from tests.cli.running import WELLS, attempt, lines_of, refusal, run, save, state

PROBLEM = "iris --pool-size 6"
SMALL = f"experiment {PROBLEM} --repeats 2 --strategy regret,random"


def afresh(line):
    shutil.rmtree(cache.cache_folder("experiments"), ignore_errors=True)
    return state(line)


def test_workers_and_a_cluster_change_no_figure():
    from distributed import LocalCluster

    alone = afresh(f"{SMALL} --jobs 1")
    assert afresh(f"{SMALL} --jobs 2") == alone
    with LocalCluster(
        n_workers=1,
        threads_per_worker=1,
        processes=False,
        protocol="tcp://",
        host="127.0.0.1",
        dashboard_address=None,
        scheduler_kwargs={"dashboard": False, "dashboard_address": "127.0.0.1:0"},
    ) as cluster:
        assert afresh(f"{SMALL} --scheduler {cluster.scheduler_address}") == alone
        assert cluster.scheduler.n_tasks >= 4


@pytest.mark.parametrize("options", ["--blur features", "--blur labels --family tree"])
def test_a_repeat_is_the_simulation_of_its_seed_continued_to_the_last_cell(options):
    for repeat in state(f"{SMALL} {options} --jobs 1")["runs"]:
        seed = repeat["repeat"] - 1
        alone = state(f"simulate {PROBLEM} {options} --strategy {repeat['strategy']} --seed {seed}")
        assert repeat["questions"] == alone["step"]
        assert repeat["accuracy"].items() >= alone["test_accuracy"].items()
        assert len(repeat["undominated"]) == alone["step"] + alone["open_cells"] + 1
        assert repeat["undominated"] == sorted(repeat["undominated"], reverse=True)
        assert not any(repeat["excess"][alone["step"] :]) and repeat["agreement"][-1] == 1


@pytest.mark.filterwarnings("ignore:.*tasks")
def test_an_interrupted_run_goes_on_where_it_stopped(monkeypatch):
    trained, train = [], trial.train_for

    def interrupted_once(*arguments, **options):
        trained.append(arguments)
        if len(trained) == 3:
            raise KeyboardInterrupt
        return train(*arguments, **options)

    monkeypatch.setattr(trial, "train_for", interrupted_once)
    ended = attempt(f"{SMALL} --jobs 1")
    assert ended.status == 130 and "the same command goes on" in ended.err
    resumed = state(f"{SMALL} --jobs 1")
    assert len(trained) == 5
    assert resumed == afresh(f"{SMALL} --jobs 1")


def test_tables_csv_and_picture_hold_the_figures():
    shown = run(f"{SMALL} --jobs 1 --csv steps.csv --plot curves.svg").out
    runs = state(SMALL)["runs"]
    mean = (runs[0]["questions"] + runs[1]["questions"]) / 2
    assert shown.splitlines()[-1].split()[:3] == ["iris", f"{mean:.1f}", "±"]
    assert [int(line["undominated"]) for line in lines_of("steps.csv")] == [
        count for repeat in runs for count in repeat["undominated"]
    ]
    assert "undominated models" in Path("curves.svg").read_text(encoding="utf-8")


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ("wells.csv", "cannot be its own hidden truth"),
        ("iris --csv wells.csv", "already exists"),
        ("iris --strategy best", "no strategy 'best'"),
        ("iris --strategy racing:published", "two classes"),
        ("iris --blur labels --family learners", "too few known labels"),
    ],
)
def test_bad_input_is_refused_before_any_race(options, cause, monkeypatch):
    save(wells=WELLS)
    monkeypatch.setattr(trial, "train_for", None)
    assert cause in refusal(f"experiment {options} --jobs 1")


def save_predictions():
    """Model a errs on 6 rows of class x, b on 15 of class y, and c on a third of all rows."""
    labels = "xy" * 60
    wrong = {"a": range(0, 12, 2), "b": range(1, 31, 2), "c": range(0, 120, 3)}
    other = {"x": "y", "y": "x"}
    lines = [
        f"r{row}," + ",".join(other[true] if row in rows else true for rows in wrong.values())
        for row, true in enumerate(labels)
    ]
    truth = [f"r{row},{true}" for row, true in enumerate(labels)]
    save(votes="\n".join(["id,a,b,c", *lines]), truth="\n".join(["id,label", *truth]))
    return "votes.csv --predictions votes.csv --unlabelled --truth truth.csv"


@pytest.mark.parametrize(
    ("penalty", "excesses", "greatest"),
    [("", {0, 9, 34}, 120), ("--penalty x=5", {15, 0, 105}, 600)],
)
def test_predictions_race_as_their_simulation_does(penalty, excesses, greatest):
    problem = f"{save_predictions()} {penalty}"
    line = f"experiment {problem} --strategy random,model-selector=0.4 --repeats 2 --jobs 1"
    for repeat in state(f"{line} --stop-early")["runs"]:
        seed, excess = repeat["repeat"] - 1, repeat["excess"]
        alone = state(f"simulate {problem} --strategy {repeat['strategy']} --seed {seed}")
        assert repeat["questions"] == repeat["questions_to_stop"] == alone["step"]
        assert len(excess) == alone["step"] + 1 and set(excess) <= excesses
        assert repeat["gap"] == pytest.approx(100 * sum(excess[10:]) / 191 / greatest)
        assert not repeat["is_wrong_stop"] and 0.5 < repeat["in_range"] <= 1


def test_the_forecasts_that_held_are_those_of_the_races_own_steps():
    problem = save_predictions()
    (repeat,) = state(f"experiment {problem} --strategy random --repeats 1 --jobs 1")["runs"]
    steps = state(f"simulate {problem} --strategy random --seed 0 --save s.jsonl")["step"]
    with Session.open("s.jsonl") as session:
        races = map(Replay(session).race_at, range(steps))
        ranges = [race.snapshot().questions_left.proof_range for race in races]
    held = [low <= steps - step <= high for step, (low, high) in enumerate(ranges)]
    assert 0 < repeat["forecast_in_range"] == pytest.approx(sum(held) / steps) != 1


def test_a_cut_race_has_no_proof_and_a_share_of_rows_is_drawn_anew():
    line = f"experiment {save_predictions()} --strategy regret --repeats 3 --jobs 1"
    runs = state(f"{line} --rows 90 --steps 4")["runs"]
    assert {(r["open_cells"], r["questions"], len(r["excess"])) for r in runs} == {(90, None, 5)}
    assert run(f"{line} --rows 90 --steps 4").out.splitlines()[-1].split()[-1] == "-"
    assert len({r["questions"] for r in state(f"{line} --rows 60 --stop-early")["runs"]}) > 1
    assert "from 0.01 to 0.5" in refusal(f"{line} --strategy model-selector=2")
