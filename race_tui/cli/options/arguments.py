"""The arguments and options that several commands take."""

from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Any

import typer

from race_tui.cli.options.groups import Takes, flag
from race_tui.options.declaring import Options, option
from race_tui.options.parsers import whole


def _located(given: Path | None) -> Path | None:
    # A path needs no search, and so none of the imports that would hold up the first frame.
    if given is None or given.suffix == ".jsonl":
        return given
    from race_tui.session.storage.paths import located

    return located(given)


def session_argument(metavar: str, help_text: str = "A session's file, or its name.") -> Any:
    return typer.Argument(metavar=metavar, help=help_text, callback=_located)


DATA_HELP = "A file, openml:ID, or breast-cancer, wine, iris or digits."

Data = Annotated[str, typer.Argument(metavar="DATA", help=DATA_HELP)]
SessionFile = Annotated[Path, session_argument("SESSION")]
STEP = flag(None, "N", "The race after N answers. Default: the last.", whole())
RETRAIN = flag(False, None, "Use a model retrained on the answers, not the winner.")


@dataclass(frozen=True)
class OutputOptions(Options):
    """How to print a race's state."""

    heading = "Options"

    json: bool = option(False, "JSON", None, "Print one JSON document, with no screen.")
    top: int = option(20, "Top", "N", "How many questions to list; 0 for all.", whole())
    pairs: bool = option(False, "Pairs", None, "Add the pairwise bounds to the JSON.")


JsonOption = Annotated[OutputOptions, Takes(only=("json",))]
