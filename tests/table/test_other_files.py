"""Encodings, weights, and the options that reach the files beside a table."""

from pathlib import Path

import pytest

from race_tui.table.options import ReadOptions
from race_tui.table.read import read_table
from tests.cli.running import MODELS, WELLS, ask_wells, refusal, run, save, state

MAILS = "id,label\n1,spam\n2,ham\n3,\n4,\n"
ARFF = "@relation r\n@attribute x real\n@attribute class {a,b}\n@data\n1,a,{%s}\n2,b\n"


@pytest.fixture(autouse=True)
def _own_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def names(line):
    return {model["name"] for model in state(line)["models"]}


@pytest.mark.parametrize(
    ("encoding", "text"),
    [
        ("cp1251", "возраст;класс\n23 ± 1;здоров\n4;болен\n"),
        ("shift_jis", "年齢,都市,結果\n23,東京,陽性\n45,大阪,陰性\n"),
        ("cp1250", "wiek;miasto;wynik\n23;Łódź;zdrowy\n45;Kraków;chorą\n31;Gdańsk;zdrowy\n"),
        ("cp1252", "price,label\n£5,a\n£7,b\n"),
        ("cp1252", "x,label\n" + "5±0.2,réussi\n3±1,b\n" * 50),
    ],
    ids=["Russian", "Japanese", "Polish", "pounds", "tolerances"],
)
def test_an_older_encoding_reads_as_unicode_does(encoding, text):
    def seen(name):
        Path("t.csv").write_bytes(text.encode(name))
        reading = read_table("t.csv")
        return reading.header, reading.table.classes, list(map(type, reading.table.columns))

    assert seen(encoding) == seen("utf-8")


def test_unequal_instance_weights_are_refused_until_they_are_ignored():
    Path("equal.arff").write_text(ARFF % "1.0")
    Path("unequal.arff").write_text(ARFF % "5")
    assert state("check equal.arff")["rows"] == 2
    assert "--ignore 'instance weights'" in refusal("check unequal.arff")
    assert state("check unequal.arff --ignore 'instance weights'")["label"] == "class"


def test_a_refusal_of_the_predictions_names_an_option_that_reaches_them():
    save(mails=MAILS, p="id,a,b\n1,spam,ham\n2,ham,ham\nrun again\n3,ham,spam\n4,ham,ham\n")
    line = "ask mails.csv --predictions p.csv"
    assert "--skip-rows p.csv:4 " in refusal(line)
    assert "'q.csv' is not a file of" in refusal(f"{line} --skip-rows q.csv:4")
    assert names(f"{line} --skip-rows p.csv:4") == {"a", "b"}


def test_the_stated_encoding_holds_for_other_files_unless_they_are_unicode():
    text = "id,é,b\n1,spam,ham\n2,ham,ham\n3,ham,spam\n4,ham,ham\n"
    save(mails=MAILS, unicode=text)
    Path("mac.csv").write_bytes(text.encode("mac_roman"))
    for file in ("mac.csv", "unicode.csv"):
        assert names(f"ask mails.csv --predictions {file} --encoding mac_roman") == {"é", "b"}


def test_models_and_the_truth_have_their_own_delimiters():
    save(wells=WELLS, models=MODELS.replace(",", ":"), mails=MAILS)
    assert len(names("ask wells.csv --models models.csv --delimiter models.csv::")) == 4
    save(p="a,b\nspam,spam\nham,ham\nham,spam\nham,spam\n")
    save(truth="id~label\n1~spam\n2~ham\n3~spam\n4~spam\n")
    line = "simulate mails.csv --predictions p.csv --truth truth.csv --delimiter truth.csv:~"
    assert state(line)["leader"] == "b"


def test_a_sheet_takes_the_options_on_its_layout():
    ask_wells()
    save(back="row~column~answer\nfrom the lab\n007~arsenic~3\n")
    line = "answer s.jsonl --file back.csv --delimiter '~' --skip-rows 2 --json"
    assert "Saved 1 answer" in run(line).err


def test_a_code_for_unknown_on_a_sheet_is_no_answer():
    ask_wells()
    save(back="row,column,answer\n030,depth,-9999\n")
    assert "code for unknown" in refusal("answer s.jsonl --file back.csv")
    assert "Saved 1 answer" in run("answer s.jsonl --file back.csv --correct --json").err


def test_options_for_a_file_are_kept_apart_from_the_tables():
    typed = [("sheet", "Data"), ("sheet", "C:/p.xlsx:Run 2"), ("delimiter", "p.csv::")]
    options = ReadOptions()
    for field, text in typed:
        options = options.with_text(field, text)
    assert (options.sheet, options.delimiter) == ("Data", None)
    assert options.other_files == (("C:/p.xlsx", "sheet", "Run 2"), ("p.csv", "delimiter", ":"))
