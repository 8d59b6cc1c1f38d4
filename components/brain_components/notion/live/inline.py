"""Cleans the text within one block of Notion's Markdown, and notes what it refers to."""

import re
from dataclasses import dataclass

from brain_components.notion.ids import last_id, page_id, page_url
from brain_components.notion.live.file_links import file_name, is_web, split, unsigned, without_signatures
from brain_components.notion.live.properties import Names

# Every repetition is possessive or bounded, so that no text makes a match backtrack.
TAG = r'<(?P<close>/)?(?P<name>[a-z][\w-]{0,40}+)(?P<attributes>(?:\s++[\w-]++(?:="[^"]*+")?){0,20}+)\s*+(?P<empty>/)?>'
_TOKEN = re.compile(
    r"\\(?P<escaped>\](?=\()|[\\*~`$\[\]<>{}|^_#])"
    r"|\$`(?P<quoted_math>[^`]++)`\$"
    r"|(?P<math>\$(?![\s`])(?:[^$\\]|\\.)++(?<!\s)\$(?!\d))"
    r"|(?P<ticks>`++)"
    r"|(?P<image>!\[)"
    r"|\[\^(?P<citation>https?://[^\s\[\]]++)\]"
    r"|\]\((?P<target>(?:[^\s()]|\([^\s()]*+\))*+)\)"
    r"|(?P<address>https?://(?:[^\s<>\"\\\[\]`]|\\[~*$^{}|])++)"
    r"|(?P<signature>\?X-Amz-[^\s<>\")\]]*+)"
    rf"|{TAG}"
)
_ATTRIBUTE = re.compile(r'([\w-]++)(?:="([^"]*+)")?')
_NOTION_HOST = re.compile(r"(?:.*\.)?notion\.(?:so|com|site)")
_LONGEST_TICKS = 8

_MEDIA = frozenset({"file", "pdf", "audio", "video", "image"})
_MENTIONS = frozenset({"mention", *(f"mention-{to}" for to in ("user", "page", "database", "data-source", "agent"))})
#: Tags whose content is a label for what their attributes name.
LABELLED = _MEDIA | _MENTIONS | {"page", "database", "folder", "bookmark", "embed", "equation", "date", "mention-date"}
_MARKS = {"b": "**", "strong": "**", "i": "*", "em": "*", "s": "~~", "del": "~~", "code": "`", "br": "\n", "p": " "}
_CONTAINERS = ("callout", "column", "columns", "details", "li", "notes", "quote", "summary", "synced_block", "tab")
_SILENT = frozenset({*_CONTAINERS, "todo", "toggle", "transcript", "span", "u", "unknown"})


@dataclass(frozen=True, slots=True)
class Child:
    """A page or a database that a page holds, or shows a view of."""

    kind: str
    id: str
    #: The data source that a view shows.
    source: str | None = None


def attributes_of(tag: re.Match[str]) -> dict[str, str]:
    pairs = _ATTRIBUTE.findall(tag["attributes"])
    return {name: value.replace("&quot;", '"').replace("&amp;", "&") for name, value in pairs}


