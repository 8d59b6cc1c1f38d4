"""Strips from Markdown what says nothing about its meaning."""

import html
import re

_IMAGE_DATA = re.compile(r"(data:[\w.+/-]{1,80}(?:;[\w=.-]{1,40}){0,3};base64,)[A-Za-z0-9+/=%]{40,}+")
# Where each branch of a pattern begins with a literal, `re` skips ahead to those, and is several times quicker.
_LINK = re.compile(r"(?:!\[|\[)((?:[^\[\]\\]|\\.){0,500}+)\]\((?:[^()\n]|\([^()\n]{0,200}+\)){0,2000}+\)")
_WIKILINK = re.compile(r"!?\[\[([^\[\]\n]{1,300})\]\]")
_WEB_TARGET = re.compile(r"\]\(<?https?://(?:www\.)?([^\s()<>?#]{1,200})")
_CODE_OR_ESCAPE = re.compile(
    r"(```.*?(?:```|\Z)|~~~.*?(?:~~~|\Z)|^(?: {4}|\t)[^\n]*|`[^`\n]*`)|\\(?=[-.()_+!#])", re.DOTALL | re.MULTILINE
)
_MARKUP = re.compile(
    r"</?(?:a|br|div|span|img|p|iframe|details|summary)\b[^<>]{0,1000}>|\\(?=[^\w\s])|\*\*"
    r"|-[-=_]{3,}|=[-=_]{3,}|_[-=_]{3,}"
)
_UNSEEN = re.compile(
    r"</?[a-zA-Z][^<>\n]{0,300}>|<!--[^\n]{0,300}?-->|%%[^%\n]{0,300}%%|\[\^[^\]\n]{1,40}\]"
    r"|(?<=\])\[[^\[\]\n]{0,80}\]|==|~~|\^\^|[*`]"
)


def without_image_data(text: str) -> str:
    """`text` with each embedded base64 file cut out. No line moves."""
    return _IMAGE_DATA.sub(r"\1…", text) if ";base64," in text else text


def wikilinks(text: str) -> list[str]:
    """What stands between the brackets of each wikilink."""
    return _WIKILINK.findall(text)


def without_links(text: str) -> str:
    """`text` with each link and image reduced to its label."""
    return _LINK.sub(r"\1", text) if "](" in text else text


def unescaped(text: str) -> str:
    """`text` without the backslashes that converters put before punctuation. Code keeps its own."""
    return _CODE_OR_ESCAPE.sub(lambda found: found[1] or "", text) if "\\" in text else text


def link_share(text: str) -> float:
    """How much of what `text` shows is the labels of links."""
    return sum(map(len, _LINK.findall(text))) / max(1, len(without_links(text))) if "](" in text else 0.0


def plain(text: str) -> str:
    """`text` without link targets, layout tags and escapes."""
    text = without_image_data(text)
    if "[[" in text:
        text = _WIKILINK.sub(lambda link: link[1].replace("|", " "), text)
    return _MARKUP.sub("", without_links(text))


def as_read(text: str) -> str:
    """`text` as its reader sees it: each link is its label alone, and styles, footnote marks and comments are gone."""
    if "[[" in text:
        text = _WIKILINK.sub(lambda link: link[1].rpartition("|")[2], text)
    return html.unescape(_UNSEEN.sub("", plain(text)))


def web_addresses(text: str) -> list[str]:
    """The targets of the links to the web, which `plain` drops, without their scheme."""
    return _WEB_TARGET.findall(text)
