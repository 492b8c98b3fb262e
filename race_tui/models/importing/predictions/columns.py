"""A file's columns as texts, lined up with the table's rows. Nothing here knows of classes."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property, reduce
from itertools import count
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from race_tui.support.arrays import Floats, Ints
from race_tui.support.errors import Fix, InputError, Questions
from race_tui.support.files import stem_of
from race_tui.support.text import counted, listed, quoted
from race_tui.table.align import pair_rows, shared_key, with_rows_of
from race_tui.table.convert import is_frame
from race_tui.table.formats.files import read_companion, read_grid
from race_tui.table.formats.grid import Grid
from race_tui.table.formats.objects import from_frame
from race_tui.table.infer.headings import names_rows, words
from race_tui.table.notation.names import is_unknown, match_name
from race_tui.table.options import ReadOptions, find_columns
from race_tui.table.table import Table

PREDICTED = frozenset(["pred", "preds", "predict", "predicted", "prediction", "predictions", "hat"])
PROBABLE = frozenset(["p", "prob", "probs", "proba", "probability", "probabilities", "score"])
LOGITS = frozenset(["logit", "logits", "logprob", "logprobs"])
MARKED = PREDICTED | PROBABLE
MARKERS = MARKED | LOGITS | {"y", "label", "class", "confidence"}
"""The words of a heading that say what a column holds, as against whose it is."""
FAILURE = re.compile(r"#.*[!?]|(\w*error|timeout|refus(al|ed)|abstain)(:.*)?", re.I | re.DOTALL)
"""What programs write where a model gave nothing."""
_BOOKKEEPING = frozenset(["fold", "kfold", "split", "correct", "match", "train", "repeat"])
_MODEL_KEYS = ("model", "learner", "wflow_id")


@dataclass(frozen=True, eq=False)
class FileColumn:
    """One column's cells, in the order of the table's rows."""

    grid: Grid
    heading: str
    model: str
    """In a long file, the model whose lines these are; else empty."""
    rows: Ints
    """Per row of the table, its row in the grid, or `ABSENT`."""
    values: tuple[str, ...]
    """The distinct cells, in order of first appearance. An absent one is empty."""
    codes: Ints
    """Per row of the table, an index into `values`."""

    @cached_property
    def counts(self) -> dict[str, int]:
        """How often each text occurs, except the empty one."""
        counts = np.bincount(self.codes, minlength=len(self.values)).tolist()
        return {text: n for text, n in zip(self.values, counts, strict=True) if text}

    @cached_property
    def numbers(self) -> Floats:
        """Per row, NaN for no number. All are NaN unless the column holds only numbers."""
        try:
            return np.array(list(map(parse_score, self.values)))[self.codes]
        except ValueError:
            return np.full(len(self.codes), np.nan)

    @property
    def are_numbers(self) -> bool:
        return not np.isnan(self.numbers).all()

    @property
    def are_flags(self) -> bool:
        return self.are_numbers or {text.lower() for text in self.counts} <= {"true", "false"}

    @cached_property
    def has_fractions(self) -> bool:
        return bool((self.numbers > np.floor(self.numbers)).any())

    @property
    def is_from_0_to_1(self) -> bool:
        return bool((self.numbers >= 0).any() and not (np.abs(self.numbers - 0.5) > 0.5).any())

    @property
    def texts(self) -> NDArray[np.object_]:
        return np.array(self.values, object)[self.codes]

    def mapped(self, change: Callable[[str], str]) -> "FileColumn":
        """With each text changed."""
        values, codes = _coded(map(change, self.values))
        return replace(self, values=values, codes=codes[self.codes])

    def indices(self, names: Iterable[str]) -> Ints:
        """Per row, where its text stands among `names`, or -1."""
        places = {name: at for at, name in enumerate(names)}
        return np.array([places.get(text, -1) for text in self.values])[self.codes]

    @property
    def is_bookkeeping(self) -> bool:
        return self.is_named(_BOOKKEEPING) or names_rows(self.heading)

    def is_named(self, any_of: frozenset[str]) -> bool:
        return not any_of.isdisjoint(words(self.heading))

    def owner(self, stem: str | None = None) -> tuple[str, ...]:
        """What one model's columns share: `rf` for `rf_pred` and `proba_rf`."""
        own = words(self.heading if stem is None else stem)
        return (self.model,) if self.model else tuple(word for word in own if word not in MARKERS)

    def as_model(self) -> Fix:
        return Fix("as_model", self.heading, "if this column is a model")

    def question(self, cause: str, *fixes: Fix, text: str | None = None) -> InputError:
        """About the whole column, or about the first cell that holds `text`."""
        place = f"{self.grid.source}, column {quoted(self.heading)}"
        if text in self.values:
            row = self.rows[np.argmax(self.codes == self.values.index(text))]
            place = self.grid.place(int(row), self.heading)
        ignore = Fix("ignore", self.heading, "if this column is no model")
        return InputError(f"{place}: {cause}", fixes=[*fixes, ignore])


