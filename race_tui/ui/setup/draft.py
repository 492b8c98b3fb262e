"""The choices made so far, as the options that a command would be given."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Self

from race_tui.options.declaring import Given, Text, declared
from race_tui.options.groups import OF_A_RACE, OF_A_SIMULATION, OPTIONS, OWN_MODELS
from race_tui.options.models import RecipeOptions
from race_tui.options.oracle import Blurring, TruthFile
from race_tui.session.flags import as_command
from race_tui.session.spec import RaceSpec
from race_tui.table.formats.datasets import BUILT_IN

_MODELS = [list(declared(group)) for group in (*OWN_MODELS, RecipeOptions)]
_ORACLES = [list(declared(group)) for group in (TruthFile, Blurring)]
_RIVALS = (_MODELS, _ORACLES, [["label"], ["unlabelled"]])
"""In each of these, an option of one list displaces those of the other lists."""


@dataclass(frozen=True)
class Draft:
    """A race as far as it is described. Each change gives a new draft, or raises an InputError."""

    given: Given = ()
    data: str = ""
    simulated: bool = False
    spec: RaceSpec = field(init=False, compare=False)

    def __post_init__(self) -> None:
        spec = RaceSpec.of(self.data, self.given, simulated=self.simulated)
        object.__setattr__(self, "spec", spec)

    @property
    def command(self) -> str:
        return as_command("simulate" if self.simulated else "ask", self.data, self.given)

    def texts(self, name: str) -> list[Text]:
        return [text for each, text in self.given if each == name]

    def offered(self) -> Iterator[str]:
        """The options that can be stated now."""
        waiting = _dependent(self.given)
        groups = OF_A_SIMULATION if self.simulated else OF_A_RACE
        names = dict.fromkeys(name for group in groups for name in declared(group))
        return (name for name in names if name not in waiting)

    def with_data(self, data: str) -> Self:
        """The built-in tables have no open cell, so a race on one is a simulation."""
        return replace(self, data=data, simulated=data in BUILT_IN and not Path(data).is_file())

    def with_text(self, name: str, text: Text) -> Self:
        """With this value, in place of any that it contradicts."""
        stated = [each for each in self.given if not _displaces(name, text, *each)]
        simulated = self.simulated or name == "truth"
        return replace(self, given=_coherent((*stated, (name, text))), simulated=simulated)

    def without(self, name: str, text: Text | None = None) -> Self:
        """Without an option, or only this one of its values."""
        kept = [each for each in self.given if each[0] != name or text not in (None, each[1])]
        return replace(self, given=_coherent(tuple(kept)))


def _displaces(name: str, text: Text, old_name: str, old_text: Text) -> bool:
    if name == old_name:
        return _subject(name, text) == _subject(name, old_text)
    if text == old_text and OPTIONS[name].metavar == OPTIONS[old_name].metavar == "COLUMN":
        return True
    return any(
        name in set(ours) - set(theirs) and old_name in set(theirs) - set(ours)
        for rivals in _RIVALS
        for ours in rivals
        for theirs in rivals
    )


def _subject(name: str, text: Text) -> str:
    """What a value is about: the name before its `=`, or the file before its `:`."""
    option = OPTIONS[name]
    if option.repeats:
        return str(text).partition("=")[0] if "=" in str(option.metavar) else str(text)
    return str(text).rpartition(":")[0] if "[FILE:]" in str(option.metavar) else ""


def _dependent(given: Given) -> set[str]:
    """The options that need another, which is not given."""
    stated = dict(given)
    names = {name for key, *rest in _MODELS[:-1] if key not in stated for name in rest}
    names -= {name for key, *rest in _MODELS[:-1] if key in stated for name in rest}
    has_positive = "predictions" in stated or stated.get("metric") == "f1"
    return names if has_positive else names | {"positive"}


def _coherent(given: Given) -> Given:
    orphans = _dependent(given)
    return tuple(each for each in given if each[0] not in orphans)
