"""A second brain that runs on your own machine. Start with `Brain`; the errors are in `brain.errors`."""

from brain import moved
from brain_components.aliases import install_aliases

# The names are imported at their first use, as a search through the service needs none of them, nor `typing`.
TYPE_CHECKING = False
if TYPE_CHECKING:
    from brain.api import Brain
    from brain.errors import BrainError
    from brain.events import Progress
    from brain.options import Filters, NotionOptions
    from brain.results import (
        Aggregate,
        Answer,
        Backup,
        Change,
        Check,
        Citation,
        Conversation,
        Draft,
        FullNote,
        Group,
        Hit,
        IndexReport,
        Links,
        LinkTarget,
        MapGroup,
        MapPoint,
        Note,
        NoteMap,
        Picture,
        Problem,
        Related,
        Rows,
        SourceInfo,
        Status,
        Table,
        Task,
        ToolRun,
        Turn,
    )
else:

    def __getattr__(name: str) -> object:
        from importlib import import_module
        from importlib.util import find_spec

        if name in __all__:
            globals()[name] = getattr(import_module(f"brain.{_MODULES.get(name, 'results')}"), name)
            return globals()[name]
        if name.isidentifier() and not name.startswith("_") and find_spec(f"brain.{name}"):
            return import_module(f"brain.{name}")
        raise AttributeError(f"module 'brain' has no attribute {name!r}")

    def __dir__() -> list[str]:
        return sorted({*globals(), *__all__})


_MODULES = {"Brain": "api", "BrainError": "errors", "Filters": "options", "NotionOptions": "options"}
_MODULES["Progress"] = "events"

install_aliases(__name__, moved.MODULES, moved.NAMES)

__all__ = [
    "Aggregate",
    "Answer",
    "Backup",
    "Brain",
    "BrainError",
    "Change",
    "Check",
    "Citation",
    "Conversation",
    "Draft",
    "Filters",
    "FullNote",
    "Group",
    "Hit",
    "IndexReport",
    "LinkTarget",
    "Links",
    "MapGroup",
    "MapPoint",
    "Note",
    "NoteMap",
    "NotionOptions",
    "Picture",
    "Problem",
    "Progress",
    "Related",
    "Rows",
    "SourceInfo",
    "Status",
    "Table",
    "Task",
    "ToolRun",
    "Turn",
]
