"""`race-tui skeptic`: multi-label predictions that say only what the data supports."""

import typer

from race_tui.cli.options.groups import add_commands
from race_tui.cli.skeptic.experiment import experiment
from race_tui.cli.skeptic.predict import predict
from race_tui.cli.skeptic.tree import tree

skeptic = typer.Typer(
    help="Predict several yes-or-no labels, and leave open those that the data cannot decide."
    "\n\nExample: race-tui skeptic predict train.csv new.csv",
    short_help="Predict several yes-or-no labels, cautiously.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)
add_commands(skeptic, tree, predict, experiment)
