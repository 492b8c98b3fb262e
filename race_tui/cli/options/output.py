"""The options that shape what a command prints."""

from dataclasses import dataclass
from typing import Annotated

from race_tui.cli.options.groups import Help, Only, OptionGroup


@dataclass(frozen=True)
class OutputOptions(OptionGroup):
    """How to print a race's state."""

    heading = "Options"

    json: Annotated[bool, Help(None, "Print one JSON document, with no screen.")] = False
    top: Annotated[int, Help("N", "How many questions to list; 0 for all.", minimum=0)] = 20
    pairs: Annotated[bool, Help(None, "Add the pairwise bounds to the JSON.")] = False


JsonOption = Annotated[OutputOptions, Only("json")]
