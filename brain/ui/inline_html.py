"""The HTML that a note may have in it. Each tag that is known is written anew, and any other stays text."""

import re
from html.parser import HTMLParser

import nh3

INLINE = frozenset({"b", "i", "u", "em", "strong", "s", "del", "ins", "sub", "sup", "small", "kbd", "code", "span"})
BLOCKS = frozenset({"p", "div", "details", "summary", "blockquote", "pre", "ul", "ol", "li", "dl", "dt", "dd", "hr"})
BLOCKS |= {"table", "thead", "tbody", "tr", "th", "td", "figure", "figcaption", "h1", "h2", "h3", "h4", "h5", "h6"}
#: What is written in place of these.
RENAMED = {"mark": "u", "font": "span", "center": "div", "aside": "blockquote", "strike": "s", "h1": "h2"}

# This closes what a note leaves open, and is a second line of defence. The attributes are those that we write.
_CLEANER = nh3.Cleaner(
    tags={*INLINE, *BLOCKS, "a", "br", "img", "input", "mark", "section"},
    attributes={
        "*": {"class", "dir"},
        "a": {"href", "id", "title", "target"},
        "div": {"tabindex"},
        "img": {"src", "alt", "width", "loading"},
        "input": {"type", "checked", "disabled", "aria-label"},
        "li": {"id"},
        "ol": {"start"},
        "pre": {"tabindex"},
        "td": {"colspan", "rowspan"},
        "th": {"colspan", "rowspan"},
    },
    url_schemes={"http", "https", "mailto"},
    link_rel="noopener noreferrer",
)


class Tag(HTMLParser):
    """One tag, read. A comment or a declaration has no name."""

    def __init__(self, source: str) -> None:
        super().__init__()
        found = re.match(r"<(/?)([a-zA-Z][\w-]*)", source)
        self.closes, self.name = (bool(found[1]), found[2].lower()) if found else (False, "")
        self.attributes: dict[str, str] = {}
        if found:
            self.feed(source)

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        self.attributes = {name: value or "" for name, value in attrs}

    def rewritten(self) -> str | None:
        name = RENAMED.get(self.name, self.name)
        if name not in {*INLINE, *BLOCKS, "br"}:
            return None
        spans = ((key, self.attributes.get(key, "")) for key in ("colspan", "rowspan"))
        kept = "".join(f' {key}="{value}"' for key, value in spans if re.fullmatch("[0-9]{1,2}", value))
        return f"</{name}>" if self.closes else f"<{name}{kept}>"


def cleaned(markup: str) -> str:
    return _CLEANER.clean(markup)
