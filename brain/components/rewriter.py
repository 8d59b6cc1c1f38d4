"""Makes a follow-up into a question that stands alone."""

from haystack import component

from brain.chat.follow_ups import is_elliptical, leans_on_earlier, new_part, without_task
from brain.chat.turn_state import TurnState
from brain_components.parameters import check_count


@component
class FollowUpRewriter:
    """Sets the turn's `query`. After "What do tyres cost for the van?", "and a service?" gets that subject added.

    ```python
    FollowUpRewriter().run(turn=turn)["turn"].query
    ```
    """

    def __init__(self, subject_characters: int = 300) -> None:
        check_count("subject_characters", subject_characters)
        self.subject_characters = subject_characters

    @component.output_types(turn=TurnState)
    def run(self, turn: TurnState) -> dict[str, TurnState]:
        message = turn.intent.reminder or turn.message
        if turn.intent.is_change or turn.intent.is_greeting:
            return {"turn": turn}
        if not turn.subject or not leans_on_earlier(message):
            turn.query = without_task(message)
            turn.subject, turn.subject_focus = turn.query[: self.subject_characters], ""
            return {"turn": turn}
        turn.follows, turn.query = turn.subject, f"{new_part(message)} {turn.subject}"
        if is_elliptical(message):
            turn.focus = turn.subject_focus = new_part(message)
            turn.subject = turn.query[: self.subject_characters]
        elif turn.subject_focus:
            turn.focus = f"{message} {turn.subject_focus}"
        return {"turn": turn}
