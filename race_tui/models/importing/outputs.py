"""Free-text outputs as a race on predictions.

Each item's distinct outputs become rows whose label is right or wrong. A model says right on the
rows that it gave, and `Loss.of` charges it only for those.
"""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace
from functools import partial
from hashlib import sha256
from itertools import chain
from pathlib import Path
from typing import Any

import numpy as np

from race_tui.models.boxes import Layout
from race_tui.models.families import check_pool_size
from race_tui.models.importing.classes import OwnModels
from race_tui.models.importing.predictions import columns
from race_tui.models.importing.predictions.columns import FileColumn
from race_tui.models.importing.predictions.layouts import read_rows
from race_tui.models.precomputed import PrecomputedPool
from race_tui.support.arrays import Ints
from race_tui.support.errors import Fix, InputError
from race_tui.support.text import counted, listed
from race_tui.table.align import as_context, pair_rows
from race_tui.table.convert import table_from_frame
from race_tui.table.formats.files import read_companion
from race_tui.table.infer.headings import REMARK, names_rows, names_the_truth, words
from race_tui.table.limits import MAX_ROWS, require_within
from race_tui.table.notation.names import match_name, unused_name
from race_tui.table.options import DEFAULT_OPTIONS, ReadOptions, find_columns
from race_tui.table.read import Reading
from race_tui.table.table import JUDGMENTS, RIGHT, WRONG, CategoryColumn, Table, TextColumn

_OUTPUT = frozenset(["output", "response", "completion", "reply", "prediction", "pred", "answer"])
_REFERENCE = frozenset(["label", "reference", "expected", "target", "gold", "correct", "solution"])
_QUESTION = frozenset(["item", "question", "input", "problem", "query", "context", "source"])
"""A heading that starts with one of these two kinds of word describes the item."""
_WHOLE_HEADINGS = ("prompt", "instruction", "text", "answer")
"""These do only by themselves, since `prompt_2` is a model."""


def read_items(
    data: str, outputs: Sequence[Any], options: ReadOptions, model_key: str | Sequence[str] = ()
) -> Reading:
    """The table of items, with every column as text. It may be the file of outputs itself."""
    return read_rows(data, outputs, _as_context(options), model_key)


def _as_context(options: ReadOptions) -> ReadOptions:
    return replace(options, label=None, unlabelled=True, labelled=False, context_only=True)


def read_outputs(
    items: Table | str | Path | Any,
    path: str | Path | Sequence[str | Path] | Any,
    options: ReadOptions = DEFAULT_OPTIONS,
    *,
    as_model: Sequence[str] = (),
    model_key: str | Sequence[str] = (),
    extract: str | None = None,
    table_file: str = "",
) -> OwnModels:
    """`items` is a table, a file or a frame, and `path` is as for `read_predictions`."""
    if isinstance(items, str | Path):
        sources = path if isinstance(path, list | tuple) else [path]
        items, table_file = read_items(str(items), sources, options, model_key).table, str(items)
    elif not isinstance(items, Table):
        items = table_from_frame(items, replace(_as_context(options), ignore=()))
    items, files, notes = columns.read_files(
        items, path, options, model_key, "wrong", table_file, "outputs"
    )
    items, models = _sort_columns(items, files, as_model, options)
    kept = {name: column for name, column in models.items() if not match_name(name, options.ignore)}
    check_pool_size(len(kept), files[-1][0].grid.source)
    cleaned = partial(_cleaned, extract=extract, blanks=options.missing)
    table, gave = _rows_to_judge(items, [column.mapped(cleaned) for column in kept.values()])
    said = np.full((len(table), len(kept)), WRONG, dtype=np.int16)
    np.put_along_axis(said, gave, RIGHT, axis=0)
    pool = PrecomputedPool(tuple(kept), Layout.of(table), said)
    return OwnModels(table, pool).noting([*notes, *_notes(table, pool, gave)])


def _cleaned(text: str, extract: str | None = None, blanks: Collection[str] = ()) -> str:
    text = "" if text in blanks else text.replace("\r\n", "\n")
    return (text if extract is None else columns.extracted(extract, text)).strip()


def _sort_columns(
    items: Table, files: list[list[FileColumn]], as_model: Sequence[str], options: ReadOptions
) -> tuple[Table, dict[str, FileColumn]]:
    """The items with the columns that a judge may see, and the models' columns by name."""
    headings = list(dict.fromkeys(column.heading for own in files for column in own))
    stated = find_columns(as_model, headings, "as_model", "the outputs")
    shown, found = {column.name: as_context(column) for column in items.columns}, []
    for own in files:
        about = {column.heading for column in columns.about_rows(items, own)[0]}
        rest = [column for column in own if column.heading not in about]
        about |= {c.heading for c in rest if not c.model and _names_an_item(c.heading, options)}
        models = [c for c in own if c.heading in stated] or _outputs(rest, about, len(files) > 1)
        found.append([(column.heading, column) for column in models])
        for column in own:
            name = column.heading
            if name in about and column not in models:
                shown.setdefault(name, TextColumn(name, tuple(column.texts), "item"))
            else:
                shown.pop(name, None)
    named = zip(columns.distinct_names(found), chain(*found), strict=True)
    items = replace(items, columns=tuple(shown.values()), label_name=None)
    return items, {name: column for name, (_, column) in named}


