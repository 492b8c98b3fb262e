"""The fields that a person states by typing or picking a value, and the dialogs that ask."""

import re
from collections.abc import Sequence
from functools import partial
from typing import NamedTuple

from race_tui.race.proof.dominance import DOMINANCE
from race_tui.race.strategies import STRATEGIES
from race_tui.session.flags import as_flag
from race_tui.support.errors import Fix
from race_tui.ui.dialogs import ChoiceDialog, TextDialog
from race_tui.ui.setup.draft import Text
from race_tui.ui.setup.files import FileDialog
from race_tui.ui.setup.page import Entry, Host


class Option(NamedTuple):
    """How the screen speaks of a field."""

    name: str
    about: str
    unset: str = "none"
    """What holds while nothing is stated."""
    choices: Sequence[Text] = ()
    """If there are none, the value is typed."""
    repeats: bool = False


_PLACEHOLDER = re.compile(r"\b(LIMITS?|COLUMN|NAME|MARK|CLASS|NOTATION|A,B)$")
_AUTO = "found from the file"
OPTIONS = {
    "decimal": Option("Decimal mark", "It settles numbers such as 1,234.", _AUTO, (".", ",")),
    "sheet": Option("Sheet", "The name of a workbook's sheet.", "the first"),
    "missing": Option("Words for unknown", "One more, such as -9 or n.d.", "the usual", (), True),
    "means": Option(
        "What a word means", "Write [COLUMN:]TEXT=NOTATION, such as lead:ND=<0.5.", repeats=True
    ),
    "limits": Option(
        "Limits",
        "What a column can hold, such as age=0:120. A side may be empty, and * is every column.",
        repeats=True,
    ),
    "classes": Option("More classes", "Classes that no row shows, such as A,B.", repeats=True),
    "qualifiers": Option(
        "Flag columns", "Write COLUMN=FLAGS, where FLAGS marks the bounds in COLUMN.", repeats=True
    ),
    "label": Option("Label", "The column to predict."),
    "id": Option("Id", "The column that names the rows."),
    "header": Option("Header", "Whether the first row names the columns.", _AUTO, (True, False)),
    "delimiter": Option("Separator", "One character, or tab or space.", _AUTO),
    "encoding": Option("Encoding", "Such as cp1252 or shift_jis.", _AUTO),
    "skip_rows": Option("Lines to skip", "Lines that are no part of the table, such as 2,3."),
    "keep_rows": Option("Lines to keep", "Lines that are data, though they look like notes."),
    "size": Option("How many", "The number of models to train.", "100"),
    "depth": Option("Depth", "The greatest depth of a tree.", "4"),
    "only_labels": Option(
        "Ask only labels", "The models take blanks as they are.", "no", choices=(True,)
    ),
    "model_classes": Option("Their classes", "What the models know as 0, 1, ..., such as A,B."),
    "thresholds": Option(
        "Thresholds",
        "Predict the positive class from this probability up. Write [MODEL=]P, such as 0.3.",
        repeats=True,
    ),
    "positive": Option("Positive class", "The class of a threshold, or of lone probabilities."),
    "as_model": Option("Race a column", "A column that was not taken as a model.", repeats=True),
    "penalties": Option(
        "One for another", "Write TRUE:PREDICTED=N, such as ill:healthy=10.", repeats=True
    ),
    "budget": Option("Budget", "Stop after this many answers, with the best model so far."),
    "within": Option("Tolerance", "How far from the best the winner may be, such as 3 or 1%."),
    "confidence": Option("Confidence", "Stop before a proof, at a confidence such as 95%."),
    "costs": Option(
        "Prices", "Write COLUMN=PRICE, such as biopsy=120. Others cost 1.", "all alike", (), True
    ),
    "strategy": Option("Strategy", "How the questions are chosen.", "regret", tuple(STRATEGIES)),
    "dominance": Option("Dominance", "When a model is out.", "exact", tuple(DOMINANCE)),
    "seed": Option("Seed", "The same seed gives the same race.", "0"),
    "save": Option("Save as", "A new file for the session.", "a name from the date"),
}


def option_entry(host: Host, field: str) -> Entry:
    option, texts = OPTIONS[field], host.draft.texts(field)
    value = ", ".join(map(_shown, texts)) or option.unset
    act = partial(_ask_several if option.repeats and texts else _ask_one, host, field)
    return Entry(option.name, value, act, [option.about], tone="strong" if texts else "plain")


def _shown(text: Text) -> str:
    words: dict[Text, str] = {True: "yes", False: "no", ".": "a point", ",": "a comma"}
    return words.get(text, str(text))


def _ask_one(host: Host, field: str) -> None:
    option, stated = OPTIONS[field], host.draft.texts(field)
    if not option.choices:
        edit(host, field, "" if option.repeats or not stated else str(stated[0]))
        return
    choices = [choice for choice in option.choices if choice != option.unset]
    drafts = [host.draft.without(field), *(host.draft.with_text(field, c) for c in choices)]
    texts = [option.unset, *map(_shown, choices)]
    host.ask(
        ChoiceDialog(option.name, texts, lambda at: host.change(drafts[at]), note=option.about)
    )


def _ask_several(host: Host, field: str) -> None:
    stated = ["", *map(str, host.draft.texts(field))]
    texts = ["add another", *(f"change or remove {text}" for text in stated[1:])]
    host.ask(ChoiceDialog(OPTIONS[field].name, texts, lambda at: edit(host, field, stated[at])))


def edit(host: Host, field: str, old: str, *, example: str = "") -> None:
    """Ask for a value in place of `old`, which is empty for a new one. An empty one removes it."""
    option = OPTIONS.get(field, Option(as_flag(field), ""))

    def accept(text: str) -> None:
        draft = host.draft.without(field, old) if old else host.draft
        host.change(draft.with_text(field, text) if text else draft)

    advice = "Leave it empty to remove it." if old else "Complete or edit it." if example else ""
    host.ask(
        TextDialog(option.name, old or example, accept, note=f"{option.about} {advice}".strip())
    )


def fix_entry(host: Host, fix: Fix, header: Sequence[str], about: Sequence[str]) -> Entry:
    """A way out of a refusal, or another way to read the table. An example is edited first."""

    def take(text: Text) -> None:
        host.change(host.draft.with_text(fix.field, text))

    def act() -> None:
        if fix.field == "predictions":
            host.ask(FileDialog("The file of predictions", host.draft.spec.data, take))
        elif fix.is_example and fix.field == "label" and header:
            host.ask(ChoiceDialog("Which is the label?", header, lambda at: take(header[at])))
        elif fix.is_example or fix.field == "sheet":
            edit(host, fix.field, "", example=_PLACEHOLDER.sub("", str(fix.value)))
        else:
            take(fix.value)

    flag = as_flag(fix.field, fix.value)
    name = f"{fix.when[:1].upper()}{fix.when[1:]}" or "Use"
    if fix.when.startswith("such as") and fix.field in OPTIONS:
        name = f"{OPTIONS[fix.field].name}, {fix.when}"
    return Entry(name, flag, act, about, is_aligned=False)
