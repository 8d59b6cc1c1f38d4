"""Notices a model saying that it has changed something."""

import re

_DONE = (
    r"(?:saved|added|created|deleted|removed|updated|changed|edited|stored|recorded|noted|remembered|erased|renamed)"
)
_WILL = r"(?:save|add|create|delete|remove|update|store|record|remember|forget|make a note)"
_CLAIM = re.compile(
    rf"\bI(?:['’]ve| have| had)?(?: (?:just|now|already|also|successfully))* (?:{_DONE}|made a note|forgotten)\b"
    rf"|\bI(?:['’]ll| will)(?: now)? {_WILL}\b"
    rf"|\b(?:note|memory|reminder|entry|it|that)\b[^.\n]{{0,80}}\b(?:has been|have been|is now)"
    rf"(?: successfully)? {_DONE}\b"
    rf"|\b(?:note|reminder) (?:was |is )?(?:successfully )?{_DONE}(?: successfully)?(?:[.!:]|$)"
    rf"|(?:^|[.!] )(?:(?:ok|okay|sure|done|got it)\W+)?(?:successfully )?{_DONE}"
    r"(?:[.!:]|$| (?:it|that|the|your|a|to|as)\b)",
    re.IGNORECASE | re.MULTILINE,
)

UNFOUNDED = "Nothing was saved, changed or deleted: the model said so, but used no tool."


def claims_a_change(reply: str, evidence: str) -> bool:
    """Words that the notes themselves hold, such as a diary's "I added salt", are a quotation and no claim."""
    known = evidence.casefold()
    return any(found[0].casefold().strip(".! ") not in known for found in _CLAIM.finditer(reply))
