"""A second brain that runs on your own machine. Start with `Brain`; the errors are in `brain.errors`."""

from importlib import import_module

from brain import moved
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
    Note,
    Problem,
    Rows,
    SourceInfo,
    Status,
    Table,
    Task,
    ToolRun,
    Turn,
)
from brain_components.aliases import install_aliases

install_aliases(__name__, moved.MODULES, moved.NAMES)
# `import brain` alone has always been enough to reach these as attributes.
for _old in ("filters", "notion_options", "progress"):
    import_module(f"brain.{_old}")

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
    "Note",
    "NotionOptions",
    "Problem",
    "Progress",
    "Rows",
    "SourceInfo",
    "Status",
    "Table",
    "Task",
    "ToolRun",
    "Turn",
]
