"""Any declared option as a line to choose, and the dialog that asks for its value."""

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import partial

from race_tui.options.declaring import Text
from race_tui.options.groups import OPTIONS
from race_tui.support.errors import Fix, InputError
from race_tui.ui.dialogs import ChoiceDialog, TextDialog
from race_tui.ui.files import FileDialog, folder_of
from race_tui.ui.setup.draft import Draft
from race_tui.ui.shell import ShellApp
from race_tui.ui.widgets.menu import Entry

_PLACEHOLDER = re.compile(r"\b(LIMITS?|FILE|COLUMN|NAME|MARK|CLASS|LABEL|NOTATION|PATTERN|A,B)$")
_WORDS: dict[Text, str] = {True: "yes", False: "no", ".": "a point", ",": "a comma"}


def shown(text: Text) -> str:
    return _WORDS.get(text, str(text))


@dataclass(frozen=True)
class Editor:
    """Changes one draft through dialogs."""

    draft: Draft
    change: Callable[[Draft], None]
    app: ShellApp
    known: Mapping[str, Sequence[str]]
    """What can stand for COLUMN, CLASS and MODEL, as far as the files have been read."""

    def option_entry(self, name: str) -> Entry:
        option, texts = OPTIONS[name], self.draft.texts(name)
        value, act = ", ".join(map(shown, texts)), partial(self.edit, name)
        return Entry(option.title, value, act, option.help, "strong" if texts else "plain")

    def fix_entry(self, fix: Fix) -> Entry:
        """A way out of a refusal, or another way to read the table. An example is edited first."""
        option = OPTIONS[fix.field]
        if fix.is_example:
            example = _PLACEHOLDER.sub("", str(fix.value))
            act = partial(self.ask_value, fix.field, example)
            return Entry(f"{option.title}: {example}…", fix.when, act, option.help)
        act = partial(self.state, fix.field, fix.value)
        return Entry(f"{option.title}: {shown(fix.value)}", fix.when, act, option.help)

    def state(self, name: str, text: Text) -> None:
        try:
            self.change(self.draft.with_text(name, text))
        except InputError as error:
            self.app.warn(f"{OPTIONS[name].title}: {error.message}")

    def remove(self, name: str, text: Text) -> None:
        self.change(self.draft.without(name, text))

    def edit(self, name: str) -> None:
        option, texts = OPTIONS[name], self.draft.texts(name)
        if not texts:
            self.ask_value(name)
            return
        acts = {f"remove {shown(text)}": partial(self.remove, name, text) for text in texts}
        if option.metavar:
            verb = "add another" if option.repeats else "change it"
            acts = {verb: partial(self.ask_value, name), **acts}
        self.app.push_screen(ChoiceDialog(option.title, acts))

    def ask_value(self, name: str, example: str = "") -> None:
        option, state = OPTIONS[name], partial(self.state, name)
        choices: Sequence[Text] = option.choices or self.known.get(str(option.metavar), ())
        if option.negatable:
            choices = (True, False)

        def accept(text: str) -> None:
            try:
                self.change(self.draft.with_text(name, text) if text else self.draft)
            except InputError as error:
                raise InputError(error.message) from None

        if choices:
            acts = {shown(choice): partial(state, choice) for choice in choices}
            self.app.push_screen(ChoiceDialog(option.title, acts, note=option.help))
        elif option.metavar is None:
            state(True)
        elif option.metavar in ("FILE", "SESSION") and name != "save":
            text = example or folder_of(self.draft.data)
            is_session = option.metavar == "SESSION"
            self.app.push_screen(FileDialog(option.title, option.help, text, state, is_session))
        else:
            form = f" Write {option.metavar}." if "=" in option.metavar else ""
            self.app.push_screen(TextDialog(option.title, example, accept, note=option.help + form))
