"""Rewrites the XML of an Office file, so that what Docling would lose reaches it as plain text."""

from collections.abc import Callable, Iterator, Sequence
from typing import Any

from lxml import etree

from brain_components.extraction.styled_text import Span, marked

_OFF = ("0", "false", "off", "none")
_LEAST_LIFT = 6
_SPACE = "{http://www.w3.org/XML/1998/namespace}space"


def parsed(xml: bytes) -> Any:
    return etree.fromstring(xml, etree.XMLParser(resolve_entities=False, huge_tree=True))


def attribute(element: Any, name: str) -> str | None:
    """In any namespace, since strict and transitional files differ in theirs."""
    values = () if element is None else element.items()
    return next((str(value) for key, value in values if key.rpartition("}")[2] == name), None)


def added(parent: Any, *names: str) -> Any:
    """The innermost of new nested elements, in the parent's namespace."""
    for name in names:
        parent = etree.SubElement(parent, etree.QName(etree.QName(parent).namespace, name))
    return parent


class WordStyles:
    """Tells how a run is formatted: by its own properties, its style, or its paragraph's style."""

    def __init__(self, xml: bytes | None) -> None:
        styles = parsed(xml).iterfind("{*}style") if xml else ()
        self._styles = {attribute(style, "styleId"): style for style in styles}
        self._known: dict[str | None, dict[str, str]] = {None: {}}

    def span(self, text: Any) -> Span:
        run = text.getparent()
        own = _settings(run.find("{*}rPr"))
        paragraph = next(run.iterancestors("{*}p"))
        styles = [self._of(attribute(paragraph.find("{*}pPr/{*}pStyle"), "val")), self._of(own.get("rStyle"))]
        settings = styles[0] | styles[1] | own
        # A strike that both styles set is switched on by one and off again by the other.
        toggled = sum(style.get("strike", "0") not in _OFF for style in styles) == 1
        struck = own["strike"] not in _OFF if "strike" in own else toggled
        struck |= settings.get("dstrike", "0") not in _OFF
        # LibreOffice writes some superscripts as smaller text that is lifted by so many half points.
        lift = settings.get("position", "")
        is_lifted = "sz" in own and lift.isdecimal() and int(lift) >= _LEAST_LIFT
        return Span(text.text or "", struck, is_lifted or settings.get("vertAlign") == "superscript")

    def _of(self, name: str | None) -> dict[str, str]:
        if name not in self._known:
            # Styles may be based on each other in a circle.
            self._known[name] = {}
            if (style := self._styles.get(name)) is not None:
                base = self._of(attribute(style.find("{*}basedOn"), "val"))
                self._known[name] = base | _settings(style.find("{*}rPr"))
        return self._known[name]


def rewrite_word(root: Any, styles: WordStyles) -> None:
    _accept_changes(root)
    for paragraph in root.iter("{*}p"):
        # A text box has paragraphs of its own inside this one, and an equation has runs of another namespace.
        texts = paragraph.iter(paragraph.tag[:-1] + "t")
        own = [text for text in texts if next(text.iterancestors("{*}p")) is paragraph]
        _mark(own, styles.span)


def rewrite_slide(root: Any) -> None:
    def span(text: Any) -> Span:
        properties = text.getparent().find("{*}rPr")
        strike, baseline = (attribute(properties, name) or "" for name in ("strike", "baseline"))
        return Span(text.text or "", strike in ("sngStrike", "dblStrike"), baseline[:1] not in ("", "0", "-"))

    for paragraph in root.iter("{*}p"):
        _mark(paragraph.findall("{*}r/{*}t"), span)


def rewrite_strings(root: Any) -> None:
    """The cells of a workbook that are formatted in part."""

    def span(text: Any) -> Span:
        own = _settings(text.getparent().find("{*}rPr"))
        return Span(text.text or "", own.get("strike", "0") not in _OFF, own.get("vertAlign") == "superscript")

    for string in root.iter("{*}si", "{*}is"):
        _mark(string.findall("{*}r/{*}t"), span)


def _mark(texts: Sequence[Any], span: Callable[[Any], Span]) -> None:
    spans = [*map(span, texts)]
    if any(one.struck or one.raised for one in spans):
        for element, text in zip(texts, marked(spans), strict=True):
            element.text = text
            element.set(_SPACE, "preserve")


def _settings(properties: Any) -> dict[str, str]:
    children = () if properties is None else properties.iterchildren("{*}*")
    return {child.tag.rpartition("}")[2]: attribute(child, "val") or "1" for child in children}


def _accept_changes(root: Any) -> None:
    for element in [*_withdrawn(root)]:
        if (parent := element.getparent()) is not None:
            parent.remove(element)
    etree.strip_tags(root, "{*}moveTo", "{*}ins")


def _withdrawn(root: Any) -> Iterator[Any]:
    for change in root.iter("{*}del", "{*}moveFrom"):
        parent = change.getparent()
        yield parent.getparent() if etree.QName(parent).localname == "trPr" else change
