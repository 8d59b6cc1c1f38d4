"""Works out what a model meant to write, where its arguments alone would lose some of a person's text."""

import re

from brain.errors import UsageError
from brain.querying.conditions import folded
from brain.writing.note_text import Edit
from brain_components.text.keywords import content_words

_ADDING = re.compile(r"(?i)(?:\w+[, ]+){0,3}(?:add|append|put)\b|.*\b(?:too|as well|also)\b")
_LABELLING = re.compile(r"(?i)[,;.] *(?:and )?(?:tag(?:ged)?|titled?|call it)\b.*")


def meant_body(dictated: str, title: str, body: str) -> str:
    """The person's own words, if the model's are a shortened form of them."""
    written = content_words(f"{title} {body}")
    dropped = content_words(_LABELLING.sub("", dictated)) - written
    if dropped and len(written & content_words(dictated)) * 2 > len(written):
        return dictated
    return body or dictated or title


def meant_edit(arguments: dict[str, str], text: str, message: str) -> Edit:
    """Small models fill in every parameter, and give an addition as the whole new `text`."""
    body, append, old, new = (arguments.get(name, "") for name in ("body", "append", "old", "new"))
    adding = _ADDING.match(message[:500])
    whole = body or new
    if old and folded(old) in folded(text) and (new or not (append or body)) and not (adding and append):
        return Edit(replace=(old, new))
    if append or (adding and whole and folded(text) not in folded(whole)):
        return Edit(append=append or whole)
    if old and not body:
        raise UsageError(f"The note does not hold {old!r}. It says: {text[:500]}")
    return Edit(body=whole or None)
