"""Writes Org as Markdown, line for line, so that a citation's lines are those of the file."""

import re

_HEADLINE = re.compile(r"(\*+)(?:[ \t]+(.*))?")
_TAGS = re.compile(r"[ \t]:((?:[\w@#%-]+:)+)[ \t]*$")
_TASK = re.compile(r"(?:TODO|DOING|DONE|NOW|LATER|WAITING) ")
_SETTING = re.compile(r"[ \t]*#\+(\w[\w-]*):[ \t]*(.*)")
_BLOCK = re.compile(r"[ \t]*#\+(BEGIN|END)_(\w+)[ \t]*([\w+#-]*)", re.IGNORECASE)
_PROPERTY = re.compile(r"[ \t]*:([\w.-]+):(?:[ \t]+(.*))?")
_TABLE_RULE = re.compile(r"[ \t]*\|-[-+|]*[ \t]*")
_INLINE = re.compile(
    r"\[\[(?P<target>[^\[\]\n]{1,2000})\](?:\[(?P<label>[^\[\]\n]{1,500})\])?\]"
    r"""|(?<![^\s(\-'"{])(?P<mark>[*/+~=])(?P<words>(?!(?P=mark))\S(?:[^\n]{0,300}?\S)??)(?P=mark)(?![^\s\-.,;:!?'")}\]])"""
)
_MARKS = {"*": "**", "/": "*", "+": "~~", "~": "`", "=": "`"}
_VERBATIM = {"src": None, "example": "", "export": "", "query": "query"}
# Settings of the editor and of export, which say nothing about the note.
_IGNORED = re.compile(
    r"startup|options|setupfile|include|name|results|tblfm|property|(?:seq_)?todo|(?:attr|latex|html)_.*"
)
_RENAMED = {"filetags": "tags", "roam_tags": "tags", "roam_alias": "alias", "roam_aliases": "alias"}


def org_to_markdown(text: str, *, is_outline: bool) -> str:
    """With `is_outline`, headlines are the items of a list, as Logseq shows them. Otherwise they are headings."""
    lines: list[str] = []
    levels: list[int] = []
    block, drawer, margin = "", "", None
    for line in text.split("\n"):
        indent = "  " * len(levels)
        if (edge := _BLOCK.match(line)) and block in ("", edge[2].lower()):
            kind, opens = edge[2].lower(), edge[1].lower() == "begin"
            block = kind if opens and (kind in _VERBATIM or kind == "comment") else ""
            language = (edge[3] if _VERBATIM.get(kind) is None else _VERBATIM[kind]) if opens else ""
            lines.append(f"{indent}```{language}" if kind in _VERBATIM else "")
        elif block:
            lines.append("" if block == "comment" else indent + line)
        elif headline := _HEADLINE.fullmatch(line):
            level, drawer, margin = len(headline[1]), "", None
            words = _inline(
                _TAGS.sub(lambda tags: "".join(f" #{t}" for t in tags[1].split(":")[:-1]), headline[2] or "")
            )
            levels = [above for above in levels if above < level]
            if is_outline or _TASK.match(words):
                lines.append(f"{'  ' * len(levels)}- {words}")
                levels.append(level)
            else:
                lines.append(f"{'#' * min(level, 6)} {words}")
                levels = []
        elif (field := _PROPERTY.fullmatch(line)) and (drawer or not field[2]):
            name = field[1].lower()
            is_edge = not drawer or name == "end"
            lines.append(indent + _field(name, field[2]) if drawer == "properties" and not is_edge else "")
            drawer = "" if name == "end" else drawer or name
        elif setting := _SETTING.fullmatch(line):
            lines.append("" if _IGNORED.fullmatch(setting[1].lower()) else _field(setting[1].lower(), setting[2]))
        elif drawer == "logbook" or re.match(r"[ \t]*#(?: |$)", line) or not line.strip():
            lines.append("")
        else:
            own = len(line) - len(line.lstrip())
            margin = own if margin is None else min(margin, own)
            written = line.replace("+", "|") if _TABLE_RULE.fullmatch(line) else _inline(line)
            lines.append(indent + written[margin:])
    return "\n".join(lines)


def _field(name: str, value: str | None) -> str:
    value = (value or "").strip()
    if name in ("filetags", "roam_tags"):
        value = ", ".join(re.findall(r"[^:\s]+", value))
    elif stamp := re.fullmatch(r"[<\[](\d{4}-\d\d-\d\d)[^<>\[\]]*[>\]]", value):
        value = stamp[1]
    return f"{_RENAMED.get(name, name)}:: {value}"


def _inline(text: str) -> str:
    def written(found: re.Match[str]) -> str:
        if mark := found["mark"]:
            return _MARKS[mark] + (found["words"] if mark in "~=" else _inline(found["words"])) + _MARKS[mark]
        target, label = found["target"].removeprefix("file:"), found["label"]
        if re.match(r"[a-z]+:(?! )", target):
            return f"[{label or target}]({target.replace(' ', '%20')})"
        if re.match(r"\.{0,2}/.*\.(?!org$|md$)\w{2,5}$", target):
            return f"![{label or ''}](<{target}>)"
        target = re.sub(r"^.*/(.*)\.(?:org|md)$", r"\1", target)
        return f"[[{target}|{label}]]" if label else f"[[{target}]]"

    return _INLINE.sub(written, text)
