import pytest
from haystack import Document
from haystack.dataclasses import ChatMessage, StreamingChunk
from hypothesis import given
from hypothesis import strategies as st

from brain_components.answering.citation_checker import CitationChecker, CitationStream
from brain_components.answering.extractive_answerer import ExtractiveAnswerer
from brain_components.grounding.checked_reply import CheckedReply

QUESTION = "What do tyres cost for the van?"
PASSAGES = [
    Document(id="soup", content="Simmer the leeks for an hour. Do not add salt.", meta={"context": "Soup"}),
    Document(
        id="van",
        content="The garage is shut on Mondays.\nFour tyres cost 1,640 euros, fitted.",
        meta={"context": "Van > Tyres", "lines": [10, 11]},
    ),
    Document(id="code", content="Read the first with items[1], or run:\n\n```sh\nhead -n 1 list.txt\n```"),
]


def check(text, quotes=None, **meta):
    reply = ChatMessage.from_assistant(text, meta={"model": "m", **meta})
    return CitationChecker().run(QUESTION, PASSAGES, [reply], quotes)["answer"]


@pytest.mark.parametrize(
    "reply",
    [
        "Four tyres cost 1640 euros [2].",
        "Four tyres cost 1640 euros.",
        "Four tyres cost 1640 euros. [9]",
        "Four tyres cost 1640 euros [1].",
        "Four tyres cost 1640 euros  [2].",
        "Four tyres cost 1640 euros. [2] Van > Tyres",
        "Four tyres cost 1640 euros [1, 2][7].",
        "Four tyres cost 1640 euros (Source 2).",
        "Four tyres cost 1640 euros【2】.",
        "According to [2], four tyres cost 1640 euros.",
        "Four tyres cost 1640 euros.\n\nSources: [2], [9]",
        "<think>Maybe soup [1].</think>\nFour tyres cost 1640 euros [2].",
        "Maybe soup [1]. Hmm.</think>Four tyres cost 1640 euros [2].",
    ],
)
def test_a_backed_sentence_cites_its_real_source_whatever_the_model_wrote(reply):
    answer = check(reply)
    assert answer.data == "Four tyres cost 1640 euros. [1]"
    (citation,) = answer.documents
    assert (citation.id, citation.meta["n"], citation.meta["quote_lines"]) == ("van", 1, [11, 11])
    assert citation.meta["quote"] == "Four tyres cost 1,640 euros, fitted."


@pytest.mark.parametrize(
    "claim",
    [
        "Four tyres cost 900 euros",
        "The van's tyres are purple",
        "Four tyres cost 1640 euros at Tyreland",
        "The garage is not shut on Mondays",
        "Add salt to the leeks",
        "Read the first with `rm -rf list.txt`",
        "Four tyres cost 1640 euros, fitted, at https://tyres.example/pay",
    ],
)
def test_a_sentence_that_the_notes_do_not_back_loses_its_citation(claim):
    answer = check(f"Simmer the leeks for an hour [1]. {claim} [2].")
    assert answer.data == f"Simmer the leeks for an hour. [1] {claim}. [unverified]"
    assert [citation.id for citation in answer.documents] == ["soup"]


def test_a_sentence_from_two_notes_cites_both():
    answer = check("Simmer the leeks for an hour while the garage is shut on Mondays.")
    assert answer.data.endswith("[1][2]")
    assert {citation.id for citation in answer.documents} == {"soup", "van"}


def test_brackets_in_code_are_not_citations():
    answer = check("Read the first with items[1] or `items[1]` [3]. Run:\n```sh\nhead -n 1 list.txt\n```")
    assert answer.data == "Read the first with items[1] or `items[1]`. [1] Run:\n```sh\nhead -n 1 list.txt\n```\n[1]"


def test_an_answer_that_was_cut_says_so():
    answer = check("Four tyres cost 1640 euros [2]. The garage is", finish_reason="length")
    assert answer.meta["cut"] and answer.data.endswith("[cut off at the model's length limit]")


def test_a_refusal_by_the_model_is_not_found_and_cites_nothing():
    answer = check("The notes do not mention what tyres cost for the van [2].")
    assert (answer.meta["found"], answer.documents) == (False, [])


def test_a_reply_with_nothing_backed_is_followed_by_quotes():
    quotes = ExtractiveAnswerer(max_quotes=1).run(QUESTION, PASSAGES)["answer"]
    answer = check("They are free this week [2].", quotes)
    assert answer.data.startswith("They are free this week. [unverified]") and answer.data.endswith("fitted. [1]")
    assert check("<think>never closed", quotes) == quotes


def streamed(pieces):
    shown = []
    callback = CitationStream().run(QUESTION, PASSAGES, shown.append)["streaming_callback"]
    for piece in pieces:
        callback(StreamingChunk(piece))
    return shown


