"""What the commands say about penalties, estimates, confidence and limits."""

import itertools
import re
from pathlib import Path

import numpy as np
import pytest

from race_tui.race.knowledge import Knowledge
from tests.cli.running import ask_wells, attempt, lines_of, refusal, run, save, state


def save_task(rows, known=0, accuracies=(0.9, 0.8, 0.7), shares=(0.5, 0.5), seed=0):
    """t.csv with its first labels known, p.csv with a model per accuracy, and truth.csv."""
    rng, count = np.random.default_rng(seed), len(shares)
    truth = rng.choice(count, rows, p=shares)
    wrong = (truth[:, None] + rng.integers(1, count, (rows, len(accuracies)))) % count
    said = np.where(rng.random(wrong.shape) < accuracies, truth[:, None], wrong)

    def text(header, cells):
        return "\n".join([header, *(f"r{at},{cell}" for at, cell in enumerate(cells))]) + "\n"

    labels = [f"c{label}" for label in truth]
    names = ",".join(f"net{at}" for at in range(len(accuracies)))
    save(
        t=text("id,label", labels[:known] + [""] * (rows - known)),
        truth=text("id,label", labels),
        p=text(f"id,{names}", (",".join(f"c{each}" for each in row) for row in said)),
    )
    return truth, said


def test_risks_and_words_are_in_the_users_penalties():
    truth, said = save_task(40)
    line = (
        "simulate t.csv --predictions p.csv --truth truth.csv --penalty c1=2.5 --penalty c0:c1=.5"
    )
    ended = state(f"{line} --pairs --save s.jsonl")
    losses = (np.where(truth == 1, 2.5, 0.5)[:, None] * (said != truth[:, None])).sum(axis=0)
    for model, loss in zip(ended["models"], losses, strict=True):
        assert model["risk"][0] <= loss <= model["risk"][1]
        assert model["risk"][0] <= model["estimate"]["loss"] <= model["risk"][1]
    assert (ended["winner"], ended["loss"]) == (f"net{losses.argmin()}", "penalty points")
    assert {each["class"]: each["penalty"] for each in ended["penalties"]} == {"c0": 0.5, "c1": 2.5}
    start, *_ = state("inspect s.jsonl")["history"]
    after = state("inspect s.jsonl --step 1")["models"]
    assert start["regret"] == min(model["regret"] for model in after)
    text = run("inspect s.jsonl").out
    assert "missing c1 costs 2.5" in text and "errors" not in text


def test_a_rare_class_is_pointed_out_until_a_penalty_is_set():
    truth, _ = save_task(120, known=100, shares=(0.9, 0.1))
    rare = int(truth[:100].sum())
    warned = run("ask t.csv --predictions p.csv").err
    assert "c1 seems rare" in warned and "--metric f1 --positive c1" in warned
    balanced = run("ask t.csv --predictions p.csv --penalty balanced").err
    assert "seems rare" not in balanced
    assert f"missing c1 costs {round((100 - rare) / rare, 3):g}" in balanced
    save_task(300, known=280, shares=(0.48, 0.48, 0.04))
    assert "c2 seems rare" in run("ask t.csv --predictions p.csv").err
    save_task(120, known=100)
    assert "seems rare" not in run("ask t.csv --predictions p.csv").err


def test_a_confident_race_names_its_winner_tolerance_and_confidence():
    save_task(1500)
    race = "simulate t.csv --predictions p.csv --truth truth.csv --within 1%"
    early = state(f"{race} --budget 5 --save s.jsonl")
    assert (early["within"], early["confidence"], early["winner"]) == (15, None, None)
    assert early["questions_left"]["confidence"] is None and early["questions_left"]["proof"] > 0
    ended = state("resume s.jsonl --budget 1000 --confidence 0.95")
    assert (ended["status"], ended["winner"], ended["confidence"]) == ("confident", "net0", 0.95)
    assert ended["questions_left"]["confidence"] == 0 < ended["questions_left"]["proof"]
    assert ended["queries"] == []
    text = run("inspect s.jsonl").out
    assert "net0 is within 15 errors (1%) of the best, at 95% confidence" in text
    assert "proven" not in text


