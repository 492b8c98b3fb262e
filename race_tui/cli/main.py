"""The `race-tui` command."""

import errno
import io
import os
import sys
from pathlib import Path
from typing import Annotated, Any

import typer
from typer.core import TyperGroup

from race_tui.cli.commands.answering import answer, undo
from race_tui.cli.commands.check import check
from race_tui.cli.commands.experiment import experiment
from race_tui.cli.commands.export import export
from race_tui.cli.commands.looking import compare, inspect, replay
from race_tui.cli.commands.predict import predict
from race_tui.cli.commands.starting import ask, branch, resume, simulate
from race_tui.cli.options.groups import add_commands
from race_tui.cli.output import has_terminal, say, tell
from race_tui.cli.sessions import run_demo
from race_tui.cli.skeptic.experiment import experiment as label_experiment
from race_tui.cli.skeptic.predict import predict as predict_labels
from race_tui.cli.skeptic.tree import tree
from race_tui.session.flags import as_flag
from race_tui.support.errors import InputError

app = typer.Typer(pretty_exceptions_enable=False, add_completion=False, rich_markup_mode=None)


@app.callback(invoke_without_command=True)
def demo(
    ctx: typer.Context,
    version: Annotated[bool, typer.Option("--version", help="Print the version.")] = False,
    save: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Keep the demo's session here.")
    ] = None,
) -> None:
    """Find the best classifier for a table with blanks, ranges or missing labels.

    The models race, and you are asked only about the cells that decide between them.

    With no command, it opens a demo: a simulated race of 10 classifiers of wines.

    Example: race-tui ask wells.csv --label status
    """
    if version:
        from importlib import metadata

        say(f"race-tui {metadata.version('race-tui')}")
        raise typer.Exit
    if ctx.invoked_subcommand is None:
        run_demo(save)
    elif save is not None:
        raise InputError(f"put --save after the command: race-tui {ctx.invoked_subcommand} --save")


add_commands(app, ask, simulate, check, resume)
# A value such as -3.5 is an answer, not an option.
add_commands(app, answer, context_settings={"ignore_unknown_options": True})
add_commands(app, undo, inspect, replay, branch, compare, export, predict, experiment)


class _PredictsByDefault(TyperGroup):
    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        if not args or args[0] not in (*self.commands, *ctx.help_option_names):
            args = ["predict", *args]
        return super().parse_args(ctx, args)


skeptic = typer.Typer(
    cls=_PredictsByDefault,
    help="Predict several yes-or-no labels, and leave open those that the data cannot decide."
    "\n\nThe command is predict unless another is named. With no file, it opens a demo."
    "\n\nExample: race-tui skeptic songs.csv",
    short_help="Predict several yes-or-no labels, cautiously.",
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)
add_commands(skeptic, tree, predict_labels, label_experiment)
app.add_typer(skeptic, name="skeptic")


def main() -> None:
    # Read when NumPy and SciPy load. support/threads.py gives the reason.
    for variable in ("OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "OMP_NUM_THREADS"):
        os.environ.setdefault(variable, "1")
    # A stream that the caller closed, as with 2>&-, is None.
    for stream in ("stdin", "stdout", "stderr"):
        if getattr(sys, stream) is None:
            setattr(sys, stream, io.StringIO())
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        if sys.argv[1:] or not has_terminal():
            app(prog_name="race-tui")
        else:  # Parsing imports pydantic, which would hold up the first frame.
            run_demo(None)
    except InputError as error:
        tell(f"race-tui: {error.text(as_flag)}")
        sys.exit(2)
    except OSError as error:
        tell(f"race-tui: {error}")
        sys.exit(2 if error.errno == errno.ENAMETOOLONG else 1)
