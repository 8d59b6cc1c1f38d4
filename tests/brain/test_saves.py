"""`Brain.refresh_paths`, with which the service follows a save."""

import shutil

import pytest

from brain import Brain
from brain.catalog import Catalog
from tests.documents.making import pdf_of

START = {
    "van.md": "Four tyres.",
    "a/soup.md": "Simmer the leeks.",
    "a/empty.md": "",
    "a b/roof.md": "Cracked slates.",
    "a/song.mp3": "x",
    "a/.brainignore": "secret.md",
    "policy.md": "# Policy\n\n![[prices.csv]]",
    "b/prices.csv": "item,euros\nladder,85\n",
}


def contents(brain):
    status = brain.status()
    documents = [(note.path, note.embedded_in, brain.show(note.id).text) for note in brain.documents()]
    return sorted(documents, key=str), status.chunks, status.waiting, status.skipped, status.failed


def write(name, text="A heron."):
    def change(folder):
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text, encoding="utf-8")

    return change


def move(old, new):
    return lambda folder: (folder / old).rename(folder / new)


@pytest.mark.parametrize(
    ("change", "paths", "is_enough"),
    [
        (write("van.md"), ["van.md", "4913"], True),
        (write("van.md", ""), ["van.md"], True),
        (write("new/deep/bird.md"), ["new"], True),
        (write("a/secret.md"), ["a/secret.md"], True),
        (write("drafts/bird.md"), ["drafts/bird.md"], True),
        (write("a/tune.mp3"), ["a/tune.mp3"], True),
        (write("policy.md", "# Policy\n\nNew words. ![[prices.csv]]"), ["policy.md"], True),
        (move("van.md", "Van.md"), ["van.md", "Van.md"], True),
        (move("a", "c"), ["a", "c"], True),
        (lambda folder: shutil.rmtree(folder / "a"), ["a"], True),
        (write("a/.brainignore", "soup.md"), ["a/.brainignore"], False),
        (write("policy.md"), ["policy.md"], False),
        (move("policy.md", "rules.md"), ["policy.md", "rules.md"], False),
        (move("b", "c"), ["b", "c"], False),
    ],
)
def test_it_ends_as_a_sync_of_the_whole_folder_would(brain, notes, tmp_path, change, paths, is_enough):
    folder = notes(START)
    brain.index(folder, ignore=["drafts/"], keyword_only=True)
    change(folder)
    _, left = brain.refresh_paths({str(folder): [folder / path for path in paths]}, give_way=lambda: True)
    assert left == (set() if is_enough else {str(folder)})
    if left:
        brain.refresh(*left, give_way=lambda: True)
    followed = contents(brain)
    report = brain.index(keyword_only=True)
    assert contents(brain) == followed and (report.added, report.updated, report.removed) == (0, 0, 0)


def test_only_the_named_paths_are_looked_at_and_old_vectors_go_with_the_next_run(brain, notes, home):
    brain.index(folder := notes({"van.md": "Four tyres.", "soup.md": "Leeks."}))
    notes({"van.md": "A heron.", "roof.md": "Slates."})
    report, _ = brain.refresh_paths({str(folder): [folder / "van.md"]})
    assert (report.added, report.updated, report.unchanged, report.chunks_embedded) == (0, 1, 0, 1)
    assert brain.status().documents == 2
    (folder / "roof.md").unlink()
    assert brain.search("bird", mode="semantic")[0].text == "A heron."
    brain.index()
    database = Catalog(home / "catalog.sqlite3").database
    assert len(database.run("SELECT 1 FROM vectors")) == 2
    database.close()


def test_embedding_that_gave_way_is_taken_up_again(brain, notes):
    brain.index(folder := notes({"van.md": "Four tyres."}))
    brain.refresh_paths({str(folder): [notes({"soup.md": "Leeks."}) / "soup.md"]}, give_way=lambda: True)
    assert brain.search("leeks", mode="keyword") and brain.status().without_vectors == 1
    assert brain.resume_embedding().chunks_embedded == 1 and brain.status().without_vectors == 0


def test_a_missing_folder_or_index_is_left_to_a_whole_sync(brain, notes, home):
    brain.index(folder := notes({"van.md": "Four tyres.", "soup.md": "Leeks."}), keyword_only=True)
    changed = {str(folder): [folder / "van.md"]}
    away = folder.rename(folder.with_name("away"))
    assert brain.refresh_paths(changed)[1] and len(brain.documents()) == 2
    away.rename(folder)
    brain.close()
    shutil.rmtree(home / "index")
    notes({"van.md": "A heron."})
    assert brain.refresh_paths(changed)[1] and brain.search("leeks", mode="keyword")


def test_a_link_makes_no_second_copy(brain, notes):
    brain.index(folder := notes({"van.md": "Four tyres."}), keyword_only=True)
    try:
        (folder / "again.md").symlink_to(folder / "van.md")
    except OSError:
        pytest.skip("this account may not make links")
    assert brain.refresh_paths({str(folder): [folder / "again.md"]})[1] and len(brain.documents()) == 1


def test_a_note_can_be_saved_between_two_pages_of_a_pdf(brain, notes, home):
    brain.index(folder := notes({"van.md": "Four tyres."}), keyword_only=True)
    notes({"book.pdf": pdf_of("The walrus is insured.", "So is the seal.", "And the otter.")})
    seen = []

    def meanwhile():
        notes({"van.md": f"A heron, number {len(seen)}."})
        brain.refresh_paths({str(folder): [folder / "van.md"]}, give_way=lambda: True)
        with Brain(home) as other:
            seen.append(sorted(hit.title for hit in other.search("heron walrus", mode="keyword")))

    assert not brain.refresh(str(folder), meanwhile=meanwhile).failed
    assert seen[:6] == [["van"]] * 6 and brain.search("otter")[0].title == "book"
