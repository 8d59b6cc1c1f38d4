"""A stock ranker, put on any list of documents, sets the order that the user sees."""

import pytest
import yaml

FILES = {
    "a.md": "# Alpha\n\nFour tyres cost 640 euros.\n",
    "m.md": "# Mike\n\nWinter tyres cost more than that, or so the garage said.\n",
    "z.md": "# Zulu\n\nThe cost of the trailer is unknown, and its old tyres are bald.\n",
}


def insert_ranker(brain, folder, graph, place, order):
    parameters = {"meta_field": "title", "sort_order": order}
    ranker = {"type": "haystack.components.rankers.meta_field.MetaFieldRanker", "init_parameters": parameters}
    swap = {"components": {"by_title": ranker}, "insert": [{"graph": graph, "component": "by_title", **place}]}
    (folder / "by-title.yaml").write_text(yaml.safe_dump(swap), encoding="utf-8")
    brain.pipelines.try_out(str(folder / "by-title.yaml"))


@pytest.mark.parametrize("node", ["retriever", "ranker", "reranker", "fresh", "passages"])
def test_in_the_search_graph(brain, notes, tmp_path, node):
    brain.index(notes(FILES), keyword_only=True)
    for order, titles in (("descending", ["Zulu", "Mike", "Alpha"]), ("ascending", ["Alpha", "Mike", "Zulu"])):
        insert_ranker(brain, tmp_path, "search", {"after": f"{node}.documents"}, order)
        assert [hit.title for hit in brain.search("What do tyres cost?")] == titles
        assert brain.ask("What do tyres cost?", use_model=False).citations[0].title == titles[0]


@pytest.mark.parametrize("node", ["search", "partial", "gate", "sentences"])
def test_in_the_ask_graph(brain, notes, tmp_path, node):
    brain.index(notes(FILES), keyword_only=True)
    assert brain.ask("What do tyres cost?", use_model=False).citations[0].title == "Alpha"
    insert_ranker(brain, tmp_path, "ask", {"after": f"{node}.documents"}, "descending")
    answer = brain.ask("What do tyres cost?", use_model=False)
    assert answer.citations[0].title == "Zulu" and "trailer" in answer.context[0]
    assert brain.conversations.send("What do tyres cost?", use_model=False).citations[0].title == "Zulu"
