import errno
import json
import os
import resource
import signal
import subprocess
import sys
import time
from pathlib import Path

import msgspec
import numpy as np
import pytest

from race_tui.models.boxes import Layout
from race_tui.race.settings import Settings
from race_tui.session.problem import Problem
from race_tui.session.session import Session
from race_tui.session.storage import log
from race_tui.support.errors import InputError, SaveError
from tests.cli.running import PROGRAM, ask_wells, attempt, cells, refusal, run, state
from tests.making import pool_of, random_linear, random_problem

SESSION = Path("s.jsonl")

CONFIRMING = """
import signal
from race_tui import Session
with Session.open("s.jsonl", write=True) as session:
    for _ in range(4):
        session.ask_truth()
        print(session.race.step, flush=True)
    signal.pause()
"""


def simulation(path, rows, strategy="regret"):
    rng = np.random.default_rng(3)
    table, truth = random_problem(rng, rows)
    pool = pool_of(table, [random_linear(rng, Layout.of(table), False) for _ in range(12)])
    return Session.create(Problem(table, pool, truth=truth), Settings(strategy), path)


def answered():
    ask_wells()
    run("answer s.jsonl 007 arsenic 3")
    run("answer s.jsonl 030 depth 40")
    return SESSION.read_bytes()


def test_kill_loses_no_confirmed_answer_and_changes_no_later_question():
    simulation("unbroken.jsonl", 50).close()
    run("resume unbroken.jsonl")
    simulation(SESSION, 50).close()
    for answers, pause in ((1, 0), (2, 0.002), (1, 0.007)):
        with subprocess.Popen([sys.executable, "-c", CONFIRMING], stdout=subprocess.PIPE) as child:
            confirmed = [child.stdout.readline() for _ in range(answers)]
            time.sleep(pause)
            child.kill()
            confirmed += child.stdout.readlines()
        assert child.returncode == -signal.SIGKILL
        assert Session.open(SESSION).race.step - int(confirmed[-1]) in (0, 1)
    assert state("inspect s.jsonl")["status"] == "running"
    run("resume s.jsonl")
    resumed, unbroken = state("inspect s.jsonl"), state("inspect unbroken.jsonl")
    assert cells(resumed["history"]) == cells(unbroken["history"])
    assert resumed["models"] == unbroken["models"]


