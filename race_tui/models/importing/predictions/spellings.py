"""The class that a cell of predictions stands for."""

import re
from collections.abc import Iterable, Sequence
from functools import cache, partial

from race_tui.table.notation.meanings import Meanings
from race_tui.table.notation.names import is_unknown, name_key, plain_name
from race_tui.table.table import Meaning

OPPOSITES = (
    ("0", "1"),
    ("false", "true"),
    ("no", "yes"),
    ("-1", "1"),
    ("negative", "positive"),
    ("neg", "pos"),
    ("n", "y"),
    ("f", "t"),
)
"""Pairs of classes, as keys, whose second is the positive one by convention."""
CODE = re.compile(r"(?:(?:label|class|x)[_ ]?)?(-?[0-9]+)", re.IGNORECASE)

_FAILURE = re.compile(
    r"#?(none|unknown|unsure|unclear|undecided|error|failed|failure|timeout|invalid|refused|refusal"
    r"|abstain(ed)?|unpars(e?able|ed)|(no|parse|api)[ _-]?(answer|response|error|label))[.!]?"
    r"|#[a-z/0]+[!?]|(\w*(error|exception)):.*",
    re.IGNORECASE | re.DOTALL,
)
_SENTENCE = re.compile(
    r"(sorry\b|i['’ ]\w+ |as an ai\b).*|(\S+\s+){2,}\S*[.!?:][\"')]?|(\S+\s+){8}.*",
    re.IGNORECASE | re.DOTALL,
)
_DECORATED = re.compile(r"(?:b(?=['\"])|__label__|tensor)?[\[(\"'*`\s]*(.*?)[\])\"'*`.!\s]*", re.S)


def is_failure(text: str) -> bool:
    """Whether a program would write this where a model gave nothing. It may still be a class."""
    return _FAILURE.fullmatch(text) is not None


def is_sentence(text: str) -> bool:
    return " " in text and _SENTENCE.fullmatch(text) is not None


class Spellings:
    """Maps cells to the table's classes, by stated meanings and by spellings such as LABEL_1."""

    def __init__(self, classes: Sequence[str], means: Sequence[Meaning]) -> None:
        self._meanings = cache(partial(Meanings, means))
        self._names = {name_key(name): name for name in classes}
        self._classes = frozenset(classes)
        self._is_class = frozenset(self._names)
        self._scoped = {meaning.column for meaning in means}
        self._name = cache(self._find)
        self.key = cache(name_key)

    def without_unknown(self, texts: Iterable[str], heading: str) -> tuple[str, ...]:
        """The texts, with those that say nothing left empty. `none` is often a class."""
        scope = heading if heading in self._scoped else ""
        meanings = self._meanings(scope)

        def says_nothing(text: str) -> bool:
            if is_unknown(text) and not is_failure(text):
                return not self.is_class(self._name(text, scope))
            return meanings.stated(text) == "?"

        return tuple("" if says_nothing(text) else text for text in texts)

    def learn(self, texts: Iterable[str]) -> None:
        """Add these as known spellings. It is for a table that shows fewer than two classes."""
        for text in dict.fromkeys(texts):
            is_plain = self._bare(text) == text and not is_sentence(text)
            if is_plain and self._find(text, "") == plain_name(text):
                self._names.setdefault(self.key(text), plain_name(text))
        self._name.cache_clear()

    def is_class(self, name: str) -> bool:
        """Whether the table has this class."""
        return name in self._classes or self.key(name) in self._is_class

    def name(self, text: str, heading: str = "") -> str:
        """The known spelling of what `text` stands for, else `text` itself."""
        return self._name(text, heading if heading in self._scoped else "")

    def _find(self, text: str, heading: str) -> str:
        text = self._meanings(heading).of(text)
        if text in self._classes:
            return text
        for spelling in (text, self._bare(text)):
            if found := self._known(self.key(spelling)):
                return found
        return plain_name(text)

    def _known(self, key: str) -> str | None:
        names = self._names
        if key in names:
            return names[key]
        for side in (0, 1):
            # True is 1 and yes, and 1 is True, but a code of 1 need not mean yes.
            bit, flag, word = (pair[side] for pair in OPPOSITES[:3])
            for meant, pair in {flag: [(bit, 0), (word, 2)], bit: [(flag, 1)]}.get(key, []):
                if names and names.keys() <= set(OPPOSITES[pair]):
                    return names.get(meant, meant if pair == 0 else meant.title())
        code = CODE.fullmatch(key)
        # Hugging Face's LABEL_1 is the class 1, if the classes count from 0.
        return names.get(code[1]) if code and "0" in names else None

    @staticmethod
    def _bare(text: str) -> str:
        found = _DECORATED.fullmatch(text) if len(text) < 200 else None
        return found[1] if found and found[1] else text
