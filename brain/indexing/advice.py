"""What an index run suggests, once, when it sees the notes."""

from brain.catalog import Catalog
from brain.events import OnNotice
from brain.pipelines.definition import Definition
from brain.pipelines.validation import encoders
from brain_components.inference.model_files import DEFAULT_MODEL
from brain_components.text.language import is_foreign

_SAMPLE = 300
_FOREIGN_SHARE = 0.2
_MOST_FILES_NAMED = 10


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


def suggest_embedder(catalog: Catalog, index: Definition, notice: OnNotice) -> None:
    if DEFAULT_MODEL not in encoders(index).get("embedder", ("", ""))[1] or catalog.database.fact("told of languages"):
        return
    texts = catalog.documents.sample(_SAMPLE)
    foreign = sum(map(is_foreign, texts))
    if foreign >= max(2, len(texts) * _FOREIGN_SHARE):
        catalog.database.set_fact("told of languages", True)
        notice(
            f"About {foreign / len(texts):.0%} of your notes are not in English, and the default embedder knows only "
            "that. To find them by meaning too, run `brain pipelines use multilingual`, then `brain index`."
        )