def test_ctrl_c_says_how_to_go_on_and_leaves_no_lock():
    simulation(SESSION, 600, "random").close()
    size = SESSION.stat().st_size
    with subprocess.Popen(
        [*PROGRAM, "resume", "s.jsonl", "--json"],
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        text=True,
        # A test run in the background would pass on its own deafness to Ctrl+C.
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as child:
        while SESSION.stat().st_size < size + 1000 and child.poll() is None:
            time.sleep(0.005)
        child.send_signal(signal.SIGINT)
        out, err = child.communicate()
    assert (child.returncode, out) == (130, "")
    assert err.strip().endswith("race-tui resume s.jsonl")
    assert list(Path().iterdir()) == [SESSION]
    assert Session.open(SESSION).race.step > 1


def test_an_interrupted_change_closes_the_session():
    before = answered()
    with Session.open(SESSION, write=True) as session:
        with pytest.raises(KeyboardInterrupt), session.all_or_nothing():
            session.answer("040", "status", "safe")
            raise KeyboardInterrupt
        with pytest.raises(InputError, match="closed"):
            session.undo()
    assert SESSION.read_bytes() == before


def test_a_last_line_torn_at_any_byte_is_dropped_with_a_notice():
    whole = answered()
    start = whole.rindex(b"\n", 0, -1) + 1
    for end in range(start + 1, len(whole) - 1):
        SESSION.write_bytes(whole[:end])
        found = log.Log(SESSION)
        assert (len(found.lines), found.tail) == (2, whole[start - 1 : end])
    ended = run("inspect s.jsonl --json")
    assert "line 3" in ended.err and json.loads(ended.out)["step"] == 1
    assert SESSION.read_bytes() == whole[:-2]
    assert state("answer s.jsonl 030 depth 5")["step"] == 2
    assert run("inspect s.jsonl").err == ""


@pytest.mark.parametrize(
    "saved_again",
    [bytes.rstrip, lambda data: data.replace(b"\n", b"\r\n"), lambda data: data + b"\n\n"],
)
def test_other_line_ends_lose_nothing(saved_again):
    SESSION.write_bytes(saved_again(answered()))
    run("answer s.jsonl 040 status safe")
    assert state("inspect s.jsonl")["step"] == 3


@pytest.mark.parametrize(
    ("damage", "line"),
    [
        (lambda lines: [lines[0].replace(b"strict", b"strikt"), *lines[1:]], 1),
        (lambda lines: [lines[0][:200]], 1),
        (lambda lines: [], 1),
        (lambda lines: [lines[0], b"\xff\x00\n", lines[2]], 2),
        (lambda lines: [lines[0], lines[2]], 2),
        (lambda lines: [*lines[:2], lines[2].replace(b"40.0", b"41.0")], 3),
        (lambda lines: [*lines, lines[2]], 4),
    ],
)
def test_other_damage_is_named_by_line_and_left_alone(damage, line):
    SESSION.write_bytes(b"".join(damage(answered().splitlines(keepends=True))))
    for command in ("inspect", "resume", "undo"):
        assert f"s.jsonl, line {line}:" in refusal(f"{command} s.jsonl")


def test_a_newer_format_asks_for_an_upgrade():
    SESSION.write_bytes(answered().replace(b'"version":3', b'"version":4'))
    assert "line 1: the session has format version 4" in refusal("resume s.jsonl")


def test_a_second_writer_is_refused_while_readers_work():
    answered()
    Path("link.jsonl").symlink_to(SESSION)
    with Session.open(SESSION, write=True) as session:
        other = subprocess.run([*PROGRAM, "undo", "link.jsonl"], capture_output=True, text=True)
        assert other.returncode == 2 and "only one may write" in other.stderr
        assert "only one may write" in refusal("resume s.jsonl")
        session.undo()
        assert state("inspect s.jsonl")["step"] == 1
        run("replay s.jsonl")
        run("export s.jsonl --history history.csv")
    assert state("undo s.jsonl")["step"] == 0
    assert not list(Path().glob(".*"))


def test_a_writer_that_got_past_the_lock_is_not_overwritten():
    answered()
    os.link(SESSION, "twin.jsonl")
    with Session.open(SESSION, write=True) as session:
        run("answer twin.jsonl 040 status safe")
        with pytest.raises(SaveError, match="something else has changed"):
            session.undo()
    assert state("inspect s.jsonl")["step"] == 3


def test_a_deleted_file_is_noticed():
    answered()
    with Session.open(SESSION, write=True) as session:
        SESSION.unlink()
        with pytest.raises(SaveError, match="not saved"):
            session.undo()
        assert session.race.step == 2


def test_a_full_disk_saves_nothing_and_the_answer_can_be_given_again():
    before = answered()
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (len(before) + 50, limits[1]))
    try:
        ended = attempt("answer s.jsonl 040 status safe --json")
        session = Session.open(SESSION, write=True)
        with pytest.raises(SaveError):
            session.answer("040", "status", "safe")
        resource.setrlimit(resource.RLIMIT_FSIZE, (500, limits[1]))
        started = attempt("ask wells.csv --models models.csv --save new.jsonl")
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
    assert (ended.status, ended.out) == (1, "") and ended.err.startswith("race-tui: not saved")
    assert (session.race.step, len(session.logbook.entries), SESSION.read_bytes()) == (2, 2, before)
    with session:
        session.answer("040", "status", "safe")
    assert state("inspect s.jsonl")["step"] == 3
    assert started.status == 1
    assert {path.name for path in Path().iterdir()} == {"s.jsonl", "wells.csv", "models.csv"}


def test_an_answer_that_does_not_reach_the_disk_is_not_confirmed(monkeypatch):
    before = answered()

    def fail(file):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(os, "fsync", fail)
    ended = attempt("answer s.jsonl 040 status safe")
    assert ended == (1, "", "race-tui: not saved: s.jsonl: No space left on device\n")
    assert SESSION.read_bytes() == before


