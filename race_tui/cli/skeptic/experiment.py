"""`race-tui skeptic experiment`."""

from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Annotated, TypeVar

import typer

from race_tui.cli.commands.experiment import RunOptions
from race_tui.cli.options.arguments import LABELS, Reading
from race_tui.cli.options.groups import flag
from race_tui.cli.output import say
from race_tui.options.parsers import OneOf, whole
from race_tui.support.errors import InputError

Number = TypeVar("Number", int, float)
_PART = OneOf("trees", "missing", "abstention", "models")


def experiment(
    *,
    data: Annotated[
        list[Path] | None,
        typer.Argument(metavar="DATA", help="Tables with labels. Default: a demo on wines."),
    ] = None,
    only: tuple[str, ...] = flag(
        (), "NAME", "Run just this one of the four.", lambda names: tuple(map(_PART, names))
    ),
    sizes: str = flag("2,4,6,8,10", "LIST", "The numbers of labels in the random trees."),
    epsilon: str = flag("0.05,0.15,0.25,0.35", "LIST", "Half the width of the trees' intervals."),
    trees: int = flag(1000, "N", "Random trees for each size and width.", whole(1)),
    labels: tuple[str, ...] = LABELS,
    s: str = flag("0,0.5,1.5,2.5,5.5", "LIST", "The naive model's degrees of caution."),
    hide: str = flag("0,20,40,60,80", "LIST", "Percentages of the training labels to hide."),
    folds: int = flag(10, "N", "Cross-validation folds.", whole(2)),
    repeats: int = flag(5, "N", "How many times to repeat each trial.", whole(1)),
    seed: int = flag(0, "N", "The same seed gives the same figures. Default: 0.", whole()),
    run: RunOptions,
    options: Reading,
) -> None:
    """Measure what skeptical inference gains and costs.

    \b
    trees       how often the outer approximation equals the exact answer
    missing     errors and completeness as training labels go missing
    abstention  errors against two precise models that answer as often
    models      the naive model, the ensemble and a forest, answering as often

    Without DATA it runs the first three, and with it missing and abstention. The slow one, models,
    runs only when --only names it. An interrupted run goes on where it stopped.

    Example: race-tui skeptic experiment emotions.csv --plot curves.png
    """
    from race_tui.experiments.skeptic import comparisons
    from race_tui.experiments.skeptic.labels import HidingPlan, LabelTrials, summed_errors
    from race_tui.experiments.skeptic.report import Record, rows_of
    from race_tui.experiments.skeptic.trees import tree_section
    from race_tui.skeptic import read_labelled
    from race_tui.skeptic.io.label_table import demo_table
    from race_tui.skeptic.learning.forecast import MOST_CAUTION
    from race_tui.skeptic.sets.dependent import MOST_UNDECIDED
    from race_tui.support.charts import chart_text

    on_labels = {"missing", "abstention"}
    parts = set(only or (on_labels if data else {"trees", *on_labels}))
    tree_grid = (
        _numbers(sizes, "sizes", int, 1, MOST_UNDECIDED),
        _numbers(epsilon, "epsilon", float, 0, 1),
    )
    s_values, hidden = (
        _numbers(s, "s", float, 0, MOST_CAUTION),
        _numbers(hide, "hide", float, 0, 100),
    )
    plan = HidingPlan(s_values, hidden, folds, repeats, seed)
    tables = []
    if parts != {"trees"}:
        tables = [read_labelled(path, labels, options) for path in data or []]
        tables = tables or [demo_table()]
    for table in tables:
        if len(table.table) < folds:
            cause = f"{len(table.table)} rows are too few for {folds} folds"
            raise InputError(f"{table.grid.source}: {cause}", field="folds")

    sections = []
    with run.runner() as runner:
        if "trees" in parts:
            sections.append(tree_section(runner, *tree_grid, trees, seed))
        for table in tables if parts & on_labels else ():
            trials = LabelTrials(runner, table, plan, comparisons.against_precise_bayes)
            if "missing" in parts:
                sections.append(trials.missing())
            if "abstention" in parts:
                sections.append(trials.rivals())
        if "models" in parts:
            work = comparisons.against_ensemble_and_forest
            by_table = [LabelTrials(runner, table, plan, work) for table in tables]
            sections += [*map(LabelTrials.rivals, by_table), summed_errors(by_table, plan.s_values)]

    say(
        "\n\n".join(
            text for each in sections for text in (each.text, *map(chart_text, each.charts))
        )
    )
    run.write(Record._fields, rows_of(sections), [c for each in sections for c in each.charts])


def _numbers(
    text: str, field: str, kind: Callable[[str], Number], low: float, high: float
) -> tuple[Number, ...]:
    with suppress(ValueError):
        numbers = sorted({kind(part) for part in text.split(",")})
        if all(low <= each <= high for each in numbers):
            return tuple(numbers)
    wanted = f"{'whole numbers' if kind is int else 'numbers'} from {low} to {high:,.0f}"
    raise InputError(f"write {wanted}, with commas between; not {text!r}", field=field)
