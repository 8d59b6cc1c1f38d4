"""Finds the notes whose block references no longer show what their blocks say."""

from collections.abc import Iterable, Mapping

from brain.pipelines.definition import fingerprint
from brain.sources.files.states import State
from brain_components.text.block_references import shown


def outdated(states: Iterable[tuple[str, State]]) -> dict[str, tuple[State, dict[str, str]]]:
    """From the states of a source's files: each such note's state, and the words of the blocks that it refers to."""
    blocks: dict[str, str] = {}
    referring = {}
    for id, state in sorted(states, key=lambda item: -len(item[1]["path"])):
        # Where a copy of a page repeats its ids, the page has the shorter name.
        blocks |= state.get("blocks", {})
        if "references" in state:
            referring[id] = state
    words = {one: shown(one, blocks) for state in referring.values() for one in state["references"] if one in blocks}
    wanted = {id: {one: words[one] for one in state["references"] if one in words} for id, state in referring.items()}
    return {id: (state, wanted[id]) for id, state in referring.items() if state.get("referenced") != mark(wanted[id])}


def mark(referenced: Mapping[str, str] | None) -> str | None:
    """What a note's state keeps of the blocks that it was read with."""
    return fingerprint(referenced) if referenced else None
