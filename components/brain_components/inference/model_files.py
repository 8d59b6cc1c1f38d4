"""Finds a model's files in a folder or the Hugging Face cache, and downloads them only if they are in neither."""

import math
import textwrap
import time
from collections.abc import Sequence
from pathlib import Path

from brain_components.errors import ModelUnavailableError

DEFAULT_MODEL = "Xenova/all-MiniLM-L6-v2"
_RETRY_SECONDS = 60
# A download that fails this slowly has met a dead network, which the next model would wait for as well.
_TIMED_OUT_SECONDS = 10
_ANY_MODEL = ""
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


def model_folder(
    model: str,
    files: Sequence[str],
    weights: Sequence[str] = (),
    purpose: str = "embedding model",
    remedy: str = "run `brain index` again",
) -> Path:
    """A folder with all of `files` and one of `weights`, downloaded if need be. Earlier `weights` are preferred.

    Raises `ModelUnavailableError`, whose message has `purpose` and `remedy` in it.
    """
    for needed in [[*files, file] for file in weights] or [[*files]]:
        if folder := cached_folder(model, needed):
            return folder
    if Path(model).expanduser().is_dir():
        names = ", ".join([*files, *filter(None, [" or ".join(weights)])])
        raise ModelUnavailableError(f"The folder of the {purpose}, {model}, is incomplete. It must hold {names}.")
    # Without this memory, every batch of an offline run would wait for the same timeout.
    when, cause = max(_failures.get(name, (-math.inf, "")) for name in (model, _ANY_MODEL))
    if (began := time.monotonic()) - when > _RETRY_SECONDS:
        from brain_components.inference.downloads import download

        try:
            return download(model, files, weights, purpose)
        except Exception as error:
            cause = (
                textwrap.shorten(str(error).strip().partition("\n")[0], 100, placeholder="…") or type(error).__name__
            )
            _failures[_ANY_MODEL if time.monotonic() - began > _TIMED_OUT_SECONDS else model] = time.monotonic(), cause
    raise ModelUnavailableError(
        f"The {purpose} {model} is not on this machine and could not be downloaded from huggingface.co "
        f"({cause}). Check the name, connect to the internet and {remedy}."
    )
