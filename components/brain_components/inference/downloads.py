"""Downloads a model from Hugging Face, and tells the user its size and how far it has come."""

import logging
import time
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

from huggingface_hub import get_hf_file_metadata, hf_hub_download, hf_hub_url
from huggingface_hub.errors import HfHubHTTPError
from tqdm import tqdm

from brain_components.events import NOTICE

logger = logging.getLogger(__name__)

_PROBE_SECONDS = 15
_MEGABYTE = 1_000_000
# Progress is told at each half, and at each tenth once this long has passed in silence.
_SILENT_SECONDS = 5


def download(model: str, files: Sequence[str], weights: Sequence[str], purpose: str) -> Path:
    """Fetch `files` and the first of `weights` that the model has. Returns their folder in the cache."""

    def size(file: str) -> int:
        # This also finds out that the machine is offline, for which hf_hub_download would retry for half a minute.
        return get_hf_file_metadata(hf_hub_url(model, file), timeout=_PROBE_SECONDS).size or 0

    sizes = {file: size(file) for file in files}
    for file in weights:
        try:
            sizes[file] = size(file)
            break
        except HfHubHTTPError:
            if file == weights[-1]:
                raise
    tell = NOTICE.get() or logger.warning
    megabytes = sum(sizes.values()) / _MEGABYTE
    tell(f"Downloading the {purpose} {model} ({max(1, megabytes):.0f} MB) from huggingface.co. This happens once.")
    progress = _Progress(model, sum(sizes.values()), tell)
    for file, length in sizes.items():
        path = Path(hf_hub_download(model, file, tqdm_class=progress.bar_class()))
        progress.finished += length
    return path.parents[file.count("/")]


class _Progress:
    def __init__(self, model: str, total: int, tell: Callable[[str], None]) -> None:
        #: The bytes of the files that are complete.
        self.finished = 0
        self._model = model
        self._total = total
        self._tell = tell
        self._tenths = 0
        self._last_told = time.monotonic()

    def bar_class(self) -> Any:
        """A progress bar that draws nothing. It is how the library reports bytes."""
        report = self._report

        class Bar(tqdm):  # type: ignore[misc]
            def __init__(self, **options: Any) -> None:
                super().__init__(total=options.get("total"), initial=options.get("initial") or 0, disable=True)

            def update(self, n: int = 1) -> None:
                self.n += n
                report(self.n)

        return Bar

    def _report(self, of_file: int) -> None:
        done = min(self._total, self.finished + of_file)
        tenths = 10 * done // max(1, self._total)
        is_due = tenths // 5 > self._tenths // 5 or time.monotonic() - self._last_told > _SILENT_SECONDS
        if tenths > self._tenths and is_due and self._total > 10 * _MEGABYTE:
            self._tenths, self._last_told = tenths, time.monotonic()
            self._tell(f"{self._model}: {tenths}0% ({done / _MEGABYTE:.0f} of {self._total / _MEGABYTE:.0f} MB)")
