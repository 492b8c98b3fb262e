"""The options that the skeptic commands share."""

from typing import Annotated, Any

from race_tui.cli.options.arguments import OutputOptions
from race_tui.cli.options.groups import Takes, flag
from race_tui.options.declaring import declared
from race_tui.options.parsers import OneOf
from race_tui.options.reading import ReadOptions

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
