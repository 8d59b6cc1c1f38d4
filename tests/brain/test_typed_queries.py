"""What people really type."""

import os
import time
from datetime import date, timedelta

import pytest

from brain import Brain, Filters

TODAY = date.today()
LAST_WEEK = TODAY - timedelta(TODAY.weekday() + 5)
EXACT = ["OPS-2291", "2026.4.10", "src/lib/auth.py", "@acme/ui-kit", "C++", "--force", "$PATH", "<=>", "getUserName"]
FILLER = "The meeting went over the plan for the quarter and the people who will carry it out. " * 6
FILES = {f"exact{n}.md": f"# Log\n\n{FILLER}We touched `{text}` in passing. {FILLER}" for n, text in enumerate(EXACT)}
FILES |= {
    "parts1.md": "# OPS 2291\n\nOps, ops: 2291 tickets. See OPS-22910 and OPS-229.",
    "parts2.md": "# 2026 4 10\n\nVersions 2026.4.1, 2026.4.10.2 and 2026.10.4.",
    "parts3.md": "# Auth lib\n\nThe src and lib folders hold auth; auth.py is in lib/src.",
    "parts4.md": "# Acme UI kit\n\nThe acme ui kit is a kit.",
    "parts5.md": "# C\n\nC and C# and more C. Force, force the path. Path! Get the user name. x <= y",
    "phrase.md": "# Hamlet\n\nHe asks whether to be or\nnot to **be**, over a Crème Brûlée.",
    "scrambled.md": "# Being\n\nNot to be, or to be? Brulee the creme.",
    "ops/kubernetes.md": "# Kubernetes ingress\n\nThe controller routes traffic.",
    "birds.md": "# Birds\n\nA ptarmigan crossed the path.",
    "zh.md": "明天下午开会讨论预算问题。",
    "th.md": "ฉันชอบกินข้าวผัด",
    "2024-01-05.md": "Mended the gate, then lunch.",
    "2024-05-01.md": "Planted beans. What did I do with the spade?",
    "2025-03-14.md": "Dentist, then the library.",
    "walk.md": f"---\ndate: {LAST_WEEK}\n---\nWalked along the canal.",
    "edited.md": "Sketched a bookshelf.",
    "idioms.md": "# Last week\n\nLast week is a phrase about what I did last week.",
    "2008-06-01.md": "Bought socks to donate.",
    "crisis.md": "# Financial crisis\n\nIn 2008 the banks failed.",
}


@pytest.fixture(scope="module")
def typed(tmp_path_factory):
    folder = tmp_path_factory.mktemp("typed")
    for name, text in FILES.items():
        (folder / name).parent.mkdir(exist_ok=True)
        (folder / name).write_text(text, encoding="utf-8")
        moment = time.mktime((LAST_WEEK if name == "edited.md" else date(2015, 7, 7)).timetuple()) + 43_200
        os.utime(folder / name, (moment, moment))
    with Brain(tmp_path_factory.mktemp("typed-home"), "default") as brain:
        brain.index(folder)
        yield brain


def names(brain, query, **options):
    return [os.path.basename(hit.path) for hit in brain.search(query, **options)]  # noqa: PTH119


@pytest.mark.parametrize("mode", ["hybrid", "keyword"])
@pytest.mark.parametrize("form", ["{}", '"{}"', "where is {}?"])
def test_the_exact_string_ranks_first(typed, form, mode):
    asked = [text for text in EXACT if text != "<=>" or "where" not in form]
    firsts = {text: names(typed, form.format(text), mode=mode)[0] for text in asked}
    assert firsts == {text: f"exact{EXACT.index(text)}.md" for text in asked}


@pytest.mark.parametrize("mode", ["hybrid", "keyword", "semantic"])
@pytest.mark.parametrize("query", ['"to be or not to be"', "“CREME BRULEE” dessert", '"crème brûlée" "he asks"'])
def test_a_quoted_phrase_must_occur(typed, query, mode):
    assert names(typed, query, mode=mode) == ["phrase.md"]


def test_a_phrase_that_is_nowhere_finds_nothing_and_an_inch_sign_is_no_quote(typed):
    assert names(typed, '"ptarmigan the path"') == []
    assert names(typed, 'ptarmigan on a 27" or 32" screen')[0] == "birds.md"


