"""The arguments and options that several commands take."""

from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Any

import typer

from race_tui.cli.options.groups import Takes, flag
from race_tui.options.declaring import Options, declared, option
from race_tui.options.parsers import OneOf, whole
from race_tui.options.reading import ReadOptions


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


# Of the skeptic commands.
LABELS = flag(
    (),
    "PREFIX|A,B|FILE.xml",
    "The label columns: the start of their names, a list, or a Mulan file. Default: "
    "those that an ARFF file declares, or else those that start with label.",
)
LOSS = flag(
    "hamming",
    "NAME",
    "What counts: each wrong label, each pair of labels in the wrong order, or F1.",
    OneOf("hamming", "ranking", "f1"),
)
Reading = Annotated[
    ReadOptions, Takes(without=("label", "limits", "classes", "unlabelled", "group"))
]
JSON: Any = declared(OutputOptions)["json"]
TEXT = flag(False, None, "Print plain text, with no screen.")
