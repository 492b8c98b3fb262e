"""The `race-tui` command."""

import io
import sys
from typing import Annotated

import typer

from race_tui.cli.commands import check, continuing, experiment, looking, results, start
from race_tui.cli.output import say, tell
from race_tui.cli.skeptic import app as skeptic
from race_tui.session.flags import as_flag
from race_tui.support.errors import InputError

app = typer.Typer(pretty_exceptions_enable=False, add_completion=False, rich_markup_mode=None)


@app.callback(invoke_without_command=True)
def demo(
    ctx: typer.Context,
    version: Annotated[bool, typer.Option("--version", help="Print the version.")] = False,
) -> None:
    """Race classifiers on imprecise data, asking only what it takes to prove the winner.

    With no command, it opens a demo: a simulated race of 100 SVMs on the breast-cancer data.

    Example: race-tui ask wells.csv --label status
    """
    if version:
        from importlib import metadata

        say(f"race-tui {metadata.version('race-tui')}")
        raise typer.Exit
    if ctx.invoked_subcommand is None:
        start.start_race({"data": "breast-cancer"}, simulated=True)


app.command()(start.simulate)
app.command()(start.ask)
app.command()(check.check)
app.command()(continuing.resume)
# A value such as -3.5 is an answer, not an option.
app.command(context_settings={"ignore_unknown_options": True})(continuing.answer)
app.command()(continuing.undo)
app.command()(looking.replay)
app.command()(continuing.branch)
app.command()(looking.inspect)
app.command()(looking.compare)
app.command()(results.export)
app.command()(results.predict)
app.command()(experiment.experiment)
app.add_typer(skeptic.app, name="skeptic")


def main() -> None:
    # A stream that the caller closed, as with 2>&-, is None.
    for stream in ("stdin", "stdout", "stderr"):
        if getattr(sys, stream) is None:
            setattr(sys, stream, io.StringIO())
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        app(prog_name="race-tui")
    except InputError as error:
        tell(f"race-tui: {error.text(as_flag)}")
        sys.exit(2)
    except OSError as error:
        tell(f"race-tui: {error}")
        sys.exit(1)
