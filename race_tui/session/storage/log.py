"""The session file: checked lines, appended by one writer, on disk before they count."""

import io
import os
import re
import zlib
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path
from typing import TypeVar

import msgspec
from filelock import FileLock, Timeout
from msgspec.json import Decoder

from race_tui.session.storage.format import FORMAT, VERSION, AnyEvent, Header, Stamp, Title
from race_tui.support.errors import InputError, SaveError
from race_tui.support.files import sync, write_bytes

_CHECK = b',"check":"%08x"}'
_CHECK_LENGTH = len(_CHECK % 0)
_CHECKED = re.compile(rb',"check":"[0-9a-f]{8}"}\r?$')
_EVENT = Decoder[AnyEvent](AnyEvent)

T = TypeVar("T")


def damaged(path: Path, line: int, cause: object) -> InputError:
    return InputError(
        f"{path}, line {line}: the session is damaged ({cause}); it was left as it is"
    )


class Log:
    """A session file's confirmed lines. All are checked, but decoded only when they are wanted."""

    def __init__(self, path: Path) -> None:
        try:
            found = path.read_bytes().split(b"\n")
        except FileNotFoundError:
            raise InputError(
                f"{path}: there is no such file; `race-tui inspect` lists the saved sessions"
            ) from None
        except OSError as error:
            raise InputError(f"{path}: {error.strerror or error}") from None
        lines = found.copy()
        self.path, self.lines = path, lines
        # A write that was cut short leaves neither a check nor a line break.
        if len(lines) > 1 and not _CHECKED.search(lines[-1]):
            lines.pop()
        while len(lines) > 1 and not lines[-1].strip():
            lines.pop()
        _check_version(path, _title_in(lines[0]))
        checks = list(_checks(path, lines))
        # Lines that were written together count only once the last of them is whole.
        while len(lines) > 1 and self.event(len(lines)).more:
            lines.pop()
        self.check = checks[len(lines) - 1]
        self.size = sum(map(len, lines)) + len(lines) - 1
        """In bytes, up to the end of the last line, without its line break."""
        self.tail = b"\n".join([b"", *found[len(lines) :]])
        """All that follows: the line break, and a torn write if there is one."""

    def title(self) -> Title:
        return self._decoded(_title_in(self.lines[0]), 1, Decoder(Title))

    def header(self) -> Header:
        return self._decoded(self.lines[0], 1, Decoder(Header))

    def event(self, number: int) -> AnyEvent:
        """The first is on line 2."""
        return self._decoded(self.lines[number - 1], number, _EVENT)

    def _decoded(self, line: bytes, number: int, decoder: Decoder[T]) -> T:
        try:
            return decoder.decode(line)
        except (ValueError, RecursionError) as error:
            raise damaged(self.path, number, error) from None


def _title_in(header: bytes) -> bytes:
    """The keys before the table and the models, which are slow even to skip."""
    end = header.find(b',"notes":[')
    return header if end < 0 else header[:end] + b"}"


def _checks(path: Path, lines: list[bytes]) -> Iterator[int]:
    check = 0
    for number, line in enumerate(lines, 1):
        line = line.removesuffix(b"\r")
        check = zlib.crc32(line[:-_CHECK_LENGTH], check)
        if not line.endswith(_CHECK % check):
            raise damaged(path, number, "this line is not as it was written")
        yield check


def _check_version(path: Path, line: bytes) -> None:
    try:
        stamp = msgspec.json.decode(line, type=Stamp)
    except (ValueError, RecursionError):
        stamp = None
    if stamp is None or stamp.format != FORMAT:
        raise InputError(f"{path}, line 1: this is not a race-tui session, or its start is damaged")
    if stamp.version > VERSION:
        raise InputError(
            f"{path}, line 1: the session has format version {stamp.version}, and this race-tui "
            f"reads up to version {VERSION}; upgrade race-tui to open it"
        )


class BusyError(InputError):
    """Another writer holds the session."""


class Writer:
    """Holds the right to append. Readers take no lock."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self._file = Path(os.path.realpath(path))
        # Beside the file, since on some systems a lock on it would shut readers out.
        self._lock = FileLock(self._file.with_name(f".{self._file.name}.lock"), thread_local=False)
        try:
            self._lock.acquire(blocking=False)
        except Timeout:
            raise BusyError(
                f"{path} is open in another race-tui, and only one may write to it; "
                "`inspect`, `replay` and `export` can still read it"
            ) from None
        except OSError as error:
            raise SaveError(f"{path} cannot be written: {error.strerror or error}") from None
        self._size, self._check, self._tail = 0, 0, b"\n"

    def begin(self, header: Header, events: Sequence[AnyEvent]) -> bytes:
        """Create the file, whole or not at all, and give its first line."""
        data, self._check = _lines([header, *events], 0)
        write_bytes(self.path, data)
        self._size = len(data) - 1
        # Where folders cannot be synced, the system keeps new names safe by itself.
        with suppress(OSError):
            folder = os.open(self._file.parent, os.O_RDONLY)
            try:
                os.fsync(folder)
            finally:
                os.close(folder)
        return data[: data.index(b"\n")]

    def follow(self, log: Log) -> None:
        self._size, self._check, self._tail = log.size, log.check, log.tail

    def append(self, events: Sequence[AnyEvent]) -> None:
        data, check = _lines(events, self._check)
        try:
            # Opened anew each time, so that a moved or deleted file is noticed.
            with self._file.open("r+b", buffering=0) as file:
                self._require_unchanged(file)
                try:
                    _write_after(file.fileno(), self._size, data)
                except OSError:
                    with suppress(OSError):
                        _write_after(file.fileno(), self._size, b"")
                    raise
                finally:
                    file.seek(self._size)
                    self._tail = file.readall()
        except OSError as error:
            raise SaveError(f"{self.path}: {error.strerror or error}") from None
        self._size, self._check, self._tail = self._size + len(data), check, b"\n"

    def _require_unchanged(self, file: io.FileIO) -> None:
        """Refuse to append if the file was changed past the lock, as by a syncing tool."""
        file.seek(self._size - _CHECK_LENGTH)
        end = file.readall()
        if b'"%08x"}' % self._check not in end[:_CHECK_LENGTH] or end[_CHECK_LENGTH:] != self._tail:
            raise OSError("something else has changed the file; open it again")

    def close(self) -> None:
        # Removed while still held: filelock turns away whoever then locks the removed file.
        with suppress(OSError):
            Path(self._lock.lock_file).unlink()
        self._lock.release()


def _lines(records: Sequence[Header | AnyEvent], check: int) -> tuple[bytes, int]:
    """And the last CRC. Each continues the one before, so a lost or moved line shows."""
    lines = []
    for record in records:
        body = msgspec.json.encode(record)[:-1]
        check = zlib.crc32(body, check)
        lines.append(body + _CHECK % check + b"\n")
    return b"".join(lines), check


def _write_after(file: int, size: int, data: bytes) -> None:
    """Put `data` after the last whole line, in place of a torn one."""
    os.ftruncate(file, size + 1)
    os.lseek(file, size, os.SEEK_SET)
    rest = memoryview(b"\n" + data)
    while rest:
        rest = rest[os.write(file, rest) :]
    sync(file)
