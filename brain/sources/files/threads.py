"""Decides which messages keep their quotes and their signature, so that each is in the catalog once."""

from dataclasses import dataclass

from brain.catalog import Catalog
from brain.catalog.documents import file_id_of


@dataclass(frozen=True)
class KeptInMail:
    #: By document id, which of "quotes" and "signature" stay in. Other messages keep neither.
    parts: dict[str, list[str]]
    #: The files in which that is not so yet, each with the id of its source.
    outdated: dict[str, int]


def kept_in_mail(catalog: Catalog) -> KeptInMail:
    """A reply keeps its quotes if no source has the message that it answers. One message keeps each signature."""
    names: set[str] = set()
    signed: dict[str, str] = {}
    for id, _, state in catalog.documents.states_with("thread"):
        names.update(state["thread"].get("names", ()))
        if (signature := state["thread"].get("signature")) and (
            signature not in signed or "signature" in state.get("keeps", ())
        ):
            signed[signature] = id
    kept = KeptInMail({}, {})
    for id, source_id, state in catalog.documents.states_with("thread") if names or signed else ():
        answered, signature = (state["thread"].get(key) for key in ("quotes", "signature"))
        keeps = ["quotes"] * bool(answered and names.isdisjoint(answered))
        keeps += ["signature"] * (signed.get(signature) == id)
        if keeps:
            kept.parts[id] = keeps
        if keeps != state.get("keeps", []):
            kept.outdated[file_id_of(id)] = source_id
    return kept
