import os
import pty
import select
import signal
import subprocess
import sys
import threading
import time
from functools import partial
from typing import ClassVar

import pytest
from textual.binding import Binding

from race_tui.support.errors import InputError
from race_tui.support.text_table import fit
from race_tui.ui.dialogs import ChoiceDialog
from race_tui.ui.shell import ShellApp, run_app
from race_tui.ui.task import EngineThread, Task
from race_tui.ui.widgets.key_footer import KeyFooter
from race_tui.ui.widgets.line_list import LineList
from race_tui.ui.widgets.spans import Span
from tests.ui.driving import driving

AWKWARD_NAMES = ["age [18, 30)", "[Age]", "\x1b[31mred", "年齢" * 60]


class Names(LineList):
    drawn = 0

    def lines(self, shown, width):
        self.drawn += len(shown)
        yield [Span("name", "muted")]
        for index in shown:
            name = AWKWARD_NAMES[index] if index < len(AWKWARD_NAMES) else f"item {index}"
            yield [Span(fit(name, width - 4)), Span(" end", "good")]


class Sample(ShellApp):
    TERMS: ClassVar = {"Regret": "How far [a, b) is from the best."}
    BINDINGS: ClassVar = [
        Binding("b", "bad_input", "bad", tooltip="Read a bad file"),
        Binding("c", "crash", "crash"),
        Binding("n", "never", "never"),
    ]

    def compose(self):
        yield Names(classes="panel")
        yield KeyFooter()

    def on_mount(self):
        Task(self).run(lambda progress: 100_000, self.query_one(Names).set_count)

    def check_action(self, action, parameters):
        return action != "never"

    def action_bad_input(self):
        def read(progress):
            raise InputError("row 3 is bad")

        Task(self).run(read, print)

    def action_crash(self):
        private_row = "patient " + "seventeen"
        raise RuntimeError(len(private_row))


@pytest.mark.parametrize("no_color", [False, True])
def test_a_list_draws_users_text_as_text_and_only_what_is_visible(monkeypatch, no_color):
    if no_color:
        monkeypatch.setenv("NO_COLOR", "1")
    with driving(Sample()) as screen:
        assert "▸age [18, 30)" in screen.text
        assert "[Age]" in screen.text
        assert "\x1b" not in screen.text
        assert "… end" in screen.line_with("年齢")
        screen.press("f2", "end", "up")
        assert "▸item 99998" in screen.text
        assert "name" in screen.lines[1]
        assert screen.app.query_one(Names).drawn < 500


def test_the_mouse_moves_the_cursor_and_a_double_click_chooses():
    picks = []
    with driving(Sample()) as screen:
        screen.press("pagedown", "pagedown")
        screen.click("item 30")
        assert "▸item 30" in screen.text
        entries = {name: partial(picks.append, name) for name in ("first", "second")}
        screen.app.call_later(lambda: screen.app.push_screen(ChoiceDialog("Which?", entries)))
        screen.wait_for("second")
        screen.click("type to filter", times=2)
        screen.click("second")
        assert not picks
        screen.click("second", times=2)
        assert picks == ["second"]


def test_help_has_the_terms_and_then_the_keys_that_apply():
    with driving(Sample()) as screen:
        screen.wait_for("? help b bad c crash")
        screen.click("? help")
        assert "How far [a, b) is" in screen.lines[1]
        assert "Read a bad file" in screen.line_with(" b ")
        assert "never" not in screen.text
        screen.press("escape")
        assert "item 5" in screen.text


@pytest.mark.parametrize(
    ("cursor", "keys", "chosen"),
    [
        (0, ["enter"], [0]),
        (None, ["enter"], []),
        (None, ["down", "enter"], [0]),
        (None, [*"age", "enter"], [3]),
        (2, [*"age", "down", "enter"], [1]),
        (0, [*"zz", "enter"], []),
    ],
)
def test_a_choice_narrows_as_one_types(cursor, keys, chosen):
    picks, names = [], ["stage", "age [18, 30)", "height", "Age"]
    with driving(Sample()) as screen:
        acts = {name: partial(picks.append, at) for at, name in enumerate(names)}
        dialog = partial(ChoiceDialog, "Which?", acts, cursor=cursor)
        screen.app.call_later(lambda: screen.app.push_screen(dialog()))
        screen.wait_for("Which?")
        screen.burst(*keys)
        screen.settle()
        assert picks == chosen


