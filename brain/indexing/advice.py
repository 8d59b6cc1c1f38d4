"""What an index run remarks on, once, when it sees the notes."""

from brain.catalog import Catalog
from brain.events import OnNotice
from brain.pipelines.library import GraphLibrary

_MOST_FILES_NAMED = 10
_OFFERED = "told of the default embedder"


def name_guessed_encodings(catalog: Catalog, notice: OnNotice) -> None:
    """Names each file whose encoding is a guess of low confidence, the first time that it is read so."""
    guesses = {f"{id} {guess}": f"{path} ({guess})" for id, path, guess in catalog.documents.guessed_encodings()}
    told = set(catalog.database.fact("told of encodings") or ())
    if told != guesses.keys():
        catalog.database.set_fact("told of encodings", list(guesses))
    if new := [file for guess, file in guesses.items() if guess not in told]:
        more = f" and {len(new) - _MOST_FILES_NAMED:,} more" if len(new) > _MOST_FILES_NAMED else ""
        notice(
            f"The encoding is a guess for {', '.join(new[:_MOST_FILES_NAMED])}{more}. "
            "If letters look wrong, save the file as UTF-8."
        )


def offer_present_embedder(catalog: Catalog, graphs: GraphLibrary, notice: OnNotice) -> None:
    if catalog.index_state.is_older() and not catalog.database.fact(_OFFERED) and graphs.keeps_earlier_embedder():
        catalog.database.set_fact(_OFFERED, True)
        notice(
            "This brain keeps its embedder, MiniLM. The present default finds more: run `brain pipelines use --off "
            "minilm`, reset or edit any copy of a graph that names MiniLM, and run `brain index`."
        )
