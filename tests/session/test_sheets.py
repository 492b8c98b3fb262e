import datetime
from math import inf
from pathlib import Path

import numpy as np
import openpyxl
import pytest

import race_tui
from race_tui.race.batch import next_questions
from race_tui.session.session import Session
from race_tui.table.cells import Interval
from race_tui.table.notation.cells import spell_cell
from tests.cli.running import ask_wells, cells, lines_of, refusal, run, save, state
from tests.race.label_races import evidence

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


def ask_shares(table="id,share,label\na,12%,no\nb,?,yes\nc,10-60%,no\nd,70%,yes\n", options=""):
    save(table=table, models="model,class,intercept,share\nlow,yes,-20,1\nhigh,yes,-50,1\n")
    run(f"ask table.csv --models models.csv --save s.jsonl {options}")


def test_a_percent_cell_means_what_it_shows():
    ask_shares()
    book = openpyxl.Workbook()
    book.active.append(["row", "column", "answer"])
    book.active.append(["b", "share", 0.35])
    book.active["C2"].number_format = "0%"
    book.save("back.xlsx")
    run("answer s.jsonl --file back.xlsx")
    assert answers() == {("b", "share"): 35}


THOUSANDS = "id;share;label\na;12.000;no\nb;?;yes\nc;950;no\nd;18.500,5;yes\n"


@pytest.mark.parametrize(
    "back", ["row;column;answer\nb;share;15.000\n", "row,column,answer\nb,share,15.000\n"]
)
def test_a_sheet_is_read_with_the_tables_mark(back):
    ask_shares(THOUSANDS)
    save(back=back)
    run("answer s.jsonl --file back.csv")
    assert answers() == {("b", "share"): 15000}


def test_a_workbooks_number_has_no_mark_to_guess():
    ask_shares(THOUSANDS)
    workbook([["row", "column", "answer"], ["b", "share", 15.125]])
    run("answer s.jsonl --file back.xlsx")
    assert answers() == {("b", "share"): 15.125}


def test_a_sheet_with_another_mark_than_the_table_is_refused_where_both_fit():
    ask_shares("id,share,label\na,1200.5,no\nb,?,yes\nc,?,no\n")
    save(back="row;column;answer\nb;share;1,125\nc;share;0,5\n")
    assert "'1,125' could mean" in refusal("answer s.jsonl --file back.csv")


def test_the_tables_meanings_reach_a_sheet():
    ask_shares("id,share,label\na,ND,no\nb,?,yes\nc,-9,no\n", "--means 'ND=<5' --missing -9")
    save(back="row,column,answer\nb,share,ND\nc,share,-9\n")
    assert "Saved 1 answer and 1 skip" in run("answer s.jsonl --file back.csv").err
    assert Session.open("s.jsonl").race.table.features[0].cell(1) == Interval(-inf, 5)


def test_the_sheets_own_wording_reads_back():
    ask_wells()
    run("export s.jsonl --questions sheet.csv --top 0")
    lines = lines_of("sheet.csv")
    workbook([["row", "column", "answer"], *([n["row"], n["column"], n["known"]] for n in lines)])
    assert "0 answers and 1 skip; 8 lines added" in run("answer s.jsonl --file back.xlsx").err
    save(back="row,column,answer\n020,arsenic,between 6 and 9\n020,soil,clay or sand\n")
    assert "Saved 2 answers" in run("answer s.jsonl --file back.csv").err


@pytest.mark.parametrize("name", ["MAR1", "1-5", "007", "2024-01", "5%"])
def test_a_column_name_that_a_spreadsheet_would_rewrite_stays_text(name):
    save(
        table=f"id,{name},label\na,?,?\nb,9,yes\n",
        models=f"model,class,intercept,{name}\nm,yes,-5,1\nn,yes,-3,1\n",
    )
    run("ask table.csv --header --models models.csv --save s.jsonl")
    run("export s.jsonl --questions sheet.csv")
    assert {line["column"] for line in lines_of("sheet.csv")} == {f"{{{name}}}", "label"}
    save(back=f"row,column,answer\na,{{{name}}},4\n")
    run("answer s.jsonl --file back.csv")
    assert answers() == {("a", name): 4}


