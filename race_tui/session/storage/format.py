"""The lines of a session file. docs/session-format.md describes them for other readers."""

from typing import Any, Literal

from msgspec import Struct, field

from race_tui.models.training import Recipe
from race_tui.race.settings import Settings
from race_tui.race.snapshot import Status

FORMAT = "race-tui session"
VERSION = 1

Oracle = Literal["simulated", "keyboard"]
Who = Literal["simulated", "keyboard", "command", "sheet", "python"]


class Numbers(Struct, tag="numbers", tag_field="kind"):
    name: str
    cells: list[float | tuple[float | None, float | None]]
    """A precise value, or both ends with null for an unbounded one."""


class Categories(Struct, tag="categories", tag_field="kind"):
    name: str
    categories: list[str]
    cells: list[int | list[int] | None]
    """Places in `categories`, or null for a blank."""


class Texts(Struct, tag="texts", tag_field="kind"):
    name: str
    reason: str
    cells: list[str]


class StoredTable(Struct):
    rows: list[str]
    columns: list[Numbers | Categories | Texts]
    label: str
    id: str | None


class Accuracy(Struct, frozen=True):
    """On the rows that took no part in the race."""

    winner: float
    retrained: float | None


class Outcome(Struct, frozen=True, omit_defaults=True):
    """Where the race stood after this line, so that a listing need not run it."""

    step: int
    status: Status
    undominated: int
    test_accuracy: Accuracy | None = None


class Stamp(Struct):
    format: str
    version: int


class Title(Stamp):
    """The part of the first line that a listing reads."""

    created: str
    data: str
    oracle: Oracle
    settings: Settings
    outcome: Outcome


class Header(Title):
    notes: list[str]
    recipe: Recipe | None
    """How the pool was trained; null for the user's own models."""
    table: StoredTable
    pool: list[dict[str, Any]]
    truth: StoredTable | None
    test: StoredTable | None


class Asked(Struct, frozen=True, omit_defaults=True):
    """The question as it stood in the ranking."""

    leader: str
    """Just before the answer."""
    score: float
    narrows: int = field(name="E")
    separates: tuple[str, ...] = field(name="J")
    is_first: bool = field(name="first")
    strategy: str | None = None
    """The one that ranked it, if a branch has since taken another."""


class Range(Struct, frozen=True):
    low: float | None
    high: float | None


class Event(Struct, frozen=True, kw_only=True, tag_field="event"):
    time: str
    by: Who
    outcome: Outcome


class Answered(Event, frozen=True, tag="answer"):
    row: str
    column: str
    value: Range | list[str]
    correction: bool
    asked: Asked


class Skipped(Event, frozen=True, tag="skip"):
    row: str
    column: str
    asked: Asked


class Requeued(Event, frozen=True, tag="requeue"):
    cells: list[tuple[str, str]]


class Undone(Event, frozen=True, tag="undo"):
    pass


class Limited(Event, frozen=True, tag="limits"):
    budget: int | None
    within: int | float | str


AnyEvent = Answered | Skipped | Requeued | Undone | Limited