def test_the_json_opens_with_a_measured_score_and_the_gate_follows_the_outcome():
    truth, said = save_task(1500)
    race = "simulate t.csv --predictions p.csv --truth truth.csv --within 2% --confidence 95%"
    assert (
        state(f"{race} --against net1 --budget 1 --save s.jsonl")["against"]["outcome"]
        == "undecided"
    )
    assert attempt("inspect s.jsonl --require-better").status == 3
    ended = state("resume s.jsonl --budget 900 --measure 4%")
    score, right = ended["score"], (said == truth[:, None]).mean(axis=0)
    assert (ended["status"], ended["against"]["outcome"]) == ("confident", "better")
    assert score["basis"] == "measured" == ended["by_class"]["c1"]["recall"]["basis"]
    assert score["new_rows"][0] < score["range"][0] <= right[0] <= score["range"][1]
    assert ended["baseline"]["value"] == pytest.approx(0.5, abs=0.1)
    assert "Switch to net0: it beats net1" in run("inspect s.jsonl --require-better").out
    run(f"{race} --against net0 --save kept.jsonl")
    kept = attempt("inspect kept.jsonl --require-better")
    assert kept.status == 3 and "Keep net0" in kept.out
    run(f"{race} --budget 1 --save none.jsonl")
    assert "--against" in refusal("inspect none.jsonl --require-better")


def test_a_sheet_under_a_confidence_saves_its_draws():
    truth, _ = save_task(1500)
    now = state("ask t.csv --predictions p.csv --within 1% --confidence 0.95 --save s.jsonl")
    for number in range(12):
        run(f"export s.jsonl --questions q{number}.csv --top 40")
        rows = [line["row"] for line in lines_of(f"q{number}.csv")]
        save(a="row,column,answer\n" + "".join(f"{r},label,c{truth[int(r[1:])]}\n" for r in rows))
        if (now := state("answer s.jsonl --file a.csv"))["winner"]:
            break
    assert (now["status"], now["winner"]) == ("confident", "net0")


def test_a_confident_stop_that_saves_little_is_announced():
    save_task(40)
    assert "will save little" in run("ask t.csv --predictions p.csv --confidence 0.95").err
    run("ask t.csv --predictions p.csv --save s.jsonl")
    assert run("resume s.jsonl --confidence 0.95").err.count("will save little") == 1
    save_task(4000, known=100)
    assert (
        "save little" not in run("ask t.csv --predictions p.csv --confidence .95 --within 1%").err
    )


def test_a_long_race_offers_shorter_ways_and_they_run():
    save_task(2000)
    ended = run("ask t.csv --predictions p.csv")
    offered = re.search(r"resume (--.*) or (--.*)\.", ended.err).groups()
    budgeted, confident = (state(f"resume {flags}") for flags in offered)
    assert (confident["confidence"], confident["within"]) == (0.95, 20)
    listed = run(f"resume {budgeted['session']} --budget 3").out
    assert len(re.findall(r"^r\d+ +label", listed, re.MULTILINE)) == 3
    assert "--questions sheet.csv --top 3" in listed


def test_one_leader_is_guaranteed_exported_and_applied():
    for seed in range(10):
        Path("s.jsonl").unlink(missing_ok=True)
        ended = state(f"simulate wine --pool-size 8 --budget 3 --seed {seed} --save s.jsonl")
        leader, regrets = ended["leader"], {m["name"]: m["regret"] for m in ended["models"]}
        if regrets[leader] > min(regrets.values()):
            break
    else:
        pytest.fail("no race had a leader other than the model with the lowest regret")
    guarantee = f"{leader} is at most {regrets[leader]} training errors from the best"
    text = run("resume s.jsonl").out
    assert f"{leader} predicts" in text and guarantee in text and "an estimate" in text
    assert guarantee in run("export s.jsonl --model m.csv").err
    assert lines_of("m.csv")[0]["model"] == state("predict s.jsonl wine")["model"] == leader


