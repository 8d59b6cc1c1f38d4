from brain_components.converters.epub_converter import EpubConverter
from tests.apps.exports import epub
from tests.documents.making import png, refusal, run

PAGES = {
    "z.xhtml": '<h1>I</h1><p>The ferry left at dawn.</p><h2 id="s">Fog</h2><p>It was thick.</p>',
    "m.xhtml": "<p>Then it cleared.</p>",
    "a.xhtml": '<h2><a id="two"/>II</h2><p>Gulls followed.</p><div id="three"><h2>III</h2><p>Land.</p></div>',
}
CONTENTS = (
    '<li><a href="z.xhtml">Departure</a><ol><li><a href="z.xhtml#s">Fog</a></li></ol></li>'
    '<li><a href="a.xhtml#two">At Sea</a></li><li><a href="a.xhtml#three">Arrival</a></li>'
)


def test_chapters_are_those_of_the_table_of_contents_in_reading_order():
    chapters = run(EpubConverter(), epub("Crossing", PAGES, CONTENTS), "a.epub")["documents"]
    assert [(one.meta["properties"]["chapter"], one.meta["title"], one.content) for one in chapters] == [
        (1, "Departure", "# I\n\nThe ferry left at dawn.\n\n## Fog\n\nIt was thick.\n\nThen it cleared."),
        (2, "At Sea", "## II\n\nGulls followed."),
        (3, "Arrival", "## III\n\nLand."),
    ]


def test_a_chapter_is_cited_by_book_and_chapter_and_its_pictures_are_read(cli, notes, index, find):
    pages = PAGES | {"m.xhtml": '<p>A sign: <img src="art/sign.png"/></p>'}
    index(notes({"b.epub": epub("Crossing", pages, CONTENTS, {"OPS/art/sign.png": png("Walrus")})}))
    assert "Crossing > At Sea" in cli("search", "gulls", "--mode", "keyword").out
    assert find("walrus")[0].parents == ["Crossing", "Departure"]


def test_drm_is_reported_and_a_scrambled_font_is_none():
    def locking(*paths):
        listed = "".join(f'<EncryptedData><CipherReference URI="OPS/{path}"/></EncryptedData>' for path in paths)
        return epub("Crossing", PAGES, CONTENTS, {"META-INF/encryption.xml": f"<encryption>{listed}</encryption>"})

    assert "DRM" in refusal(EpubConverter(), locking(*PAGES), "a.epub")
    assert len(run(EpubConverter(), locking("font.otf"), "a.epub")["documents"]) == 3


def test_a_book_is_listed_and_summarised_by_its_name_in_reading_order(brain, notes, index):
    index(notes({"b.epub": epub("Crossing", PAGES, CONTENTS)}))
    assert [note.title for note in brain.documents()] == ["Departure", "At Sea", "Arrival"]
    summary = brain.summarize("Crossing", use_model=False)
    assert summary.documents_read == 3 and summary.answer.index("ferry") < summary.answer.index("Gulls")
