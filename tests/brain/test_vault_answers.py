"""Embeds, comments, struck-out text and conflict copies, from the files to the answer."""

import pytest

from brain import Brain, Filters
from brain.catalog.documents import Entry
from brain.cli.passages import caption
from brain.reading_view import find_quote

UUID = "60ab6f5b-4bdc-4ef0-a0f8-6cad9dcad2b2"
COPY = "sync/Lease (Ann's conflicted copy 2024-01-01).md"
FILES = {
    "work/Minutes.md": (
        "---\naliases: [Record]\n---\n# Minutes\n\n## Budget\n\nThe roof budget is 4,200 euros.\n\n"
        "The gutters are copper. ^gutters\n\n### Costs\n\n"
        "| Item | Price |\n| --- | --- |\n| Slate | 30 |\n| Nails | 5 |\n\n"
        "- [ ] order slate\n\n## Party\n\nThe party budget is 300 euros.\n\n- [ ] buy cake\n"
    ),
    "plans/Agenda.md": "![[Minutes#Budget]]\n",
    "Block.md": "![[work/Minutes#^gutters|the gutters]]\n",
    "Nested.md": "![[Record#Budget#Costs]]\n\n![[Loop]]\n",
    "Loop.md": "![[Nested]] ![[Block]]\n\n`![[Minutes#Party]]` %% ![[Minutes#Party]] %%\n",
    "Whole.md": "- {{embed [[Minutes]] }}\n",
    "Slug.md": "![[dendron://notes/Minutes#budget,1:#*]]\n",
    "Broken.md": "![[Minutes#Holidays]]\n\n![[photo.png]]\n",
    "Outline.md": f"- Use oats\n  id:: {UUID}\n  collapsed:: true\n\t- Soak them overnight\n- Toast needs rye\n",
    "Breakfast.md": f"- {{{{embed (({UUID}))}}}}\n",
    "Rent.md": (
        "# Rent\n\n%%\n" + "The rent may fall to 111 euros, says the quokka.\n\n" * 60 + "%%\n\n"
        "The rent is %%maybe 222%% 800 euros a month. <% tp.file.cursor(333) %>\n\n- [ ] pay rent %%or 444%%\n"
    ),
    "Choir.md": "The choir fee is ~~£40~~ £35 a term.\n\n~~We meet on Mondays. The hall is in Leith. Bring tea.~~\n",
    "sync/Lease.md": "The deposit for the flat is 1,500 euros.\n",
    COPY: "The deposit for the flat is 1,400 euros.\n\n## Gate\n\nThe gate code is 7731.\n",
    "sync/Lease.sync-conflict-20240101-120000-ABCDEFG.md": "What is the deposit? The deposit is 1,300 euros.\n",
}


@pytest.fixture(scope="module")
def vault_home(tmp_path_factory):
    folder, home = tmp_path_factory.mktemp("vault") / "notes", tmp_path_factory.mktemp("vault-home")
    for name, text in FILES.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(text.encode())
    with Brain(home, profile="default") as indexing:
        assert not indexing.index(folder).failed
    return home


@pytest.fixture
def vault(vault_home, notices):
    with Brain(vault_home, on_notice=notices.append) as opened:
        yield opened


def test_an_embedded_section_answers_and_is_cited_to_its_note(vault):
    answer = vault.ask("What is the budget?", filters=Filters(within="Agenda"), use_model=False)
    assert "4,200" in answer.answer and "300" not in answer.answer and "![[" not in answer.answer
    assert (answer.citations[0].title, answer.citations[0].quote_lines[0]) == ("Minutes", 8)
    assert vault.search('"party budget"', filters=Filters(within="Agenda")) == []
    assert [note.title for note in vault.documents(Filters(within="plans"))] == ["Agenda"]


def test_tables_and_tasks_of_an_embedded_section_count(vault):
    within = Filters(within="Agenda")
    assert vault.ask("What is the total price?", filters=within, use_model=False).short_answer.startswith("35")
    tasks = vault.ask("What are my open tasks?", filters=within, use_model=False).answer
    assert "order slate" in tasks and "cake" not in tasks


@pytest.mark.parametrize(
    ("note", "shown"),
    [
        ("Agenda", {"roof", "copper", "nails"}),
        ("Block", {"copper"}),
        ("Nested", {"copper", "nails"}),
        ("Whole", {"roof", "copper", "nails", "cake"}),
        ("Slug", {"roof", "copper"}),
        ("Breakfast", {"oats", "soak"}),
    ],
)
def test_a_note_shows_what_it_embeds_and_no_more(vault, note, shown):
    words = ("roof", "copper", "nails", "cake", "oats", "soak", "rye")
    hits = {word: vault.search(word, mode="keyword", filters=Filters(within=note)) for word in words}
    assert {word for word in words if hits[word]} == shown
    for hit in (one for word in shown for one in hits[word]):
        assert hit.text.split("\n")[0] == vault.show(hit.id).text.split("\n")[hit.lines[0] - 1]


def test_a_summary_reads_what_is_embedded(vault):
    summary = vault.summarize("Agenda", use_model=False)
    assert "4,200" in summary.answer and "party" not in summary.answer and "![[" not in summary.answer
    assert {one.title for one in summary.citations} == {"Minutes"} and summary.documents_total == 1


