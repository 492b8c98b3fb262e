"""New files: checked before long work, written whole, and never over an existing file."""

import os
import secrets
import sys
import zlib
from collections.abc import Iterator
from contextlib import suppress
from itertools import count, filterfalse
from pathlib import Path

from race_tui.support.errors import InputError, SaveError

TABLE_ENDINGS = (".csv", ".tsv", ".csv.gz", ".tsv.gz")
REPORT_ENDINGS = (".html", ".md")
_LONGEST_NAME = 240
"""File systems allow 255 bytes, and the name of a session's lock file takes a few more."""

Version = tuple[int, ...]


def typed_path(text: str) -> Path:
    """A path as no shell has read it: `~` is the home folder, and quotes around it are dropped."""
    if len(text) > 1 and text[0] == text[-1] and text[0] in "'\"":
        text = text[1:-1]
    return Path(os.path.expanduser(text))  # noqa: PTH111 (Path's raises on an unknown ~name)


def stem_of(path: str | Path) -> str:
    """`wells` for `data/wells.csv.gz`."""
    return Path(Path(path).name.removesuffix(".gz")).stem


def unused_paths(folder: Path, stem: str, ending: str) -> Iterator[Path]:
    """Those of `stem`, `stem-2`, `stem-3` and so on that no file has yet."""
    names = (stem if copy == 1 else f"{stem}-{copy}" for copy in count(1))
    return filterfalse(os.path.lexists, (folder / f"{name}{ending}" for name in names))


def require_new(path: Path, endings: tuple[str, ...] = TABLE_ENDINGS) -> None:
    """Refuse a name that has none of these endings, is taken, or cannot be written."""
    if not path.name.lower().endswith(endings):
        raise InputError(f"{path}: choose a name that ends in {', '.join(endings)}")
    if len(os.fsencode(path.name)) > _LONGEST_NAME:
        raise InputError(f"{path}: the name is too long; use at most {_LONGEST_NAME} bytes")
    if os.path.lexists(path):
        raise InputError(f"{path} already exists; choose another name")
    if not os.path.isdir(path.parent):  # noqa: PTH112 (Path.is_dir raises on a name too long)
        raise InputError(f"{path}: there is no folder {path.parent}")
    if not os.access(path.parent, os.W_OK):
        raise InputError(f"{path}: the folder {path.parent} cannot be written to")


def read_small(path: str | Path, mebibytes: int) -> bytes:
    """A whole file, unless it is larger than this."""
    try:
        with Path(path).open("rb") as file:
            data = file.read((mebibytes << 20) + 1)
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}") from None
    if len(data) > mebibytes << 20:
        raise InputError(f"{path}: the file is larger than {mebibytes} MiB")
    return data


def write_bytes(path: str | Path, data: bytes, *, overwrite: bool = False) -> None:
    """Write through a temporary file, so that a failure leaves no half-written one."""
    path = Path(path)
    exists = InputError(f"{path} already exists; choose another name")
    draft = path.parent / f".race-tui-{secrets.token_hex(8)}.tmp"
    try:
        if not overwrite and os.path.lexists(path):
            raise exists
        with draft.open("xb") as file:
            if overwrite and path.exists():
                draft.chmod(path.stat().st_mode)
            file.write(data)
            file.flush()
            sync(file.fileno())
        if overwrite:
            draft.replace(path)
        else:
            _publish(draft, path)
    except FileExistsError:
        raise exists from None
    except OSError as error:
        raise SaveError(f"{path} could not be written: {error.strerror or error}") from None
    finally:
        with suppress(OSError):
            draft.unlink()


def version_of(path: str | Path) -> Version:
    """A value that changes whenever the file does, for the key of a cache."""
    try:
        status = Path(path).stat()
    except (OSError, ValueError):
        return ()
    return status.st_ino, status.st_size, status.st_mtime_ns, status.st_ctime_ns


def sync(file: int) -> None:
    """Wait until what was written is on the disk itself."""
    os.fsync(file)
    if sys.platform == "darwin":
        import fcntl

        # There fsync stops at the drive's cache. Some network folders lack the full kind.
        with suppress(OSError):
            fcntl.fcntl(file, fcntl.F_FULLFSYNC)


def _publish(draft: Path, path: Path) -> None:
    """Give `draft` the name `path`, unless something has taken it meanwhile."""
    try:
        os.link(draft, path)
    except OSError:
        # Memory sticks and some shared folders have no hard links: reserve the name instead.
        path.touch(exist_ok=False)
        draft.replace(path)


def inflated(packed: bytes, most: int, wbits: int = zlib.MAX_WBITS) -> bytes:
    """Raises ValueError unless the zlib data is whole, and unpacks to at most so many bytes."""
    unpacker = zlib.decompressobj(wbits)
    try:
        data = unpacker.decompress(packed, most + 1)
    except zlib.error as error:
        raise ValueError(f"its data cannot be unpacked: {error}") from None
    if not unpacker.eof or len(data) > most:
        raise ValueError("its data is cut short, or too long")
    return data