def test_a_small_terminal_gets_a_notice_until_it_grows():
    with driving(Sample(), size=(30, 8)) as screen:
        assert "too small" in screen.text
        screen.resize(80, 24)
        assert "item 5" in screen.text
        screen.resize(4, 2)
        screen.resize(40, 24)
        assert "too small" in screen.text


def test_jobs_run_in_order():
    engine, inbox, gate, done = EngineThread(print), [], threading.Event(), threading.Event()
    engine.submit(lambda: gate.wait() and inbox.append("first"))
    for name in ("second", "third"):
        engine.submit(partial(inbox.append, name))
    engine.submit(done.set)
    gate.set()
    assert done.wait(10)
    engine.close()
    assert inbox == ["first", "second", "third"]


def test_closing_stops_long_work_but_finishes_saves():
    saved, started = [], threading.Event()

    def endless(progress):
        started.set()
        while True:
            progress("training", 0, 1)

    with driving(app := Sample()) as screen:
        screen.app.call_later(lambda: Task(app).run(endless, saved.append))
        screen.wait_until(started.is_set)
        app.engine.submit(lambda: saved.append("redraw"))
        app.engine.submit(lambda: saved.append("answer"), must_finish=True)
    assert saved == ["answer"]


def test_a_failure_drops_the_later_jobs():
    engine, saved = EngineThread((failures := []).append), []
    engine.submit(lambda: 1 / 0)
    engine.submit(lambda: saved.append("answer"), must_finish=True)
    while engine.busy:
        time.sleep(0.01)
    engine.close()
    assert not saved and [type(each) for each in failures] == [ZeroDivisionError]


def test_the_screen_refuses_to_run_without_a_terminal():
    with pytest.raises(InputError, match="terminal"):
        run_app(Sample())


def run_in_terminal(act):
    """The exit status and output of the sample app, once `act` has been done to it."""
    ours, theirs = pty.openpty()
    script = "from tests.ui.test_shell import *; run_app(Sample())"
    size = {"COLUMNS": "80", "LINES": "24"}
    with subprocess.Popen(
        [sys.executable, "-c", script],
        stdin=theirs,
        stdout=theirs,
        stderr=theirs,
        env=os.environ | size | {"PYTHONPATH": os.pathsep.join(sys.path)},
    ) as process:
        os.close(theirs)
        output, acted = b"", False
        try:
            while select.select([ours], [], [], 30)[0] and (chunk := os.read(ours, 65536)):
                output += chunk
                if not acted and b"item 5" in output:
                    acted = True
                    act(process, ours)
        except OSError:  # Linux reports the other end's closing as an error.
            process.wait(30)
        finally:
            process.kill()
            os.close(ours)
    assert b"\x1b[?1049l" in output, "the terminal was not restored"
    return process.returncode, output.decode()


def test_ctrl_c_quits():
    assert run_in_terminal(lambda process, keys: os.write(keys, b"\x03"))[0] == 0


def test_a_signal_restores_the_terminal():
    assert run_in_terminal(lambda process, keys: process.terminate())[0] == 128 + signal.SIGTERM


def test_a_crash_exits_with_1_and_shows_no_locals():
    status, output = run_in_terminal(lambda process, keys: os.write(keys, b"c"))
    assert status == 1
    assert "RuntimeError" in output
    assert "patient seventeen" not in output


def test_an_error_in_background_work_ends_the_app_and_is_raised_again():
    with pytest.raises(InputError, match="row 3"), driving(Sample()) as screen:
        screen.press("b")
        screen.wait_until(lambda: not screen.app.is_running)
