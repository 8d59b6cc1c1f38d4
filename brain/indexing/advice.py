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
    rows = catalog.database.run(
        "SELECT id, json_extract(meta, '$.file_path'), json_extract(meta, '$.guessed_encoding') AS encoding "
        "FROM documents WHERE instr(meta, 'guessed_encoding') AND encoding IS NOT NULL ORDER BY 2"
    )
    guesses = {f"{id} {encoding}": f"{path} ({encoding})" for id, path, encoding in rows}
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
    # Ids are hashes, so the first few are a fair sample.
    rows = catalog.database.run("SELECT substr(text, 1, 2000) FROM documents ORDER BY id LIMIT ?", _SAMPLE)
    foreign = sum(is_foreign(row[0]) for row in rows)
    if foreign >= max(2, len(rows) * _FOREIGN_SHARE):
        catalog.database.set_fact("told of languages", True)
        notice(
            f"About {foreign / len(rows):.0%} of your notes are not in English, and the default embedder knows only "
            "that. To find them by meaning too, run `brain pipelines use multilingual`, then `brain index`."
        )
