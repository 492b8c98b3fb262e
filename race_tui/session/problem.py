"""What a session races on."""

from dataclasses import dataclass

from race_tui.models.learners.catalogue import CATALOGUE
from race_tui.models.learners.pool import OutOfFoldPool
from race_tui.models.pool import Pool
from race_tui.models.training import Recipe, recipe_of
from race_tui.support.errors import Fix
from race_tui.support.text import counted
from race_tui.table.table import Table


@dataclass(frozen=True)
class Problem:
    """A table before any answer, the models that race on it, and perhaps its hidden truth."""

    table: Table
    pool: Pool
    name: str = "table"
    notes: tuple[str, ...] = ()
    """What was decided while the files were read, for the user to check."""
    recipe: Recipe | None = None
    """How the pool was trained; None for the user's own models."""
    truth: Table | None = None
    """With it the oracle is simulated; without, it is a person."""
    test: Table | None = None
    """Precise rows that take no part in the race."""
    header: tuple[str, ...] = ()
    """The file's columns, so that a cost can name one by position. It is not saved."""
    limits: tuple[str, ...] = ()
    """Those stated when the table was read, each COLUMN=LOW:HIGH. Every verdict rests on them."""
    alternatives: tuple[Fix, ...] = ()
    """Options that would undo what the notes report. They are not saved."""

    def __post_init__(self) -> None:
        object.__setattr__(self, "recipe", self.recipe or recipe_of(self.pool, self.table))

    @property
    def has_learners(self) -> bool:
        return isinstance(self.pool, OutOfFoldPool)

    @property
    def reused(self) -> int:
        """How many of the table's cells are an earlier race's answers."""
        return sum(each.fingerprint is None for each in self.table.reused)

    @property
    def pool_description(self) -> str:
        if self.has_learners:
            return counted(len(self.pool), "learner")
        return self.recipe.description if self.recipe else counted(len(self.pool), "own model")

    def code_of(self, model: str) -> str | None:
        """The Python expression that builds the model, if it is a learner."""
        return CATALOGUE[model].code if self.has_learners and model in CATALOGUE else None
