from pathlib import Path

import numpy as np
import pytest

import race_tui
from race_tui.session.session import Session
from race_tui.table.cells import Interval
from tests.cli.running import WELLS, ask_wells, lines_of, refusal, run, save, state

NEXT = "ask next.csv --models models.csv --reuse s.jsonl"


def answered_wells():
    ask_wells()
    run("answer s.jsonl 020 arsenic 4 --by Ana")
    run("answer s.jsonl 040 status unsafe")
    run("answer s.jsonl 050 depth 10..15")


def cell(path, row, column):
    table = Session.open(path, lazy=True).table
    return table.values(column).cell(table.row_ids.index(row))


def test_a_race_from_reused_answers_is_the_race_on_the_filled_table():
    answered_wells()
    run("answer s.jsonl 060 arsenic 1")
    run("undo s.jsonl")
    run("answer s.jsonl 030 depth ?")
    header, *rows = WELLS.splitlines()
    save(next="\n".join([header, "070,3,?,clay,safe", *rows[::-1]]))
    before = Path("s.jsonl").read_bytes()
    assert "Reused 3 of 3 answers" in run(f"{NEXT} --save t.jsonl").err
    assert Path("s.jsonl").read_bytes() == before
    filled = Path("next.csv").read_text().replace("2-14", "4").replace("rock,?", "rock,unsafe")
    save(filled=filled.replace("10-29", "10-15"))
    plain, now = (
        state("ask filled.csv --models models.csv --save u.jsonl"),
        state("inspect t.jsonl"),
    )
    assert (now["step"], now["reused"], now["open_cells"]) == (0, 3, plain["open_cells"])
    assert [m["risk"] for m in now["models"]] == [m["risk"] for m in plain["models"]]
    assert "but Ana said 4" in refusal("answer t.jsonl 020 arsenic 5")


@pytest.mark.parametrize(
    ("old", "new", "where"),
    [
        ("2-14,55", "2-14,56", "020 (in depth)"),
        ("020,2-14", "020,5-14", "020 (in arsenic)"),
        ("rock,?", "rock,safe", "040 (in status)"),
        ("60,rock", "60,clay", "040 (in soil)"),
        ("050,>4", "050,<3", "050 (in arsenic)"),
    ],
)
def test_a_changed_row_is_refused(old, new, where):
    answered_wells()
    save(next=WELLS.replace(old, new))
    assert where in refusal(f"{NEXT} --save t.jsonl")


def test_narrower_cells_and_changes_to_unanswered_rows_are_no_obstacle():
    answered_wells()
    save(next=WELLS.replace(">4,10-29", "7,12-29").replace("010,9", "010,8"))
    assert state(f"{NEXT} --save t.jsonl")["reused"] == 3
    assert cell("t.jsonl", "050", "depth") == Interval(12, 15)


def test_corrections_and_new_classes_carry_over_twice():
    ask_wells()
    run("answer s.jsonl 010 depth 13 --correct")
    run("answer s.jsonl 040 status dry --correct")
    run("ask wells.csv --models models.csv --reuse s.jsonl --save t.jsonl")
    run("ask wells.csv --models models.csv --reuse t.jsonl --save u.jsonl")
    assert cell("u.jsonl", "010", "depth") == Interval(13, 13)
    assert cell("u.jsonl", "040", "status").names == {"dry"}


def test_answers_outlive_a_week_without_their_rows_but_their_text_does_not():
    def week(name, rows, options=""):
        said = f"{rows[0][0]},cat,dog\n{rows[1][0]},dog,cat\n"
        save(
            table="id,text,label\n" + "".join(f"{row},?\n" for row in rows), said=f"id,m,n\n{said}"
        )
        return f"ask table.csv --ignore text --predictions said.csv --save {name}.jsonl {options}"

    run(week("one", ["a,private words", "b,more words"]))
    run("answer one.jsonl a label cat")
    assert "Reused 0 of 1" in run(week("two", ["b,more words", "c,new"], "--reuse one.jsonl")).err
    assert "private" not in Path("two.jsonl").read_text()
    run("answer two.jsonl c label dog")
    assert "a (in text)" in refusal(week("three", ["a,other words", "c,new"], "--reuse two.jsonl"))
    now = state(week("three", ["a,private words", "c,new"], "--reuse two.jsonl"))
    assert (now["reused"], now["open_cells"]) == (2, 0)


