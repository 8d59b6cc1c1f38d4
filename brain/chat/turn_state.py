"""What passes from node to node in the chat graph. It is plain data, of which Haystack gives each node a copy."""

from dataclasses import dataclass, field
from typing import Any

from haystack import GeneratedAnswer

from brain.chat.intents import Action, Intent
from brain.options import Filters
from brain.results import Change, Citation, ToolRun
from brain_components.chat.evidence import Evidence
from brain_components.events import NOTICE


@dataclass(kw_only=True)
class TurnState(Evidence):
    # What was given.
    message: str
    conversation: str
    filters: Filters
    use_model: bool
    use_memory: bool
    #: Whether nothing may be written or proposed, as for a message that comes from another app.
    read_only: bool = False
    #: The path of a picture to transcribe.
    image: str | None = None
    #: The name or file of the chat graph, if it is not the usual one. An approved call runs that graph's tool.
    graph: str | None = None

    # What the conversation so far has left.
    #: The state that the last turn saved for follow-ups.
    previous: dict[str, Any] = field(default_factory=dict)
    last_citations: list[Citation] = field(default_factory=list)
    #: Those of the last answer that was not to "the second one" or the like.
    listed_citations: list[Citation] = field(default_factory=list)
    #: The ids of its changes, latest first.
    earlier_changes: list[str] = field(default_factory=list)
    #: The path of the note that it last changed.
    last_note: str | None = None

    # How the message was read.
    intent: Intent = field(default_factory=Intent)
    #: What the conversation is about, and the part of that which the latest follow-up brought in.
    subject: str = ""
    subject_focus: str = ""
    #: The earlier question that this message follows up, and the words that an answer must add to it.
    follows: str = ""
    focus: str = ""
    #: Whether it says nothing without that question, as "What does it cost?" does.
    points_back: bool = False

    # What has come of it.
    #: The excerpts that the model was shown, or would have been.
    context: list[str] = field(default_factory=list)
    #: The ids of the documents whose text or title was shown.
    seen: set[str] = field(default_factory=set)
    runs: list[ToolRun] = field(default_factory=list)
    changes: list[Change] = field(default_factory=list)
    #: An action that waits for the person to say which of these they mean.
    unclear: tuple[Action, tuple[str, ...]] | None = None
    #: Whether the action that the message spelt out named no note or fact that exists.
    is_unbound: bool = False
    #: Whether a model replied that could have used tools.
    had_tools: bool = False
    #: An answer that needs neither a model nor a check, such as a count.
    answer: GeneratedAnswer | None = None
    #: What memory says, where the notes have nothing.
    recalled: GeneratedAnswer | None = None
    #: For what sounds like a request: this turn as a search, in case it is none.
    as_search: "TurnState | None" = None
    #: The vision model that read the picture.
    transcribed_by: str | None = None
    notices: list[str] = field(default_factory=list)

    @property
    def is_waiting(self) -> bool:
        return bool(self.unclear) or any(change.status == "pending" for change in self.changes)

    @property
    def was_searched(self) -> bool:
        return not (self.intent.is_greeting or self.intent.is_change)

    @property
    def is_done(self) -> bool:
        # On a CPU a further step is a long wait, for a remark that is dropped or for a second copy of the note.
        return self.is_waiting or (bool(self.changes) and self.intent.is_one_change)

    def notice(self, text: str) -> None:
        """A listener hears it at once, so that one about sending text elsewhere comes before the sending."""
        if text not in self.notices:
            self.notices.append(text)
            if listener := NOTICE.get():
                listener(text)

    def for_next_turn(self) -> dict[str, Any]:
        unclear = self.unclear and [self.unclear[0].tool, self.unclear[0].arguments, self.unclear[1]]
        candidates = self.answer.meta.get("candidates") if self.answer else None
        return {"subject": self.subject, "focus": self.subject_focus, "unclear": unclear, "candidates": candidates}
