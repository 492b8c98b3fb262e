"""The options of the commands that start a race or print one."""

from collections.abc import Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from race_tui.cli.options.table import read_options
from race_tui.support.errors import InputError

if TYPE_CHECKING:
    from race_tui.models.training import Recipe
    from race_tui.race.settings import Settings
    from race_tui.race.simulation.blurring import Blurring
    from race_tui.session.problem import Sources


def _option(name: str, metavar: str | None, help_text: str, **more: Any) -> Any:
    return typer.Option(name, metavar=metavar, help=help_text, show_default=False, **more)


def _located(given: Path | None) -> Path | None:
    # A path needs no search, and so none of the imports that would hold up the first frame.
    if given is None or given.suffix == ".jsonl":
        return given
    from race_tui.session.storage.naming import located

    return located(given)


def session_argument(metavar: str, help_text: str = "A session's file, or its name.") -> Any:
    return typer.Argument(metavar=metavar, help=help_text, callback=_located)


Data = Annotated[
    str,
    typer.Argument(
        metavar="DATA", help="A file, openml:ID, or breast-cancer, wine, iris or digits."
    ),
]
SessionFile = Annotated[Path, session_argument("SESSION")]

Family = Annotated[
    str | None, _option("--family", "NAME", "The models to train: svm (default), logistic or tree.")
]
PoolSize = Annotated[int | None, _option("--pool-size", "N", "How many to train. Default: 100.")]
Depth = Annotated[int | None, _option("--depth", "N", "The greatest depth of a tree. Default: 4.")]
Models = Annotated[Path | None, _option("--models", "FILE", "Race your own linear models.")]
Predictions = Annotated[
    Path | None, _option("--predictions", "FILE", "Race any models, by their predictions.")
]

Strategy = Annotated[
    str | None,
    _option(
        "--strategy",
        "NAME",
        "What to ask: regret (default), racing, random, widest, committee or model-selector.",
    ),
]
Dominance = Annotated[
    str | None,
    _option(
        "--dominance",
        "NAME",
        "When a model is out: exact (default), as soon as another is surely better; intervals, "
        "once their ranges of errors no longer overlap; or published, by the original "
        "method's looser bounds.",
    ),
]
Budget = Annotated[int | None, _option("--budget", "N", "Stop after N answers in all.")]
Within = Annotated[
    int | None,
    _option("--within", "ERRORS", "Stop once a model is provably this close to the best."),
]
Cost = Annotated[
    list[str] | None,
    _option("--cost", "COLUMN=PRICE", "The price of an answer; others cost 1. Repeatable."),
]
Seed = Annotated[int | None, _option("--seed", "N", "The same seed gives the same race.")]

Truth = Annotated[
    Path | None, _option("--truth", "FILE", "The true values of DATA, which then races as it is.")
]
Blur = Annotated[
    str | None, _option("--blur", "WHAT", "What to hide: features (default), labels or both.")
]
Alpha = Annotated[
    float | None, _option("--alpha", "P", "The chance of hiding a cell: 0.4, for labels 0.8.")
]
TrainShare = Annotated[
    float | None,
    _option(
        "--train-share",
        "P",
        "The share of rows that race: 0.1, for labels 0.2. The rest test the winner.",
    ),
]
Shape = Annotated[
    str | None,
    _option(
        "--shape",
        "NAME",
        "How a number is hidden: paper (default), in a range stretched towards its column's "
        "extremes; or anywhere, binned, censored or missing.",
    ),
]

Save = Annotated[Path | None, _option("--save", "FILE", "Where to save the session; a new file.")]
Json = Annotated[bool, _option("--json", None, "No screen: print one JSON document.")]
Top = Annotated[int, _option("--top", "N", "How many questions to list: 20; 0 for all.", min=0)]
Pairs = Annotated[bool, _option("--pairs", None, "Add the pairwise bounds to the JSON.")]
Step = Annotated[int | None, _option("--step", "N", "The race after N answers. Default: the last.")]
Retrain = Annotated[
    bool, _option("--retrain", None, "Use a model retrained on the answers, not the winner.")
]


def _given(params: Mapping[str, Any], *names: str, **renamed: str) -> dict[str, Any]:
    """Only what was passed, so that each default is written once, in the engine."""
    sources = {name: name for name in names} | renamed
    return {field: params[name] for field, name in sources.items() if params.get(name) is not None}


def _refuse_beside(params: Mapping[str, Any], name: str, *others: str) -> None:
    if params.get(name) is not None:
        for other in _given(params, *others):
            raise InputError(f"--{other.replace('_', '-')} does not go with --{name}")


def recipe_of(params: Mapping[str, Any]) -> "Recipe":
    from race_tui.models.training import Recipe

    return Recipe(**_given(params, "family", "depth", "seed", size="pool_size"))


def blurring_of(params: Mapping[str, Any]) -> "Blurring":
    from race_tui.race.simulation.blurring import Blurring

    default: dict[str, Any] = {"blur": "labels"} if params.get("predictions") else {}
    return Blurring(**default | _given(params, "blur", "alpha", "train_share", "shape", "seed"))


def sources_of(params: Mapping[str, Any], *, simulated: bool) -> "Sources":
    from race_tui.session.problem import Sources

    for own in ("models", "predictions"):
        _refuse_beside(params, own, "family", "pool_size", "depth")
    _refuse_beside(params, "truth", "blur", "alpha", "train_share", "shape")
    files = {
        key: Path(path) for key, path in _given(params, "models", "predictions", "truth").items()
    }
    blurring = blurring_of(params) if simulated and "truth" not in files else None
    return Sources(
        params["data"], read_options(params), recipe_of(params), blurring=blurring, **files
    )


def settings_of(params: Mapping[str, Any]) -> "Settings":
    from race_tui.race.settings import Settings
    from race_tui.table.notation.numbers import parse_number

    costs = {}
    for text in params.get("cost") or ():
        column, _, price = text.rpartition("=")
        if not column.strip():
            raise InputError(f"--cost {text!r}: write COLUMN=PRICE, such as biopsy=120")
        if column.strip() in costs:
            raise InputError(f"--cost: {column.strip()!r} has two prices")
        try:
            costs[column.strip()] = parse_number(price)
        except InputError as error:
            raise InputError(f"--cost {text!r}: {error}") from None
    return Settings(
        costs=costs, **_given(params, "strategy", "dominance", "budget", "within", "seed")
    )
