"""An export as one tree of files, whether it is a zip, a zip of part zips, or a folder that holds either."""

import io
import struct
import zlib
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from datetime import UTC, datetime
from functools import partial
from pathlib import Path
from typing import IO, cast
from zipfile import ZIP_DEFLATED, ZIP_STORED, BadZipFile, ZipFile, ZipInfo

from brain_components.errors import Problem, UnreadableError
from brain_components.notion.export import names
from brain_components.notion.export.folders import file_signature, list_folder, long_path
from brain_components.notion.export.limits import Limits
from brain_components.notion.export.streams import Inflated, Slice
from brain_components.text.decoding import well_formed
from brain_components.zips import DAMAGE, ENCRYPTED, entry_count, entry_name

_FREE_BYTES = 100_000_000
_CHUNK = 1_048_576
_MARKS = 512

Location = tuple[str, ...]


class RefusedExportError(UnreadableError):
    """The fault lies with the archive as a whole, and not with one of its pages."""


@dataclass(frozen=True, slots=True)
class Member:
    #: Its place in the merged tree: composed, and without the folders that only wrap the export.
    path: Location
    #: What to call it in a message.
    label: str
    size: int
    modified: datetime
    #: Changes when its bytes do.
    signature: str
    #: None inside a zip.
    file: Path | None
    #: Returns its bytes, or raises `UnreadableError`. Check `size` first.
    read: Callable[[], bytes]


