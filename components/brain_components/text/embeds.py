"""Finds the files that a note shows inside itself."""

import html
import re
from urllib.parse import unquote

_WIKI = re.compile(r"!\[\[([^\[\]\n]{1,500})\]\]")
_IMAGE = re.compile(
    r"!\[(?P<label>(?:[^\[\]\\]|\\.|\[[^\[\]]{0,100}+\]){0,500}+)\]"
    r"(?:\((?P<target>(?:[^()\n]|\([^()\n]{0,200}+\)){1,1000}+)\)|\[(?P<reference>[^\[\]\n]{0,200}+)\])?"
)
_DEFINITION = re.compile(r"^ {0,3}\[([^\[\]\n]{1,200})\]:[ \t]*(\S.{0,1000})", re.MULTILINE)
_TAG = re.compile(
    r"""<(?:img|embed|object|iframe)\b[^<>]{0,500}?\s(?:src|data)=("[^"<>]{1,1000}"|'[^'<>]{1,1000}'|[^\s<>]{1,1000})""",
    re.IGNORECASE,
)
_TITLE_OR_SIZE = re.compile(r"""\s(?:"[^"]*"|'[^']*'|=\d*x\d*)$""")
# Two letters or more, so that a Windows drive is no scheme.
_REMOTE = re.compile(r"[a-z][a-z\d+.-]+:|[/\\]{2}", re.IGNORECASE)
_EXTENSION = re.compile(r"\.\w{2,5}$")


def may_embed(text: str) -> bool:
    """A quick test that spares most notes the search."""
    return "![" in text or bool(_TAG.search(text))


def embedded_files(prose: str) -> list[str]:
    """The paths and names of the local files that Markdown, wikilinks or HTML embed. `prose` must hold no code."""
    defined = {label.casefold(): target for label, target in _DEFINITION.findall(prose)}
    links = [
        image["target"] or defined.get((image["reference"] or image["label"]).casefold(), "")
        for image in _IMAGE.finditer(prose)
    ]
    links += [source.strip("\"'") for source in _TAG.findall(prose)]
    paths = [*(re.split(r"\\?[|#]", name)[0].strip() for name in _WIKI.findall(prose)), *map(_path, links)]
    return [*dict.fromkeys(path for path in paths if _EXTENSION.search(path) and not _REMOTE.match(path))]


def _path(link: str) -> str:
    link = _TITLE_OR_SIZE.sub("", link.strip()).strip().removeprefix("<").removesuffix(">")
    link = re.sub(r"(\.\w{2,5})[?#].*", r"\1", html.unescape(link))
    return unquote(re.sub(r"\\([ ()\[\]_])", r"\1", link)).replace("\\", "/")