def test_limits_stated_in_a_race_narrow_cells_and_can_be_undone():
    def depth(now):
        (cell,) = (q for q in now["queries"] if (q["row"], q["column"]) == ("030", "depth"))
        return cell["low"], cell["high"]

    assert depth(ask_wells()) == (None, None)
    assert "row 010 has depth 12" in refusal("resume s.jsonl --limits depth=20: --budget 9")
    for _ in range(2):
        assert depth(state("resume s.jsonl --limits depth=0:300")) == (0, 300)
    assert "Took back: the limits depth=0:300" in run("undo s.jsonl").err
    assert depth(state("inspect s.jsonl")) == (None, None)


def test_the_limits_and_the_tolerance_are_named_wherever_a_result_goes():
    ask_wells("--limits arsenic=0:")
    ended = state("resume s.jsonl --limits depth=0:300 --within 3")
    assert (ended["status"], ended["within"]) == ("proven", 3)
    assert ended["limits"] == ["arsenic=0:", "depth=0:300"]
    for line in ("inspect s.jsonl", "export s.jsonl --model m.csv", "predict s.jsonl wells.csv"):
        said = "".join(run(line)[1:])
        assert "Tolerance: 3 errors" in said and "limits: arsenic=0:, depth=0:300" in said


def test_confusion_ranges_are_those_of_all_completions():
    truth, said = save_task(9, known=5, accuracies=(0.7, 0.6), shares=(0.4, 0.3, 0.3), seed=1)
    models = state("ask t.csv --predictions p.csv --classes c0,c1,c2 --save s.jsonl")["models"]
    completions = np.array([[*truth[:5], *rest] for rest in itertools.product(range(3), repeat=4)])
    for at, model in enumerate(models):
        confusion = model["confusion"]
        order = [int(name[1:]) for name in confusion["classes"]]
        for (row, true), (column, given) in itertools.product(enumerate(order), repeat=2):
            counts = ((completions == true) & (said[:, at] == given)).sum(axis=1)
            assert confusion["matrix"][row][column] == [counts.min(), counts.max()]
            if true == given:
                precision = counts / (said[:, at] == given).sum()
                ends = [precision.min(), precision.max()]
                assert confusion["precision"][f"c{true}"] == pytest.approx(ends)
    text = run("inspect s.jsonl --model NET1").out
    assert "net1, class by class" in text and "net0, class by class" not in text
    assert "no model 'net7'" in refusal("inspect s.jsonl --model net7")


def test_details_stay_small_with_many_classes():
    save_task(900, known=850, shares=[1 / 300] * 300)
    classes = ",".join(f"c{at}" for at in range(300))
    now = state(f"ask t.csv --predictions p.csv --classes {classes} --save s.jsonl")
    (detailed,) = (model for model in now["models"] if model["confusion"])
    assert detailed["name"] == now["leader"] and detailed["confusion"]["matrix"] is None
    assert len(detailed["confusion"]["recall"]) == 300
    assert len(state("inspect s.jsonl --model net2")["models"][2]["confusion"]["matrix"]) == 300
    assert all(model["confusion"] for model in state("inspect s.jsonl --model '*'")["models"])
    assert len(run("inspect s.jsonl").out.splitlines()) < 120


def test_predict_and_two_exports_work_out_no_bounds(monkeypatch):
    ask_wells()
    leader = state("answer s.jsonl 007 arsenic 3")["leader"]
    monkeypatch.setattr(Knowledge, "__init__", None)
    assert state("predict s.jsonl wells.csv")["model"] == leader
    run("export s.jsonl --table t.csv --model m.csv")
    assert lines_of("t.csv")[0]["arsenic"] == "3" and leader in Path("m.csv").read_text()
    with pytest.raises(TypeError):
        run("inspect s.jsonl")
