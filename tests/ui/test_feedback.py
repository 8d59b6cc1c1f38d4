import ast
import re
from pathlib import Path

import pytest

from brain.ui.feedback import for_the_page

ROOT = Path(__file__).parents[2]
HOME = Path("/home/ada/brain").resolve()
OF_A_TERMINAL = re.compile(r"`brain |brain pipelines |(?<![\w-])--[a-z]{2}|\.env\b|`ollama ")


def messages():
    """Each text below the front ends that names a command, with "X" for what is filled in."""
    files = [*(ROOT / "brain").rglob("*.py"), *(ROOT / "components").rglob("*.py")]
    for file in files:
        if {"cli", "ui", "mcp", "service", "client"}.isdisjoint(file.relative_to(ROOT).parts):
            nodes = [*ast.walk(ast.parse(file.read_bytes()))]
            pieces = {id(one) for node in nodes if isinstance(node, ast.JoinedStr) for one in node.values}
            pieces |= {id(node.value) for node in nodes if isinstance(node, ast.Expr)}
            for node in (node for node in nodes if id(node) not in pieces):
                parts = node.values if isinstance(node, ast.JoinedStr) else [node] * isinstance(node, ast.Constant)
                text = "".join(str(one.value) if isinstance(one, ast.Constant) else "X" for one in parts)
                if OF_A_TERMINAL.search(text) and text.count(" ") > 2 and "pip install" not in text:
                    yield text


def test_no_message_of_the_brains_tells_of_a_command():
    reworded = [for_the_page(f"It failed. {message}", HOME) for message in messages()]
    assert len(reworded) > 100
    assert [text for text in reworded if OF_A_TERMINAL.search(text)] == []


@pytest.mark.parametrize(
    ("message", "reworded"),
    [
        ("Left out 2 documents. Run `brain index`.", "Left out 2 documents. Sync under Sources."),
        (f"{HOME / 'uploads' / '0a1b' / 'a b.zip'} is corrupt.", "a b.zip is corrupt."),
        (f"Cannot create {HOME}: no space.", "Cannot create the brain's folder: no space."),
        ("It is large. Narrow it, or raise max_parts with `brain pipelines edit ask`.", "It is large. Narrow it."),
        (f"{HOME}-notes does not exist.", f"{HOME}-notes does not exist."),
    ],
)
def test_the_cause_stays_and_the_remedy_is_the_pages(message, reworded):
    assert for_the_page(message, HOME) == reworded
