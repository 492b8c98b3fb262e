"""The options that the skeptic commands share."""

from typing import Annotated

import typer

Labels = Annotated[
    list[str] | None,
    typer.Option(
        "--labels",
        metavar="PREFIX|A,B",
        help="The label columns, by the start of their names or as a list. Default: label.",
    ),
]
Json = Annotated[bool, typer.Option("--json", help="Print one JSON document, with no screen.")]
Text = Annotated[bool, typer.Option("--text", help="Print plain text, with no screen.")]
