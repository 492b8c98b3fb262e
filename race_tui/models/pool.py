"""The models that race, as plain data."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from pathlib import Path
from typing import Any, ClassVar, Self

from race_tui.models.boxes import Layout
from race_tui.models.cases import CaseLimit, Cases, RowGroup
from race_tui.models.loss import Loss
from race_tui.models.study import PointStudy, Study
from race_tui.support.arrays import Floats, Ints
from race_tui.support.files import write_bytes


class Pool(ABC):
    """The models of a race, in a fixed order, all on the inputs and classes of one layout."""

    names: tuple[str, ...]
    layout: Layout
    origin: tuple[Any, tuple[str, ...] | None] = (None, None)
    """If `train_pool` has made it: the recipe, and the ids of the rows."""

    def __len__(self) -> int:
        return len(self.names)

    @property
    def is_exact(self) -> bool:
        """Whether the bounds on open numbers are the tightest there are, not only safe."""
        return True

    @property
    def case_limit(self) -> CaseLimit:
        return CaseLimit(self.is_exact, self.layout.is_thorough)

    @property
    def lists_pieces(self) -> bool:
        """Whether its studies give `pieces`, which keep it exact under any penalty matrix."""
        return False

    @property
    def reads_features(self) -> bool:
        """Whether its models can be applied to any point, not only to the table's rows."""
        return True

    @property
    def row_count(self) -> int | None:
        """The length of the only table that it fits; None if any table of its layout will do."""
        return None

    @abstractmethod
    def predict(self, points: Floats, rows: Ints) -> Ints:
        """Classes, as points by models. `rows` are the table rows that the points lie in."""

    def under(self, loss: Loss) -> "Pool":
        """The pool as it predicts under these penalties. Most models ignore them."""
        return self

    def probabilities(self, rows: Ints) -> Floats | None:
        """Rows by models by classes, NaN for a model that gave none; None if no model did."""
        return None

    @abstractmethod
    def study_boxes(self, cases: Cases) -> Study:
        """Study cases that have open numbers."""

    @abstractmethod
    def take(self, models: Ints) -> "Pool":
        """Those models, in that order."""

    @abstractmethod
    def describe(self, model: int) -> list[str]:
        """The model in lines that a person can read."""

    @abstractmethod
    def to_data(self) -> list[dict[str, Any]]:
        """One JSON object per model."""

    @abstractmethod
    def kind_of(self, model: int) -> str:
        """The `Kind.kind` that reads the model's plain data."""

    @property
    def export_suffix(self) -> str:
        """The file ending to propose for an export."""
        return ".json"

    def export(self, model: int, path: Path) -> None:
        """Write the model in its kind's own format. `export_model` also offers plain data."""
        write_bytes(path, "".join(f"{line}\n" for line in self.describe(model)).encode())

    def study(self, group: RowGroup, part: slice = slice(None)) -> Study:
        """Study a group's cases, or a part of them."""
        cases = group.cases.take(part)
        if cases.open_inputs.size:
            return self.study_boxes(cases)
        return PointStudy(cases, self.predict(cases.low, cases.rows))


class Kind(Pool):
    """A pool whose models are all of one kind."""

    kind: ClassVar[str]
    """Names the models' plain data in a session, and so never changes."""

    def kind_of(self, model: int) -> str:
        return self.kind

    @classmethod
    @abstractmethod
    def from_data(cls, names: Sequence[str], data: Sequence[Any], layout: Layout) -> Self:
        """Raises ValueError if the data is not what `to_data` writes for this layout."""


def class_name(value: Any) -> str:
    """A class as a table would write it: 1.0 is the class 1."""
    is_whole = isinstance(value, float) and value.is_integer()
    return str(int(value) if is_whole else value)
