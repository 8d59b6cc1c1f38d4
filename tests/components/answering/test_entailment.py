"""The checker with its real entailment model."""

import pytest
from haystack import Document
from haystack.dataclasses import ChatMessage
from hypothesis import given
from hypothesis import strategies as st

from brain_components.answering.citation_checker import CitationChecker
from brain_components.answering.extractive_answerer import ExtractiveAnswerer
from brain_components.grounding.statements import PassageText

HABITS = "| Day | Swam |\n| --- | --- |\n| Monday | No |\n| Tuesday | Yes |"
DAYS = "| Date | Swam | Km |\n| --- | --- | --- |\n| 2026-03-02 | No | 5 |\n| 2026-03-03 | Yes | 2 |"
GERMAN = "Der Schlüssel liegt unter dem Blumentopf, und das ist nicht sicher."


def check(note, reply, question=""):
    replies = [ChatMessage.from_assistant(reply)]
    return CitationChecker(entailment={}).run(question, [Document(content=note)], replies)["answer"]


@pytest.mark.parametrize(
    ("note", "question", "backed", "unbacked"),
    [
        ("Tyres cost 640. A service costs 385.", "What do tyres cost?", "Tyres cost 640.", "Tyres cost 385."),
        ("Anna owes Ben 25 euros.", "", "Ben is owed 25 euros by Anna.", "Ben owes Anna 25 euros."),
        ("Sam owes me 40 euros.", "", "Sam owes you 40 euros.", "You owe Sam 40 euros."),
        ("The rent went up in March.", "", "The rent rose in March.", "The rent went down in March."),
        (HABITS, "Did I swim on Monday?", "No, you did not swim on Monday.", "Yes, you swam on Monday."),
        ("Holiday pay is 8% of the salary.", "What is overtime pay?", "Holiday pay is 8%.", "Overtime pay is 8%."),
        ("Meals are not covered.", "Are meals paid?", "No, meals are unpaid.", "Yes, meals are covered."),
        ("- [ ] Renew the passport", "", "The passport is not renewed yet.", "You have renewed the passport."),
        (
            "Kettle: 29.00\nToaster: 45.00",
            "How much was the kettle?",
            "The kettle cost 29 euros.",
            "The kettle cost 45.",
        ),
    ],
)
def test_a_rewording_is_cited_and_a_distortion_is_not(note, question, backed, unbacked):
    assert check(note, f"{backed} [1]", question).data == f"{backed} [1]"
    assert not check(note, f"{unbacked} [1]", question).documents


@pytest.mark.parametrize(
    ("note", "question", "backed", "unbacked"),
    [
        ("Tyres cost 640. A service costs 385.", "What do tyres cost?", "They cost 640.", "They cost 385."),
        ("Holiday pay is 150%.", "What is overtime pay?", "Holiday pay is 150%.", "It is 150%."),
        (DAYS, "", "You swam on 2026-03-03.", "You went swimming on March 2."),
        ("Los Angeles to Las Vegas: bus 45 dollars.", "", "The bus costs 45 dollars.", "The bus has free wifi."),
        ("José manages François.", "", "François is managed by José.", "François manages José."),
        (GERMAN, "", "The key is under the flowerpot.", "Your landlord is a fraudster."),
        (GERMAN, "", "Der Schlüssel liegt unter dem Blumentopf.", "Der Schlüssel liegt nie im Auto von Oma."),
        ("The cell is m[0][2] in the grid.", "", "The cell is m[0][2].", "The cell is m[1][3]."),
    ],
)
def test_short_replies_dates_names_and_other_languages(note, question, backed, unbacked):
    assert check(note, f"{backed} [1]", question).data == f"{backed} [1]"
    assert not check(note, f"{unbacked} [1]", question).documents


def test_a_bare_no_gives_way_to_the_quote():
    notes = [Document(content="Taxis are not covered.")]
    quotes = ExtractiveAnswerer().run("Are taxis covered?", notes)["answer"]
    checked = CitationChecker(entailment={}).run(
        "Are taxis covered?", notes, [ChatMessage.from_assistant("No")], quotes
    )
    assert checked["answer"].data == "Taxis are not covered. [1]"


def test_the_citation_is_the_sentence_that_entails_the_claim():
    (cited,) = check("Tyres cost 640. A service costs 385. Oil is extra.", "The service costs 385.").documents
    assert cited.meta["quote"] == "A service costs 385."


@pytest.mark.parametrize("entailment", ["yes", {"modle": "x"}, {"threshold": 2}])
def test_a_wrong_setting_is_refused_when_the_graph_loads(entailment):
    with pytest.raises(ValueError, match="entailment"):
        CitationChecker(entailment=entailment)


def test_rows_boxes_and_markup_become_plain_statements():
    text = f"{HABITS}\n\n- [x] Buy **milk**\n- [ ] Read [the `a_*_b` page](http://a.example/b) again"
    assert PassageText(Document(content=text, meta={"context": "Log > May"}), "").text == (
        "Log, May. Day: Monday; not swam. Day: Tuesday; swam. Done: Buy milk. Not done yet: Read the a_*_b page again."
    )


_PARTS = [
    "| a | b |\n",
    "| - | - |\n",
    "- ",
    "[ ] ",
    "Key: ",
    "No",
    "word ",
    ". ",
    "\n",
    "\n\n",
    "```",
    "`",
    "# ",
    "*",
    "[x](y)",
]


@given(st.lists(st.sampled_from(_PARTS), max_size=16).map("".join), st.data())
def test_any_stretch_of_a_passages_text_leads_back_to_one_of_its_spans(markdown, data):
    text = PassageText(Document(content=markdown, meta={"title": "T"}), "")
    assert "\n" not in text.text
    start = data.draw(st.integers(0, len(text.text) - 1))
    words, holder = text.words(start, data.draw(st.integers(start + 1, len(text.text))))
    assert words in (text.subject if holder is None else text.statements[holder])
