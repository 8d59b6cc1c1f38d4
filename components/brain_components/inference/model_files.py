"""Finds a model's files in a folder or the Hugging Face cache, and downloads them only if they are in neither."""

import logging
import time
from collections.abc import Sequence
from pathlib import Path

from brain_components.errors import ModelUnavailableError

logger = logging.getLogger(__name__)

DEFAULT_MODEL = "Xenova/all-MiniLM-L6-v2"
_PROBE_SECONDS = 15
_RETRY_SECONDS = 60
_failures: dict[str, tuple[float, str]] = {}


def cached_folder(model: str, files: Sequence[str]) -> Path | None:
    """The folder that holds all of `files`, if this machine has one. Uses no network."""
    folder = Path(model).expanduser()
    try:
        if not folder.is_dir():
            # The cache's layout is documented, and the library's own look-up takes 0.1 s to import.
            from huggingface_hub.constants import HF_HUB_CACHE

            repository = Path(HF_HUB_CACHE, "--".join(["models", *model.split("/")]))
            folder = repository / "snapshots" / (repository / "refs" / "main").read_text(encoding="utf-8").strip()
        return folder if all((folder / file).is_file() for file in files) else None
    except (OSError, ValueError):
        return None


def model_folder(model: str, files: Sequence[str]) -> Path:
    """Like `cached_folder`, but downloads what is missing. Raises `ModelUnavailableError` if it cannot."""
    if folder := cached_folder(model, files):
        return folder
    # Without this memory, every batch of an offline run would wait for the same timeout.
    when, cause = _failures.get(model, (None, ""))
    if when is None or time.monotonic() - when > _RETRY_SECONDS:
        try:
            return _download(model, files)
        except Exception as error:
            cause = str(error).strip().partition("\n")[0][:120] or type(error).__name__
            _failures[model] = time.monotonic(), cause
    raise ModelUnavailableError(
        f"The embedding model {model} is not on this machine and could not be downloaded from huggingface.co "
        f"({cause}). Check the name, connect to the internet and run `brain index` again."
    )


def _download(model: str, files: Sequence[str]) -> Path:
    from huggingface_hub import get_hf_file_metadata, hf_hub_download, hf_hub_url

    # hf_hub_download retries for half a minute before it admits to being offline.
    get_hf_file_metadata(hf_hub_url(model, files[0]), timeout=_PROBE_SECONDS)
    if any(file.endswith(".onnx") for file in files):
        logger.warning("Downloading the embedding model %s. This happens once.", model)
    paths = [hf_hub_download(model, file) for file in files]
    return Path(paths[0]).parents[files[0].count("/")]