class InlineCleaner:
    """Serves one page. The dictionaries are sets in order of appearance."""

    def __init__(self, names: Names) -> None:
        self._names = names
        self.links: dict[str, None] = {}
        self.children: dict[Child, None] = {}
        #: Where its images and files are, as Notion gave it: still signed.
        self.media: dict[str, None] = {}

    def clean(self, text: str) -> str:
        """`text` without tags and escapes. A break within the block becomes a newline."""
        out: list[str] = []
        # Labels do not nest, so one open tag and one open image are all that has to be remembered.
        label: tuple[str, dict[str, str], int] | None = None
        image: int | None = None
        dropped: set[str] = set()
        unclosed: set[int] = set()
        at = 0
        while token := _TOKEN.search(text, at):
            out.append(text[at : token.start()])
            at = token.end()
            if token["ticks"]:
                at = _code_end(text, token, unclosed)
                out.append(text[token.start() : at])
            elif token["image"]:
                image = len(out)
                out.append("![")
            elif token["target"] is not None and image is not None:
                out[image:] = [self._image("".join(out[image + 1 :]), token["target"])]
                label, image = (label if label and label[2] <= image else None), None
            elif (name := token["name"]) in LABELLED:
                if label and token["close"]:
                    out[label[2] :] = [self._element(label[0], label[1], "".join(out[label[2] :]).strip())]
                elif token["empty"]:
                    out.append(self._element(name, attributes_of(token), ""))
                label = None if token["close"] or token["empty"] else (name, attributes_of(token), len(out))
                image = image if image is not None and image < len(out) - 1 else None
            else:
                out.append(self._simple(token, dropped))
        out.append(text[at:])
        if label:
            out.insert(label[2], self._element(label[0], label[1], ""))
        return "".join(out)

    def _simple(self, token: re.Match[str], dropped: set[str]) -> str:
        if escaped := token["escaped"]:
            # Unescaped, the text `[a](b)` would turn into a link.
            return "\\]" if escaped == "]" and token.string.startswith("(", token.end()) else escaped
        if token["quoted_math"]:
            return f"${token['quoted_math']}$"
        if token["citation"]:
            return f" ({self._target(token['citation'])})"
        if token["target"] is not None:
            return f"]({self._target(token['target'])})"
        if token["address"]:
            return without_signatures(token["address"].replace("\\", ""))
        if token["signature"]:
            return ""
        if (name := token["name"]) in _MARKS:
            return _MARKS[name]
        # Notion adds tags over time. A bare one, as in `vector<int>`, is more likely the author's text.
        if name and (name in _SILENT or name in dropped or token["attributes"] or token["empty"] or "-" in name):
            dropped.add(name)
            return ""
        return token[0]

    def _target(self, url: str) -> str:
        parts = split(url)
        relative = url.startswith("/") and not parts.netloc
        if (relative or _NOTION_HOST.fullmatch(parts.hostname or "")) and unsigned(url) == url and (id := page_id(url)):
            self.links[id] = None
            return f"https://www.notion.so{url}" if relative else url
        return unsigned(url)

    def _image(self, caption: str, source: str) -> str:
        self.media[source] = None
        return f"![{caption}]({unsigned(source)})" if is_web(source) else caption or file_name(source)

    def _element(self, name: str, attributes: dict[str, str], label: str) -> str:
        url = attributes.get("url") or attributes.get("src") or attributes.get("source") or ""
        if name in ("date", "mention-date"):
            return _date(attributes) or label
        if name == "equation":
            return f"${label}$" if label else ""
        if name in _MEDIA:
            self.media[url] = None
            shown = file_name(url)
            return " ".join(filter(None, (_link(shown, url), "" if label == shown else label)))
        if name in ("bookmark", "embed", "folder"):
            return _link(label, url)
        kind = attributes.get("type", "page") if name == "mention" else name.removeprefix("mention-")
        kind, id = kind.replace("-", "_"), page_id(url) or last_id(url)
        if kind in ("user", "agent"):
            label = label or (self._names(kind, id) if id and kind == "user" else None) or "someone"
            return f"@{label.removeprefix('@')}"
        source = last_id(attributes.get("data-source-url", ""))
        if not id or kind not in ("page", "database", "data_source"):
            return label
        if name in ("page", "database"):
            self.children[Child(name, id, source)] = None
        if kind == "page":
            self.links[id] = None
        label = label or (self._names("data_source", source) if source else self._names(kind, id)) or "Untitled"
        return label if kind == "data_source" else _link(label, page_url(id))


def _code_end(text: str, ticks: re.Match[str], unclosed: set[int]) -> int:
    length = len(ticks[0])
    if length <= _LONGEST_TICKS and length not in unclosed:
        if closing := re.compile(rf"(?<!`)`{{{length}}}(?!`)").search(text, ticks.end()):
            return closing.end()
        unclosed.add(length)
    return ticks.end()


def _link(label: str, url: str) -> str:
    if not is_web(url):
        return label
    url = unsigned(url)
    if label.count("[") != label.count("]"):
        label = label.replace("[", "\\[").replace("]", "\\]")
    return f"[{label or url}]({url.replace(' ', '%20').replace('(', '%28').replace(')', '%29')})"


def _date(attributes: dict[str, str]) -> str:
    given = {name.replace("-", "").lower(): value for name, value in attributes.items()}
    ends = (f"{given.get(end, '')} {given.get(f'{end}time', '')}".strip() for end in ("start", "end"))
    text = " → ".join(filter(None, ends))
    return f"{text} ({given['timezone']})" if text and given.get("timezone") else text
