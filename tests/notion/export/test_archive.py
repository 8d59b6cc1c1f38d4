import io
import random
import zipfile
import zlib

import pytest
from haystack import Pipeline

from brain_components.errors import UnreadableError
from brain_components.notion.export.cursor import ExportCursor
from brain_components.notion.export.reader import NotionExportReader
from brain_components.notion.export.streams import Inflated, Slice
from tests.notion.export.building import WRAPPER, Page, download, kitchen, laid_out, named, read, unpacked, zipped

FILES = laid_out(kitchen())
TITLES = ["Garden", "Kitchen", "Oven", "Salad", "Soup", "Stew", "Tools"]


def titles(path):
    return sorted(document.meta["title"] for document in read(path))


def saved(tmp_path, data):
    (tmp_path / "export.zip").write_bytes(data)
    return tmp_path / "export.zip"


@pytest.mark.parametrize("method", [zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED])
def test_parts_are_merged_into_one_tree(tmp_path, method):
    items = list(FILES.items())
    whole = read(download(tmp_path / "whole.zip", FILES))
    split = read(download(tmp_path / "split.zip", dict(items[::2]), dict(items[1::2]), method=method))
    assert sorted(split, key=lambda document: document.id) == sorted(whole, key=lambda document: document.id)


@pytest.mark.parametrize("wrapper", ["", f"{WRAPPER}/", "Private & Shared/", f"{WRAPPER}/Design team/", "./"])
def test_a_wrapper_folder_is_no_parent_and_litter_is_no_page(tmp_path, wrapper):
    files = {wrapper + name: content for name, content in FILES.items()}
    litter = {
        f"__MACOSX/{named('Ghost')}": b"\0",
        f"._{named('Ghost')}": b"\0",
        ".DS_Store": b"\0",
        "index.html": "<p>",
    }
    documents = read(saved(tmp_path, zipped({**files, **litter})))
    assert sorted(document.meta["title"] for document in documents) == TITLES
    assert {document.meta["title"] for document in documents if not document.meta["parents"]} == {"Garden", "Kitchen"}


def test_a_folder_may_still_hold_part_zips(tmp_path):
    items = list(FILES.items())
    loose = {f"{WRAPPER}-Part-1/{WRAPPER}/{name}": content for name, content in items[:4]}
    part = zipped({f"{WRAPPER}/{name}": content for name, content in items[4:]})
    assert titles(unpacked(tmp_path, {**loose, f"{WRAPPER}-Part-2.zip": part})) == TITLES


def test_a_download_that_was_zipped_again_is_opened(tmp_path):
    inner = download(tmp_path / "inner.zip", FILES).read_bytes()
    assert titles(saved(tmp_path, zipped({"backup/notion.zip": inner}))) == TITLES


@pytest.mark.parametrize("layout", ["ids", "titles", "flat"])
@pytest.mark.parametrize("name", ["photos.zip", f"{WRAPPER}-Part-1.zip"])
def test_a_zip_that_is_an_attachment_stays_closed(tmp_path, layout, name):
    page = Page("Backups", attached={name: zipped({named("Secret"): "# Secret"})})
    outputs = NotionExportReader().run(export=download(tmp_path / "export.zip", laid_out([page], layout)))
    assert [document.meta["title"] for document in outputs["documents"]] == ["Backups"]
    assert [problem.source.endswith(name) for problem in outputs["skipped"]] == [True]


def test_an_attached_zip_stays_closed_in_a_part_that_has_no_pages(tmp_path):
    media = {"photos.zip": zipped({named("Secret"): "# Secret"})}
    assert titles(download(tmp_path / "export.zip", {named("Trip"): "# Trip"}, media)) == ["Trip"]


def test_names_in_unflagged_utf8_are_read(tmp_path):
    data = zipped({f"Cafxx {'a' * 32}/{named('Menu')}": "# Menu"}).replace(b"Cafxx", "Café".encode())
    assert read(saved(tmp_path, data))[0].meta["parents"] == ["Café"]


def test_names_that_climb_out_write_nothing(tmp_path):
    path = saved(tmp_path, zipped({f"../../{named('Up')}": "# Up", f"/abs/{named('Root')}": "# Root"}))
    assert titles(path) == ["Root", "Up"]
    assert list(tmp_path.iterdir()) == [path]


def flipped(data, at):
    return data[:at] + bytes(byte ^ 0x55 for byte in data[at : at + 8]) + data[at + 8 :]


@pytest.mark.parametrize(
    "data",
    [
        b"",
        b"<html>This link has expired</html>",
        zipped(FILES)[:-200],
        zipped(FILES)[200:],
        flipped(zipped(FILES), 100),
        zipped({f"{WRAPPER}-Part-1.zip": zipped(FILES), f"{WRAPPER}-Part-2.zip": zipped(FILES)[:-30]}),
        flipped(zipped({f"{WRAPPER}-Part-1.zip": zipped(FILES)}), 400),
        flipped(zipped({f"{WRAPPER}-Part-1.zip": zipped(FILES)}, zipfile.ZIP_STORED), 400),
    ],
    ids=["empty", "web page", "no end", "no start", "page", "second part", "deflated part", "stored part"],
)
def test_a_corrupt_zip_is_refused(tmp_path, data):
    with pytest.raises(UnreadableError, match=r"corrupt.*Download the export"):
        read(saved(tmp_path, data))


