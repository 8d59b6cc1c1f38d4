import pytest

from brain_components.notion.export.markdown_page import clean, split_title

ID = "1f0c2a9e77b180d29a415c3e8d7b6a10"
URL = f"https://www.notion.so/{ID}"
HEAD = "| a | b | c |\n| --- | --- | --- |\n"


@pytest.mark.parametrize(
    ("exported", "expected"),
    [
        ("<aside>\n💡 Mind the **gap**.\n\n</aside>", "💡 Mind the **gap**."),
        ('<aside>\n<img src="a%20b/i.png" alt="i" width="40px" /> Mind it.\n\n</aside>\n\nNext', "Mind it.\n\nNext"),
        ("- [ ]  Call\n- [ ]  \n- [x]  Write", "- [ ] Call\n- [x] Write"),
        ("**one****two** ****\n\n`****`", "**onetwo**\n\n`****`"),
        ("Parent\n    \n    Child\n    \n    - item\n        - inner", "Parent\n\nChild\n\n- item\n    - inner"),
        ("Parent\n\n    ```py\n    if a:\n        b()\n    ```", "Parent\n\n```py\nif a:\n    b()\n```"),
        (HEAD + "| 1 | two\nlines | 3 |\n|  | x |  |", HEAD + "| 1 | two lines | 3 |\n|  | x |  |"),
        (HEAD + "| 1 | \nlate\n\nlater | 3\n |\n\nAfter", HEAD + "| 1 | late later | 3 |\n\nAfter"),
        ("| a\nz | b |\n| --- | --- |\n| x \\| y | 2 |", "| a z | b |\n| --- | --- |\n| x \\| y | 2 |"),
        (f"[Old](Notes%20(Old)%20{ID}.md) (aside)", f"[Old]({URL}) (aside)"),
        (f"[A](#tag%20{ID}.md), [B](../1)%20B%20{ID}.csv).", f"[A]({URL}), [B]({URL})."),
        (f"[A](My page {ID}.md#{'b' * 32})", f"[A]({URL})"),
        (f"[](Plan%20{ID}.md)", f"[Plan]({URL})"),
        ("![Untitled](A%20b/Untitled%201.png)\n\n![The floor plan](A%20b/image.png)", "The floor plan"),
        ("[A%20b/%25D0%25BA.pdf](A%20b/%25D0%25BA.pdf)", "к.pdf"),
    ],
)
def test_notions_markdown_is_mended(exported, expected):
    assert clean(exported.split("\n")) == expected


@pytest.mark.parametrize(
    "text",
    [
        f"```\n<aside>\n- [ ]  \n\n\n[A](A%20{ID}.md) ****\n```",
        f"````md\n```\n[A](A%20{ID}.md)\n```\n````",
        f"`[A](A%20{ID}.md)`",
        "[Cat](https://en.wikipedia.org/wiki/Cat_(animal)) and [me](mailto:a@b.org)",
        "handlers[name](event)",
        "- item\n\n    child\n\n    ```\n    code\n    ```",
        "| not a table\nat all |",
        HEAD + "| short |\n| 1 | 2 | 3 |",
        "$$\nx = 1\n    + 2\n$$",
    ],
)
def test_everything_else_is_left_alone(text):
    assert clean(text.split("\n")) == text


@pytest.mark.parametrize(
    ("text", "title", "body"),
    [
        ("# Only", "Only", []),
        ("# A\n\n# B", "A", ["# B"]),
        ("# \n\ntext", "", ["text"]),
        ("#tag first", "", ["#tag first"]),
        ("# **Bold** [link](https://a.b) 2 * 3 * 4 C#", "Bold link 2 * 3 * 4 C#", []),
    ],
)
def test_only_the_first_line_is_the_title(text, title, body):
    assert split_title(text) == (title, body)
