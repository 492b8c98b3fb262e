"""The manual's commands and code run, its links lead somewhere, and its lists are whole."""

import os
import re
import shlex
import subprocess
import sys
from pathlib import Path

import pytest
import typer

from race_tui.cli.main import app

ROOT = Path(__file__).parents[1]
PAGES = sorted((ROOT / "docs").rglob("*.md"))
ALL_PAGES = [ROOT / "README.md", ROOT / "CHANGELOG.md", *PAGES]
BLOCK = re.compile(r'^```(\w+)(?: title="(.+?)")?\n(.*?)^```$', re.MULTILINE | re.DOTALL)


def text_of(page):
    return page.read_text(encoding="utf-8")


def commands(command=None, path=()):
    command = command or typer.main.get_command(app)
    yield path, command
    for name, inner in getattr(command, "commands", {}).items():
        yield from commands(inner, (*path, name))


@pytest.mark.parametrize(
    "page",
    [page for page in PAGES if re.search("^```(sh|python)", text_of(page), re.MULTILINE)],
    ids=lambda page: page.stem,
)
def test_the_blocks_of_a_page_run_in_order(page):
    prelude = f'set -e; race-tui() {{ {shlex.quote(sys.executable)} -m race_tui "$@"; }}\n'
    for language, title, body in BLOCK.findall(text_of(page)):
        if title:
            Path(title).write_text(body, encoding="utf-8")
        elif language in ("sh", "python"):
            call = (
                ["bash", "-c", prelude + body] if language == "sh" else [sys.executable, "-c", body]
            )
            done = subprocess.run(
                call,
                stdin=subprocess.DEVNULL,
                capture_output=True,
                text=True,
                env=os.environ | {"PYTHONPATH": str(ROOT)},
                check=False,
            )
            assert done.returncode == 0, f"{body}\n{done.stderr}"


@pytest.mark.parametrize("page", ALL_PAGES, ids=lambda page: page.stem)
def test_commands_that_are_only_shown_use_options_that_exist(page):
    known = dict(commands())
    for line in re.findall(r"(?:^|`)race-tui ([a-z][^`\n]*)", text_of(page), re.MULTILINE):
        words = line.split()
        path = tuple(words[:2]) if tuple(words[:2]) in known else tuple(words[:1])
        if path in known:
            options = {name for p in known[path].params for name in (*p.opts, *p.secondary_opts)}
            assert {word for word in words if word.startswith("--")} <= options | {"--help"}, line


@pytest.mark.parametrize("page", ALL_PAGES, ids=lambda page: page.stem)
def test_links_lead_to_a_file_and_a_heading(page):
    for name, anchor in re.findall(
        r"\]\((?!http)([^)#]*)#?([^)]*)\)", BLOCK.sub("", text_of(page))
    ):
        target = page.parent / name if name else page
        assert target.exists(), name
        if anchor:
            headings = re.findall("^#+ (.*)", text_of(target), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", h).lower().replace(" ", "-") for h in headings]


def test_the_readme_lists_every_page():
    assert [page.name for page in PAGES if page.name not in text_of(ROOT / "README.md")] == []


def test_every_command_has_an_example_and_every_option_is_in_the_manual():
    manual = "".join(map(text_of, PAGES))
    for path, command in commands():
        assert "race-tui" in f"{command.help} {command.epilog}".partition("Example")[2], path
        options = [name for p in command.params for name in p.opts if name.startswith("--")]
        assert [name for name in options if name not in manual] == [], path