class Archive:
    """Opening one lists its members and checks the limits. Reading them in the order listed is fastest."""

    def __init__(self, path: Path, limits: Limits) -> None:
        self.path = path
        self.members: list[Member] = []
        self.skipped: list[Problem] = []
        #: Folders that could not be listed.
        self.failed: list[Problem] = []
        self._limits = limits
        self._open = ExitStack()
        self._packed = self._unpacked = self._count = 0
        try:
            if path.is_dir():
                self._add_folder()
            else:
                self._add_zip_file(path, ())
        except BaseException:
            self.close()
            raise

    def close(self) -> None:
        self._open.close()

    def _add_folder(self) -> None:
        listing = list_folder(self.path)
        self.skipped, self.failed = listing.skipped, listing.failed
        self._admit(len(listing.files), 0)
        places = [_tidy(name) for name, _ in listing.files]
        parts = _parts(places, inside_part=False)
        for number, (name, status) in enumerate(listing.files):
            if number not in parts:
                file = self.path.joinpath(*name)
                # Windows cannot convert a time in the first day of 1970, or before it.
                modified = datetime.fromtimestamp(min(max(status.st_mtime, 86_400), 2**33), UTC).astimezone()
                read = partial(_read_file, file)
                self.members.append(
                    Member(places[number], str(file), status.st_size, modified, file_signature(status), file, read)
                )
        for number in sorted(parts):
            self._add_zip_file(self.path.joinpath(*listing.files[number][0]), places[number][:-1])

    def _add_zip_file(self, file: Path, folder: Location) -> None:
        if not long_path(file).is_file():
            raise RefusedExportError(f"{file} is not a file or a folder. Give the zip that Notion's export made.")
        try:
            stream = self._open.enter_context(long_path(file).open("rb"))
        except OSError as error:
            raise RefusedExportError(f"{file} cannot be opened ({error.strerror}). Check its permissions.") from error
        self._packed += stream.seek(0, io.SEEK_END)
        self._add_zip(stream, str(file), folder, 1)

    def _add_zip(self, stream: IO[bytes], label: str, folder: Location, depth: int) -> None:
        if depth > self._limits.max_nesting:
            raise self._past(f"nests zips more than {self._limits.max_nesting} deep", "max_nesting")
        with _undamaged(label):
            self._admit(entry_count(stream, self._limits.max_members - self._count), 0, tentative=True)
            archive = self._open.enter_context(ZipFile(stream))
        entries = sorted(archive.infolist(), key=lambda info: info.header_offset)
        self._admit(len(entries), sum(info.file_size for info in entries))
        named = [(info, entry_name(info)) for info in entries]
        named = [(info, name) for info, name in named if name[-1] and not any(map(names.is_litter, name))]
        places = [_tidy(name) for _, name in named]
        parts = _parts(places, inside_part=names.is_part(label) and depth > 1)
        spacing = max(_CHUNK, sum(named[number][0].file_size for number in parts) // _MARKS)
        for number, (info, name) in enumerate(named):
            inner, place = "/".join((label, *name)), (*folder, *places[number])
            if number in parts:
                self._add_zip(_open_part(stream, info, inner, spacing), inner, place[:-1], depth + 1)
            else:
                read = partial(_read_entry, archive, info, inner)
                signature = f"{info.file_size} {info.CRC}"
                self.members.append(Member(place, inner, info.file_size, _entry_time(info), signature, None, read))

    def _admit(self, count: int, size: int, *, tentative: bool = False) -> None:
        if self._count + count > self._limits.max_members:
            raise self._past(f"holds more than {self._limits.max_members:,} files", "max_members")
        if self._unpacked + size > max(_FREE_BYTES, self._packed * self._limits.max_expansion):
            raise self._past(f"would expand to over {self._limits.max_expansion} times its size", "max_expansion")
        if not tentative:
            self._count += count
            self._unpacked += size

    def _past(self, what: str, limit: str) -> RefusedExportError:
        return RefusedExportError(
            f"{self.path} {what}, which is past the limit for an export. "
            f"If you trust it, raise {limit} with `brain pipelines edit ingest_export`."
        )


def _parts(places: Sequence[Location], *, inside_part: bool) -> set[int]:
    """Which of the files in one zip or folder are zips that hold the export. Any other zip is an attachment."""
    zips = {
        number: place
        for number, place in enumerate(places)
        if names.is_zip(place[-1])
        and len(place) <= (1 if inside_part else 3)
        and not any(names.parse_folder(folder)[1] for folder in place[:-1])
    }
    if not zips:
        return set()
    owned = {(*place[:-1], names.name_key(name.stem)) for place in places if (name := names.parse_name(place[-1]))}
    free = {
        number: place[-1]
        for number, place in zips.items()
        if not any((*place[:level], names.name_key(folder)) in owned for level, folder in enumerate(place[:-1]))
    }
    parts = {number for number, name in free.items() if names.is_part(name)}
    if owned:
        return set() if inside_part else {number for number in parts if "export" in free[number].lower()}
    return parts if parts or inside_part else set(free)


def _tidy(name: Location) -> Location:
    folders = (folder for folder in name[:-1] if folder not in ("", ".") and not _only_wraps(folder))
    return tuple(map(well_formed, (*folders, name[-1])))


def _only_wraps(folder: str) -> bool:
    return names.is_download(folder) or (folder.startswith("Export") and "-Part-" in folder and names.is_part(folder))


def _entry_time(info: ZipInfo) -> datetime:
    try:
        return datetime(*info.date_time, tzinfo=UTC)
    except ValueError:
        return datetime(1980, 1, 1, tzinfo=UTC)


def _open_part(outer: IO[bytes], info: ZipInfo, label: str, spacing: int) -> IO[bytes]:
    _check_method(info, label)
    with _undamaged(label):
        outer.seek(info.header_offset)
        signature, name_length, extra_length = struct.unpack("<4s22xHH", outer.read(30))
        if signature != b"PK\x03\x04":
            raise BadZipFile("it is not where the table of contents says")
        raw = Slice(outer, info.header_offset + 30 + name_length + extra_length, info.compress_size)
        part = raw if info.compress_type == ZIP_STORED else Inflated(raw, info.file_size, spacing)
        checksum = 0
        while chunk := part.read(_CHUNK):
            checksum = zlib.crc32(chunk, checksum)
        if checksum != info.CRC:
            raise BadZipFile("its checksum is wrong")
    return cast(IO[bytes], part)


def _read_entry(archive: ZipFile, info: ZipInfo, label: str) -> bytes:
    _check_method(info, label)
    with _undamaged(label), archive.open(info) as stream:
        # Without a size, zipfile inflates up to a gigabyte before it looks at the size that the entry declares.
        return stream.read(info.file_size + 1)


def _read_file(file: Path) -> bytes:
    try:
        return long_path(file).read_bytes()
    except OSError as error:
        raise UnreadableError(f"cannot be read ({error.strerror}); check its permissions") from error


def _check_method(info: ZipInfo, label: str) -> None:
    if info.flag_bits & ENCRYPTED:
        raise RefusedExportError(f"{label} is protected by a password. Unpack the zip and index the folder.")
    if info.compress_type not in (ZIP_STORED, ZIP_DEFLATED):
        raise RefusedExportError(
            f"{label} is compressed in a way that Notion does not use. Unpack the zip and index the folder."
        )


@contextmanager
def _undamaged(label: str) -> Iterator[None]:
    try:
        yield
    except DAMAGE as error:
        detail = "a checksum is wrong" if "CRC" in str(error) else str(error)[:80] or "it ends early"
        raise RefusedExportError(
            f"{label} is corrupt or is not a zip ({detail}). Download the export from Notion again."
        ) from error
