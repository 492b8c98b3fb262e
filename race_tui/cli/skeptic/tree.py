"""`race-tui skeptic tree`."""

from pathlib import Path
from typing import Annotated

import typer

from race_tui.cli.options.arguments import JSON, LOSS, TEXT
from race_tui.cli.options.groups import flag
from race_tui.cli.output import has_terminal, print_json, progress_bar, say, tell


def tree(
    file: Annotated[
        Path | None, typer.Argument(metavar="FILE", help="Default: an example with two labels.")
    ] = None,
    loss: str = LOSS,
    criteria: bool = flag(False, None, "Print the four other criteria too."),
    json: bool = JSON,
    text: bool = TEXT,
) -> None:
    """Decide labels from bounds on their probabilities.

    It lists the combinations of labels that no other combination always beats.

    \b
    FILE is JSON. "nodes" bounds each label being 1 after the labels before it:
      {"nodes": {"": [0.456, 0.556], "0": [0.138, 0.238], "1": [0.613, 0.713]}}
    For independent labels, give "marginals"; "labels" names them in any form:
      {"marginals": [[0.6, 0.7], [0.2, 0.9]], "labels": ["rain", "wind"]}
    For an ensemble, give each member's probability of each label:
      {"members": [[0.6, 0.2], [0.7, 0.9], [0.4, 0.5]]}

    Example: race-tui skeptic tree weather.json --criteria
    """
    from race_tui.skeptic import Criterion, LabelLoss, example_tree, read_credal_set
    from race_tui.skeptic.io.tree_report import tree_report

    credal = example_tree() if file is None else read_credal_set(file)
    chosen, others = LabelLoss(loss), list(Criterion) if criteria else []
    for criterion in others:
        chosen.check(criterion, len(credal.labels))
    with progress_bar() as progress:
        document, report = tree_report(credal, chosen, others, progress)
    if has_terminal() and not (json or text or criteria):
        from race_tui.ui.app import show
        from race_tui.ui.skeptic.labels_screen import StatedScreen

        name = "the example" if file is None else file.name
        show(lambda progress: lambda: StatedScreen(credal, name, chosen))
    if json:
        print_json(document)
    else:
        say(report)
    for reason in document["omitted"].values():
        tell(f"Left out: {reason}.")
    if not json:
        tell("Next: race-tui skeptic predict learns such bounds from a table.")