def test_damage_anywhere_is_refused_or_harmless(tmp_path):
    data = zipped({f"{WRAPPER}-Part-1.zip": zipped(FILES)})
    for at in range(0, len(data), 7):
        try:
            assert titles(saved(tmp_path, flipped(data, at))) == TITLES
        except UnreadableError:
            continue


@pytest.mark.parametrize(
    "files", [{}, {"notes/todo.md": "# Todo"}, {"index.html": "<p>"}, {named("Empty", ".csv"): "Name"}]
)
def test_a_zip_without_pages_is_an_error(tmp_path, files):
    with pytest.raises(UnreadableError, match="holds no Notion pages"):
        read(saved(tmp_path, zipped(files)))


def test_a_bomb_is_refused_by_what_it_declares(tmp_path):
    bomb = io.BytesIO()
    with zipfile.ZipFile(bomb, "w", zipfile.ZIP_DEFLATED) as archive, archive.open(named("Zeros"), "w") as page:
        for _ in range(110):
            page.write(bytes(1_000_000))
    for data in (bomb.getvalue(), zipped({f"{WRAPPER}-Part-1.zip": bomb.getvalue()})):
        with pytest.raises(UnreadableError, match=r"200 times.*max_expansion"):
            read(saved(tmp_path, data))


def test_a_member_that_understates_its_size_is_refused(tmp_path):
    data = zipped({named("Liar"): "a" * 1_000_000}).replace(
        (1_000_000).to_bytes(4, "little"), (9).to_bytes(4, "little")
    )
    with pytest.raises(UnreadableError, match="corrupt"):
        read(saved(tmp_path, data))


def test_zips_nested_too_deep_are_refused(tmp_path):
    data = zipped(FILES)
    for _ in range(8):
        data = zipped({f"{WRAPPER}-Part-1.zip": data})
    with pytest.raises(UnreadableError, match="max_nesting"):
        read(saved(tmp_path, data))


def test_members_are_counted_over_all_parts(tmp_path):
    parts = [{named(f"{part}{number}"): "# A" for number in range(30)} for part in "ab"]
    path = download(tmp_path / "export.zip", *parts)
    assert len(NotionExportReader(max_members=62).run(export=path)["documents"]) == 60
    with pytest.raises(UnreadableError, match="more than 50 files"):
        NotionExportReader(max_members=50).run(export=path)


def test_another_compression_method_is_explained(tmp_path):
    with pytest.raises(UnreadableError, match="Unpack the zip"):
        read(saved(tmp_path, zipped(FILES, zipfile.ZIP_BZIP2)))


def test_a_bad_page_fails_alone(tmp_path):
    bad = {named("Binary"): bytes(range(1, 9)) * 20, named("Huge"): "word " * 999, named("Deep", ".html"): "<b>" * 1200}
    outputs = NotionExportReader(max_page_bytes=4000).run(export=download(tmp_path / "export.zip", {**FILES, **bad}))
    assert sorted(document.meta["title"] for document in outputs["documents"]) == TITLES
    assert [problem.source.rpartition("/")[2] for problem in outputs["failed"]] == list(bad)


def test_seeking_back_in_a_deflated_part_inflates_little_again():
    class Counted(io.BytesIO):
        taken = 0

        def read(self, size=-1):
            data = super().read(size)
            self.taken += len(data)
            return data

    chance = random.Random(1)
    plain = chance.randbytes(3_000_000) + bytes(1_000_000) + chance.randbytes(3_000_000)
    packed = Counted(zlib.compress(plain, wbits=-15))
    view = Inflated(Slice(packed, 0, len(packed.getvalue())), len(plain), 100_000)
    assert view.read() == plain
    for _ in range(50):
        packed.taken, start = 0, chance.randrange(len(plain))
        view.seek(start)
        assert view.read(70_000) == plain[start : start + 70_000]
        assert packed.taken < 1_500_000


def test_the_reader_survives_dump_and_load_and_reads_in_batches(tmp_path):
    pipeline = Pipeline()
    pipeline.add_component("reader", NotionExportReader(batch_size=3, max_nesting=2))
    loaded = Pipeline.loads(pipeline.dumps(), allowed_modules=["brain_components"])
    assert loaded.to_dict() == pipeline.to_dict()
    path = download(tmp_path / "export.zip", FILES)
    assert len(loaded.run({"export": str(path)})["reader"]["documents"]) == 7
    sizes = []
    with ExportCursor(path) as cursor:
        while not cursor.done:
            sizes.append(len(loaded.run({"export": cursor})["reader"]["documents"]))
    assert sizes == [3, 3, 1]
    batches = [loaded.run({"export": str(path), "start": start})["reader"] for start in (3, 6, 0)]
    loaded.close()
    assert [(len(one["documents"]), one.get("next_start")) for one in batches] == [(3, 6), (1, None), (3, 3)]


def test_a_limit_must_be_a_positive_number():
    with pytest.raises(ValueError, match="max_members"):
        NotionExportReader(max_members="many")
