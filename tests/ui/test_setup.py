import threading
from functools import partial
from pathlib import Path

import pytest

from race_tui.options.groups import OPTIONS
from race_tui.race import engine
from race_tui.race.settings import Settings
from race_tui.session import prepare
from race_tui.session.session import Session
from race_tui.ui.setup.draft import Draft
from race_tui.ui.setup.preparer import Preparer
from race_tui.ui.setup.screen import setup_screen
from tests.cli.running import MODELS, WELLS, ask_wells, refusal, save, state
from tests.ui.races import browsing, showing

TREES = (("family", "tree"), ("size", "4"))
GOAL = "How many answers, or how sure?"


def setting_up(size=(80, 24), **options):
    return showing(partial(setup_screen, (*TREES, *options.items())), size)


def enter(screen, *texts):
    for text in texts:
        screen.burst(*text, "enter")
        screen.settle()


def command(screen):
    """As More shows it, without the program's name."""
    screen.press("ctrl+o")
    at = screen.lines.index(screen.line_with("The same from a shell"))
    words = " ".join(line.strip("│ ") for line in screen.lines[at + 1 : -2])
    screen.press("escape")
    return words.removeprefix("race-tui ")


def counting(monkeypatch, owner, name):
    calls, original = [], getattr(owner, name)

    def counted(*arguments, **keywords):
        calls.append(name)
        return original(*arguments, **keywords)

    monkeypatch.setattr(owner, name, counted)
    return calls


def test_three_answers_start_a_race_and_the_first_rows_are_in_view():
    save(wells=WELLS)
    with setting_up(save="lab.jsonl") as screen:
        enter(screen, "wel")
        assert "clay|sand|rock" in screen.line_with("020  ")
        enter(screen, "")
        assert "Which column" in screen.text  # The name does not make status the label.
        enter(screen, "stat")
        screen.wait_until(lambda: "about" in screen.line_with("A proof"))
        assert "4 trees on 7 rows" in screen.text and "--" not in screen.text
        assert "should gain" in " ".join(line.strip("│ ") for line in screen.lines)
        enter(screen, "10")
        screen.wait_for("Undominated")
        screen.press("escape")
        assert "Set up a race" not in screen.text
    assert screen.app.last_session().settings == Settings(budget=10)
    session = Session.open("lab.jsonl")
    assert (session.settings, session.table.label_name) == (Settings(budget=10), "status")


def test_a_clearly_named_label_needs_only_enter():
    save(wells=WELLS.replace("soil", "Class").replace("clay|sand|rock", "clay"))
    with setting_up() as screen:
        enter(screen, "wells", "")
        assert command(screen).endswith("--label Class")


def test_more_changes_the_race_which_is_prepared_once_and_the_command_gives_the_same(monkeypatch):
    save(wells=WELLS)
    work = [
        counting(monkeypatch, *each) for each in ((prepare, "train_pool"), (engine, "Knowledge"))
    ]
    with setting_up((140, 40), seed="1") as screen:
        enter(screen, "wells")
        screen.press("ctrl+o")
        enter(screen, "penal", "unsafe=ten")
        assert "needs a number" in screen.text and "--penalty" not in screen.text
        screen.burst(*["backspace"] * 3)
        enter(screen, "10", "done", "status", "more", "confid", "95%", "save", "lab.jsonl", "done")
        shown = command(screen)
        enter(screen, "as stated")
        screen.wait_for("Undominated")
    assert [len(calls) for calls in work] == [1, 1]
    wanted = Settings(confidence=0.95, penalties={"unsafe": 10}, seed=1)
    assert Session.open("lab.jsonl").settings == wanted
    on_screen = state("resume lab.jsonl")
    Path("lab.jsonl").unlink()
    assert state(shown) == on_screen


def test_every_declared_option_is_offered_where_it_applies():
    drafts = [Draft(((key, "f"),), "t.csv", True) for key in ("models", "predictions")]
    assert {name for draft in drafts for name in draft.offered()} >= set(OPTIONS)
    assert not {"thresholds", "only_labels", "blur"} & set(Draft().offered())


def test_f1_is_proposed_when_the_labels_show_a_rare_class():
    rows = [f"{at}..{at + 20},{'ill' if at % 12 == 0 else 'well'}" for at in range(144)]
    save(rare="\n".join(["dose,label", *rows]))
    with setting_up() as screen:
        enter(screen, "rare.csv", "")
        assert "The class ill seems rare" in screen.text
        enter(screen, "")
        assert GOAL in screen.text and "Race by" not in screen.text
        assert command(screen).endswith("--metric f1 --positive ill")


def test_a_table_without_labels_asks_for_predictions_which_may_show_a_rare_class():
    rows = [
        f"r{at},{'spam' if at % 12 == 0 else 'ham'},{'spam' if at % 15 == 0 else 'ham'}"
        for at in range(240)
    ]
    save(votes="\n".join(["id,first,second", *rows]))
    with setting_up() as screen:
        enter(screen, "votes", "none of", "vot")
        assert "2 own models on 240 rows" in screen.text
        assert "Race by the F1 of spam" in screen.text


def test_a_refusal_becomes_a_question_and_an_example_is_edited_first():
    save(lab="id;lead;income;label\n1;ND;12.000;a\n2;3;0-15.000;b\n3;4;95;a\n4;7;30;b\n")
    with setting_up((140, 40)) as screen:
        enter(screen, "lab.csv", "")
        assert "Before it can go on" in screen.text and "--" not in screen.text
        enter(screen, "")  # A bare enter settles nothing.
        enter(screen, "decimal comma", "lead:ND=< limit", "2")
        assert GOAL in screen.text
        assert command(screen).endswith("--decimal , --means 'lead:ND=<2'")