def test_a_broken_embed_is_named_and_not_quoted(vault, notices):
    assert not vault.ask("What about the holidays?", filters=Filters(within="Broken"), use_model=False).found
    assert "Nothing is indexed for the embed ![[Minutes#Holidays]] in 'Broken'." in notices


def test_embeds_are_followed_so_far_and_after_an_edit(brain, notes, notices):
    chain = {f"n{number}.md": f"word{number}x\n\n![[n{number + 1}]]" for number in range(7)}
    brain.index(notes(chain), keyword_only=True)
    within = Filters(within="n0")
    assert [bool(brain.search(f"word{n}x", mode="keyword", filters=within)) for n in (5, 6)] == [True, False]
    assert any("5 deep" in notice for notice in notices)
    notes({"n0.md": "![[n6]]"})
    assert brain.search("word6x", mode="keyword", filters=within)


def test_comments_find_their_note_and_are_no_evidence(vault, ollama):
    ollama.pieces = ["The rent is 800 euros a month [1]."]
    answer = vault.ask("How much is the rent?")
    (citation,) = answer.citations
    note = vault.show(citation.id)
    assert note.text[slice(*find_quote(note, citation))].startswith("The rent is %%maybe")
    assert note.text.split("\n")[citation.quote_lines[0] - 1].startswith("The rent is")
    (hit,) = vault.search("quokka", mode="keyword")
    texts = [ollama.prompt, answer.answer, hit.text, vault.summarize("Rent", "Outline", use_model=False).answer]
    texts += [task.text for task in vault.tasks()]
    assert not [mark for mark in ("111", "222", "333", "444", "::", "%") if mark in " ".join(texts)]


def test_struck_out_text_keeps_its_marks_and_is_not_the_answer(vault, ollama):
    answer = vault.ask("How much is the choir fee?", use_model=False)
    assert "35" in answer.short_answer and "40" not in answer.short_answer and "~~£40~~ £35" in answer.answer
    old = vault.ask("Where is the hall?", filters=Filters(within="Choir"), use_model=False)
    assert not old.short_answer and all(one.quote.count("~~") % 2 == 0 for one in old.citations)
    assert "Leith" not in old.answer or "~~We meet on Mondays. The hall is in Leith. Bring tea.~~" in old.answer
    ollama.pieces = ["The choir fee is £40 a term [1]."]
    assert vault.ask("How much is the choir fee?").unverified == 1 and "~~£40~~ £35" in ollama.prompt


def test_a_conflict_copy_is_marked_and_gives_way_to_its_note(vault):
    note, *copies = vault.search("What is the deposit?", k=3)
    assert note.conflict_of is None and [one.conflict_of for one in copies] == [note.path] * 2
    assert note.score > copies[0].score and "[conflict copy]" in caption(copies[0], None, "2.")
    answer = vault.ask("What is the deposit?", use_model=False)
    assert [one.id for one in answer.citations] == [note.id] == [vault.show("Lease").id]
    assert {one.id for one in vault.summarize("sync", use_model=False).citations} == {note.id}


def test_what_only_a_conflict_copy_says_is_found(vault):
    assert vault.search("gate code", k=1)[0].conflict_of
    answer = vault.ask("What is the gate code for the flat?", use_model=False)
    assert "7731" in answer.answer and answer.citations[0].conflict_of


def test_a_chapter_is_cited_with_its_book_and_a_note_has_its_attachments(brain, notes):
    brain.index(notes({"van.md": "Tyres."}), keyword_only=True)
    catalog = brain._catalog
    copies = catalog.copies(catalog.sources.remember("notion", "notion"))
    copies.put(
        Entry("a", {"title": "Loomings", "book": "Moby-Dick", "parents": ["Moby-Dick"]}, "## Sea\n\nWhales."), {}
    )
    copies.put(Entry("b", {"title": "Letter", "attached_to": "a"}, "Harpoons."), {})
    copies.put(Entry("c", {"title": "Map", "attached_to": "b"}, "Nantucket."), {})
    assert [note.title for note in brain.documents(Filters(within="Loomings"))] == ["Letter", "Loomings", "Map"]
    assert brain.summarize("Loomings", use_model=False).citations[0].caption == "Moby-Dick > Loomings > Sea"


def test_thousands_of_tags_and_aliases_are_stored_once_and_all_work(brain, notes):
    head = f"---\naliases: [{', '.join(f'alias{n}x' for n in range(500))}]\n"
    head += f"tags: [{', '.join(f'listed{n}x' for n in range(500))}]\n---\n"
    body = "".join(f"## Part {n}\n\nA line about #inline{n}x.\n\n" for n in range(200))
    brain.index(notes({"big.md": head + body, "van.md": "Tyres."}), keyword_only=True)
    chunks = brain.pipelines.load("index").get_component("writer").document_store.filter_documents()
    assert sum(len(str(chunk.meta)) for chunk in chunks) < 2000 * len(chunks)
    for word in ("alias499x", "listed499x", "inline199x"):
        assert [hit.title for hit in brain.search(word, mode="keyword")] == ["big"]
    assert "#inline199x" in brain.search("inline199x", mode="keyword", filters=Filters(tags="inline150x"))[0].text
