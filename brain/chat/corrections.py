"""Works out what a model meant to write, where its arguments alone would lose some of a person's text."""

import re
from collections.abc import Sequence
from dataclasses import replace

from brain.errors import UsageError
from brain.notes.note_text import Edit
from brain.search.conditions import normalized
from brain_components.text.keywords import content_words

_ADDING = re.compile(r"(?i)(?:\w+[, ]+){0,3}(?:add|append|put)\b|.*\b(?:too|as well|also)\b")
_SWAPS = (
    re.compile(
        r"(?i)\b(?:change|replace) (?P<old>.+?) (?:to|with) (?P<new>.+?)(?: (?:in|on) (?:my|the|that) .*)?[.!]?$"
    ),
    re.compile(r"(?i)(?P<new>[^\s,]+),? (?:not|instead of) (?P<old>[^\s,]+?)[.!]?$"),
)
_LABELLING = re.compile(r"(?i)[,;.] *(?:and )?(?:tag(?:ged)?|titled?|call it)\b.*")


def meant_body(dictated: str, title: str, body: str) -> str:
    """The person's own words, if the model's are a shortened form of them."""
    written = content_words(f"{title} {body}")
    dropped = content_words(_LABELLING.sub("", dictated)) - written
    if dropped and len(written & content_words(dictated)) * 2 > len(written):
        return dictated
    return body or dictated or title


def meant_edit(arguments: dict[str, str], text: str, tags: Sequence[str], message: str) -> Edit:
    """Small models fill in every parameter, so a title or a tag counts only if it was asked for or stands alone."""
    edit = _of_text(arguments, text, message[:500])
    if "title" in arguments and (edit == Edit() or re.search(r"(?i)title|name|call", message)):
        edit = replace(edit, title=arguments["title"])
    if "tags" in arguments and (edit == Edit() or re.search(r"(?i)tag|label|#", message)):
        edit = replace(edit, tags=[*tags, arguments["tags"]])
    return edit


def _of_text(arguments: dict[str, str], text: str, message: str) -> Edit:
    """A model that has not read the note gives an addition, or one corrected phrase, as its whole new text."""
    body, append, old, new = (arguments.get(name, "") for name in ("body", "append", "old", "new"))
    adding, whole = _ADDING.match(message), body or new
    if old and normalized(old) in normalized(text) and (new or not (append or body)) and not (adding and append):
        return Edit(replace=(old, new))
    for found in filter(None, (pattern.search(message) for pattern in _SWAPS)):
        words, replacement = (found[name].strip("\"'“” ") for name in ("old", "new"))
        if normalized(text).count(normalized(words)) == 1 and content_words(text) - content_words(f"{words} {body}"):
            return Edit(replace=(words, replacement))
    if append or (adding and whole and normalized(text) not in normalized(whole)):
        return Edit(append=append or whole)
    if old and not body:
        raise UsageError(f"The note does not hold {old!r}. It says: {text[:500]}")
    return Edit(body=whole or None)
