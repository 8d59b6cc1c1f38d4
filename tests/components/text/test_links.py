import time

import pytest
from hypothesis import given
from hypothesis import strategies as st

from brain_components.text.links import find_links, readings


def written(text):
    return [link.written for link in find_links(text)]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("[[a#h|b]] ![[c]] #[[d e]] {{embed [[f]]}}", ["[[a#h|b]]", "[[c]]", "[[d e]]", "[[f]]"]),
        ('[x](a%20b.md "Title") [y](<c d.md>) [z](e(1).md#h)', ["a%20b.md", "c d.md", "e(1).md#h"]),
        ("[x][One] and [two], not [three].\n\n[one]: a.md\n[two]: <b c.md> 'T'\n[unused]: d.md", ["a.md", "b c.md"]),
        ("[![picture](a.png)](b.md) [aside with [[c]]]", ["b.md", "a.png", "[[c]]"]),
        ("[`code` label](a.md) [x]([[page]])", ["a.md", "[[page]]"]),
        ('<a class="x" href="a.md">A</a> https://example.org/b.', ["a.md", "https://example.org/b"]),
        ('---\nup: "[[a]]"\n---\n| [[b\\|c]] |\n| - |', ["[[a]]", "[[b\\|c]]"]),
        ("[[1]](https://example.org)", ["https://example.org"]),
        ("A fact.[^1]\n\n[^1]: See\n- [ ] a task", []),
        ("`[[a]]` \\[[b]] %% [[c]] %% <!-- [d](d.md)\n\n[[e]] -->\n\n    [[f]]\n\n~~~\n[[g]]\n~~~", []),
        ("- a\n\t- ```\n\t  [[b]]\n\t  ```\n\t- [[c]]\n- #+BEGIN_QUERY\n  [[d]]\n  #+END_QUERY", ["[[c]]"]),
    ],
)
def test_links_are_found_as_they_are_written(text, expected):
    assert written(text) == expected


def test_a_label_may_stand_on_either_side():
    obsidian, dendron = readings("[[Tyres|dendron://home/van.parts#front]]")
    assert (obsidian.name, dendron.name, dendron.anchor) == ("Tyres", "van.parts", "front")
    assert (dendron.label, dendron.vault) == ("Tyres", "home")


NOISE = st.lists(st.sampled_from([*"[]()<>!\\|#\n \"'a:", "[[", "]]", "](", "<!--", "-->", "a.md"])).map("".join)


@given(NOISE)
def test_any_text_gives_links_that_lie_within_it(text):
    assert all(link.written and 0 <= link.start < link.end <= len(text) for link in find_links(text))


@given(NOISE)
def test_nothing_in_a_fence_is_a_link(text):
    assert written(f"[[before]]\n\n```\n{text}\n```\n\n[[after]]") == ["[[before]]", "[[after]]"]


@pytest.mark.parametrize("piece", ["[", "[[", "[a](", "[a]((", "<a ", "<!--", "[a](b" + " " * 500])
def test_unclosed_marks_take_no_quadratic_time(piece):
    began = time.process_time()
    assert written("x " + piece * (100_000 // len(piece)) + "\n\n[[end]]")[-1] == "[[end]]"
    assert time.process_time() - began < 20