def outputs_fix(source: str | Path) -> Fix:
    return Fix("outputs", str(source), "in place of predictions, to judge free text right or wrong")


def parse_score(text: str) -> float:
    """A probability or other score; NaN for none. A comma is always a decimal mark here."""
    try:
        return float(text)
    except ValueError:
        if is_unknown(text) or FAILURE.fullmatch(text):
            return np.nan
        number = text.replace(",", ".")
        return float(f"{number[:-1].strip()}e-2" if number.endswith("%") else number)


def extracted(pattern: str, text: str) -> str:
    """The last match in `text`, or its first group that took part. Empty if nothing matches."""
    try:
        *_, last = None, *re.finditer(pattern, text)
    except re.error as error:
        raise InputError(f"{quoted(pattern)} is no pattern: {error}", field="extract") from None
    return next((group for group in last.groups() if group), last[0]).strip() if last else ""


def is_same_file(first: str | Path, second: str | Path) -> bool:
    with suppress(OSError):
        return Path(first).samefile(second)
    return False


def _open(source: Any, name: str, options: ReadOptions, table_file: str) -> Grid:
    """A path, or a data frame that goes by `name`."""
    if isinstance(source, str | Path):
        return (read_grid if is_same_file(source, table_file) else read_companion)(source, options)
    if not is_frame(source):
        raise InputError(f"expected a path or a DataFrame, not {type(source).__name__}")
    index = getattr(source, "index", None)
    if index is not None and not set(index.names) & set(source.columns):
        source = source.reset_index(names=[level or "" for level in index.names])
    return from_frame(source, name)


def lines_by_model(
    grid: Grid, key: str | None, model_key: Sequence[str], rows: int = 0
) -> tuple[list[str], dict[str, Grid]]:
    """The columns that name each line's model, and each model's lines. A wide file has none.

    `key` is the file's column of ids. Without one, `rows` is the table's length.
    """
    if not grid.rows:
        raise InputError(f"{grid.source}: there are no rows, only a header")
    ids, size = len(set(grid.columns[key])) if key else rows or len(grid.rows), len(grid.rows)
    is_stated = any(match_name(text, grid.header) for text in split_names_of(model_key))
    if not is_stated and (ids >= size or (key is None and size % ids)):
        return [], {"": grid}
    chosen = find_columns(model_key, grid.header, "model_key", grid.source)
    chosen = chosen or [name for text in _MODEL_KEYS if (name := match_name(text, grid.header))][:1]
    lines = defaultdict[str, list[int]](list)
    for line, names in enumerate(zip(*(grid.columns[name] for name in chosen), strict=True)):
        lines[" ".join(names)].append(line)
    own_ids = grid.columns[key] if key else range(size)
    are_apart = all(len({own_ids[at] for at in own}) == len(own) <= ids for own in lines.values())
    if model_key or (are_apart and 0 < 2 * len(lines) <= size):
        return chosen, {model: grid.take(own) for model, own in lines.items()}
    if 3 * ids > 2 * size:
        return [], {"": grid}  # A few ids are repeated by mistake.
    few = (n for n, texts in grid.columns.items() if n != key and 1 < len(set(texts)) <= size / 2)
    fix = Fix("model_key", "A,B", f"those that name a model, among {listed(few)}", is_example=True)
    raise InputError(f"{grid.source}: there are several lines for each row", fixes=[fix])


def split_names_of(texts: Sequence[str]) -> list[str]:
    """Each text, and the names that it may list with commas."""
    return list(dict.fromkeys(name for text in texts for name in (text, *text.split(","))))