def test_names_stay_text():
    save(odd="[b]id,age [18 30),\x1b[31mcode,[/]\nx,1,7,a\ny,?,8,b\nz,3,7,a\nw,4,8,b\n")
    with setting_up() as screen:
        enter(screen, "odd")
        assert "age [18 30)" in screen.line_with("[b]id  age") and "\x1b" not in screen.text
        enter(screen, "[/]", "more", "row ids", "[b]", "done")
        assert GOAL in screen.text
        assert command(screen).endswith("--label '[/]' --id '[b]id'")


def test_a_stated_option_that_does_not_fit_is_removed_and_a_mended_file_is_read_again():
    save(wells=WELLS)
    with setting_up(ignore="owner") as screen:
        enter(screen, "wells.csv", "status")
        assert "has no column 'owner'" in screen.text
        save(wells=WELLS.replace("soil", "owner"))
        enter(screen, "read again")
        assert GOAL in screen.text
        save(wells=WELLS)
        enter(screen, "more", "done", "ignore", "remove")
        assert GOAL in screen.text


def test_model_files_are_picked_from_a_folder_and_left_out_again():
    Path("lab").mkdir()
    save(**{"lab/wells": WELLS, "lab/models": MODELS, "lab/broken": "model,class\nm,safe\n"})
    with setting_up() as screen:
        screen.click("lab/", times=2)
        screen.click("wells.csv", times=2)
        enter(screen, "status", "more", "model files", "mod", "model files", "add", "bro", "done")
        assert "Before it can go on" in screen.text
        enter(screen, "more", "model files", "remove broken", "done")
        assert "4 own models" in screen.text
        assert command(screen) == "ask lab/wells.csv --label status --models lab/models.csv"


def test_escape_leaves_slow_work_at_once(monkeypatch):
    save(wells=WELLS)
    released, finished = threading.Event(), []

    def slow(table, recipe, progress, **_):
        progress("Training models", 1, 1)
        released.wait(30)
        progress("Training models", 1, 1)
        finished.append(True)

    monkeypatch.setattr(prepare, "train_pool", slow)
    with setting_up() as screen:
        enter(screen, "wells")
        screen.burst(*"status", "enter")
        screen.wait_for("Training models")
        screen.press("escape", settle=False)
        assert "question 2 of 3" in screen.text
        released.set()
        screen.wait_for("Which column")
    assert not finished and screen.app.last_session() is None


def test_the_browser_leads_to_a_simulation_of_a_built_in_table(tmp_path):
    with browsing(tmp_path, (140, 40)) as screen:
        screen.app.call_later(screen.app.screen.open, partial(setup_screen, TREES))
        screen.wait_for("Which table?")
        enter(screen, "nothing.csv")
        assert "nothing.csv" in screen.text and "Read again" in screen.text
        screen.press("escape")
        enter(screen, "iri", "")
        assert command(screen).startswith("simulate iris --family tree")
        screen.press("escape", "escape", "escape")
        assert "Set up a race" not in screen.text


def test_a_start_that_is_refused_loses_no_choice():
    save(wells=WELLS)
    with setting_up(save="s.jsonl") as screen:
        enter(screen, "wells", "status")
        Path("s.jsonl").touch()
        enter(screen, "proof")
        screen.wait_for("already exists")
        enter(screen, "save as", "change", "t.jsonl", "proof")
        screen.wait_for("Undominated")
    assert Session.open("t.jsonl").table.label_name == "status"


@pytest.mark.parametrize(
    ("stated", "left"),
    [
        ("means:a:ND=<1 means:b:ND=<2 means:a:ND=<=3", "--means 'b:ND=<2' --means 'a:ND=<=3'"),
        ("sheet:a sheet:p.xlsx:b sheet:c", "--sheet p.xlsx:b --sheet c"),
        ("ignore:age ignore:sex numbers:age", "--ignore sex --number age"),
        ("predictions:p.csv thresholds:0.3 family:tree", "--family tree"),
        ("metric:f1 positive:ill metric:accuracy", "--metric accuracy"),
    ],
)
def test_a_choice_replaces_only_those_that_it_contradicts(stated, left):
    draft = Draft(data="t.csv")
    for each in stated.split():
        draft = draft.with_text(*each.split(":", 1))
    assert draft.command == f"race-tui ask t.csv {left}"


def test_without_a_terminal_ask_wants_a_table():
    assert "needs a terminal" in refusal("ask --budget 3")
    assert "prints no JSON" in refusal("ask --json")


def test_an_earlier_session_is_picked_and_its_answers_are_counted():
    ask_wells()
    state("answer s.jsonl 020 arsenic 4")
    with setting_up(label="status") as screen:
        enter(screen, "wells")
        screen.press("ctrl+o")
        enter(screen, "reuse", "s.jsonl", "done", "status")
        screen.wait_for("Reused 1 of 1 answer")


def test_saved_sessions_are_not_listed_as_tables():
    ask_wells()
    Path("rows.jsonl").write_text('{"format": "csv", "label": "a"}\n')
    with setting_up() as screen:
        assert "rows.jsonl" in screen.text and "wells.csv" in screen.text
        assert "s.jsonl" not in screen.text.split()


def test_a_doubled_enter_starts_one_race(monkeypatch):
    save(wells=WELLS)
    starts = counting(monkeypatch, Preparer, "start")
    with setting_up(save="s.jsonl") as screen:
        enter(screen, "wells", "status")
        screen.burst("enter", "enter")
        screen.wait_for("Undominated")
        screen.settle()
        assert len(screen.app.screen_stack) == 2
    assert len(starts) == 1
