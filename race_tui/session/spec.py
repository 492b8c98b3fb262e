"""One description of a race, which the commands and the set-up screen both fill in.

Each part checks its own values, and `prepare` checks them against the data. Every refusal is an
`InputError` that names a field of one of the parts.
"""

from dataclasses import dataclass, field, replace
from typing import Any, Self

from race_tui.models.learners.catalogue import LEARNERS
from race_tui.models.training import Recipe
from race_tui.options.declaring import Given, Options, declared
from race_tui.options.groups import OWN_MODELS
from race_tui.options.models import ModelFiles as ModelFiles
from race_tui.options.models import OutputsFile as OutputsFile
from race_tui.options.models import PredictionsFile as PredictionsFile
from race_tui.options.oracle import Blurring
from race_tui.options.oracle import TruthFile as TruthFile
from race_tui.options.race import SessionOptions
from race_tui.options.reading import ReadOptions
from race_tui.race.settings import Settings
from race_tui.session.flags import as_flag
from race_tui.support.errors import Fix, InputError

Models = Recipe | ModelFiles | PredictionsFile | OutputsFile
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
    session: SessionOptions = field(default_factory=SessionOptions)

    def __post_init__(self) -> None:
        for name in ("models", "oracle"):
            if isinstance(part := getattr(self, name), Recipe | Blurring):
                object.__setattr__(self, name, replace(part, seed=self.settings.fixed_seed))
        if isinstance(self.models, OutputsFile) and isinstance(self.oracle, Blurring):
            fix = Fix("truth", "FILE", "with each item's right answer", is_example=True)
            raise InputError("a simulation cannot judge outputs without the truth", fixes=[fix])
        hides_features = isinstance(self.oracle, Blurring) and self.oracle.blur != "labels"
        if hides_features and self.asks_only_labels:
            raise InputError(
                "these models race on labels alone, so no feature can be hidden",
                field="blur",
                fixes=[Fix("blur", "labels")],
            )

    @classmethod
    def of(cls, data: str, given: Given, *, simulated: bool = False) -> Self:
        """The race that these options describe, as `ask` or else as `simulate` takes them."""
        if "predictions" in dict(given):  # Predictions take blanks as they are anyway.
            given = tuple(each for each in given if each[0] != "only_labels")
        stated, settings = dict(given), Settings.of(given)
        if "positive" in stated and "predictions" not in stated and settings.metric != "f1":
            needed = f"{as_flag('predictions')} or {as_flag('metric', 'f1')}"
            raise InputError(f"{as_flag('positive')} needs {needed}")
        models = _chosen(given, *OWN_MODELS, otherwise=Recipe)
        is_unchosen = isinstance(models, Recipe) and not stated.keys() & declared(Recipe)
        # The published rule can compare only the publication's pool.
        if is_unchosen and not simulated and settings.dominance != "published":
            models = Recipe(LEARNERS)
        spec = cls(data, ReadOptions.of(given), models, None, settings, SessionOptions.of(given))
        if not simulated:
            return spec
        if spec.asks_only_labels and not stated.keys() & {"blur", "truth"}:
            given = (*given, ("blur", "labels"))
        return replace(spec, oracle=_chosen(given, TruthFile, otherwise=Blurring))

    @property
    def asks_only_labels(self) -> bool:
        if isinstance(self.models, ModelFiles):
            return self.models.only_labels
        return isinstance(self.models, PredictionsFile | OutputsFile)


def _chosen(given: Given, *groups: type[Options], otherwise: type[Options]) -> Any:
    """The group whose first option is given. Options of the other groups are refused."""
    stated = dict(given)
    key_of = {group: next(iter(declared(group))) for group in groups}
    chosen = next((group for group in groups if key_of[group] in stated), otherwise)
    for group in (*groups, otherwise):
        for name in declared(group):
            if name in stated and name not in declared(chosen):
                if chosen is not otherwise:
                    raise InputError(f"{as_flag(name)} does not go with {as_flag(key_of[chosen])}")
                keys = (as_flag(key) for each, key in key_of.items() if name in declared(each))
                raise InputError(f"{as_flag(name)} needs {' or '.join(keys)}")
    return chosen.of(given)
