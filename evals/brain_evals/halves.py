"""Splits every set in two, so that figures can be reported on cases that no setting was chosen for."""

import hashlib

HALVES = ("tuning", "held-out")


def half_of(text: str) -> str:
    """It depends on the text alone, so adding or reordering cases moves none to the other half."""
    return HALVES[hashlib.sha256(text.encode(errors="replace")).digest()[0] % 2]
