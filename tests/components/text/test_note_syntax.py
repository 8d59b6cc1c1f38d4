from itertools import pairwise

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from brain_components.text.anchors import Anchors, only_lines
from brain_components.text.conflicts import original_name, original_path
from brain_components.text.hidden import find_hidden, visible_text
from brain_components.text.note_embeds import bare_embeds, find_embeds
from brain_components.text.struck import outside_struck, without_struck

NOTE = {"file_path": "/vault/note.md"}
UUID = "60ab6f5b-4bdc-4ef0-a0f8-6cad9dcad2b2"
PIECES = [
    "%%",
    "<%",
    "%>",
    "`",
    "```",
    "~~",
    "\n",
    "\n\n",
    "\r\n",
    " ",
    "\t",
    "    ",
    "- ",
    "# ",
    "## ",
    "> ",
    "a",
    "b.",
]
PIECES += ["---\n", "k: v\n", "![[", "]]", "![[a#b]]", "#", "|", " ^b", f"id:: {UUID}", ":LOGBOOK:\n", ":END:", "é"]
soup = st.lists(st.sampled_from(PIECES), max_size=30).map("".join)


@pytest.mark.parametrize(
    ("written", "shown"),
    [
        ("Rent is %%really 900%% 800.", "Rent is 800."),
        ("A\n%%\none\n\n# two\n\n```\nx\n```\n%%\nB", "A" + "\n" * 10 + "B"),
        ("Made <% tp.date.now(`x`) %>.\n<%*\n\n    let a = 1\n-%>\nB", "Made.\n\n\n\n\nB"),
        (f"- Oats\n  id:: {UUID}\n  collapsed:: true\n\t- Milk", "- Oats\n\n\n\t- Milk"),
        ("## Day\n\t- DONE run\n\t  :LOGBOOK:\n\t  CLOCK: [2024]\n\t  :END:", "## Day\n\t- DONE run\n\n\n"),
        ("- Q #card\r\n  card-repeats:: 2\r\n- B", "- Q #card\r\n\r\n- B"),
    ],
)
def test_what_an_app_hides_is_left_out(written, shown):
    assert visible_text(written, NOTE) == shown
    assert visible_text(written, {"file_path": "/mail.mbox"}) == written


@pytest.mark.parametrize(
    "text",
    [
        "Use `%%time` or `%%bash`, and `<%= x %>`.",
        "Alone %% here.\n\n```mermaid\n%% a remark %%\n```",
        "Code:\n\n    <%= user %>\n    collapsed:: true",
        "## Sample\n\t- ```\n\t  %% kept %%\n\t  ```",
        "It is 100%% sure.\n\nOr 50%% sure.",
        "id:: 4711\ncard-number:: 1234\ncreated-at:: the old mill",
        ":LOGBOOK:\n- A later block\n:END:",
    ],
)
def test_code_and_lookalikes_stay(text):
    assert visible_text(text, NOTE) == text


@settings(max_examples=300)
@given(soup)
def test_no_line_moves_and_nothing_is_added(text):
    shown, hidden = visible_text(text, NOTE), find_hidden(text)
    assert all(one.end <= other.start for one, other in pairwise(hidden))
    for before, after in zip(text.split("\n"), shown.split("\n"), strict=True):
        rest = iter(before)
        assert all(character in rest for character in after)


@settings(max_examples=300)
@given(soup, st.sampled_from(["a", "^b", "a#b", "a,1:#*", "^begin", "a:#^end", "a:#^b", ":#", "#"]))
def test_embeds_and_anchors_lie_within_the_text(text, anchor):
    lines, anchors = text.split("\n"), Anchors(text)
    assert all(embed.written in lines[embed.line - 1] for embed in find_embeds(text))
    assert all("![[" in text[start:end] for start, end in bare_embeds(text))
    for found in filter(None, [anchors.find(anchor), anchors.logseq_block(UUID)]):
        assert found[0] >= 1 and found[1] <= len(lines)
        assert only_lines(text, [found]).count("\n") == len(lines) - 1


@given(soup)
def test_a_permitted_cut_splits_no_struck_text(text):
    for cut in outside_struck(f"{text}\n\n~~one. Two~~", [len(text) + 2, len(text) + 9]):
        assert cut == len(text) + 2
    assert len(without_struck(text)) <= len(text)


SECTIONS = f"""---
id: x
---
Opening.

# One: the start?
A line. ^line

## Sub
- item ^item
\t- child
- other

| a |
| - |

^table

# Two
## Sub
- block
  id:: {UUID}
\t- child
- next"""


@pytest.mark.parametrize(
    ("anchor", "lines"),
    [
        ("One the start", (6, 18)),
        ("sub", (9, 18)),
        ("Two#Sub", (20, 24)),
        ("sub-1", (20, 24)),
        ("^line", (7, 7)),
        ("^item", (10, 11)),
        ("^table", (14, 17)),
        ("one-the-start,1:#*", (6, 8)),
        ("one-the-start:#two", (6, 18)),
        ("one-the-start:#^item", (6, 11)),
        ("two:#^end", (19, 24)),
        ("^begin", (4, 5)),
        ("two,1:#gone", (19, 24)),
        ("Three", None),
        ("Sub#Two", None),
    ],
)
def test_an_anchor_names_its_lines(anchor, lines):
    assert Anchors(SECTIONS).find(anchor) == lines


def test_a_logseq_block_has_its_children():
    assert Anchors(SECTIONS).logseq_block(UUID) == (21, 23)


@given(
    st.sampled_from(["Plan", "Plan (old)", "a.b c", "Mo's (2)"]),
    st.sampled_from([".md", ".pdf", ""]),
    st.sampled_from(
        [
            ".sync-conflict-20240101-120000-ABCDEFG",
            " (Ann's conflicted copy 2024-01-01)",
            " (MacBook (2)’s conflicted copy 2024-01-01 (1))",
            " (conflicted copy 2024-01-01 120000)",
            " (Conflicted copy iPhone 202401011200)",
        ]
    ),
)
def test_a_conflict_copy_names_its_original(stem, suffix, mark):
    assert original_path(f"C:\\notes\\{stem}{mark}{suffix}") == f"C:\\notes\\{stem}{suffix}"
    assert original_name(stem + mark + mark) == stem
    assert original_path(f"/notes{mark}/How to merge a conflicted copy{suffix}") is None
