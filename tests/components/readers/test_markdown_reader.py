import json

import pytest
from haystack.dataclasses import ByteStream
from hypothesis import given
from hypothesis import strategies as st

from brain_components.readers.markdown_reader import MarkdownReader
from tests.components.markdown_samples import markdown


def run(text, name="note.md"):
    return MarkdownReader().run([ByteStream(text.encode(), {"file_path": name})])


def read(text, name="note.md"):
    return run(text, name)["documents"][0].meta


@pytest.mark.parametrize(
    ("text", "title"),
    [
        ("---\ntitle: From front matter\n---\n# Heading\n", "From front matter"),
        ("---\ntags: [a]\n---\n\n# The [heading](http://x.example) #\n", "The heading"),
        ("Underlined\n===\n", "Underlined"),
        ("Prose first.\n\n# Later heading\n", "note"),
        ("#tag first\n", "note"),
        ("---\ntitle: 1984\n---\nBody", "1984"),
        ("---\ntitle: 2024-01-05\n---\nBody", "2024-01-05"),
        ("---\ntitle: [one, two]\n---\nBody", "one, two"),
        ("---\ntitle: Plan: phase two\ntags: [a]\n---\nBody", "Plan: phase two"),
        ('+++\ntitle = "From TOML"\n+++\nBody', "From TOML"),
    ],
)
def test_the_title_is_the_front_matters_else_a_leading_heading_else_the_name(text, title):
    assert read(text)["title"] == title


def test_tags_aliases_and_links_are_read_but_not_from_code():
    meta = read(
        "---\ntags: van, Trip/2026\naliases: [Camper]\nproject: '[[Refit]]'\n---\n"
        "#todo at the start, #VAN again, #café. Not #123, a#b, #ff0000, `#code` or http://x.example/#part.\n"
        "See [[Tyres|the tyres]], [[Service#Oil]] and ![[map.png]].\n\n```\n#include [[ -f x ]]\n```\n"
    )
    assert meta["tags"] == ["van", "Trip/2026", "todo", "café"]
    assert meta["aliases"] == ["Camper"]
    assert meta["links"] == ["Refit", "Tyres", "Service", "map.png"]


def test_values_keep_the_meaning_that_their_writer_gave_them():
    meta = read(
        "---\nat: 12:30\nzip: 01234\ncountry: no\nversion: 1.10\ncost: 2.5\nn: 3\ndone: true\ndue: 2026-13-45\n---\nx"
    )
    assert meta["properties"] == {
        "at": "12:30",
        "zip": "01234",
        "country": "no",
        "version": "1.10",
        "cost": 2.5,
        "n": 3,
        "done": True,
        "due": "2026-13-45",
    }


@pytest.mark.parametrize(
    ("text", "name", "day"),
    [
        ("---\ndate: 2024-03-02\n---\nx", "2020-01-01.md", "2024-03-02"),
        ("---\ndate: March 2, 2024\n---\nx", "note.md", "2024-03-02"),
        ("x", "daily.journal.2024.01.05.md", "2024-01-05"),
        ("---\ncreated: 1601910058115\n---\nx", "note.md", "2020-10-05"),
        ("---\ndate: 01/02/2024\n---\nx", "note.md", None),
    ],
)
def test_the_date_comes_from_a_property_or_the_name(text, name, day):
    assert read(text, name).get("date") == day


@pytest.mark.parametrize(
    "front_matter",
    [
        "title: [unclosed\n\tbad: {",
        "a: !!python/object/apply:os.getcwd []",
        "a: &a [*a]",
        "a: " + "[" * 5000,
        "a0: &a0 [x, x]\n" + "\n".join(f"a{n}: &a{n} [*a{n - 1}, *a{n - 1}, *a{n - 1}]" for n in range(1, 40)),
    ],
    ids=["invalid", "python tag", "cycle", "deep", "alias bomb"],
)
def test_bad_front_matter_leaves_the_body_readable(front_matter):
    (document,) = run(f"---\n{front_matter}\n---\nThe body.")["documents"]
    assert document.content.endswith("The body.")
    assert len(json.dumps(document.meta)) < 20_000


def test_prose_between_two_rules_is_not_front_matter():
    meta = read("---\nJust a thought.\n---\nMore.")
    assert meta["properties"] == {} and "body_line" not in meta


def test_an_empty_file_is_skipped_and_a_binary_one_fails(tmp_path):
    (tmp_path / "empty.md").write_bytes(b" \n")
    (tmp_path / "binary.md").write_bytes(bytes(range(256)) * 4)
    result = MarkdownReader().run([tmp_path / "empty.md", tmp_path / "binary.md", tmp_path / "gone.md"])
    assert result["documents"] == []
    assert [problem.reason for problem in result["skipped"]] == ["the file is empty"]
    assert [problem.source for problem in result["failed"]] == [str(tmp_path / "binary.md"), str(tmp_path / "gone.md")]


_KEYS = st.sampled_from(["title", "tags", "aliases", "date", "created", "updated", "x", "? [a]", "- a"])
_VALUES = st.text("[]{}:,-#&*!|>'\" \n\t0123456789.aT", max_size=20) | st.integers().map(str)


@given(st.lists(st.tuples(_KEYS, _VALUES), max_size=5), markdown)
def test_any_note_gives_a_titled_document_whose_meta_is_json(pairs, body):
    result = run("---\n" + "".join(f"{key}: {value}\n" for key, value in pairs) + f"---\n{body}")
    assert len(result["documents"] + result["failed"]) == 1
    for document in result["documents"]:
        assert document.meta["title"].strip()
        assert json.loads(json.dumps(document.meta, allow_nan=False)) == document.meta
