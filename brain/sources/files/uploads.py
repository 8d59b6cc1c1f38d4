"""Files that reach the brain as content and a name, and so need a place on disk."""

import hashlib
import io
import re
import shutil
import tempfile
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import IO
from zipfile import BadZipFile, ZipFile

from brain.atomic import replacing
from brain.errors import UsageError
from brain.settings import Settings
from brain_components.notion.export.names import is_download, is_part, is_zip, without_part
from brain_components.text.decoding import well_formed

#: The name that the sender gave, and the content: bytes, or a file that can be read more than once.
Upload = tuple[str, bytes | IO[bytes]]

_UNFIT = re.compile(r'[\x00-\x1f\x7f<>:"|?*\ufffd]')
_DEVICE = re.compile(r"(?:con|prn|aux|nul|(?:com|lpt)[\d¹²³]) *(?:\.|$)", re.IGNORECASE)
_STEM_BYTES = 160


class Uploads:
    """`Brain.uploads`. A kept copy lasts as long as it is a source."""

    def __init__(self, settings: Settings, sources: Callable[[], list[str]]) -> None:
        self.folder = settings.home / "uploads"
        self._sources = sources

    @contextmanager
    def kept(self, uploads: Sequence[Upload]) -> Iterator[list[Path]]:
        """Copies to give to `Brain.index` inside the block. Equal names do not meet, unless the content is equal.

        The parts of a Notion export become one zip, together with its parts that were uploaded before.
        """
        if not uploads:
            raise UsageError("No file was given. Choose one to upload.")
        before, paths = self._sources(), []
        exports: dict[str, dict[str, IO[bytes]]] = {}
        try:
            for given, content in uploads:
                name, stream = _plain(given), _stream(content)
                if is_zip(name) and is_part(name):
                    exports.setdefault(without_part(name) or "Export", {})[re.sub(r" ?\(\d+\)", "", name)] = stream
                else:
                    paths.append(self._keep(name, stream))
            paths += [self._join(name, parts) for name, parts in exports.items()]
            yield paths
        finally:
            # An upload may have been refused, or have taken the place of an earlier export.
            self.discard(*map(str, paths), *before)

    @contextmanager
    def lent(self, upload: Upload) -> Iterator[Path]:
        """A copy that is gone after the block, such as a picture to transcribe."""
        with tempfile.TemporaryDirectory(prefix="brain-") as folder:
            path = Path(folder, _plain(upload[0]))
            with path.open("wb") as copy:
                shutil.copyfileobj(_stream(upload[1]), copy)
            yield path

    def superseded(self) -> dict[str, str]:
        """Each kept copy that has a later one of the same name, with the latest of those."""
        paths = [path for path in map(Path, self._sources()) if self._holds(path)]
        latest = {path.name.casefold(): path for path in sorted(paths, key=lambda one: one.stat().st_mtime_ns)}
        return {str(path): str(last) for path in paths if (last := latest[path.name.casefold()]) != path}

    def discard(self, *locations: str) -> None:
        """Delete those of these that are kept copies and no longer sources."""
        for path in filter(self._holds, map(Path, set(locations) - set(self._sources()))):
            path.unlink()
            if not any(path.parent.iterdir()):
                path.parent.rmdir()

    def _holds(self, path: Path) -> bool:
        return path.parent.parent == self.folder and path.is_file()

    def _keep(self, name: str, stream: IO[bytes]) -> Path:
        path = self.folder / _digest(stream)[:12] / name
        if path.exists():
            # It is the latest of its name again.
            path.touch()
        else:
            path.parent.mkdir(parents=True, exist_ok=True)
            with replacing(path) as copy:
                shutil.copyfileobj(_stream(stream), copy)
        return path

    def _join(self, export: str, parts: dict[str, IO[bytes]]) -> Path:
        """A zip of part zips, as Notion itself sends them."""
        digests = {name: _digest(stream) for name, stream in parts.items()}
        namesakes = [path for path in map(Path, self._sources()) if self._holds(path) and path.name == f"{export}.zip"]
        earlier = next((path for path in reversed(namesakes) if _takes(path, digests)), None)
        key = hashlib.sha256("".join(sorted(digests.values())).encode()).hexdigest()[:12]
        path = earlier or self.folder / key / f"{export}.zip"
        path.parent.mkdir(parents=True, exist_ok=True)
        with replacing(path) as file, ZipFile(file, "w") as joined, ExitStack() as opened:
            old = opened.enter_context(ZipFile(earlier)) if earlier else None
            held = {name: opened.enter_context(old.open(name)) for name in old.namelist()} if old else {}
            for name, stream in sorted((held | parts).items()):
                with joined.open(name, "w", force_zip64=True) as member:
                    shutil.copyfileobj(_stream(stream), member)
        return path


def _takes(joined: Path, digests: dict[str, str]) -> bool:
    """Whether these parts are of the export in this zip. Without an id in the name, another Part-1 begins another."""
    with suppress(BadZipFile), ZipFile(joined) as archive:
        names = archive.namelist()
        if not all(is_zip(name) and is_part(name) for name in names):
            return False
        return is_download(joined.name) or all(
            _digest(archive.open(name)) == digest for name, digest in digests.items() if name in names
        )
    return False


def _stream(content: bytes | IO[bytes]) -> IO[bytes]:
    stream = io.BytesIO(content) if isinstance(content, bytes) else content
    stream.seek(0)
    return stream


def _digest(stream: IO[bytes]) -> str:
    digest = hashlib.sha256()
    while piece := stream.read(1 << 20):
        digest.update(piece)
    return digest.hexdigest()


def _plain(name: str) -> str:
    """One part of a path, valid on every system and not hidden, with the ending that tells the file's type."""
    name = _UNFIT.sub("_", re.split(r"[/\\]", well_formed(name))[-1]).strip(". ") or "upload"
    path = Path(f"_{name}" if _DEVICE.match(name) else name)
    return path.stem.encode()[:_STEM_BYTES].decode(errors="ignore") + path.suffix[:12]
