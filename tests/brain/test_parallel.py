"""Indexing with helper processes gives the index that one process would."""

import psutil
import pytest

from brain import Brain
from brain.indexing import indexer, parallel
from brain.indexing.store_writer import StoreWriter
from brain_components.extraction import worker
from brain_components.extraction.worker import Worker

NOTES = {f"{n % 7}/note {n}.md": f"# Note {n}\n\n" + f"Word{n} and tyres. " * (n % 90) for n in range(700)}


def chunks_of(brain):
    found = brain.pipelines.graph("index").store().filter_documents()
    return sorted((one.id, one.content, one.meta, one.sparse_embedding) for one in found)


@pytest.mark.parametrize("fault", [None, "killed", "edited", "published", "idle"])
def test_the_index_is_the_same_and_no_process_stays(brain, notes, tmp_path, monkeypatch, fault):
    brain.index(notes({"first.md": "The index exists."}), keyword_only=True)
    monkeypatch.setattr(parallel, "_usable_cores", lambda: 2)
    monkeypatch.setattr(indexer, "_FIRST_PUBLISH_SECONDS", 0 if fault == "published" else 600)
    monkeypatch.setattr(worker, "_IDLE_SECONDS", 0 if fault == "idle" else 30)
    children, made, write, take = psutil.Process().children(), [], StoreWriter._write_made, parallel.Helpers._next

    def patient(helpers):
        """On a busy machine, this process would do all before a helper has started."""
        return take(helpers) if made else made.append(1) or helpers._done.get(timeout=120)

    def counted(writer, batch, outputs):
        made.append(len(batch))
        for child in set(psutil.Process().children()) - set(children) if fault == "killed" else ():
            child.kill()
        return write(writer, batch, outputs)

    def edit(step):
        if fault == "edited" and step.unit == "files" and step.done == 600:
            notes({"0/note 0.md": "# Note 0\n\nKayaks."})
            with brain.twin() as other:
                other.refresh_paths({str(notes()): [notes() / "0" / "note 0.md"]})

    monkeypatch.setattr(parallel.Helpers, "_next", patient)
    monkeypatch.setattr(StoreWriter, "_write_made", counted)
    assert not brain.index(notes(NOTES), keyword_only=True, on_progress=edit).failed
    assert brain.status().documents == 701 and (made[1:] or fault == "edited")
    assert set(psutil.Process().children()) <= set(children)
    monkeypatch.setattr(Worker, "run", lambda *_, **__: (_ for _ in ()).throw(OSError()))
    monkeypatch.setattr(parallel.Helpers, "_next", take)
    with Brain(tmp_path / "alone") as alone:
        alone.index(notes(), keyword_only=True)
        assert chunks_of(alone) == chunks_of(brain)