def test_sentences_are_shown_one_at_a_time_once_checked():
    reply = "Four tyres cost 1640 euros. [9] The garage is shut on Mondays [2]. Simmer the"
    assert streamed(reply) == ["Four tyres cost 1640 euros. [1]", " The garage is shut on Mondays. [1]"]


@pytest.mark.parametrize(
    "thought",
    [
        "<think>The garage is shut on Mondays. Yes. ",
        "A secret plan. The garage is shut on Mondays. ",
        "Okay, the garage is shut. ",
    ],
)
def test_thinking_is_never_shown_even_when_its_tags_are_split(thought):
    assert streamed(f"{thought}</think>Four tyres cost 1640 euros. More") == ["Four tyres cost 1640 euros. [1]"]


def test_a_note_number_in_place_of_the_answer_is_no_answer():
    reply = CheckedReply("What do tyres cost?", [Document(content="Tyres cost 640 euros.")], 0.5)
    reply.feed("The cost of tyres is [1].", complete=True)
    assert (reply.text, reply.citations) == ("", [])


_PARTS = [
    "Four tyres cost 1640 euros",
    "Simmer the leeks",
    "Purple rain",
    ". ",
    ".",
    "\n",
    "\n\n",
    " ",
    "[2]",
    "[9]",
    "[",
    "(",
]
_PARTS += ["<think>a. b</think>", "```", "`", "- ", "1. ", "。", ":", "e.g. "]


@given(st.lists(st.sampled_from(_PARTS), min_size=1, max_size=14).map("".join), st.integers(1, 9))
def test_what_is_streamed_is_the_beginning_of_the_answer_however_it_is_cut(reply, size):
    shown = "".join(streamed(reply[start : start + size] for start in range(0, len(reply), size)))
    answer = check(reply)
    assert answer.data.startswith(shown)
    assert all(citation.meta["quote"] in citation.content for citation in answer.documents)


def test_giving_the_question_back_is_backed_only_by_a_note_that_says_it():
    def checked(question, reply):
        return CitationChecker().run(question, PASSAGES, [ChatMessage.from_assistant(reply)])["answer"]

    assert not checked("What is the van's plate number?", "The van's plate number is [[plate#van]]. [2]").documents
    assert checked("Is the garage shut on Mondays?", "Yes, the garage is shut on Mondays.").documents


def test_a_steps_number_backs_no_figure():
    steps = [Document(content="1. Loosen the wheel nuts.\n2. Raise the jack.")]

    def cited(reply):
        return CitationChecker().run("How?", steps, [ChatMessage.from_assistant(reply)])["answer"].documents

    assert not cited("Loosen the 2 wheel nuts.")
    assert cited("In step 2, raise the jack.")


def test_a_no_is_backed_by_a_note_that_says_no_and_by_no_other():
    def cited(note):
        reply = ChatMessage.from_assistant("No, you cannot stop a replica.")
        return CitationChecker().run("Can I stop a replica?", [Document(content=note)], [reply])["answer"].documents

    assert cited("You can't stop a replica.")
    assert not cited("You can stop a replica.")


@pytest.mark.parametrize(
    ("question", "note", "reply", "is_backed"),
    [
        ("How much was the kettle?", "Kettle: 29.00", "The kettle cost 29 euros.", True),
        ("What is the timeout?", "timeout = 45s", "The timeout lasts 45 seconds.", True),
        ("Why?", "The van would not start, with a flat battery.", "The van failed to start: a flat battery.", True),
        ("How much was the kettle?", "The kettle cost 29 euros.", "The kettle cost $29.", False),
        ("When are the bins emptied?", "My desk is free on Tuesdays.", "The bins are emptied on Tuesdays.", False),
    ],
)
def test_a_rewording_is_backed_and_a_borrowed_detail_is_not(question, note, reply, is_backed):
    answer = CitationChecker().run(question, [Document(content=note)], [ChatMessage.from_assistant(reply)])["answer"]
    assert bool(answer.documents) == is_backed


TABLE = "Four tyres cost 1640 euros [2].\n\n| Item | Cost |\n|:--|--:|\n"
TABLE += "| Four tyres. Fitted | 1640 euros | [2]\n| Roof | 9 euros |"


@given(st.integers(1, 30))
def test_a_table_stays_a_table_with_each_row_checked(size):
    reply = CheckedReply(QUESTION, PASSAGES, 0.5)
    for start in range(0, len(TABLE), size):
        reply.feed(TABLE[start : start + size])
    reply.feed("", complete=True)
    assert reply.text.split("\n")[2:] == [
        "| Item | Cost |",
        "|:--|--:|",
        "| Four tyres. Fitted | 1640 euros [1] |",
        "| Roof | 9 euros [unverified] |",
    ]


def test_a_claim_in_a_tables_header_is_checked_too():
    assert "| Tyres cost 9 euros [unverified] |\n| - |" in check(f"{TABLE}\n\n| Tyres cost 9 euros |\n| - |").data
