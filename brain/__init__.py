"""A second brain that runs on your own machine. Start with `Brain`; the errors are in `brain.errors`."""

from brain.api import Brain
from brain.errors import BrainError
from brain.filters import Filters
from brain.notion_options import NotionOptions
from brain.progress import Progress
from brain.results import (
    Answer,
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
    SourceInfo,
    Status,
    Table,
    ToolRun,
    Turn,
)

__all__ = [
    "Answer",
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
    "SourceInfo",
    "Status",
    "Table",
    "ToolRun",
    "Turn",
]
