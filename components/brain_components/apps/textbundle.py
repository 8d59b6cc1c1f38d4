"""TextBundle: a folder with `text.md`, `info.json` and `assets/`. A Bear backup is a zip of them."""

import json
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import partial
from pathlib import PurePosixPath
from typing import Any

from brain_components.apps.archives import Limits, Member
from brain_components.apps.note import (
    AppNote,
    Attachment,
    EncryptedError,
    InBinError,
    Record,
    dated,
    filled,
    moment,
    version_of,
)
from brain_components.errors import UnreadableError
from brain_components.readers.app_layouts import BUNDLE
from brain_components.readers.markdown_reader import describe, prose_of
from brain_components.text.decoding import decode
from brain_components.text.plain import without_image_data

_BEAR = "net.shinyfrog.bear"
# Bear closes a tag of several words with a second hash.
_LONG_TAG = re.compile(r"(?<!\S)#([^\s#][^#\n]{0,100}?[^\s#])#(?![\w#])")
_PICTURE_SIZE = re.compile(r"<!-- \{[^\n]{0,300}?\} -->")


def textbundle_records(members: Sequence[Member], name: str, limits: Limits) -> Iterator[Record]:
    """`name` is that of the archive, for a `.textpack` whose files lie at its top."""
    bundles: dict[PurePosixPath, list[Member]] = {}
    for member in members:
        inside = (folder for folder in member.path.parents if folder.suffix.lower() == BUNDLE)
        bundles.setdefault(next(inside, PurePosixPath()), []).append(member)
    for folder, files in bundles.items():
        text = next((one for one in files if one.path.stem == "text" and one.path.parent == folder), None)
        if not (text or folder.name):
            continue
        own = folder.stem or name
        info = _info(next((one for one in files if one.path == folder / "info.json"), None), limits)
        key = str((info or {}).get("uniqueIdentifier") or own)
        version = version_of(own, *(f"{one.path.name} {one.signature}" for one in files))
        assets = [one for one in files if one.path.parent != folder]
        yield Record(key, own, version, partial(_note, text, info, assets, own, limits))


def _info(file: Member | None, limits: Limits) -> dict[str, Any] | None:
    """What Bear says of the note. None if that cannot be read."""
    with suppress(UnreadableError, ValueError, AttributeError, TypeError, RecursionError):
        return dict(json.loads(decode(file.read_text(limits))).get(_BEAR) or {}) if file else {}
    return None


def _note(file: Member | None, info: dict[str, Any] | None, assets: list[Member], name: str, limits: Limits) -> AppNote:
    if info is None:
        # It may be in the bin.
        raise UnreadableError("its info.json is damaged; export it again")
    if info.get("trashed"):
        raise InBinError
    if file is None:
        raise UnreadableError("has no text file; export it again")
    text = _PICTURE_SIZE.sub("", without_image_data(decode(file.read_text(limits))))
    if info.get("encrypted") or (info.get("locked") and not text.strip()):
        raise EncryptedError("Bear")
    text = re.sub(r"\A#[ \t]*\n", "", text)
    long_tags = [" ".join(tag.split()) for tag in _LONG_TAG.findall(prose_of(text))]
    meta: dict[str, Any] = {**describe(text, name)}
    if long_tags:
        meta["tags"] = [*dict.fromkeys([*describe(_LONG_TAG.sub("", text), name)["tags"], *long_tags])]
    if info:
        meta |= filled(dated(moment(info.get("creationDate")), moment(info.get("modificationDate"))))
        meta["properties"] |= {flag: bool(info.get(flag)) for flag in ("pinned", "archived")}
    attachments = [Attachment(one.path.name, partial(one.read, limits)) for one in assets]
    return AppNote(meta.pop("title"), text, meta, attachments)
