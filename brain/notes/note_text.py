"""The text of a note: front matter and body. An edit leaves every line that it is not about as it was."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import Any

import yaml

from brain.errors import UsageError
from brain_components.text.decoding import well_formed
from brain_components.text.front_matter import front_matter_end
from brain_components.text.sentences import split_sentences

MAX_CHARACTERS = 1_000_000
_MAX_TITLE = 300
_TITLE_WORDS = 8
_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\ufeff\ufffe\uffff]")


@dataclass(frozen=True)
class Edit:
    """What to change. None leaves a part alone."""

    body: str | None = None
    append: str | None = None
    #: Words that the body holds once, and what replaces them.
    replace: tuple[str, str] | None = None
    title: str | None = None
    tags: Sequence[str] | None = None


def clean(text: str) -> str:
    if len(text) > MAX_CHARACTERS:
        raise UsageError(f"A note holds up to {MAX_CHARACTERS:,} characters. Save it as a file and `brain index` that.")
    return _CONTROL.sub("\ufffd", well_formed(text).lstrip("\ufeff").replace("\r\n", "\n").replace("\r", "\n"))


def title_for(body: str) -> str:
    """The first words of the first line."""
    line = next((line for line in body_of(body).splitlines() if any(map(str.isalnum, line))), "Note")
    words = split_sentences(re.sub(r"^\[[ xX]\] (?=.*\w)", "", line.strip("#>-* \t")), informal=True)[0].split()
    title = " ".join(words[:_TITLE_WORDS])[:80].rstrip(".,;: ") or "Note"
    return title[0].upper() + title[1:] if title.split()[0].islower() and title.split()[0].isalpha() else title


def body_of(text: str) -> str:
    return text[front_matter_end(text) :].strip("\n")


def new_note(body: str, title: str | None, tags: Sequence[str], more: Mapping[str, str] | None = None) -> str:
    """`more` holds further fields for the front matter."""
    body = clean(body).strip("\n")
    if not body.strip():
        raise UsageError("The note is empty. Give it some text.")
    fields = {"title": _title(title) if title and title.strip() else title_for(body), "tags": _tags(tags)}
    head = "".join(_line(key, value) for key, value in {**fields, **(more or {})}.items())
    return f"---\n{head}created: {_now()}\nupdated: {_now()}\n---\n\n{body}\n"


def edited(text: str, edit: Edit) -> str:
    """`text` itself if the edit changes nothing."""
    head, old = text[: front_matter_end(text)], body_of(text)
    body = old if edit.body is None else clean(edit.body).strip("\n")
    if edit.replace:
        words, replacement = map(clean, edit.replace)
        pattern = re.compile(re.escape(words), 0 if words in body else re.IGNORECASE)
        if (times := len(pattern.findall(body)) if words else 0) != 1:
            raise UsageError(f"The note holds {words!r} {times} times. Give words that it holds exactly once.")
        body = pattern.sub(lambda _: replacement, body)
    if edit.append and (more := clean(edit.append).strip("\n")):
        is_item = all(re.match(r"\s*[-*+] ", line) for line in (body.rpartition("\n")[2], more))
        body = (body + ("\n" if is_item else "\n\n") + more).lstrip("\n")
    if not clean(body).strip() and old.strip():
        raise UsageError("That would leave the note empty. To remove it, delete it.")
    new_head = head
    if edit.title is not None:
        new_head = _with_field(new_head, "title", _line("title", _title(edit.title)))
    elif old.strip() and _line("title", title_for(old)) in head.splitlines(keepends=True):
        # A title that was made of the first words follows them.
        new_head = _with_field(new_head, "title", _line("title", title_for(body)))
    if edit.tags is not None:
        new_head = _with_field(new_head, "tags", _line("tags", _tags(edit.tags)))
    if (new_head, body) == (head, old):
        return text
    if not new_head.lstrip().startswith("+++"):
        new_head = _with_field(new_head, "updated", f"updated: {_now()}\n")
    return f"{new_head.rstrip()}\n\n{body}\n"


def with_fields(text: str, fields: Mapping[str, str]) -> str:
    """`text` with these set in its front matter."""
    end = front_matter_end(text)
    head = text[:end]
    for key, value in fields.items():
        head = _with_field(head, key, _line(key, value))
    return head + text[end:]


def _with_field(head: str, key: str, line: str) -> str:
    if head.lstrip().startswith("+++"):
        raise UsageError(f"This note's front matter is TOML. Change its {key} in an editor.")
    head = head or "---\n---\n"
    if found := re.search(rf"(?im)^{key}[ \t]*:.*\n(?:(?:[ \t]|- ).*\n)*", head):
        return head[: found.start()] + line + head[found.end() :]
    closing = head.rstrip().rfind("\n") + 1
    return head[:closing] + line + head[closing:]


def _line(key: str, value: Any) -> str:
    style = None if isinstance(value, list) else False
    return yaml.safe_dump({key: value}, allow_unicode=True, width=1_000_000, default_flow_style=style)


def _title(title: str) -> str:
    title = " ".join(clean(title).split())
    if not 0 < len(title) <= _MAX_TITLE:
        raise UsageError(f"A title needs 1 to {_MAX_TITLE} characters. Put the rest in the note.")
    return title


def _tags(tags: Sequence[str]) -> list[str]:
    parts = (" ".join(part.split()).lstrip("#") for tag in tags for part in re.split(r",|\s#", clean(tag)))
    return list(dict.fromkeys(filter(None, parts)))


def _now() -> str:
    return datetime.now().astimezone().isoformat(timespec="seconds")
