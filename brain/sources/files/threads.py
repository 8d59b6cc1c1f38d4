"""Decides which messages keep their quotes and their signature, so that each is in the catalog once."""

from dataclasses import dataclass

from brain.catalog import Catalog
from brain.catalog.documents import file_id_of
from brain_components.apps.quoting import holds_all

# Messages without ids go by their subject and sender, which many can share.
_MOST_NAMESAKES = 10


@dataclass(frozen=True)
class KeptInMail:
    #: By document id, which of "quotes" and "signature" stay in. Other messages keep neither.
    parts: dict[str, list[str]]
    #: The files in which that is not so yet, each with the id of its source.
    outdated: dict[str, int]


def kept_in_mail(catalog: Catalog) -> KeptInMail:
    """A reply keeps its quotes unless the message that it answers has them all. One message keeps each signature."""
    words: dict[str, list[bytes]] = {}
    signed: dict[str, str] = {}
    for id, _, state in catalog.documents.states_with("thread"):
        own = bytes.fromhex(state["thread"].get("words", ""))
        for name in state["thread"].get("names", ()):
            words[name] = [*words.get(name, ())[-_MOST_NAMESAKES:], own]
        if (signature := state["thread"].get("signature")) and (
            signature not in signed or "signature" in state.get("keeps", ())
        ):
            signed[signature] = id
    kept = KeptInMail({}, {})
    for id, source_id, state in catalog.documents.states_with("thread") if words or signed else ():
        answered, signature = (state["thread"].get(key) for key in ("quotes", "signature"))
        earlier = (one for name in answered or () for one in words.get(name, ()))
        is_repeated = any(holds_all(one, state["thread"].get("probes", ())) for one in earlier)
        keeps = ["quotes"] * bool(answered and not is_repeated)
        keeps += ["signature"] * (signed.get(signature) == id)
        if keeps:
            kept.parts[id] = keeps
        if keeps != state.get("keeps", []):
            kept.outdated[file_id_of(id)] = source_id
    return kept
