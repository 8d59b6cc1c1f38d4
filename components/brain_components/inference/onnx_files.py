"""Finds the ONNX file of a model: the one that its publisher offers, or one that is built from its checkpoint."""

import hashlib
from pathlib import Path

CHECKPOINT = "model.safetensors"
#: No more tokens are read at once, whatever the model allows: attention takes memory by their square.
MOST_POSITIONS = 8192
#: An input of some built embedders: for how many leading tokens the last layer is worked out.
LAST_TOKENS = "tokens_wanted"
# Raise this when `onnx_export` changes what it writes.
_EXPORT_VERSION = 2


def weight_files(model_file: str | None) -> list[str]:
    """The files that the weights may come from, best first."""
    return [*filter(None, [model_file]), CHECKPOINT]


def onnx_path(folder: Path, model_file: str | None) -> Path:
    """A built file is kept beside the Hugging Face cache, as `folder` may be the user's. New weights get a new path."""
    if model_file and (folder / model_file).is_file():
        return folder / model_file
    from huggingface_hub.constants import HF_ASSETS_CACHE

    checkpoint = (folder / CHECKPOINT).resolve()
    stat = checkpoint.stat()
    key = f"{_EXPORT_VERSION} {checkpoint} {stat.st_size} {stat.st_mtime_ns}".encode(errors="replace")
    return Path(HF_ASSETS_CACHE, "brain", hashlib.sha256(key).hexdigest()[:16], "model.onnx")


def build_if_missing(folder: Path, file: Path) -> None:
    """The graph's file appears last, so a build that was killed, or that another process is at, is never loaded."""
    if file.is_file():
        return
    from filelock import FileLock

    from brain_components.inference.onnx_export import export

    file.parent.mkdir(parents=True, exist_ok=True)
    with FileLock(file.with_suffix(".lock")):
        if not file.is_file():
            export(folder, file.with_suffix(".partial"))
            file.with_suffix(".partial").replace(file)


def damaged_folder(folder: Path, file: Path) -> Path:
    """What to delete if `file` cannot be loaded."""
    return file.parent if file.is_file() and not file.is_relative_to(folder) else folder
