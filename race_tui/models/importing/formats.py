"""Which format a file of models has, and the models in it. No format can run code."""

import json
import os
import re
from pathlib import Path

import msgspec

from race_tui.models.importing.libraries.lightgbm_text import read_lightgbm
from race_tui.models.importing.libraries.xgboost_json import read_xgboost
from race_tui.models.importing.portable import Portable
from race_tui.models.importing.saving import FORMAT, VERSION, ModelsFile, Registered
from race_tui.support.errors import InputError
from race_tui.table.limits import require_within

MAX_FILE_BYTES = 256_000_000
_HEAD = 4096
_PICKLE_ENDINGS = {".pkl", ".pickle", ".joblib", ".sav", ".dill"}
_PICKLED = re.compile(
    rb"(?s)\x80[\x02-\x05]|.*ccopy_reg\n"  # Protocols 2 to 5, and the two before them.
    rb"|x[\x01\x9c\xda]|x\^.*[\0-\x08]|BZh\d1AY|\xfd7zXZ|\]\0\0|\x04\"M\x18"  # Packed by joblib.
)
_NOT_CODE = "is a pickle, which could run code when read; load it yourself and call save_models"


def models_in(path: Path) -> dict[str, Portable | Registered] | None:
    """The file's models by name, or None if it may be a table of linear models."""
    try:
        content = _content(path)
        return None if content is None else _decoded(content, path.stem)
    except InputError as error:
        raise error.at(str(path)) from None
    except KeyError as error:
        raise InputError(f"{path}: the model is damaged: it has no {error}") from None
    except (ValueError, LookupError, OverflowError, RecursionError) as error:
        raise InputError(f"{path}: the model is damaged, or of a later release: {error}") from None


def _content(path: Path) -> str | None:
    # A pipe can be read only once. The reader of tables says what is wrong with any other path.
    if not path.is_file() or not os.access(path, os.R_OK):
        return None
    with path.open("rb") as file:
        head = file.read(_HEAD)
    if _PICKLED.match(head) or _PICKLE_ENDINGS & {ending.lower() for ending in path.suffixes}:
        raise InputError(_NOT_CODE)
    if head.startswith(b"{L\0\0"):
        raise InputError("is in XGBoost's binary format; save it under a name ending in .json")
    encoding = json.detect_encoding(head)
    start = head.decode(encoding, errors="replace").lstrip()
    is_json = start.startswith("{") and path.suffix.lower() not in (".jsonl", ".ndjson")
    if not (is_json or re.match(r"tree\s+version=", start)):
        return None
    require_within(path.stat().st_size, MAX_FILE_BYTES, "bytes", "the file")
    return path.read_text(encoding).lstrip()


def _decoded(content: str, stem: str) -> dict[str, Portable | Registered]:
    models: dict[str, Portable | Registered]
    if content.startswith("tree"):
        models = {stem: read_lightgbm(content)}
    elif re.search(r'"learner_model_param"\s*:', content) or re.match(r'{\s*"learner"', content):
        models = {stem: read_xgboost(content.encode())}
    elif f'"{FORMAT}"' not in content:
        raise InputError("is JSON, but not what save_models or XGBoost's save_model writes")
    else:
        saved = msgspec.json.decode(content, type=ModelsFile)
        if saved.version != VERSION:
            raise InputError(f"has version {saved.version}, and this race-tui reads {VERSION}")
        models = {**saved.models, **saved.registered}
    if not models:
        raise InputError("holds no model")
    for model in models.values():
        if isinstance(model, Portable):
            model.model.check(len(model.features), len(model.classes))
    return models
