"""Files that reach the brain as bytes and a name, and so need a place on disk."""

import hashlib
import re
import tempfile
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from brain import home_files
from brain.errors import UsageError
from brain.settings import Settings
from brain_components.text.decoding import well_formed

#: The name that the sender gave, and the content.
Upload = tuple[str, bytes]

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
        """Copies to give to `Brain.index` inside the block. Equal names do not meet, unless the content is equal."""
        if not uploads:
            raise UsageError("No file was given. Choose one to upload.")
        before = self._sources()
        paths = [self.folder / hashlib.sha256(data).hexdigest()[:12] / _plain(name) for name, data in uploads]
        try:
            for path, (_, data) in zip(paths, uploads, strict=True):
                if not path.exists():
                    home_files.write(path, data)
            yield paths
        finally:
            # An upload may have been refused, or have taken the place of an earlier export.
            self.discard(*map(str, paths), *before)

    @contextmanager
    def lent(self, upload: Upload) -> Iterator[Path]:
        """A copy that is gone after the block, such as a picture to transcribe."""
        with tempfile.TemporaryDirectory(prefix="brain-") as folder:
            path = Path(folder, _plain(upload[0]))
            path.write_bytes(upload[1])
            yield path

    def discard(self, *locations: str) -> None:
        """Delete those of these that are kept copies and no longer sources."""
        for path in map(Path, set(locations) - set(self._sources())):
            if path.parent.parent == self.folder and path.is_file():
                path.unlink()
                if not any(path.parent.iterdir()):
                    path.parent.rmdir()


def _plain(name: str) -> str:
    """One part of a path, valid on every system and not hidden, with the ending that tells the file's type."""
    name = _UNFIT.sub("_", re.split(r"[/\\]", well_formed(name))[-1]).strip(". ") or "upload"
    path = Path(f"_{name}" if _DEVICE.match(name) else name)
    return path.stem.encode()[:_STEM_BYTES].decode(errors="ignore") + path.suffix[:12]
