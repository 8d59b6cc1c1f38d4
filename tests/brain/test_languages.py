"""Notes in other languages than English: the choice of embedder, the change-over, and answers."""

import pytest
from haystack import Document
from haystack.dataclasses import ChatMessage

from brain_components.answering.citation_checker import CitationChecker
from brain_components.errors import ModelUnavailableError
from brain_components.inference import engines

ENGLISH = {"soup.md": "# Soup\n\nSimmer the leeks for an hour.", "van.md": "# Van\n\nFour tyres cost 640 euros."}
FOREIGN = {
    "hund.md": "# Tierarzt\n\nDer Hund wird am Montag geimpft, und das kostet 45 Euro.",
    "yosan.md": "# 予算\n\n来年の予算を見直す必要がある。",
}


def is_multilingual(brain):
    return "multilingual" in brain.pipelines.active_swaps() and "multilingual" in brain.status().models["embedder"]


def test_english_notes_keep_the_default(brain, notes, notices):
    brain.index(notes(ENGLISH | {"list.md": "van\nla Paz\n`x = 1`", "hund.md": FOREIGN["hund.md"]}))
    assert notices == [] and brain.pipelines.active_swaps() == []


def test_the_embedder_is_chosen_and_the_brain_is_searchable_throughout(brain, notes, notices):
    brain.index(notes(ENGLISH))
    during = []
    with brain.twin(lambda _: None) as other:

        def search(step):
            during.append((step.stage, [hit.title for hit in other.search("tyres")][:1]))

        brain.index(notes(FOREIGN), on_progress=search)
    assert {"Indexing keywords", "Embedding"} <= {stage for stage, _ in during}
    assert all(titles == ["Van"] for _, titles in during)
    (told,) = (notice for notice in notices if "not in English" in notice)
    assert "50%" in told and "brain pipelines use --off multilingual" in told and is_multilingual(brain)
    assert brain.search("when does the dog get its vaccination")[0].title == "Tierarzt"
    assert brain.search("next year's budget")[0].title == "予算"
    assert brain.ask("Wann wird der Hund geimpft?", use_model=False).citations[0].title == "Tierarzt"
    assert not brain.ask("Who fought in the Peloponnesian War?", use_model=False).found

    brain.pipelines.turn_off("multilingual")
    brain.index(notes({"katze.md": "Die Katze ist nicht im Haus."}))
    assert brain.pipelines.active_swaps() == [] and "english" in brain.status().models["embedder"]


def test_a_change_over_that_is_cut_short_is_searchable_and_is_finished_later(brain, notes):
    def stop(step):
        if step.stage == "Indexing keywords":
            raise KeyboardInterrupt

    brain.index(notes(ENGLISH))
    brain.pipelines.use("minilm")
    with pytest.raises(KeyboardInterrupt):
        brain.index(on_progress=stop)
    assert brain.search("tyres")[0].title == "Van"
    assert brain.index().chunks_embedded == 2
    assert brain.search("wheels", mode="semantic")[0].title == "Van"


def edit_embedder(brain):
    for name in ("index", "search"):
        file = brain.pipelines.edit(name)
        file.write_text(file.read_text("utf-8").replace("pooling: cls", "pooling: mean"), "utf-8")


@pytest.mark.parametrize(
    "choose",
    [
        edit_embedder,
        lambda brain: brain.pipelines.use("full-precision"),
        lambda brain: brain.pipelines.turn_off("multilingual"),
    ],
)
@pytest.mark.parametrize("is_later", [False, True])
def test_the_user_s_own_choice_stands(brain, notes, choose, is_later):
    if is_later:
        brain.index(notes(FOREIGN))
    choose(brain)
    brain.index(notes(FOREIGN))
    assert (
        "multilingual" not in brain.pipelines.active_swaps() and "multilingual" not in brain.status().models["embedder"]
    )


def test_an_edit_that_leaves_the_embedder_alone_is_no_choice(brain, notes):
    brain.pipelines.edit("search")
    brain.pipelines.use("rank-fusion")
    brain.index(notes(FOREIGN))
    assert is_multilingual(brain)


def test_the_automatic_swap_leaves_the_user_s_parameters_alone(brain, notes):
    def max_tokens():
        return brain.pipelines.definition("index").components["splitter"]["init_parameters"]["max_tokens"]

    brain.pipelines.use("small-chunks")
    brain.index(notes(FOREIGN))
    assert is_multilingual(brain) and max_tokens() == 128
    brain.pipelines.turn_off("small-chunks")
    assert max_tokens() == 384
    file = brain.pipelines.edit("index")
    file.write_text(file.read_text("utf-8").replace("max_tokens: 256", "max_tokens: 200"), "utf-8")
    assert is_multilingual(brain) and max_tokens() == 200


