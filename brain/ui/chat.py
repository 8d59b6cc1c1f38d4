"""Conversations, and the changes that they propose."""

import secrets
from contextlib import ExitStack
from typing import Any

from starlette.responses import JSONResponse, Response

from brain import Change, Turn
from brain.errors import UsageError
from brain.ui import turns
from brain.ui.host import Job
from brain.ui.web import Call, action, address, view

_TURNS_AT_FIRST = 30
_CHATS_AT_FIRST = 15
_PICTURE_MEGABYTES = 50
# As the whole of a message under a proposal, each of these answers its question.
_YES = ("y", "yes", "yes please", "yes, please", "ok", "okay", "sure", "approve")
_NO = ("n", "no", "no thanks", "no, thanks", "cancel", "reject")


def chat(call: Call) -> Response:
    conversations = call.brain.conversations
    id = call.get("id") and conversations.resolve(call.get("id"))
    said = conversations.turns(id) if id else []
    job: Job[Turn] | None = call.host.latest(_key(id or call.get("reply")))
    hidden = 0 if call.get("all") else max(0, len(said) - _TURNS_AT_FIRST)
    checks = [check for check in call.host.check_model() if check.status != "ok"]
    known, listed = conversations.all(), call.number("n") or _CHATS_AT_FIRST
    return call.page(
        "chat",
        id=id,
        title=said[0].question if said else "Ask",
        turns=[turns.shown(call, turn, [check.detail for check in checks]) for turn in said[hidden:]],
        hidden=hidden,
        # A reply that ended before this page was drawn still has to lead to its new conversation.
        job=job if job and (job.is_running or not job.outcome or not id) else None,
        checks=checks,
        beginning=[
            (other.title, address("/chat", reply=key))
            for other in call.host.running()
            if (key := other.key.removeprefix(_key(""))) != other.key and all(one.id != key for one in known)
        ],
        conversations=known[:listed],
        more=len(known) > listed and call.address(n=listed * 4),
    )


def send(call: Call) -> Response:
    brain, message, pictures = call.brain, call.get("message"), call.files("picture")
    id = call.get("id") and brain.conversations.resolve(call.get("id"))
    if not (message or pictures):
        raise UsageError("The message is empty. Type a question or a note.")
    if pictures and (pictures[0].size or 0) > _PICTURE_MEGABYTES * 10**6:
        raise UsageError(f"The picture is over {_PICTURE_MEGABYTES} MB. Choose a smaller copy.")
    reply = message.casefold().rstrip(".! ")
    if id and not pictures and reply in (*_YES, *_NO) and (pending := brain.changes.pending(id)):
        if len(pending) > 1 and reply in _YES:
            raise UsageError("Several changes are waiting. Approve or reject each with its buttons.")
        return call.go(".", " ".join(_decide(call, one, approves=reply in _YES).outcome for one in pending))

    def work(job: Job[Turn]) -> Turn:
        with ExitStack() as held:
            image = None
            for picture in pictures[:1]:
                image = held.enter_context(
                    brain.uploads.lent((str(picture.filename), held.enter_context(picture.file)))
                )
            listeners: dict[str, Any] = {"on_text": job.write, "on_progress": job.advance}
            return brain.conversations.send(message, id or None, image=image, **listeners)

    key = id or secrets.token_hex(6)
    call.host.start(message, _key(key), work)
    return call.go(f"/chat/{id}" if id else address("/chat", reply=key))


def progress(call: Call) -> Response:
    """Of a reply or a summary."""
    job = call.host.job(call.get("id"))
    if job and job.is_running:
        return JSONResponse({"html": call.html("progress", job=job)})
    turn = job and job.outcome
    return JSONResponse({"done": True, "go": f"/chat/{turn.conversation}" if isinstance(turn, Turn) else "."})


def stop(call: Call) -> Response:
    if job := call.host.job(call.get("id")):
        job.stop()
    return call.go("")


def decide(call: Call) -> Response:
    _decide(call, call.brain.changes.get(call.get("id")), approves=call.get("decision") == "approve")
    return call.go(".")


def delete(call: Call) -> Response:
    call.confirm("Delete this chat? Its notes and the daily logs stay.", "Delete it")
    call.brain.conversations.delete(call.get("id"))
    return call.go("/chat", "The chat was deleted.")


def _decide(call: Call, change: Change, *, approves: bool) -> Change:
    if not approves:
        return call.brain.changes.reject(change.id)
    is_draft = "draft" in call.form and change.action == "add" and change.status == "pending"
    text = call.brain.notes.corrected(change, call.raw("draft")) if is_draft else None
    return call.brain.changes.approve(change.id, text=text)


def _key(conversation: str) -> str:
    return f"chat {conversation}"


ROUTES = [
    view("/chat", chat),
    view("/chat/{id}", chat),
    action("/chat", send),
    action("/chat/{id}", send),
    action("/chat/{id}/delete", delete),
    action("/changes/{id}", decide),
    view("/jobs/{id}", progress, needs_brain=False),
    action("/jobs/{id}/stop", stop),
]