def _outputs(
    candidates: list[FileColumn], about: Collection[str], is_one_of_several: bool
) -> list[FileColumn]:
    """Those of a file that race. Beside columns that are named as outputs, the rest are not."""
    own = [column for column in candidates if column.heading not in about]
    named = [c for c in own or candidates if not _OUTPUT.isdisjoint(words(c.heading)[-1:])]
    own = named if named and (named[1:] or is_one_of_several or not own) else own
    if not own or (own[0].model and len({column.heading for column in own}) > 1):
        headings = dict.fromkeys(column.heading for column in own or candidates)
        fixes = [Fix("as_model", name, "if it holds the outputs") for name in headings]
        fixes = fixes or [Fix("as_model", "COLUMN", "to name the outputs", is_example=True)]
        raise InputError("it is unclear which column holds the outputs", fixes=fixes)
    return own


def _names_an_item(heading: str, options: ReadOptions) -> bool:
    is_listed = match_name(heading, (*_WHOLE_HEADINGS, options.label or "", options.group or ""))
    is_asked = not _QUESTION.isdisjoint(words(heading)[:1])
    is_aside = names_rows(heading) or REMARK.fullmatch(heading)
    return bool(is_listed or is_asked or is_aside or _names_a_reference(heading))


def _names_a_reference(heading: str) -> bool:
    return names_the_truth(heading) or not _REFERENCE.isdisjoint(words(heading)[:1])


def _rows_to_judge(items: Table, models: Sequence[FileColumn]) -> tuple[Table, Ints]:
    """The table of distinct outputs, and as items by models, the row that each model gave.

    An item's rows stand in the order of their digests, which tells nothing of the models.
    """
    rows: dict[str, tuple[int, str]] = {}
    gave = np.empty((len(items), len(models)), dtype=int)
    for item, texts in enumerate(zip(*(model.texts for model in models), strict=True)):
        digests = {text: sha256(text.encode(errors="replace")).hexdigest() for text in set(texts)}
        row_of = {}
        for text in sorted(digests, key=digests.__getitem__):
            stem = f"{items.row_ids[item]}#"
            short, whole = stem + digests[text][:6], stem + digests[text]
            row_of[text] = len(rows)
            rows[whole if short in rows else short] = item, text
        gave[item] = [row_of[text] for text in texts]
    require_within(len(rows), MAX_ROWS, "distinct outputs", models[0].grid.source)
    numbers, outputs = zip(*rows.values(), strict=True)
    context = items.take(np.array(numbers))
    taken = [column.name for column in context.columns]
    ids = TextColumn(items.id_name or unused_name("item", taken), context.row_ids, "ids")
    row, output, label = (unused_name(n, [*taken, ids.name]) for n in ("row", "output", "judgment"))
    is_given = np.array([bool(text) for text in outputs])
    possible = np.column_stack([is_given, np.ones_like(is_given)])
    judged = CategoryColumn(label, JUDGMENTS, possible, is_given, declared=True)
    shown = (ids, *context.columns, TextColumn(output, outputs, "outputs"), judged)
    table = Table(tuple(rows), shown, label, row, group_name=items.group_name, item_name=ids.name)
    return table, gave


def _notes(table: Table, pool: PrecomputedPool, gave: Ints) -> Iterator[str]:
    to_judge = counted(table.open_cells, "distinct output")
    yield f"{to_judge} of {gave.size:,}, on {counted(len(gave), 'item')}"
    yield f"Racing: {listed(pool.names, 8)}"
    yield f"Shown with each output: {listed(column.name for column in table.columns[:-2])}"
    blanks = dict(zip(pool.names, (~table.label.open)[gave].sum(axis=0).tolist(), strict=True))
    if any(blanks.values()):
        yield columns.gaps_note(blanks, "output", "blank, absent or unmatched")


def true_judgments(table: Table, path: Path, options: ReadOptions) -> tuple[Table, str]:
    """The hidden truth of a simulation, and how its file pairs with the items.

    An output is right if it equals its item's true answer. Without one, it stays open.
    """
    assert table.items is not None
    first = table.take(np.unique(table.items, return_index=True)[1])
    ids, *context = map(as_context, first.columns[:-2])
    grid = read_companion(path, options)
    names = [name for name in grid.header if not (names_rows(name) or name == ids.name)]
    names = (
        find_columns([options.label], grid.header, "label", str(path)) if options.label else names
    )
    found = [n for n in names if _names_a_reference(n) or match_name(n, ["answer"])] or names
    if len(found) != 1:
        fixes = [Fix("label", name, "if it holds the true answers") for name in found[:5]]
        raise InputError(f"{path}: it is unclear which column holds the true answers", fixes=fixes)
    context = [column for column in context if column.name != found[0]]
    pairing = pair_rows(Table(ids.texts, tuple(context), None, ids.name), grid, found)
    answers = np.array(list(map(_cleaned, grid.columns[found[0]])), object)[
        pairing.rows[table.items]
    ]
    outputs = np.array(as_context(table.columns[-2]).texts, object)
    is_right, is_open = answers == outputs, table.label.open
    possible = np.column_stack([is_open & (is_right | (answers == "")), ~(is_open & is_right)])
    judged = table.label.with_possible(possible, blank=is_open & (answers == ""))
    return Table(table.row_ids, (judged,), judged.name, table.id_name), pairing.note("The truth is")
