from datetime import date

import pytest
from hypothesis import given
from hypothesis import strategies as st

from brain_components.text.tasks import find_tasks

NOTE = """---
todo: "- [ ] in front matter"
---
- [ ] Buy felt
  * [x] Measure the roof
> 1. [ ] Ring the yard

```md
- [ ] in a fence
TODO: in a fence
```

    - [ ] in indented code

<!--
- [ ] in a comment
-->
TODO: Oil the door
- DOING Paint
- DONE Sand
- [ ](link) and a TODO in passing
- [-] Dropped
"""


def test_boxes_and_todo_items_are_found_with_their_lines_but_not_in_code():
    assert [(task.line, task.text, task.done) for task in find_tasks(NOTE)] == [
        (4, "Buy felt", False),
        (5, "Measure the roof", True),
        (6, "Ring the yard", False),
        (18, "Oil the door", False),
        (19, "Paint", False),
        (20, "Sand", True),
    ]


@pytest.mark.parametrize(
    "text",
    [
        "- [ ] Pay 📅 2026-03-05",
        "- [ ] Pay ➕ 2026-01-01 📅 2026-03-05",
        "- [ ] Pay [due:: 2026-03-05]",
        "- [ ] Pay @due(2026-03-05)",
        "- [ ] Pay (due: 5 March 2026)",
        "- [ ]  Pay @March 5, 2026",
        "- [ ] Pay by March 5",
        "- TODO Pay\n  SCHEDULED: <2026-03-01 Sun>\n  DEADLINE: <2026-03-05 Thu>",
    ],
)
def test_a_due_date_is_read_as_each_app_writes_it(text):
    assert find_tasks(text, date(2026, 1, 10))[0].due == date(2026, 3, 5)


@pytest.mark.parametrize("text", ["- [ ] Read the notes of 2026-03-05", "- [ ] Pay, due 03/04/2026", "- [ ] Due today"])
def test_another_date_is_no_due_date(text):
    assert find_tasks(text, date(2026, 1, 10))[0].due is None


def test_the_marks_of_a_comment_hide_nothing_if_they_are_code():
    assert len(find_tasks("- [ ] strip `<!--`\n- [ ] test it\n- [ ] strip `-->`")) == 3


@given(st.lists(st.sampled_from([*NOTE.split("\n"), "", "\t- TODO Nested", "%%"]) | st.text(max_size=8), max_size=25))
def test_every_task_is_on_its_line(lines):
    text = "\n".join(lines)
    assert all(task.text in text.split("\n")[task.line - 1] for task in find_tasks(text))
