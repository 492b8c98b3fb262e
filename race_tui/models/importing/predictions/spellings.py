"""The class that a cell of predictions stands for."""

import re
from collections.abc import Sequence
from functools import cache, cached_property, lru_cache, partial

from race_tui.models.importing.predictions.columns import FAILURE, FileColumn, extracted
from race_tui.table.notation.meanings import Meanings
from race_tui.table.notation.names import is_unknown, name_key, plain_name
from race_tui.table.notation.numbers import PLAIN_NUMBER
from race_tui.table.table import Meaning

_OPPOSITES = (("0", "1"), ("False", "True"), ("no", "yes"), ("negative", "positive"), ("-1", "1"))
"""Pairs of classes whose second is the positive one by convention."""
_CODE = re.compile(r"(?:label|class)[_ ]?([0-9]+)")
_NO_REPLY = re.compile(rf"(?s).*\|.*|{PLAIN_NUMBER.pattern}|.*[/\\][\w.-]+\.[A-Za-z]\w{{1,3}}")
"""A set, a number or a file's path. Pictures are often kept in a folder per class."""
_DECORATED = re.compile(r"[\[{(\"'*`\s]*(.*?)[\]})\"'*`.!\s]*", re.DOTALL)


@lru_cache(maxsize=4096)
def is_sentence(text: str) -> bool:
    words = text.count(" ") + 1
    return words > 8 or (words > 2 and text[-1] in ".!?")


def conventional_positive(classes: Sequence[str]) -> str | None:
    """1, True, yes or the like, among two classes."""
    names = {name_key(name): name for name in classes}
    pairs = (list(map(name_key, pair)) for pair in _OPPOSITES)
    return next((names[pair[1]] for pair in pairs if set(pair) == names.keys()), None)


class Spellings:
    """Maps texts to `classes`, by stated meanings and by spellings such as LABEL_1 and True."""

    def __init__(self, classes: Sequence[str], means: Sequence[Meaning], extract: str | None):
        self.classes, self._extract = {name: at for at, name in enumerate(classes)}, extract
        self._meanings = cache(partial(Meanings, means))
        self._scoped = {meaning.column for meaning in means}
        self._name, self.holds_a_class = cache(self._find), cache(self._holds_a_class)
        self._names: dict[str, str] = {}
        for pair in _OPPOSITES[:3]:
            # True is 1 and yes, and 1 is True, but a code of 1 need not mean yes.
            if classes and set(map(name_key, classes)) <= set(map(name_key, pair)):
                own = {name_key(name): name for name in classes}
                for others in _OPPOSITES[pair == _OPPOSITES[2] : 2]:
                    meant = (own.get(name_key(name), name) for name in pair)
                    self._names |= zip(map(name_key, others), meant, strict=True)
        self._names |= {name_key(name): name for name in classes}

    def name(self, text: str, heading: str = "") -> str:
        """The class that `text` spells, empty if it says nothing, else the text itself."""
        return self._name(text, heading if heading in self._scoped else "")

    def of(self, column: FileColumn) -> FileColumn:
        """With a name for each text. Scores stay as they are; of a reply, the extract counts."""
        name = partial(self.name, heading=column.heading)
        is_class = (name(text) in self.classes for text in column.counts)
        if column.has_fractions and not all(is_class):
            return column
        named = column.mapped(name)
        if (pattern := self._extract) is None or column.has_fractions:
            return named
        answers = column.mapped(
            lambda text: name(text if name(text) in self.classes else extracted(pattern, text))
        )
        # A column in which the pattern seldom matches is other text, such as the prompts.
        return answers if 4 * sum(answers.counts.values()) >= sum(named.counts.values()) else named

    def _holds_a_class(self, text: str) -> bool:
        """Whether a class stands among other text."""
        is_other = not (text in self.classes or _NO_REPLY.fullmatch(text))
        return bool(self.classes and is_other and self.pattern.search(text))

    @cached_property
    def pattern(self) -> re.Pattern[str]:
        """Finds any class as a whole word. The case of a lone letter counts."""
        names = sorted(self.classes, key=len, reverse=True)
        flags = "(?i)" if names and len(names[-1]) > 1 else ""
        return re.compile(rf"{flags}\b({'|'.join(map(re.escape, names))})\b")

    def _find(self, text: str, heading: str) -> str:
        text = self._meanings(heading).of(text)
        if text in self.classes:
            return text
        bare = _DECORATED.fullmatch(text) if len(text) < 200 else None
        for key in map(name_key, [text, bare[1]] if bare else [text]):
            # Hugging Face's LABEL_1 is the class 1, if the classes count from 0.
            code = _CODE.fullmatch(key) if "0" in self.classes else None
            if found := self._names.get(key, code and code[1]):
                return found
        if (is_unknown(text) and text != "none") or FAILURE.fullmatch(text):
            return ""
        return self._names.setdefault(name_key(text), plain_name(text))
