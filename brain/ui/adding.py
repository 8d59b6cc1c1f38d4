"""The three ways to add a source: a path, an upload, and Notion."""

import os
from contextlib import ExitStack
from pathlib import Path

from starlette.responses import Response

from brain import IndexReport, NotionOptions
from brain.errors import NotFoundError, UsageError
from brain.options import NOTION
from brain.ui import syncing
from brain.ui.filters import mistakes
from brain.ui.host import Sync
from brain.ui.web import Call, action, view

_MOST_FOLDERS = 1000


def add_path(call: Call) -> Response:
    # Windows copies a path with quotes around it.
    if not (given := call.get("path").strip('"')):
        raise UsageError("No path was given. Type or paste that of a folder or a file.")
    if "://" not in given and not os.path.exists(_absolute(given)):  # noqa: PTH110
        raise NotFoundError(f"{given} does not exist. Check the path, or browse for the folder.")
    return syncing.start(
        call, f"Adding {Path(given).name or given}", given if "://" in given else _absolute(given), kind="adding"
    )


def browse(call: Call) -> Response:
    """A browser tells a page no folder's path, but this process can list them."""
    folder, names = _absolute(call.get("path").strip('"')), []
    with mistakes() as errors:
        try:
            with os.scandir(folder) as entries:
                names = [one.name for one in entries if not one.name.startswith((".", "$")) and one.is_dir()]
        except (OSError, ValueError) as error:
            raise NotFoundError(f"{folder} cannot be opened. Check the path, or go up.") from error
    inner = [folder / name for name in sorted(names, key=str.casefold)[:_MOST_FOLDERS]]
    return call.page("browse", folder=folder, inner=inner, errors=errors)


def upload(call: Call) -> Response:
    brain, files = call.brain, call.files("files")
    if not files:
        raise UsageError("No file was given. Choose one to upload.")

    def work(job: Sync) -> IndexReport:
        with ExitStack() as held:
            uploads = [(str(one.filename), held.enter_context(one.file)) for one in files]
            paths = held.enter_context(brain.uploads.kept(uploads))
            report = brain.index(*paths, on_progress=job.advance)
        # The report says why a file gave nothing, and syncing the same copy again would not help.
        troubled = {one.source for one in (*report.failed, *report.skipped)}
        for source in brain.sources():
            if not source.documents and source.source in troubled and Path(source.source) in paths:
                brain.remove_source(source.source)
        return report

    title = f"Adding {files[0].filename}" if len(files) == 1 else f"Adding {len(files)} files"
    call.host.start_sync(title, work, "adding")
    return call.go("/sources")


def connect_notion(call: Call) -> Response:
    brain = call.brain
    options = NotionOptions(roots=call.listed("roots", "\n"), exclude=call.listed("exclude", "\n"))
    if known := next((one for one in brain.sources() if one.source == NOTION and one.documents), None):
        old, new = known.options, options.remembered({})
        loses_roots = new["roots"] and not (old.get("roots") and set(old["roots"]) <= set(new["roots"]))
        if loses_roots or not set(new["exclude"]) <= set(old.get("exclude") or ()):
            call.confirm("Pages outside the new limits leave the brain. They stay in Notion.", "Change the limits")
    if call.get("token"):
        call.notices.append(f"Connected to {brain.connect_notion(call.get('token'))}.")
    elif not brain.notion_token():
        raise UsageError("No token was given. Paste the one from your connection's page in Notion.")
    return syncing.start(call, "Syncing Notion", notion=options)


def forget_token(call: Call) -> Response:
    call.confirm("Forget the token? The pages that were synced stay, and go out of date.", "Forget it")
    call.brain.disconnect_notion()
    return call.go(".", "The token is forgotten. To revoke it too, delete the connection in Notion.")


def _absolute(path: str) -> Path:
    """A relative path starts from the home folder, since the person does not know where the page was started."""
    return Path(os.path.normpath(Path.home() / os.path.expanduser(path)))  # noqa: PTH111


ROUTES = [
    action("/sources/path", add_path),
    view("/sources/browse", browse),
    action("/sources/upload", upload),
    action("/sources/notion", connect_notion),
    action("/sources/notion/forget", forget_token),
]
