"""Lets a caller follow a run as it happens, without passing a function in among the run's inputs.

```python
with listening(ANSWER_TEXT, print):
    pipeline.run({"query": "What do tyres cost?"})
```
"""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import TypeVar

T = TypeVar("T")

#: Receives an answer while it is written, one checked piece at a time.
ANSWER_TEXT: ContextVar[Callable[[str], None] | None] = ContextVar("answer_text", default=None)
#: Is told how many pages of a file have been read, and how many there are.
PAGES_READ: ContextVar[Callable[[int, int], None] | None] = ContextVar("pages_read", default=None)
#: Is told how many steps of a summary a model has taken, and how many it needs.
PARTS_READ: ContextVar[Callable[[int, int], None] | None] = ContextVar("parts_read", default=None)
#: Is told the stage of a Notion sync ("checking", "listing" or "reading"), the count so far and any total.
NOTION_PROGRESS: ContextVar[Callable[[str, int, int | None], None] | None] = ContextVar("notion_progress", default=None)
#: Receives what the user should know before the run ends, such as that Notion has asked for a long wait.
NOTICE: ContextVar[Callable[[str], None] | None] = ContextVar("notice", default=None)
#: Whether some notes are not in the index yet, so that a word which it lacks may be in one of those.
INDEX_IS_BEHIND: ContextVar[bool] = ContextVar("index_is_behind", default=False)


@contextmanager
def listening(event: ContextVar[T], listener: T) -> Iterator[None]:
    """Within the block, and in this thread or task alone, components report the event to `listener`."""
    token = event.set(listener)
    try:
        yield
    finally:
        event.reset(token)