def test_a_new_class_needs_a_correction():
    ask_wells()
    save(back="row,column,answer\n040,status,dry\n")
    assert "--correct" in refusal("answer s.jsonl --file back.csv")
    run("answer s.jsonl --file back.csv --correct")
    assert answers() == {("040", "status"): "dry"}


def ask_many_labels(options=""):
    rng = np.random.default_rng(0)
    truth = rng.integers(2, size=400)
    said = truth[:, None] ^ (rng.random((400, 3)) < [0.05, 0.3, 0.4])
    save(
        table="label\n" + "?\n" * 400,
        said="a,b,c\n" + "\n".join(",".join(map(str, r)) for r in said),
    )
    run(f"ask table.csv --predictions said.csv --save s.jsonl {options}")
    return truth


def test_a_long_sheet_holds_distinct_useful_questions_and_logs_nothing():
    ask_many_labels()
    before = Path("s.jsonl").read_bytes()
    run("export s.jsonl --questions sheet.csv --top 150")
    rows, said = {int(line["row"]) for line in lines_of("sheet.csv")}, lines_of("said.csv")
    assert len(rows) == 150 and all(len(set(said[row - 1].values())) > 1 for row in rows)
    assert Path("s.jsonl").read_bytes() == before


def test_sheets_alone_reach_the_stated_confidence():
    truth = ask_many_labels("--confidence 0.9")
    for turn in range(3):
        run(f"export s.jsonl --questions sheet{turn}.csv --top 40")
        rows = [int(line["row"]) for line in lines_of(f"sheet{turn}.csv")]
        save(
            back="row,column,answer\n" + "".join(f"{r},label,{truth[r - 1]}\n" for r in rows[::-1])
        )
        now = state("answer s.jsonl --file back.csv")
        if now["status"] != "running":
            break
    assert (now["status"], now["winner"]) == ("confident", "a")


def fill(name, truth, lines=slice(None)):
    rows = [int(line["row"]) for line in lines_of(name)][lines]
    save(back="row,column,answer\n" + "".join(f"{r},label,{truth[r - 1]}\n" for r in rows))


def test_parts_share_no_row_and_together_are_the_whole_sheet():
    ask_wells()
    run("export s.jsonl --questions whole.csv --top 0")
    run("export s.jsonl --questions sheet.csv --top 0 --parts 3")
    parts = [cells(lines_of(f"sheet-{part}.csv")) for part in (1, 2, 3)]
    assert sorted(cell for part in parts for cell in part) == sorted(cells(lines_of("whole.csv")))
    assert [len({row for row, _ in part}) for part in parts] == [2, 2, 2]


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ("--questions sheet.csv --parts 2", "sheet-2.csv already exists"),
        ("--questions other.csv --parts 0", "from 1 to 100"),
        ("--questions other.ods", "cannot write"),
        ("--table t.csv --parts 2", "needs --questions"),
        ("--table t.csv --retrain", "needs --model"),
    ],
)
def test_bad_parts_write_nothing(options, cause):
    ask_wells()
    Path("sheet-2.csv").touch()
    assert cause in refusal(f"export s.jsonl {options}")


def test_drawn_parts_count_in_their_drawn_order_however_they_return():
    truth = ask_many_labels("--confidence 0.9 --seed 1")
    run("export s.jsonl --questions search.csv --top 20")
    fill("search.csv", truth)
    run("answer s.jsonl --file back.csv")
    run("export s.jsonl --questions sheet.csv --top 60 --parts 3")
    drawn = list(dict.fromkeys(d.row + 1 for d in Session.open("s.jsonl").record.draws.made))
    assert [int(line["row"]) for line in lines_of("sheet-2.csv")] == drawn[1::3]
    ends = []
    for order in (1, 2, 3), (3, 2, 1):
        path = Path(f"from-{order[0]}.jsonl")
        path.write_bytes(Path("s.jsonl").read_bytes())
        for part in order:
            counted = evidence(Session.open(path).race).draws
            assert counted == 0 if order[0] == 3 else counted < 10
            fill(f"sheet-{part}.csv", truth)
            now = state(f"answer {path} --file back.csv")
        ends.append((now["status"], now["winner"], now["step"]))
    assert ends == [("confident", "a", 80)] * 2


