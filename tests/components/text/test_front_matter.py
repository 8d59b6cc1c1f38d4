import json

import yaml
from hypothesis import given, settings
from hypothesis import strategies as st

from brain_components.text.front_matter import front_matter_end, read_front_matter

quick = settings(max_examples=150, derandomize=True, database=None, deadline=None)
words = st.text("abé 0:#-'[", max_size=8)


def test_values_are_read_as_their_writer_meant_them():
    text = "---\nat: 12:30\nzip: 01234\ncountry: no\nversion: 1.10\n---\n"
    assert read_front_matter(text) == {"at": "12:30", "zip": "01234", "country": "no", "version": "1.10"}


@quick
@given(st.dictionaries(st.text("abc", min_size=1), words | st.integers(-999, 999) | st.lists(words), min_size=1), words)
def test_written_properties_and_the_body_are_read_back(properties, body):
    text = f"---\n{yaml.safe_dump(properties, allow_unicode=True)}---\n{body}"
    assert (read_front_matter(text), text[front_matter_end(text) :]) == (properties, body)


@quick
@given(st.sampled_from(["---", "+++"]), st.lists(st.sampled_from([*"\n\n\t []{}&*!?=\"'", "a: ", "- ", "b", ".nan"])))
def test_any_front_matter_gives_json_values(fence, pieces):
    properties = read_front_matter(f"{fence}\n{''.join(pieces)}\n{fence}\n")
    assert json.loads(json.dumps(properties, allow_nan=False)) == properties
