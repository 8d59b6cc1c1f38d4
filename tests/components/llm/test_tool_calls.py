import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from brain_components.llm.tool_calls import written_calls

quick = settings(max_examples=100, derandomize=True, database=None, deadline=None)
bodies = st.text("ab é{}[]\"',:\n\\", max_size=12)


@pytest.mark.parametrize(
    ("written", "body"),
    [
        ("{'name': 'add_note', 'arguments': {'body': 'Milk', 'tags': None}}", "Milk"),
        ('```json\n{"name": "add_note", "arguments": {"body": "Milk",},}\n```', "Milk"),
        ('<tool_call>{name: "add_note", arguments: {body: "Milk"}}</tool_call> Done [1].', "Milk"),
        ('{"name": "add_note", "arguments": {"body": "Milk\nEggs"}}', "Milk\nEggs"),
        ('{"name": "add_note", "arguments": {"body": "Say "hi" to Ada"}}', 'Say "hi" to Ada'),
        ('{"name": "add_note", "arguments": "{\'body\': \'Milk\'}"}', "Milk"),
    ],
)
def test_a_call_with_faulty_json_is_repaired(written, body):
    (call,) = written_calls(written)
    assert (call.tool_name, call.arguments["body"]) == ("add_note", body)


def test_a_repair_that_drops_words_is_refused():
    assert written_calls('{"name": "add_note", "arguments": {"body": "Milk", "body": "Eggs",}}') == []


@quick
@given(bodies, st.booleans())
def test_a_call_that_is_cut_short_is_never_taken_for_whole(body, in_list):
    call = {"name": "add_note", "arguments": {"tags": ["a"], "body": body}}
    whole = json.dumps([call, call] if in_list else call, ensure_ascii=False)
    assert written_calls(f"<tool_call>{whole}")[0].arguments["body"] == body
    assert not any(written_calls(f"<tool_call>{whole[:length]}") for length in range(len(whole)))


def test_braces_in_a_text_that_is_cut_short_do_not_close_the_call():
    assert written_calls('{"name": "add_note", "arguments": {"body": "it ends with }}') == []
