"""Writes small exports as each app does."""

import base64
import hashlib
import io
import json
import tarfile
import zipfile
from email.message import EmailMessage


def counts(report):
    return report.added, report.updated, report.removed, report.unchanged


def zipped(files):
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return data.getvalue()


def tarred(files):
    data = io.BytesIO()
    with tarfile.open(fileobj=data, mode="w") as archive:
        for name, content in files.items():
            raw = content if isinstance(content, bytes) else content.encode()
            info = tarfile.TarInfo(name)
            info.size = len(raw)
            archive.addfile(info, io.BytesIO(raw))
    return data.getvalue()


def evernote(title, body, created="20240305T120000Z", extra="", files=None):
    resources = ""
    for name, data in (files or {}).items():
        body += f'<en-media hash="{hashlib.md5(data).hexdigest()}"/>'
        resources += (
            f'<resource><data encoding="base64">\n{base64.encodebytes(data).decode()}</data>'
            f"<resource-attributes><file-name>{name}</file-name></resource-attributes></resource>"
        )
    content = f'<![CDATA[<?xml version="1.0"?><!DOCTYPE en-note SYSTEM "enml2.dtd"><en-note>{body}</en-note>]]>'
    return (
        f"<note><title>{title}</title><content>{content}</content><created>{created}</created>{extra}{resources}</note>"
    )


def enex(*notes):
    return '<?xml version="1.0" encoding="UTF-8"?>\n<en-export>\n{}\n</en-export>\n'.format("\n".join(notes))


def mail(subject, text, *, html=None, files=None, **headers):
    message = EmailMessage()
    defaults = {"From": "Dana Ruiz <dana@example.org>", "To": "Sam <sam@example.org>", "Subject": subject}
    defaults["Date"] = "Tue, 05 Mar 2024 09:30:00 +0100"
    for name, value in (defaults | {name.replace("_", "-"): value for name, value in headers.items()}).items():
        message[name] = value
    message.set_content(text)
    if html:
        message.add_alternative(html, subtype="html")
    for name, data in (files or {}).items():
        message.add_attachment(data, maintype="application", subtype="octet-stream", filename=name)
    if message.is_multipart():
        message.set_boundary("outer")
    return message.as_bytes()


def mbox(*messages):
    return b"".join(b"From dana@example.org Tue Mar  5 09:30:00 2024\n" + message + b"\n" for message in messages)


def keep(title, text="", made=1709640000000000, **fields):
    times = {"createdTimestampUsec": made, "userEditedTimestampUsec": made + 86_400_000_000}
    return json.dumps({"isTrashed": False, "title": title, "textContent": text, **times, **fields})


def bundle(name, text, assets=None, **bear):
    about = {"uniqueIdentifier": name, "creationDate": "2024-03-05T12:00:00Z", **bear}
    files = {"text.md": text, "info.json": json.dumps({"version": 2, "net.shinyfrog.bear": about})}
    files |= {f"assets/{file}": data for file, data in (assets or {}).items()}
    return {f"{name}.textbundle/{file}": content for file, content in files.items()}


def joplin_id(number):
    return f"{number:032x}"


def joplin(number, kind, title="", body="", **fields):
    fields = {"id": joplin_id(number), "user_created_time": "2024-03-05T12:00:00.000Z", **fields, "type_": kind}
    ending = "\n".join(f"{name}: {value}" for name, value in fields.items())
    return {f"{joplin_id(number)}.md": "\n\n".join(filter(None, [title, body, ending]))}


def epub(title, pages, contents, extra=None):
    """`pages` are in reading order, and `contents` is the HTML of the table of contents' items."""
    items = "".join(f'<item id="p{n}" href="{name}"/>' for n, name in reversed([*enumerate(pages)]))
    spine = "".join(f'<itemref idref="p{n}"/>' for n in range(len(pages)))
    package = (
        '<package xmlns="http://www.idpf.org/2007/opf"><metadata xmlns:dc="http://purl.org/dc/elements/1.1/">'
        f"<dc:title>{title}</dc:title><dc:creator>Ida Marsh</dc:creator></metadata>"
        f'<manifest>{items}<item id="nav" href="nav.xhtml" properties="nav"/></manifest>'
        f"<spine>{spine}</spine></package>"
    )
    page = '<?xml version="1.0"?><html xmlns="http://www.w3.org/1999/xhtml"><head><title/></head><body>{}</body></html>'
    files = {
        "mimetype": "application/epub+zip",
        "META-INF/container.xml": '<container><rootfiles><rootfile full-path="OPS/book.opf"/></rootfiles></container>',
        "OPS/book.opf": package,
        "OPS/nav.xhtml": page.format(f"<nav><ol>{contents}</ol></nav>"),
    }
    return zipped(files | {f"OPS/{name}": page.format(body) for name, body in sorted(pages.items())} | (extra or {}))
