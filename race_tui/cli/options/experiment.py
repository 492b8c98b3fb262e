"""The options that both experiment commands take. Each command gives its own defaults."""

from pathlib import Path
from typing import Annotated

import typer

Repeats = Annotated[
    int, typer.Option("--repeats", min=1, metavar="N", help="How many times to repeat each trial.")
]
Seed = Annotated[
    int, typer.Option("--seed", min=0, metavar="N", help="The same seed gives the same figures.")
]
Jobs = Annotated[
    int | None,
    typer.Option(
        "--jobs",
        min=1,
        metavar="N",
        help="Worker processes; one per core by default. The figures do not depend on it.",
    ),
]
Scheduler = Annotated[
    str | None,
    typer.Option(
        "--scheduler",
        metavar="ADDRESS",
        help="Run on this Dask cluster, which receives your data. Needs the dask extra.",
    ),
]
Csv = Annotated[
    Path | None,
    typer.Option("--csv", metavar="FILE", help="Also write the figures to a new CSV file."),
]
Plot = Annotated[
    Path | None,
    typer.Option(
        "--plot",
        metavar="FILE",
        help="Also draw the curves into a new .png, .svg or .pdf file. Needs the plot extra.",
    ),
]