@pytest.mark.parametrize(("query", "expected"), [("预算", "zh.md"), ("ข้าวผัด", "th.md"), ("BRÛLÉE hamlet", "phrase.md")])
def test_other_scripts_accents_and_case_work_by_keyword(typed, query, expected):
    assert names(typed, query, mode="keyword")[0] == expected


@pytest.mark.parametrize(
    ("typo", "expected"),
    [("kuberentes", "kubernetes.md"), ("kubrnetes ingres", "kubernetes.md"), ("ptarmigon", "birds.md")],
)
def test_a_small_typo_still_finds_the_note_except_in_keyword_mode(typed, typo, expected):
    notices = []
    assert names(typed, typo, on_notice=notices.append)[0] == expected
    assert "so it was read as" in notices[0]
    assert names(typed, typo.split()[0], mode="keyword") == []


@pytest.mark.parametrize("query", ["bears", "socks I dont wear"])
def test_an_everyday_word_is_not_taken_for_a_typo(typed, query):
    notices = []
    typed.search(query, on_notice=notices.append)
    assert notices == []


def test_a_folder_name_helps(typed):
    assert names(typed, "ops controller")[0] == "kubernetes.md"


@pytest.mark.parametrize(
    ("query", "expected"),
    [
        ("What did I do on January 5th, 2024?", "2024-01-05.md"),
        ("on January 5th", "2024-01-05.md"),
        ("1 May 2024", "2024-05-01.md"),
        ("what happened in March 2025", "2025-03-14.md"),
        ("what did I sketch last week", "edited.md"),
        ("why did the banks fail in 2008", "crisis.md"),
        ("kubernetes ingress yesterday", "kubernetes.md"),
        ("kubernetes ingress last week", "kubernetes.md"),
    ],
)
def test_a_date_steers_and_hides_nothing(typed, query, expected):
    assert names(typed, query)[0] == expected


def test_last_week_finds_notes_by_property_and_by_edit_time_within_the_filters(typed):
    assert names(typed, "What did I do last week?")[:2] == ["walk.md", "edited.md"]
    assert names(typed, "last week", filters=Filters(within="ops")) == ["kubernetes.md"]


def test_a_question_about_a_day_is_answered_from_that_day(typed):
    answer = typed.ask("What did I do on January 5th, 2024?", use_model=False)
    assert answer.answer == "Mended the gate, then lunch. [1]"
    assert not typed.ask("What did I do on January 6th, 2024?", use_model=False).found


def test_the_signals_add_up_to_the_score(typed):
    for hit in typed.search("kubernetes ingress OPS-2291 last week"):
        assert sum(signal["part"] for signal in hit.signals.values()) == pytest.approx(hit.score)


def test_the_sample_is_ranked_well(sample, sample_folder, cases):
    reciprocal_ranks = []
    for case in (case for case in cases if "source" in case):
        paths = [hit.path for hit in sample.search(case["question"])]
        wanted = str((sample_folder / case["source"]).resolve())
        reciprocal_ranks.append(1 / (paths.index(wanted) + 1) if wanted in paths else 0)
    assert sum(reciprocal_ranks) / len(reciprocal_ranks) >= 0.82


def test_a_brain_of_five_notes_refuses_and_answers_as_a_large_one_does(brain, sample_folder, cases):
    five = list(dict.fromkeys(case["source"] for case in cases if "source" in case))[:5]
    brain.index(*(sample_folder / name for name in five))
    own = [case["question"] for case in cases if case.get("source") in five]
    others = [case["question"] for case in cases if case.get("unanswerable")]
    assert sum(not brain.ask(question, use_model=False).found for question in own) <= 1
    assert sum(brain.ask(question, use_model=False).found for question in others) <= len(others) * 0.2


def test_notes_in_other_languages_get_one_suggestion(brain, notes, notices):
    brain.index(notes({"a.md": "The van is old.", "b.md": "`x = 1`"}), keyword_only=True)
    assert notices == []
    for name in "cd":
        german = "Der Wagen ist alt und die Reifen sind nicht mehr gut."
        brain.index(notes({f"{name}.md": german, f"{name}2.md": "来年の予算を見直す"}), keyword_only=True)
    assert len(notices) == 1 and "brain pipelines use multilingual" in notices[0]