def test_a_part_that_returns_after_the_end_is_kept():
    truth = ask_many_labels("--budget 5")
    run("export s.jsonl --questions sheet.csv --top 10 --parts 2")
    for part, step in (2, 5), (1, 10):
        fill(f"sheet-{part}.csv", truth)
        now = state("answer s.jsonl --file back.csv")
        assert (now["status"], now["step"]) == ("budget", step)


def test_a_workbook_holds_only_text_and_offers_the_classes():
    texts = ['=HYPERLINK("x") now', "#N/A", "one\ntwo _x0041_ \x1b[2J"]
    lines = "".join(
        f'{row},"{text.replace(chr(34), chr(34) * 2)}",?\n'
        for row, text in zip(["=1+1", "007", "_x0042_"], texts, strict=True)
    )
    save(table=f"id,text,label\n{lines}", said='a,b\n=cat,"big, dog"\n"big, dog",=cat\n=cat,=cat\n')
    run("ask table.csv --predictions said.csv --ignore text --save s.jsonl")
    run("export s.jsonl --questions sheet.xlsx --top 0")
    book = openpyxl.load_workbook("sheet.xlsx")
    page = book.active
    filled = [cell for each in book for row in each for cell in row if cell.value is not None]
    assert {(cell.data_type, cell.number_format) for cell in filled} == {("s", "@")}
    assert f"text: {texts[0]}" in [cell.value for cell in page["E"]]
    (menu,) = page.data_validations.dataValidation
    assert set(str(menu.sqref).split()) == {"D2", "D3", "D4"}
    name, span = menu.formula1.split("!")
    assert [cell.value for cell in book[name][span][0]] == ["=cat", "big, dog", "?"]
    for cell in page["D"][1:]:
        cell.value = "big, dog"
    book.save("back.xlsx")
    run("answer s.jsonl --file back.xlsx")
    assert answers() == {(row, "label"): "big, dog" for row in ("=1+1", "007", "_x0042_")}


def ask_intents():
    save(
        table="id,intent\na,?\nb,?\nc,?\n",
        said="m,n\nfailed_transfer,top_up\ntop_up,failed_transfer\ntop_up,card_lost\n",
    )
    run("ask table.csv --label intent --predictions said.csv --save s.jsonl")


def test_a_class_is_taken_as_people_write_it():
    ask_intents()
    save(back="row,column,answer\na,intent,Failed Transfer\nb,intent,TOP-UP\n")
    run("answer s.jsonl --file back.csv")
    assert answers() == {("a", "intent"): "failed_transfer", ("b", "intent"): "top_up"}


def test_all_bad_lines_are_listed_with_the_nearest_class_first():
    ask_intents()
    save(back="row,column,answer\na,intent,faild transfer\nb,intent,top_up\nz,intent,top_up\n")
    message = refusal("answer s.jsonl --file back.csv")
    assert "line 2" in message and "line 3" not in message and "line 4" in message
    assert message.index("did you mean 'failed_transfer'?") < message.index("to add it")


def test_a_disagreement_names_both_and_overwrites_only_when_asked():
    ask_intents()
    run("answer s.jsonl a intent top_up --by Ana")
    save(back="row,column,answer\na,intent,card lost\nb,intent,top_up\n")
    for line in "--file back.csv", "a intent card_lost":
        message = refusal(f"answer s.jsonl {line} --by Ben")
        assert "Ben says card_lost, but Ana said top_up" in message
    run("answer s.jsonl --file back.csv --by Ben --correct")
    assert answers()["a", "intent"] == "card_lost"
    run("export s.jsonl --history history.csv")
    assert [line["person"] for line in lines_of("history.csv")] == ["Ana", "Ben", "Ben"]
    assert "Ana" in run("inspect s.jsonl").out


def test_names_reach_the_history_and_the_report_from_python_too():
    ask_intents()
    with Session.open("s.jsonl", write=True) as session:
        session.answer("a", "intent", "top_up", by="<Ana>")
        session.answer("b", "intent", "top_up")
        save(back="row,column,answer\nc,intent,top_up\n")
        race_tui.apply_sheet(session, "back.csv", by="<Ana>")
    steps = [(step["by"], step["person"]) for step in state("inspect s.jsonl")["history"]]
    assert steps == [("python", "<Ana>"), ("python", None), ("sheet", "<Ana>")]
    run("export s.jsonl --report report.html")
    assert "3 answers from &lt;Ana&gt; (2), others (1)" in Path("report.html").read_text()
