"""Renames a file or a folder."""

from pathlib import Path

_RETRY_SECONDS = 2


def rename(path: Path, to: Path) -> None:
    """It tries again for a moment, since on Windows a virus scanner or a search indexer holds each new file."""
    try:
        path.replace(to)
    except PermissionError:
        from tenacity import Retrying, retry_if_exception_type, stop_after_delay, wait_fixed

        denied, stop = retry_if_exception_type(PermissionError), stop_after_delay(_RETRY_SECONDS)
        Retrying(retry=denied, stop=stop, wait=wait_fixed(0.05), reraise=True)(path.replace, to)