def read_files(
    table: Table,
    sources: Any,
    options: ReadOptions,
    model_key: str | Sequence[str] = (),
    absent: str | None = None,
    table_file: str = "",
    what: str = "predictions",
) -> tuple[Table, list[list[FileColumn]], list[str]]:
    """The table with the rows that only the files have, each file's columns, and notes.

    `sources` is a path, a frame or a list of them. Left out are the columns that pair the rows,
    name the models or are ignored. With `absent="wrong"`, a row that a model lacks is empty.
    The options on a file's layout apply only to the `table_file`, unless they name another.
    """
    if absent not in (None, "wrong"):
        raise InputError(f"{quoted(str(absent))}: the only choice is wrong", field="absent")
    sources = sources if isinstance(sources, list | tuple) else [sources]
    grids = (_open(each, f"frame {at}", options, table_file) for at, each in enumerate(sources, 1))
    distinct, listed_rows = list({grid.source: grid for grid in grids}.values()), len(table)
    table = reduce(with_rows_of, distinct, table)
    more = len(table) - listed_rows
    notes = [f"{counted(more, 'row')} that only the {what} have: unlabelled"] * bool(more)
    keys = [model_key] if isinstance(model_key, str) else model_key
    ignore = split_names_of(options.ignore)

    def columns_of(grid: Grid) -> Iterator[FileColumn]:
        ignored = {match_name(text, grid.header) or text for text in ignore}
        key = (shared_key(table, grid) or [None])[0]
        naming, grids = lines_by_model(grid, None if key in ignored else key, keys, len(table))
        left_out = {*ignored, *naming, *grid.unnamed, key}
        notes.extend(f"{grid.source}: {note}" for note in grid.notes)
        notes.extend(f"{grid.source} has a line per row and model, named by {n}" for n in naming)
        for model in (model for model in grids if not match_name(model, ignore)):
            fixes = [Fix("absent", "wrong", "to count the rows that a model lacks as mistakes")]
            fixes += [Fix("ignore", model, "to race without this model")] * bool(model)
            pairing = pair_rows(table, grids[model], {*ignored, *naming}, None if absent else fixes)
            notes.append(pairing.note(f"The {what} are"))
            if not match_name(pairing.key or "", [column.name for column in table.columns]):
                left_out.add(pairing.key)
            names = (name for name in grid.header if name not in left_out)
            yield from (_column(grids[model], name, model, pairing.rows) for name in names)

    files, questions = list[list[FileColumn]](), Questions()
    for grid in distinct:
        with questions.noting():
            files.append(list(columns_of(grid)))
            if not files[-1]:
                raise InputError(f"{grid.source}: no column holds {what}")
    questions.refuse()
    return table, files, list(dict.fromkeys(notes))


def _column(grid: Grid, name: str, model: str, rows: Ints) -> FileColumn:
    texts = np.array([*grid.columns[name], ""], dtype=object)  # An absent row is -1.
    return FileColumn(grid, name, model, rows, *_coded(texts[rows].tolist()))


def _coded(texts: Iterable[str]) -> tuple[tuple[str, ...], Ints]:
    code_of = defaultdict[str, int](count().__next__)
    codes = np.fromiter(map(code_of.__getitem__, texts), np.int32)
    return tuple(map(str, code_of)), codes


def about_rows(table: Table, columns: Sequence[FileColumn]) -> tuple[dict[str, str], bool]:
    """Why each of a file's headings holds nothing that a model said, and if it is the table."""
    names = [column.name for column in table.columns]
    by_heading = defaultdict[str, list[FileColumn]](list)
    for column in columns:
        by_heading[column.heading].append(column)
    copies = [c.heading for c in columns if not c.model and match_name(c.heading, names)]
    is_table = len(copies) == len(by_heading) and copies != [table.label_name]
    about = dict.fromkeys([] if is_table else copies, "copies of the table's columns")
    for heading, own in by_heading.items():
        if len(own) > 1 and not own[0].is_named(PREDICTED):
            texts = np.array([column.texts for column in own])
            if ((texts == texts.max(axis=0)) | (texts == "")).all():
                about[heading] = "the same for every model"
    return about, is_table


def gaps_note(gaps: dict[str, int], noun: str, lack: str) -> str:
    """How often each model gave nothing."""
    counts = listed((f"{name[:24]} {n:,}" for name, n in Counter(gaps).most_common() if n), 8)
    return f"{counted(sum(gaps.values()), noun)} {lack}, counted as wrong: {counts}"


def distinct_names(files: Sequence[Sequence[tuple[str, FileColumn]]]) -> list[str]:
    """Of each file's models, given by name and column. One that is alone has its file's name."""
    names, places = [], []
    for own in files:
        sizes = Counter(column.model for _, column in own)
        for name, column in own:
            model = column.model or (stem_of(column.grid.source) if len(files) > 1 else "")
            is_alone = model and sizes[column.model] == 1
            names.append(model if is_alone else f"{column.model} {name}".strip())
            places.append(column.grid.source if len(files) > 1 else column.heading)
    uses = Counter(names)
    return [f"{n} ({at})" if uses[n] > 1 else n for n, at in zip(names, places, strict=True)]
