import datetime
from math import inf
from pathlib import Path

import openpyxl
import pytest

from race_tui.race.batch import next_questions
from race_tui.session.session import Session
from race_tui.table.cells import Interval
from race_tui.table.notation.cells import spell_cell
from tests.cli.running import ask_wells, cells, lines_of, refusal, run, save, state

FILLED = {("007", "arsenic"): 3.25, ("030", "depth"): 1.125, ("040", "status"): "safe"}


def answers():
    return {
        (step["row"], step["column"]): step.get("low") or step["options"][0]
        for step in state("inspect s.jsonl")["history"]
    }


def workbook(rows):
    book = openpyxl.Workbook()
    for row in rows:
        book.active.append(row)
    book.save("back.xlsx")


def through_a_spreadsheet():
    """The exported sheet, sorted anew and filled in part, its ids turned into numbers."""
    ask_wells()
    run("export s.jsonl --questions sheet.csv --top 0")
    lines = sorted(lines_of("sheet.csv"), key=lambda line: line["known"])
    for line in lines:
        line |= {"answer": FILLED.get((line["row"], line["column"]), ""), "row": int(line["row"])}
    return [list(lines[0]), *(list(line.values()) for line in lines)]


def test_the_sheet_says_what_is_known_in_words():
    ask_wells()
    run("export s.jsonl --questions sheet.csv --top 0")
    lines = {(line["row"], line["column"]): line for line in lines_of("sheet.csv")}
    assert {cell: line["known"] for cell, line in lines.items() if cell[0] > "010"} == {
        ("020", "arsenic"): "between 2 and 14",
        ("020", "soil"): "clay or rock or sand",
        ("030", "depth"): "unknown",
        ("040", "status"): "safe or unsafe",
        ("050", "arsenic"): "at least 4",
        ("050", "depth"): "between 10 and 29",
        ("060", "arsenic"): "at most 8",
    }
    assert lines["040", "status"]["context"] == "arsenic: 1; depth: 60; soil: rock"


def test_computed_ends_are_rounded_into_the_cell():
    assert spell_cell(Interval(1 / 3, 2 / 3)) == "between 0.333334 and 0.666666"
    assert spell_cell(Interval(-inf, -1 / 3)) == "at most -0.333334"
    assert spell_cell(Interval(1234567.5, inf)) == "at least 1234567.5"
    assert repr(1 / 3) in spell_cell(Interval(1 / 3, 1 / 3 + 1e-9))


@pytest.mark.parametrize("count", [1, 4, 8, 9])
def test_a_batch_starts_with_the_next_question_and_repeats_none(count):
    start = ask_wells()
    race = Session.open("s.jsonl").race
    batch = [(question.row, question.column) for question in next_questions(race, count)]
    assert batch[0] == cells(start["queries"])[0]
    assert len(set(batch)) == count and race.moves == ()


def test_a_batch_does_not_spend_two_questions_on_one_row():
    save(
        table="a,b,label\n0-9,0-9,yes\n4-5,0,no\n0,4-5,yes\n",
        models="model,class,intercept,a,b\nm1,yes,-4.9,1,0\nm2,yes,-4.9,0,1\n",
    )
    run("ask table.csv --models models.csv --strategy widest --save s.jsonl")
    assert [query["row"] for query in state("inspect s.jsonl --top 2")["queries"]] == ["1", "1"]
    run("export s.jsonl --questions sheet.csv --top 2")
    assert len({line["row"] for line in lines_of("sheet.csv")}) == 2


def test_a_workbook_comes_back_and_a_second_time_adds_nothing():
    workbook(through_a_spreadsheet())
    assert "Saved 3 answers" in run("answer s.jsonl --file back.xlsx").err
    assert answers() == FILLED
    before = Path("s.jsonl").read_bytes()
    assert "3 lines added nothing" in run("answer s.jsonl --file back.xlsx").err
    assert Path("s.jsonl").read_bytes() == before


@pytest.mark.parametrize(
    ("separator", "encoding"), [(";", "cp1252"), ("\t", "utf-16"), (",", "utf-8")]
)
def test_decimal_commas_come_back(separator, encoding):
    def written(cell):
        return '"' + (str(cell).replace(".", ",") if isinstance(cell, float) else str(cell)) + '"'

    text = "".join(separator.join(map(written, row)) + "\r\n" for row in through_a_spreadsheet())
    Path("back.csv").write_bytes(text.encode(encoding, "replace"))
    run("answer s.jsonl --file back.csv")
    assert answers() == FILLED


