"""Builds exports the way Notion writes them."""

import csv
import hashlib
import io
import posixpath
import re
import unicodedata
import zipfile
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from urllib.parse import quote

from haystack import Document

from brain_components.notion.export.reader import NotionExportReader

WRAPPER = "Export-0b1c2d3e-aaaa-4bbb-8ccc-0123456789ab"
LAYOUTS = ("ids", "titles", "flat")
MADE = (2026, 3, 1, 12, 0, 0)

Files = Mapping[str, str | bytes]


def id_of(key: str) -> str:
    """Ids in one workspace share a long prefix."""
    return "1f0c2a9e77b180" + hashlib.sha256(key.encode()).hexdigest()[:18]


def stem(title: str) -> str:
    return unicodedata.normalize("NFD", " ".join(re.sub("[/:?]", " ", title).split())[:50].strip())


def named(title: str, ending: str = ".md", key: str | None = None) -> str:
    return f"{stem(title)} {id_of(key or title)}{ending}"


def encoded(path: str) -> str:
    return quote(path, safe="/()&'#,@")


def table(*rows: Sequence[str]) -> str:
    text = io.StringIO()
    csv.writer(text).writerows(rows)
    return "\ufeff" + text.getvalue().removesuffix("\r\n")


@dataclass
class Page:
    """A page, or with `rows` a database whose children are its rows' pages."""

    title: str
    body: str = ""
    children: list["Page"] = field(default_factory=list)
    attached: dict[str, str | bytes] = field(default_factory=dict)
    rows: Sequence[Sequence[str]] = ()
    key: str | None = None

    def file(self, folder: str) -> str:
        return folder + named(self.title, ".csv" if self.rows else ".md", self.key)


def laid_out(pages: Sequence[Page], layout: str = "ids", folder: str = "") -> dict[str, str | bytes]:
    files: dict[str, str | bytes] = {}
    for page in pages:
        own = {"ids": named(page.title, "/", page.key), "titles": f"{stem(page.title)}/", "flat": ""}[layout]
        if page.rows:
            files[page.file(folder)] = table(*(row[:2] for row in page.rows[:2]))
            files[page.file(folder).replace(".csv", "_all.csv")] = table(*page.rows)
        else:
            links = [f"[{child.title}]({encoded(child.file(own))})" for child in page.children]
            links += [f"[{name}]({encoded(own + name)})" for name in page.attached]
            files[page.file(folder)] = "\n\n".join(filter(None, (f"# {page.title}", page.body, *links)))
        files.update({posixpath.join(folder + own, name): data for name, data in page.attached.items()})
        files.update(laid_out(page.children, layout, folder + own))
    return files


def sitemap(files: Files, workspace: str = "a") -> dict[str, str]:
    links = "".join(f'<a href="{name}">{name}</a>' for name in files)
    return {"index.html": f"<html><body><p>Workspace identifier: {id_of(workspace)}</p>{links}</body></html>"}


def html_page(title: str, body: str, properties: str = "") -> str:
    header = f'<div class="page-header-icon"><span class="icon">🍲</span></div><h1 class="page-title">{title}</h1>'
    header += f'<table class="properties"><tbody>{properties}</tbody></table>' if properties else ""
    return (
        f"<html><head><title>{title}</title><style>.collection-content {{ color: red }}</style></head><body>"
        f'<article class="page sans"><header>{header}</header><div class="page-body">{body}</div></article>'
        "</body></html>"
    )


def zipped(files: Files, method: int = zipfile.ZIP_DEFLATED, made: tuple[int, ...] = MADE) -> bytes:
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w") as archive:
        for name, content in files.items():
            archive.writestr(zipfile.ZipInfo(name, made), content, method)
    return data.getvalue()


def download(path: Path, *parts: Files, method: int = zipfile.ZIP_DEFLATED, made: tuple[int, ...] = MADE) -> Path:
    """A zip of part zips."""
    wrapped = ({f"{WRAPPER}/{name}": content for name, content in part.items()} for part in parts)
    inner = {f"{WRAPPER}-Part-{number}.zip": zipped(part, made=made) for number, part in enumerate(wrapped, 1)}
    path.write_bytes(zipped(inner, method))
    return path


def unpacked(folder: Path, files: Files) -> Path:
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content.encode() if isinstance(content, str) else content)
    return folder


def read(path: Path) -> list[Document]:
    outputs = NotionExportReader().run(export=path)
    assert outputs["failed"] == []
    assert len({document.id for document in outputs["documents"]}) == len(outputs["documents"])
    return outputs["documents"]


def by_title(folder: Path, files: Files) -> dict[str, Document]:
    documents = read(download(folder / "export.zip", files))
    assert len({document.meta["title"] for document in documents}) == len(documents)
    return {document.meta["title"]: document for document in documents}


def kitchen() -> list[Page]:
    rows = [
        ("Dish", "Status", "Tags", "Cooked", "Serves", "When"),
        ("Soup", "In Progress", "Winter, Quick", "Yes", "4", "May 10, 2026 → May 26, 2026"),
        ("Salad", "Done", "Quick", "No", "12", ""),
        ("Stew", "Done", "", "No", "", "January 2, 2025"),
    ]
    soup = "Tags: Winter, Quick\nStatus: In Progress\nCooked: Yes\nServes: 4\nWhen: May 10, 2026 → May 26, 2026"
    dishes = [
        Page("Soup", f"{soup}\n\nSimmer the leeks."),
        Page("Salad", "Status: Done\nTags: Quick\nCooked: No\nServes: 12"),
    ]
    oven = Page("Oven", "Note: it runs hot.", attached={"manual.txt": "Descale the steam injector."})
    return [
        Page(
            "Kitchen", "Where we cook.", [Page("Recipes", children=dishes, rows=rows), Page("Tools", children=[oven])]
        ),
        Page("Garden", "Plant the garlic in autumn."),
    ]