def test_a_read_only_folder_is_reported_and_can_be_read(monkeypatch):
    before, real_open = answered(), os.open

    def read_only(path, flags, *more, **options):
        if flags & (os.O_WRONLY | os.O_RDWR):
            raise OSError(errno.EROFS, "Read-only file system")
        return real_open(path, flags, *more, **options)

    monkeypatch.setattr(os, "open", read_only)
    ended = attempt("answer s.jsonl 040 status safe")
    cause = "s.jsonl cannot be written: Read-only file system"
    assert ended == (1, "", f"race-tui: not saved: {cause}\n")
    assert state("inspect s.jsonl")["step"] == 2
    assert SESSION.read_bytes() == before


def test_damaged_files_do_not_break_the_listing():
    Path("cut.jsonl").write_bytes(answered().replace(b"arsenic", b"arsenal"))
    Path("foreign.jsonl").write_text('{"text": "hello"}\n')
    Path("folder.jsonl").mkdir()
    first, *others = state("inspect .")["sessions"]
    assert (first["session"], first["step"], first["status"]) == ("s.jsonl", 2, "running")
    assert [entry["status"] for entry in others] == ["damaged"] * 3
    assert "cut.jsonl, line 1" in run("inspect .").out


def test_a_session_needs_neither_its_files_nor_scikit_learn():
    answered()
    run("ask wells.csv --family tree --pool-size 5 --save trees.jsonl")
    expected = state("inspect trees.jsonl")
    for path in Path().glob("*.csv"):
        path.unlink()
    script = """
import sys
sys.modules["sklearn"] = None
from race_tui.cli.main import app
for line in ("answer s.jsonl 040 status safe", "replay s.jsonl", "inspect trees.jsonl --json"):
    app(line.split(), standalone_mode=False)
"""
    child = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    assert child.returncode == 0, child.stderr
    assert json.loads(child.stdout.splitlines()[-1]) == expected


def rewritten(change):
    """The session with its header changed, and with checks that fit."""
    header, *events = (json.loads(line) for line in SESSION.read_bytes().splitlines())
    change(header)
    for record in (header, *events):
        del record["check"]
    SESSION.write_bytes(log._lines([header, *events], 0)[0])


@pytest.mark.parametrize(
    "values",
    [
        {"strategy": ["regret"]},
        {"strategy": "none such"},
        {"budget": -1},
        {"costs": {"depth": "dear"}},
        {"penalties": [["safe"]]},
        {"penalties": {"safe": 2}},
        {"against": 3},
        {"random_labels": "yes"},
        {"seed": [1]},
    ],
)
def test_impossible_settings_are_named_as_damage(values):
    answered()
    rewritten(lambda header: header["settings"].update(values))
    assert "s.jsonl, line 1: the session is damaged" in refusal("inspect s.jsonl")
    run("inspect .")


@pytest.mark.parametrize("recipe", [{"family": [1]}, {"size": 0}, {"seed": "x"}, [3]])
def test_an_impossible_recipe_is_named_as_damage(recipe):
    answered()
    rewritten(lambda header: header.update(recipe=recipe))
    assert "s.jsonl, line 1: the session is damaged" in refusal("inspect s.jsonl")


def test_a_line_nested_too_deeply_is_named_as_damage():
    header, first, _ = (json.loads(line) for line in answered().splitlines())
    first["extra"] = msgspec.Raw(b"[" * 100_000 + b"]" * 100_000)
    del header["check"], first["check"]
    SESSION.write_bytes(log._lines([header, first], 0)[0])
    assert "s.jsonl, line 2: the session is damaged" in refusal("inspect s.jsonl")


def test_a_name_from_python_is_cleaned_as_the_commands_is():
    ask_wells()
    run("answer s.jsonl 007 arsenic 3 --by ' Ana\x1b[2J\nB '")
    with Session.open(SESSION, write=True) as session:
        session.answer("030", "depth", 40, by=" Ana\x1b[2J\nB ")
        session.skip("040", "status", by=" ")
    people = [entry.person for entry in Session.open(SESSION).logbook.entries]
    assert people == ["Ana\ufffd[2J B", "Ana\ufffd[2J B", None]
