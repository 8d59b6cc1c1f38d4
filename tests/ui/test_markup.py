import html
import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

pytest.importorskip("nh3")

from brain.ui.markup import answer_markup
from brain.ui.passages import snippet

CITE = '<span class="cite">[1]</span>'
OWN_TAG = re.compile(
    r"</?(?:p|ul|ol|li|blockquote|table|thead|tbody|tr|th|td|strong|em|s|code|pre|hr|div|span)"
    r'(?: class="[a-z]+"| dir="ltr"| value="\d+")?(?: tabindex="0")?>'
)
PIECES = (
    *("\n", "\n\n", " ", "    ", "- ", "> ", "# ", "7. ", "```", "`", "*", "**", "_", "~~", "|", "\n| - | - |\n", "\\"),
    *("<img src=x onerror=y>", "![a](//b)", "[a]: //b", "<http://b>", '"', "&#x202e;", "\u202e", "[1]", "word"),
)


def shown(text):
    return html.unescape(OWN_TAG.sub("", str(answer_markup(text))))


def test_lists_code_and_tables_are_laid_out_with_their_citations():
    assert answer_markup("3. **Drain** `it` [1]\n7. Fill") == (
        f'<ol><li value="3"><strong>Drain</strong> <code>it</code> {CITE}</li><li value="7">Fill</li></ol>'
    )
    assert answer_markup("```py\nif a:\n    b = [1]\n```\n[1]") == (
        f'<pre dir="ltr">if a:\n    b = [1]</pre><p>{CITE}</p>'
    )
    assert answer_markup("| A | B |\n| - | - |\n| x | 2 |\n[1]").endswith(
        f"<tr><td>x</td><td>2</td></tr></tbody></table></div><p>{CITE}</p>"
    )


def test_code_that_is_indented_or_still_streaming_is_code():
    assert answer_markup("    # no heading") == '<pre dir="ltr"># no heading</pre>'
    assert answer_markup("```\n# no heading") == '<pre dir="ltr"># no heading</pre>'


@pytest.mark.parametrize(
    "text",
    [
        "<b onclick=x>a</b> ![a](http://b/c.png) [a](javascript:b) <http://b> &lt;",
        "[1]: http://b",
        r"__init__.py, 2*3*4, src/*.py or lib/*.py, \\server\_share",
        "| A |\n| - |\n| x | more |",
        "> " * 200 + "deep",
    ],
)
def test_what_is_not_layout_stays_as_written(text):
    assert shown(text) == text


@given(st.lists(st.sampled_from(PIECES), max_size=30).map("".join))
def test_no_answer_brings_a_tag_of_its_own(text):
    assert not set(OWN_TAG.sub("", str(answer_markup(text)))) & set('<>"\u202e')


def test_a_search_result_has_no_rules_or_fences():
    passage = "## Van\n\n| Item | Price |\n| :-- | --- |\n| Tyres | 640 |\n\n```sh\nls | wc\n```"
    assert snippet(passage, "tyres") == "Item · Price; <mark>Tyres</mark> · 640; ls | wc"
