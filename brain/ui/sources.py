"""The sources, what could not be read, and what is left out."""

from pathlib import Path
from typing import Any

from starlette.responses import Response

from brain.errors import UsageError
from brain.options import NOTION
from brain.ui import syncing
from brain.ui.host import Sync
from brain.ui.text import counted
from brain.ui.web import Call, action, view


def sources(call: Call) -> Response:
    brain = call.brain
    status = brain.status()
    return call.page(
        "sources",
        status=status,
        names={one.source: syncing.name_of(call, one) for one in status.sources},
        uploads={one.source for one in status.sources if Path(one.source).is_relative_to(brain.uploads.folder)},
        superseded={} if call.was_syncing else brain.uploads.superseded(),
        notion=next((one for one in status.sources if one.source == NOTION), None),
        token=brain.notion_token(),
        ignored_tags=brain.ignored_tags(),
        folders=[one for one in status.sources if one.kind == "folder" and one.source != str(brain.notes.folder)],
    )


def remove(call: Call) -> Response:
    brain, source = call.brain, syncing.chosen_source(call)
    name, purge, forgets_token = syncing.name_of(call, source), bool(call.get("purge")), bool(call.get("forget_token"))
    if source.source == str(brain.notes.folder):
        raise UsageError("The notes that were written here are deleted one by one, under Edit.")
    is_upload = Path(source.source).is_relative_to(brain.uploads.folder)
    originals = "The uploaded copy is deleted too." if is_upload else "The originals are not touched."
    call.confirm(f"Remove {name}, with its {counted(source.documents, 'document')}? {originals}", "Remove it")

    def work(_: Sync) -> str:
        if forgets_token:
            brain.disconnect_notion()
        removed = brain.remove_source(source.source, purge=purge)
        return f"Removed {name}, with {counted(removed, 'document')}." + (
            " The token is forgotten." if forgets_token else ""
        )

    call.host.start_sync(f"Removing {name}", work)
    return call.go("/sources")


def replace(call: Call) -> Response:
    brain, source = call.brain, syncing.chosen_source(call)
    if source.source not in brain.uploads.superseded():
        raise UsageError("The later upload is gone, so this one stays. Reload the page.")

    def work(_: Sync) -> str:
        brain.remove_source(source.source)
        return f"The later {source.label} has replaced the earlier one."

    call.host.start_sync(f"Replacing {source.label}", work)
    return call.go("/sources")


def leave_out(call: Call) -> Response:
    tag, pattern = call.get("tag"), call.get("pattern")
    if not (tag or pattern):
        raise UsageError("Nothing was given. Type what to leave out.")
    folder = [syncing.chosen_source(call)] if pattern else []
    if call.get("undo"):
        undone: dict[str, Any] = {"unignore": [pattern]} if pattern else {"unignore_tags": [tag]}
        return syncing.start(call, f"Taking in {pattern or tag} again", *folder, **undone)
    call.confirm(
        "Those notes leave the brain, and so do the answers that quoted them. Their files stay.", "Leave them out"
    )
    chosen: dict[str, Any] = {"ignore": [pattern]} if pattern else {"ignore_tags": [tag]}
    return syncing.start(call, f"Leaving out {pattern or tag}", *folder, **chosen)


def health(call: Call) -> Response:
    return call.page("health", checks=call.brain.doctor(), status=call.brain.status())


ROUTES = [
    view("/sources", sources),
    action("/sources/remove", remove),
    action("/sources/replace", replace),
    action("/sources/leave-out", leave_out),
    view("/health", health),
]
