"""The lines of a session file. docs/session-format.md describes them for other readers.

Every key that a version added has a default that means what the earlier ones meant, so these
structs read them all. The same must hold for the fields of `Settings` and `Recipe`.
"""

from typing import Any, Literal

from msgspec import Struct, field

from race_tui.race.recording.changes import Who
from race_tui.race.verdict.figures import Baseline, Figure
from race_tui.race.verdict.status import Status

FORMAT = "race-tui session"
VERSION = 3

Oracle = Literal["simulated", "keyboard"]


class Numbers(Struct, tag="numbers", tag_field="kind", omit_defaults=True):
    """A column of numbers."""

    name: str
    cells: list[float | tuple[float | None, float | None]]
    """A precise value, or both ends with null for an unbounded one."""
    unit: str = ""


class PackedNumbers(Struct, tag="packed", tag_field="kind"):
    """A long column of numbers. The ends are little-endian float64, in base64."""

    name: str
    low: bytes
    high: bytes
    unit: str


class Categories(Struct, tag="categories", tag_field="kind", omit_defaults=True):
    """A category feature, or the label."""

    name: str
    categories: list[str]
    cells: list[int | list[int] | None]
    """Places in `categories`, or null for a blank."""
    declared: bool = False


class Texts(Struct, tag="texts", tag_field="kind"):
    """A column that the models do not see."""

    name: str
    reason: str
    cells: list[str]


StoredColumn = Numbers | PackedNumbers | Categories | Texts


class Range(Struct, frozen=True):
    """An interval, with null for an unbounded end."""

    low: float | None
    high: float | None


class StoredReused(Struct, omit_defaults=True):
    """An answer from an earlier race. The keys are those of `Reused`."""

    row: str
    column: str
    before: Range | list[str] | None
    after: Range | list[str]
    person: str | None = None
    fingerprint: dict[str, Range | list[str]] | None = None


class StoredTable(Struct):
    """A table, column by column."""

    rows: list[str]
    columns: list[StoredColumn]
    label: str
    id: str | None
    decimal: Literal[".", ","] | None = None
    means: list[tuple[str | None, str, str]] = []
    """Each a column or null for all, a word, and the notation that it stands for."""
    group: str | None = None
    item: str | None = None
    reused: list[StoredReused] = []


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
    leader: str | None = None
    regret: int | None = None
    """The leader's, in units of the loss."""
    release: str | None = None
    """The one that chose the leader. Another release may guess otherwise."""
    score: Figure | None = None
    baseline: Baseline | None = None


class Stamp(Struct):
    """What every version of the first line has."""

    format: str
    version: int


class Title(Stamp):
    """The part of the first line that a listing reads."""

    created: str
    data: str
    oracle: Oracle
    settings: dict[str, Any]
    """The fields of `Settings` at the start, with the penalties as `Loss.stated` gives them."""
    outcome: Outcome


class Header(Title):
    """The first line."""

    notes: list[str]
    recipe: dict[str, Any] | None
    """The fields of `Recipe`, or null for the user's own models."""
    table: StoredTable
    pool: list[dict[str, Any]]
    truth: StoredTable | None
    test: StoredTable | None
    limits: list[str] = []
    """Those stated when the table was read."""
    draw_seed: int | None = None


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
    reason: str | None = None
    """Why the first question came first."""
    separates_bits: bytes = field(default=b"", name="J_bits")
    """A bit per model, in place of the names in `separates`."""


class Event(Struct, frozen=True, kw_only=True, tag_field="event", omit_defaults=True):
    """What every line after the first has."""

    time: str
    by: Who
    outcome: Outcome
    person: str | None = None
    more: bool = False
    """Whether this line counts only together with the next one."""


class Answered(Event, frozen=True, tag="answer"):
    """A cell is narrowed or corrected."""

    row: str
    column: str
    value: Range | list[str]
    correction: bool
    asked: Asked


class Skipped(Event, frozen=True, tag="skip"):
    """A cell is not to be asked again."""

    row: str
    column: str
    asked: Asked


class RangesStated(Event, frozen=True, tag="ranges"):
    """The open cells of these columns are cut to stated limits."""

    columns: dict[str, Range]


class Requeued(Event, frozen=True, tag="requeue"):
    """The skips of these cells are taken back."""

    cells: list[tuple[str, str]]


class Undone(Event, frozen=True, tag="undo"):
    """The last answer, skip or stated limits in force are taken back."""


class GoalSet(Event, frozen=True, tag="goal"):
    """Some of the settings that say when to stop are replaced."""

    settings: dict[str, int | float | str | None]


class BudgetSet(Event, frozen=True, tag="limits"):
    """Before version 3: the budget and the tolerance are replaced."""

    budget: int | None
    within: int | float | str


class ConfidenceSet(Event, frozen=True, tag="confidence"):
    """Before version 3: the confidence is replaced."""

    confidence: float | None


class Drawn(Event, frozen=True, tag="draw"):
    """A row is drawn for the confident stop. The keys are those of `Draw`."""

    row: str
    chance: float
    step: int
    round: int
    leader: str
    gap: float
    bets: bytes | dict[str, tuple[float, float, float]]
    """Packed. Version 2 wrote each rival's rate, base and term."""
    forecast: int


class Surveyed(Event, frozen=True, tag="survey"):
    """The strata of a measurement are fixed."""

    strata: bytes
    """A byte per row, compressed with zlib."""
    doubts: list[float]
    first: tuple[int, ...] = ()


Entry = Answered | Skipped | RangesStated
"""The events that are moves, and so can be undone."""
AnyEvent = Entry | Requeued | Undone | GoalSet | BudgetSet | ConfidenceSet | Drawn | Surveyed
