"""The first step of file ingest."""

import os
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from haystack import component
from haystack.dataclasses import ByteStream

from brain_components.errors import Problem
from brain_components.parameters import check_count, check_texts
from brain_components.readers.app_layouts import Layouts
from brain_components.readers.folder_walk import FoundFile, walk

MARKDOWN = [".md", ".markdown", ".mdx", ".mdown", ".mkd", ".txt", ".text"]
IN_THE_CLOUD = "only in the cloud; keep it on this device, or download all such with `brain pipelines use cloud-files`"
#: Shipped routes for formats that users may have readers of their own for. Any other route to the same type wins.
APP_ROUTES = ("org", "canvas", "evernote", "mail", "keep", "epub", "textbundle", "joplin", "zip")
_SAVE_AS = {
    **dict.fromkeys((".doc", ".docm", ".dotx", ".odt", ".rtf", ".pages"), ".docx"),
    **dict.fromkeys((".ppt", ".pps", ".ppsx", ".odp"), ".pptx"),
    **dict.fromkeys((".xls", ".ods", ".numbers"), ".xlsx"),
    **dict.fromkeys((".heic", ".heif", ".avif"), ".jpg"),
    **dict.fromkeys((".msg", ".emlx"), ".eml"),
    **dict.fromkeys((".pst", ".ost", ".olm"), ".mbox"),
    **dict.fromkeys((".mobi", ".azw3"), ".epub"),
}


def too_large(max_bytes: int) -> str:
    return f"larger than the limit of {max_bytes // 1_000_000} MB; split it, or raise max_megabytes"


@component
class FileFinder:
    """Walks folders and sends each file to the output that its extension belongs to.

    Hidden files and folders, `node_modules` and editors' temporary files are passed over in silence. A file of another
    type is reported in `skipped`; one that is too large or cannot be read, in `failed`.

    Some exports are told by their content or their place. These go by the types `.keep.json`, `.export.zip`,
    `.textbundle`, `.jex` and `.mbox`, and the files that belong to their notes are not listed by themselves.

    ```python
    finder = FileFinder(routes={"markdown": [".md"], "html": [".html"]}, ignore=["drafts/"])
    finder.run(sources=["~/notes"])["markdown"]
    ```

    Haystack's FileTypeRouter is not used because it asks the system for MIME types, which differ between machines.
    """

    def __init__(
        self,
        routes: dict[str, list[str]] | None = None,
        ignore: list[str] | None = None,
        max_megabytes: int = 200,
        fetch_placeholders: bool = False,
        any_size: list[str] | None = None,
    ) -> None:
        """With `fetch_placeholders`, a file that is only in OneDrive or iCloud is read too, which downloads it.

        `max_megabytes` does not hold for the routes in `any_size`, whose readers take a file a piece at a time.
        """
        self.any_size = any_size or []
        check_texts("any_size", self.any_size)
        self.fetch_placeholders = fetch_placeholders
        self.routes = routes or {"markdown": MARKDOWN}
        self.ignore = ignore or []
        self.max_megabytes = max_megabytes
        check_count("max_megabytes", max_megabytes)
        check_texts("ignore", self.ignore)
        for name, extensions in self.routes.items():
            check_texts(f"routes.{name}", extensions)
        routes_in_order = sorted(self.routes.items(), key=lambda route: route[0] not in APP_ROUTES)
        self._route_of = {f".{end.lower().lstrip('*.')}": name for name, ends in routes_in_order for end in ends}
        outputs = dict.fromkeys(self.routes, list[str | Path | ByteStream])
        component.set_output_types(self, files=list[FoundFile], skipped=list[Problem], failed=list[Problem], **outputs)

    @property
    def max_bytes(self) -> int:
        return self.max_megabytes * 1_000_000

    def route(self, name: str, read_as: str = "") -> str | None:
        """The output for a file of this name, or else of the type `read_as`, if there is one."""
        return self._route_of.get(read_as or os.path.splitext(name)[1].lower())  # noqa: PTH122

    def is_too_large(self, route: str | None, size: int) -> bool:
        return size > self.max_bytes and route not in self.any_size

    def why_not(self, name: str) -> str:
        """Why a file of this name has no route."""
        suffix = Path(name).suffix.lower()
        if suffix == ".zip":
            return "a zip is not opened here; if it is a Notion export, give it to `brain index` by name"
        if suffix in _SAVE_AS:
            return f"no reader for {suffix} files; save a copy as {_SAVE_AS[suffix]}"
        return f"no reader for {suffix} files" if suffix else "no reader for files without an extension"

    def run(
        self,
        sources: list[str | Path | ByteStream | FoundFile],
        ignore: list[str] | None = None,
        exclude: list[Path] | None = None,
        list_only: bool = False,
        only: list[Path] | None = None,
    ) -> dict[str, Any]:
        """A stream is routed by the `file_path` in its meta. `exclude` names paths to leave out, `only` to keep.

        With `list_only`, files go to `files` and not to a reader, so that a caller can pick out those that changed.
        """
        outputs: dict[str, list[Any]] = defaultdict(list, skipped=[], failed=[])
        for item in self._expand(sources, [*self.ignore, *(ignore or [])], exclude or [], only):
            if isinstance(item, Problem):
                outputs["failed"].append(item)
                continue
            on_disk = item if isinstance(item, FoundFile) else None
            name = str(item.path if isinstance(item, FoundFile) else item.meta.get("file_path", ""))
            size = item.size if isinstance(item, FoundFile) else len(item.data)
            if (route := self.route(name, on_disk.read_as if on_disk else "")) is None:
                outputs["skipped"].append(Problem(name, self.why_not(name)))
            elif self.is_too_large(route, size):
                outputs["failed"].append(Problem(name, too_large(self.max_bytes)))
            elif on_disk and list_only:
                outputs["files"].append(on_disk)
            elif on_disk and on_disk.is_placeholder and not self.fetch_placeholders:
                outputs["skipped"].append(Problem(name, IN_THE_CLOUD))
            else:
                outputs[route].append(on_disk.path if on_disk else item)
        return dict(outputs)

    def _expand(
        self,
        sources: list[str | Path | ByteStream | FoundFile],
        ignore: list[str],
        exclude: list[Path],
        only: list[Path] | None,
    ) -> Iterator[FoundFile | ByteStream | Problem]:
        layouts = Layouts(self._route_of)
        for source in sources:
            if isinstance(source, ByteStream | FoundFile):
                yield source
            elif (path := Path(source).expanduser().absolute()).exists():
                for item in walk(path, ignore, exclude, only):
                    placed = item if isinstance(item, Problem) else layouts.place(item)
                    # A file that is named is read, even if it belongs to another.
                    if placed or (isinstance(item, FoundFile) and item.path == path):
                        yield placed or item
            else:
                yield Problem(str(path), "does not exist")
