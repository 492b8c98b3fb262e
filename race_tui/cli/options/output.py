"""The options that shape what a command prints."""

from dataclasses import dataclass
from typing import Annotated

from race_tui.cli.options.groups import Takes
from race_tui.options.declaring import Options, option
from race_tui.options.parsers import whole


@dataclass(frozen=True)
class OutputOptions(Options):
    """How to print a race's state."""

    heading = "Options"

    json: bool = option(False, "JSON", None, "Print one JSON document, with no screen.")
    top: int = option(20, "Top", "N", "How many questions to list; 0 for all.", whole())
    pairs: bool = option(False, "Pairs", None, "Add the pairwise bounds to the JSON.")


JsonOption = Annotated[OutputOptions, Takes(only=("json",))]