def test_a_note_in_another_language_goes_before_english_ones_with_stray_words(brain, notes):
    files = {
        "kauf.md": "# Waschmaschine\n\nDie neue Waschmaschine von Bosch hat 549 Euro gekostet.",
        "potager.md": "# Potager\n\nLes tomates se plantent à la mi-mai, après les dernières gelées.",
        "boiler.md": "# Boiler\n\nThe boiler was serviced in November. It cost 110 euros.",
        "soup.md": "# Soup\n\nSimmer the leeks for an hour, then add tomatoes and cream.",
    }
    brain.index(notes(files))
    for question, title in (
        ("How much did the washing machine cost?", "Waschmaschine"),
        ("When do I plant the tomatoes?", "Potager"),
        ("When was the boiler serviced?", "Boiler"),
    ):
        answer = brain.ask(question, use_model=False)
        assert brain.search(question)[0].title == answer.citations[0].title == title
        assert "mention" not in answer.answer
    assert not brain.ask("When does my passport expire?", use_model=False).found


def test_a_search_graph_that_stems_as_english_says_what_it_misses(brain, notes, notices):
    file = brain.pipelines.edit("search")
    file.write_text(file.read_text("utf-8").replace("&language auto", "&language english"), "utf-8")
    brain.index(notes(ENGLISH), keyword_only=True)
    brain.search("tyres", mode="keyword")
    assert not any("`auto`" in notice for notice in notices)
    brain.index(notes(FOREIGN), keyword_only=True)
    assert brain.search("Hund", mode="keyword")[0].title == "Tierarzt"
    assert "German" in notices[-1] and "`auto`" in notices[-1]


def test_an_index_that_a_graph_embedded_with_minilm_is_searched_with_it(brain, notes, notices, tmp_path):
    brain.pipelines.try_out("minilm")
    for name in ("index", "search"):
        (tmp_path / f"{name}.yaml").write_text(brain.pipelines.definition(name).to_yaml(), "utf-8")
    brain.pipelines.try_out()
    brain.index(notes(ENGLISH), pipeline=str(tmp_path / "index.yaml"))
    for pipeline in (str(tmp_path / "search.yaml"), None):
        assert brain.search("wheels", mode="semantic", pipeline=pipeline)[0].title == "Van"
    assert notices == []


def test_without_the_model_the_default_stays_until_it_can_be_had(brain, notes, notices, monkeypatch):
    load = engines.load

    def offline(engine, model, *others):
        if "multilingual" in model:
            raise ModelUnavailableError("It could not be downloaded.")
        return load(engine, model, *others)

    with monkeypatch.context() as patched:
        patched.setattr(engines, "load", offline)
        assert not brain.index(notes(FOREIGN)).failed
    assert "English embedder stays" in notices[-1] and brain.status().without_vectors == 0
    brain.index()
    assert is_multilingual(brain)


@pytest.mark.parametrize("language", ["auto", "german"])
def test_the_language_reaches_the_gate_and_chat(brain, notes, language):
    for name in ("index", "search"):
        file = brain.pipelines.edit(name)
        file.write_text(file.read_text("utf-8").replace("language: auto", f"language: {language}"), "utf-8")
        file.write_text(file.read_text("utf-8").replace("&language auto", f"&language {language}"), "utf-8")
    files = {"see.md": "Das alte Haus am See kostet 900 Euro. Der Garten ist groß.", "hund.md": FOREIGN["hund.md"]}
    brain.index(notes(files), keyword_only=True)
    question = "Was ist denn mit den alten Häusern und deren Gärten?"
    assert "900" in brain.ask(question, use_model=False).citations[0].text
    assert "900" in brain.conversations.send(question, use_model=False).citations[0].text
    assert not brain.ask("Was ist denn mit der und dem Fahrrad?", use_model=False).found


def test_the_language_reaches_the_checker():
    reply = [ChatMessage.from_assistant("Die alten Häuser haben einen der großen Gärten [1].")]

    def checked(meta):
        passage = Document(content="Das alte Haus hat Garten, groß.", meta=meta)
        return CitationChecker().run(query="Was gibt es?", documents=[passage], replies=reply)["answer"].data

    assert "[1]" not in checked({}) and checked({"language": "german"}).endswith("[1]")
