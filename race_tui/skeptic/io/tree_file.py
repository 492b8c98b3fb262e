"""The JSON file of a tree, of independent labels or of an ensemble."""

import json
from collections import Counter
from decimal import Decimal, InvalidOperation
from pathlib import Path
from typing import Any

from race_tui.skeptic.sets.credal import CredalSet
from race_tui.skeptic.sets.hull import MemberHull
from race_tui.skeptic.sets.independent import IndependentLabels
from race_tui.skeptic.sets.tree import CredalTree
from race_tui.support.errors import InputError
from race_tui.support.files import read_small

_FORMS = {"nodes", "marginals", "members"}
_LAYOUTS = (
    '{"nodes": {"": [0.4, 0.6], "0": [0.1, 0.2], "1": [0.6, 0.7]}}, '
    '{"marginals": [[0.6, 0.7], [0.2, 0.9]]} or {"members": [[0.6, 0.2], [0.7, 0.9]]}'
)


def example_tree() -> CredalTree:
    """The example of Carranza Alarcón and Destercke's poster."""
    return CredalTree({"": (0.456, 0.556), "0": (0.138, 0.238), "1": (0.613, 0.713)})


def read_credal_set(path: Path | str) -> CredalSet:
    """The set in a JSON file, with its numbers read as the decimals that were written."""
    data = read_small(path, mebibytes=64)
    try:
        return _credal_set(_document(data))
    except InputError as error:
        raise error.at(str(path)) from None


def _document(data: bytes) -> Any:
    try:
        return json.loads(data, parse_float=Decimal, parse_int=Decimal, object_pairs_hook=_object)
    except json.JSONDecodeError as error:
        raise InputError(
            f"line {error.lineno}, column {error.colno}: this is not JSON ({error.msg}); "
            f"the layout is {_LAYOUTS}"
        ) from None
    except UnicodeDecodeError:
        raise InputError("this is not UTF-8 text; save it as UTF-8") from None
    except (RecursionError, InvalidOperation):
        raise InputError(f"this JSON cannot be read; the layout is {_LAYOUTS}") from None


def _object(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    entries = dict(pairs)
    if len(entries) < len(pairs):
        key, uses = Counter(key for key, _ in pairs).most_common(1)[0]
        raise InputError(f'"{key}" is given {uses} times')
    return entries


def _credal_set(document: Any) -> CredalSet:
    if not isinstance(document, dict) or len(document.keys() & _FORMS) != 1:
        raise InputError(f'give one of "members", "nodes" or "marginals": {_LAYOUTS}')
    labels = document.get("labels")
    if labels is not None and not (
        isinstance(labels, list) and all(isinstance(name, str) for name in labels)
    ):
        raise InputError('"labels" must be a list of names, such as ["rain", "wind"]')
    if isinstance(document.get("nodes"), dict):
        return CredalTree(document["nodes"], labels)
    if isinstance(document.get("marginals"), list):
        return IndependentLabels(document["marginals"], labels)
    if isinstance(document.get("members"), list):
        return MemberHull(document["members"], labels)
    raise InputError(f'"nodes" is an object, and "marginals" or "members" a list: {_LAYOUTS}')
