"""The files of an export, whether they lie in a zip, in a tar or in a folder. Nothing is unpacked to disk."""

import io
import tarfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from pathlib import Path, PurePosixPath
from typing import IO
from zipfile import ZIP_DEFLATED, ZIP_STORED, ZipFile, ZipInfo

from brain_components.errors import UnreadableError
from brain_components.text.decoding import well_formed
from brain_components.text.signatures import mislabelled
from brain_components.zips import DAMAGE, ENCRYPTED, entry_count, entry_name

DAMAGED = "is damaged or cut short; export or download it again"
# An archive may unpack to this much, however small it is.
_FREE_BYTES = 100_000_000


@dataclass(frozen=True)
class Limits:
    #: Of one note or message with its attachments, or of one file in an archive.
    max_megabytes: int = 300
    #: Of one note's text or HTML.
    max_text_megabytes: int = 10
    #: How many times its own size an archive may unpack to.
    max_expansion: int = 200
    max_members: int = 200_000

    @property
    def max_bytes(self) -> int:
        return self.max_megabytes * 1_000_000

    @property
    def too_large(self) -> str:
        return f"is larger than the limit of {self.max_megabytes} MB; raise max_megabytes"

    def check_text(self, size: int) -> None:
        if size > self.max_text_megabytes * 1_000_000:
            raise UnreadableError(f"holds over {self.max_text_megabytes} MB of text; raise max_text_megabytes")


@dataclass(frozen=True, slots=True)
class Member:
    #: Within its archive, or a file's whole path.
    path: PurePosixPath
    size: int
    #: Changes when its bytes do.
    signature: str
    opener: Callable[[], IO[bytes]]
    #: Where it is, if that is not inside an archive.
    file: Path | None = None

    @classmethod
    def of_file(cls, file: Path) -> "Member":
        status = file.stat()
        signature = f"{status.st_size} {status.st_mtime_ns} {status.st_ctime_ns}"
        return cls(
            PurePosixPath(well_formed(file.as_posix())), status.st_size, signature, lambda: file.open("rb"), file
        )

    @classmethod
    def of_bytes(cls, name: str, data: bytes) -> "Member":
        return cls(PurePosixPath(name.replace("\\", "/")), len(data), "", lambda: io.BytesIO(data))

    @contextmanager
    def open(self) -> Iterator[IO[bytes]]:
        try:
            with self.opener() as stream:
                yield stream
        except (*DAMAGE, tarfile.TarError) as error:
            if self.file and isinstance(error, OSError) and error.errno != 22:
                raise
            raise UnreadableError(DAMAGED) from error

    def read(self, limits: Limits) -> bytes:
        if self.size > limits.max_bytes:
            raise UnreadableError(limits.too_large)
        with self.open() as stream:
            # Without a size, zipfile inflates up to a gigabyte before it looks at the size that the entry declares.
            return stream.read(self.size + 1)

    def read_text(self, limits: Limits) -> bytes:
        limits.check_text(self.size)
        return self.read(limits)


@contextmanager
def zip_members(file: Member, limits: Limits, expected: str = "a zip") -> Iterator[list[Member]]:
    with file.open() as stream:
        if not (head := stream.read(4096)).startswith(b"PK"):
            raise UnreadableError(mislabelled(head, expected))
        _check(entry_count(stream, limits.max_members), 0, file, limits)
        with ZipFile(stream) as archive:
            entries = sorted(archive.infolist(), key=lambda info: info.header_offset)
            _check(len(entries), sum(info.file_size for info in entries), file, limits)
            named = ((info, entry_name(info)) for info in entries)
            yield [
                Member(_path(*name), info.file_size, f"{info.file_size} {info.CRC}", partial(_entry, archive, info))
                for info, name in named
                if name[-1] and not _is_litter(name)
            ]


@contextmanager
def tar_members(file: Member, limits: Limits, expected: str) -> Iterator[list[Member]]:
    with file.open() as stream:
        if (head := stream.read(4096))[257:262] != b"ustar":
            raise UnreadableError(mislabelled(head, expected))
        stream.seek(0)
        with tarfile.open(fileobj=stream, mode="r:") as archive:
            members = []
            for count, info in enumerate(archive, 1):
                _check(count, 0, file, limits)
                if info.isreg() and not info.issparse() and not _is_litter(name := tuple(info.name.split("/"))):
                    opener = partial(_tar_entry, archive, info)
                    members.append(Member(_path(*name), info.size, f"{info.size} {info.mtime}", opener))
            # The library stops without a word at a header that is damaged or missing.
            stream.seek(archive.offset)
            if stream.read(512) != bytes(512):
                raise UnreadableError(DAMAGED)
            yield members


def folder_members(folder: Path, pattern: str = "*") -> list[Member]:
    """Links are not followed, since an export from elsewhere could point at any file on the machine."""
    inside = folder.resolve()
    files = (file for file in sorted(folder.glob(pattern)) if file.is_file() and not file.name.startswith("."))
    return [Member.of_file(file) for file in files if file.resolve().is_relative_to(inside)]


def _check(count: int, unpacked: int, file: Member, limits: Limits) -> None:
    if count > limits.max_members:
        raise UnreadableError(f"holds over {limits.max_members:,} files; export less at once, or raise max_members")
    if unpacked > max(_FREE_BYTES, file.size * limits.max_expansion):
        raise UnreadableError(
            f"unpacks to over {limits.max_expansion} times its size; if you trust it, raise max_expansion"
        )


def _path(*names: str) -> PurePosixPath:
    return PurePosixPath(*(well_formed(name) for name in names if name))


def _is_litter(name: tuple[str, ...]) -> bool:
    return "__MACOSX" in name or name[-1].startswith("._") or name[-1] in (".DS_Store", "Thumbs.db", "desktop.ini")


def _entry(archive: ZipFile, info: ZipInfo) -> IO[bytes]:
    if info.flag_bits & ENCRYPTED:
        raise UnreadableError("is protected by a password; unpack the zip and index the folder")
    if info.compress_type not in (ZIP_STORED, ZIP_DEFLATED):
        # With the other methods, one read can unpack to any size.
        raise UnreadableError("is compressed in an unusual way; unpack the zip and index the folder")
    return archive.open(info)


def _tar_entry(archive: tarfile.TarFile, info: tarfile.TarInfo) -> IO[bytes]:
    return archive.extractfile(info) or io.BytesIO()
