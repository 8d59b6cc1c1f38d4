import random

import pytest
from haystack import Document
from hypothesis import given, settings
from hypothesis import strategies as st
from tokenizers import Tokenizer

from brain_components.inference.model_files import DEFAULT_MODEL, model_folder
from brain_components.splitters.atomic_code_splitter import AtomicCodeSplitter
from tests.components.markdown_samples import markdown

SPLITTERS = {limit: AtomicCodeSplitter(limit) for limit in (32, 64, 256)}


@pytest.fixture(scope="module")
def count():
    tokenizer = Tokenizer.from_file(str(model_folder(DEFAULT_MODEL, ["tokenizer.json"]) / "tokenizer.json"))
    tokenizer.no_truncation()
    tokenizer.no_padding()
    return lambda chunk: len(tokenizer.encode(f"{chunk.meta['context']}\n{chunk.content}"))


def split(text, limit=256, title="Note"):
    return SPLITTERS[limit].run([Document(content=text, meta={"title": title})])["documents"]


def paragraphs(number, seed=0):
    words = "the van needs new tyres before winter and garage said it would cost about six hundred euros fitted".split()  # noqa: SIM905
    rng = random.Random(seed)
    return [" ".join(rng.choices(words, k=rng.randint(25, 70))).capitalize() + "." for _ in range(number)]


@settings(max_examples=150)
@given(markdown, st.sampled_from([32, 64, 256]), st.sampled_from(["", "Van", "A long title " * 30]))
def test_no_text_is_lost_and_no_chunk_passes_the_limit(count, text, limit, title):
    lines = text.split("\n")
    rest = "".join(text.split())
    for chunk in split(text, limit, title):
        assert count(chunk) <= limit
        first, last = chunk.meta["lines"]
        own = "\n".join(chunk.content.split("\n")[chunk.meta["added_lines"] :][: last - first + 1])
        assert own in "\n".join(lines[first - 1 : last])
        assert rest.startswith("".join(own.split()))
        rest = rest[len("".join(own.split())) :]
    assert rest == ""


@pytest.mark.parametrize(
    "block",
    [
        "```sh\n# comment\n\necho one\n\n# another\necho two\n```",
        "~~~\n# comment\n\necho one\n~~~",
        "````md\n```sh\n# comment\n\necho one\n```\n# comment\n````",
        "- step\n\n  ```sh\n  # comment\n\n  echo one\n  ```",
        "<details>\n```sh\n\n# comment\n```\n</details>",
        "```sh\n# comment\n\necho never closed",
    ],
)
def test_a_fenced_block_stays_whole_and_its_comments_are_no_headings(block):
    chunks = split(f"## Setup\n\n{paragraphs(3)[0]}\n\n{block}\n\nProse that follows.\n")
    assert sum(block in chunk.content for chunk in chunks) == 1
    assert {chunk.meta["heading"] for chunk in chunks} == {"Setup"}
    assert "Prose that follows." in chunks[-1].content


def test_code_that_fits_is_never_cut_whatever_surrounds_it():
    code = "```python\n" + "\n".join(f"value{n} = compute({n})" for n in range(22)) + "\n```"
    for seed in range(10):
        before, after = "\n\n".join(paragraphs(seed % 4 + 1, seed)), paragraphs(1, seed)[0]
        assert any(code in chunk.content for chunk in split(f"{before}\n\n{code}\n\n{after}"))


def test_a_long_table_is_cut_between_rows_with_its_header_repeated():
    rows = [f"| part {n} | {n * 7} euros |" for n in range(300)]
    chunks = split("| Part | Price |\n| --- | --- |\n" + "\n".join(rows))
    assert len(chunks) > 5
    assert all(chunk.content.startswith("| Part | Price |\n| --- | --- |\n| part") for chunk in chunks)
    assert [row for chunk in chunks for row in chunk.content.split("\n")[2:]] == rows
    assert chunks[-1].meta["lines"][1] == 302


def test_long_code_is_cut_between_lines_with_its_fence_reopened():
    lines = [f"    total += price({n})" for n in range(300)]
    chunks = split("````python\n" + "\n".join(lines) + "\n````")
    assert all(chunk.content.startswith("````python\n") and chunk.content.endswith("\n````") for chunk in chunks)
    assert [line for chunk in chunks for line in chunk.content.split("\n")[1:-1]] == lines


def test_a_long_paragraph_is_cut_between_sentences():
    chunks = split(" ".join(paragraphs(30)))
    assert len(chunks) > 3
    assert all(chunk.content[0].isupper() and chunk.content.endswith(".") for chunk in chunks)


def test_a_line_without_spaces_gives_bounded_chunks():
    chunks = split("q" * 50_000)
    assert "".join(chunk.content for chunk in chunks) == "q" * 50_000
    assert max(len(chunk.content) for chunk in chunks) <= 256 * 12


def test_image_data_is_left_out():
    (chunk,) = split(f"Before ![map](data:image/png;base64,{'iVBORw0KGgo' * 5000}) after.")
    assert chunk.content == "Before ![map](data:image/png;base64,…) after."


def test_chunks_carry_their_title_heading_path_and_lines():
    chunks = split("# Van\n\nIntro.\n\n## Wheels\n\n### Tyres\n\nFour.\n\nEngine\n------\n#tag here\n", title="Van")
    assert [(chunk.meta["context"], chunk.meta["heading"], chunk.meta["lines"]) for chunk in chunks] == [
        ("Van", "", [1, 3]),
        ("Van > Wheels > Tyres", "Wheels > Tyres", [5, 9]),
        ("Van > Engine", "Engine", [11, 13]),
    ]


def test_an_edit_changes_only_the_chunks_beside_it():
    original = paragraphs(120)
    before = {chunk.content for chunk in split("\n\n".join(original))}
    changed = []
    for place in range(0, 120, 4):
        edited = [*original[:place], f"{original[place]} {paragraphs(1, place + 1)[0]}", *original[place + 1 :]]
        changed.append(len({chunk.content for chunk in split("\n\n".join(edited))} - before))
    assert len(before) > 25
    assert max(changed) <= 3
    assert sum(changed) / len(changed) < 1.6