def test_a_doubtful_mark_is_read_in_the_only_way_that_fits():
    ask_wells()
    save(back='row,column,known,answer\n007,arsenic,0.5,"1,125"\n')
    run("answer s.jsonl --file back.csv")
    assert answers() == {("007", "arsenic"): 1.125}


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("007;depth;50", "between 30 and 39"),
        ("007;depth;deep", "not a number"),
        ("007;depth;03-Apr", "is a date"),
        ("040;status;03-Apr", "{braces}"),
        ("99;depth;35", "no row '99'"),
        ("007;width;35", "column 'width'"),
        ("20;Arsenic;4", "line 2 answers this cell differently"),
        ("030;depth;1.234", "could mean 1.234 or 1234"),
    ],
)
def test_one_bad_line_names_itself_and_applies_nothing(line, cause):
    ask_wells()
    save(back=f"row;column;answer\n020;arsenic;3,5\n{line}\n050;depth;12\n")
    message = refusal("answer s.jsonl --file back.csv")
    assert "back.csv, line 3" in message and cause in message


def test_a_range_that_a_workbook_made_a_date_is_named():
    ask_wells()
    workbook([["row", "column", "answer"], [7, "arsenic", datetime.date(2024, 3, 4)]])
    assert "turn a range such as 10-14 into a date" in refusal("answer s.jsonl --file back.xlsx")


def test_an_old_sheet_does_not_clash_with_later_answers():
    ask_wells()
    save(back="row,column,answer\n020,arsenic,3..6\n030,depth,?\n")
    assert "Saved 1 answer and 1 skip" in run("answer s.jsonl --file back.csv").err
    later = state("answer s.jsonl 020 arsenic 4")
    assert state("answer s.jsonl --file back.csv") == later


def test_correcting_one_line_does_not_widen_a_later_answer():
    ask_wells()
    run("answer s.jsonl 020 arsenic 4")
    save(back="row,column,answer\n020,arsenic,3..6\n007,arsenic,11\n007,depth,20..50\n")
    assert "1 line added nothing" in run("answer s.jsonl --file back.csv --correct").err
    assert answers() == {("020", "arsenic"): 4, ("007", "arsenic"): 11, ("007", "depth"): 20}


def test_each_answer_of_a_sheet_has_its_own_leader():
    ask_wells()
    save(back="row,column,answer\n020,soil,sand\n020,arsenic,3\n060,arsenic,1\n007,arsenic,1\n")
    run("answer s.jsonl --file back.csv")
    leaders = [state(f"inspect s.jsonl --step {step}")["leader"] for step in range(5)]
    assert len(set(leaders)) > 1
    assert [step["leader"] for step in state("inspect s.jsonl")["history"]] == leaders[1:]


def test_ids_that_a_spreadsheet_would_merge_or_run_stay_text():
    save(
        table="id,label\n1.1,?\n1.10,?\n=1+1,?\n",
        predictions="a,b\ncat,dog\ndog,cat\ncat,dog\n",
    )
    run("ask table.csv --predictions predictions.csv --save s.jsonl")
    run("export s.jsonl --questions sheet.csv")
    assert {line["row"] for line in lines_of("sheet.csv")} == {"{1.1}", "{1.10}", "'=1+1"}
    save(back="row,column,answer\n{1.10},label,dog\n'=1+1,label,cat\n")
    run("answer s.jsonl --file back.csv")
    assert answers() == {("1.10", "label"): "dog", ("=1+1", "label"): "cat"}


@pytest.mark.parametrize("row", ["3-4", "1/2", "MAR1", "2024-01-05", "1E5", "1.2", "123456789012"])
def test_ids_that_a_spreadsheet_would_rewrite_stay_text(row):
    save(table=f"id,label\n{row},?\nw-1,?\n", predictions="a,b\ncat,dog\ndog,cat\n")
    run("ask table.csv --id id --predictions predictions.csv --save s.jsonl")
    run("export s.jsonl --questions sheet.csv")
    assert {line["row"] for line in lines_of("sheet.csv")} == {f"{{{row}}}", "w-1"}
    save(back=f"row,column,answer\n{{{row}}},label,dog\n")
    run("answer s.jsonl --file back.csv")
    assert answers() == {(row, "label"): "dog"}


def test_an_unfilled_sheet_and_a_wrong_file_say_so():
    ask_wells()
    run("export s.jsonl --questions sheet.csv")
    assert "answer column is empty" in run("answer s.jsonl --file sheet.csv").err
    assert "no column 'row'" in refusal("answer s.jsonl --file wells.csv")
