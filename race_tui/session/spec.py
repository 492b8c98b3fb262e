"""One description of a race, which the commands and the set-up screen both fill in.

Each part checks its own values, and `prepare` checks them against the data. Every refusal is an
`InputError` that names a field of one of the parts.
"""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, fields, replace
from pathlib import Path
from typing import Any

from race_tui.models.training import Recipe
from race_tui.race.settings import Settings
from race_tui.race.simulation.blurring import Blurring
from race_tui.session.flags import as_command
from race_tui.support.errors import Fix, InputError
from race_tui.table.options import ReadOptions


@dataclass(frozen=True)
class ModelFiles:
    """The user's own models, in files of any format that `read_models` takes."""

    models: tuple[Path, ...]
    only_labels: bool = False
    """Whether the models take blanks as they are, so that only labels are asked about."""
    model_classes: str | None = None
    """The classes that a model's 0, 1, ... stand for, with commas between them."""


@dataclass(frozen=True)
class PredictionsFile:
    """The user's own models, known only by what they predict on the table's rows."""

    predictions: Path
    thresholds: tuple[str, ...] = ()
    """Each is [MODEL=]P[,P...]: predict the positive class from this probability up."""
    positive: str | None = None
    """The class that a threshold, or a lone column of probabilities, is for."""
    as_model: tuple[str, ...] = ()
    """Columns that race, even if their names suggest a truth, a fold or a remark."""


@dataclass(frozen=True)
class TruthFile:
    """The true values of the table's open cells."""

    truth: Path


Models = Recipe | ModelFiles | PredictionsFile
Oracle = Blurring | TruthFile | None
"""A precise table hides some of its own cells, a file holds the answers, or a person gives them."""


@dataclass(frozen=True)
class RaceSpec:
    """What to race on, which models, who answers, and when to stop. It holds no data itself.

    A race has one seed: that of `settings` replaces those of a recipe and a blurring.
    """

    data: str
    """A file, a built-in name or openml:ID."""
    reading: ReadOptions = field(default_factory=ReadOptions)
    models: Models = field(default_factory=Recipe)
    oracle: Oracle = None
    settings: Settings = field(default_factory=Settings)

    def __post_init__(self) -> None:
        for name in ("models", "oracle"):
            if isinstance(part := getattr(self, name), Recipe | Blurring):
                object.__setattr__(self, name, replace(part, seed=self.settings.seed))
        hides_features = isinstance(self.oracle, Blurring) and self.oracle.blur != "labels"
        if hides_features and self.asks_only_labels:
            raise InputError(
                "these models race on labels alone, so no feature can be hidden",
                field="blur",
                fixes=[Fix("blur", "labels")],
            )

    @property
    def asks_only_labels(self) -> bool:
        if isinstance(self.models, ModelFiles):
            return self.models.only_labels
        return isinstance(self.models, PredictionsFile)


def command_line(spec: RaceSpec, save: Path | None = None) -> str:
    """The command that starts this race, quoted for a shell."""
    values = [*stated_texts(spec), *([("save", str(save))] if save else [])]
    return as_command("ask" if spec.oracle is None else "simulate", spec.data, values)


def stated_texts(spec: RaceSpec) -> list[tuple[str, str | bool]]:
    """Each field that is stated, with a value as it would be typed. A field may recur."""
    values = spec.reading.as_texts()
    if isinstance(spec.models, Recipe):
        # The two commands train different families by default.
        values += [("family", spec.models.family), *_stated(spec.models, "family", "seed")]
    else:
        values += _stated(spec.models)
    if spec.oracle is not None:
        values += _stated(spec.oracle, "seed")
    return [*values, *_stated(spec.settings)]


def _stated(part: Any, *left_out: str) -> Iterator[tuple[str, str | bool]]:
    """Each field of a dataclass that is not at its default, with its value as it is typed."""
    for each in fields(part):
        name, value = each.name, getattr(part, each.name)
        if name in left_out or value == each.default:
            continue
        if isinstance(value, Mapping):
            yield from ((name, f"{_typed(key)}={_typed(item)}") for key, item in value.items())
        elif isinstance(value, tuple):
            yield from ((name, _typed(item)) for item in value)
        else:
            yield name, value if isinstance(value, bool) else _typed(value)


def _typed(value: object) -> str:
    if isinstance(value, tuple):
        return ":".join(map(str, value))
    return str(value).removesuffix(".0") if isinstance(value, float) else str(value)