def test_two_sessions_can_be_reused_in_turn():
    ask_wells()
    run("branch s.jsonl --save t.jsonl")
    run("answer s.jsonl 040 status safe")
    run("answer t.jsonl 020 arsenic 4")
    table = Session.open("s.jsonl").problem.table
    for path in "s.jsonl", "t.jsonl", "t.jsonl":
        table = race_tui.reuse(path, table)[0]
    assert [each.row for each in table.reused] == ["040", "020"]


def test_rows_with_nothing_to_tell_them_apart_are_refused():
    save(table="label\n?\n?\n", said="m,n\ncat,dog\ndog,cat\n")
    run("ask table.csv --predictions said.csv --save s.jsonl")
    assert "no ids" in refusal("ask table.csv --predictions said.csv --reuse s.jsonl")


def test_judgments_follow_the_outputs_text_and_sheets_name_no_model():
    save(
        items="id,question\nq1,two and two\nq2,three and three\n",
        old="id,alpha,beta\nq1,four,five\nq2,six,seven\n",
        new="id,gamma,beta\nq1,five,three\nq2,four,six\n",
    )
    run("ask items.csv --outputs old.csv --save s.jsonl")
    run("export s.jsonl --questions sheet.csv --top 0")
    assert not any(name in Path("sheet.csv").read_text() for name in ("alpha", "beta"))
    lines = lines_of("sheet.csv")
    said = ["right" if line["context"].endswith(("four", "six")) else "wrong" for line in lines]
    back = (f"{line['row']},{line['column']},{a}\n" for line, a in zip(lines, said, strict=True))
    save(back="row,column,answer\n" + "".join(back))
    run("answer s.jsonl --file back.csv")
    run("ask items.csv --outputs new.csv --reuse s.jsonl --save t.jsonl")
    table = Session.open("t.jsonl").table
    known = {
        text: table.label.cell(at).names for at, text in enumerate(table.column("output").texts)
    }
    both = {"right", "wrong"}
    assert known == {"five": {"wrong"}, "six": {"right"}, "three": both, "four": both}


def reused_mistakes(given):
    """Of 600 rows, m is wrong on the first 60, which a race asked. The last `given` are known."""
    labels = ["?"] * (600 - given) + ["cat"] * given
    save(
        table="id,label\n" + "".join(f"r{row},{label}\n" for row, label in enumerate(labels)),
        said="id,m,n\n"
        + "".join(f"r{row},cat,{'dog' if row % 2 else 'cat'}\n" for row in range(600)),
        back="row,column,answer\n" + "".join(f"r{row},label,dog\n" for row in range(60)),
    )
    ask = "ask table.csv --predictions said.csv --as-model m --classes cat,dog"
    run(f"{ask} --save s.jsonl")
    run("answer s.jsonl --file back.csv")
    return f"{ask} --reuse s.jsonl --save t.jsonl"


@pytest.mark.parametrize("options", ["", "--measure 1% --within 50%"])
def test_reused_labels_are_no_random_sample(options):
    score = state(f"{reused_mistakes(100)} --random-labels {options}")["score"]
    assert score["basis"] == "measured" and score["value"] == pytest.approx(0.9, abs=0.01)


def test_reused_labels_alone_measure_nothing():
    assert state(f"{reused_mistakes(0)} --random-labels")["score"]["basis"] == "estimate"


def test_a_confident_stop_does_not_search_again_for_a_clear_leader():
    state(f"{reused_mistakes(130)} --confidence 0.9")
    run("export t.jsonl --questions sheet.csv")
    assert Session.open("t.jsonl").record.draws.made


def test_reused_labels_cannot_balance_the_penalties():
    assert "--metric" in refusal(f"{reused_mistakes(100)} --penalty balanced")


def test_exported_labels_are_no_random_sample_unless_that_is_stated():
    reused_mistakes(100)
    assert "--reuse" in run("export s.jsonl --table filled.csv").err
    ask = "ask filled.csv --predictions said.csv --as-model m"
    assert state(ask)["score"]["basis"] == "estimate"


def test_the_estimate_takes_reused_labels_as_answers_not_as_training_rows():
    reused_mistakes(0)
    start = Session.open("s.jsonl")
    table, pool, _ = race_tui.reuse("s.jsonl", start.problem.table, start.pool)
    answered, reused, trained = (
        race.snapshot().estimate.loss
        for race in (start, race_tui.Race(table, pool), race_tui.Race(start.table, pool))
    )
    assert np.abs(reused - answered).max() < np.abs(trained - answered).max() / 2
