"""What kind of thing a question asks for, as far as its English wording shows."""

import re

_FIGURE = re.compile(
    r"\b(?:how (?:many|much|long|far|old|big|large|tall|high|often|fast)|max(?:imum)?|min(?:imum)?|limit|number of"
    r"|cost|price|size)\b|^when\b",
    re.IGNORECASE,
)
_LINK = re.compile(r"\b(?:links?|urls?|web ?(?:site|page|address)s?|bookmarks?)\b", re.IGNORECASE)


def wants_figure(question: str) -> bool:
    return bool(_FIGURE.search(question))


def wants_link(question: str) -> bool:
    return bool(_LINK.search(question))
