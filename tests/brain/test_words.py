"""Words as people write them: compounds, hyphens, prefixes, links, and words to leave out."""

import pytest

from brain import Filters
from brain.errors import UsageError

OTHERS = {
    "soup.md": "# Soup\n\nSimmer the leeks for an hour, and do not let the pot die down.",
    "van.md": "# Van\n\nThe van is parked at the dock. Its transportation permit is in the glovebox.",
    "wetter.md": "# Wetter\n\nEs regnet seit drei Tagen, und die Zeichnung ist nicht fertig.",
}


def found(brain, query, **options):
    return [hit.title for hit in brain.search(query, mode="keyword", **options)]


@pytest.mark.parametrize(
    ("query", "text"),
    [
        ("Rechnung", "Die Handwerkerrechnung ist noch nicht bezahlt."),
        ("Rechnungen", "Die Handwerkerrechnung ist noch nicht bezahlt."),
        ("Handwerker", "Die Handwerkerrechnung ist noch nicht bezahlt."),
        ("Rechnung", "Handwerkerrechnung bezahlt"),
        ("Versicherung", "Der Haftpflichtversicherungsbeitrag wird im März abgebucht."),
        ("Kosten", "Die Nebenkostenabrechnung ist noch nicht da."),
        ("Arzt", "Der Zahnarzttermin ist am Montag, und nicht am Freitag."),
        ("verzekering", "De autoverzekering is niet meer geldig."),
        ("försäkring", "Min bilförsäkring går ut i maj och den är dyr."),
        ("Häuser", "Das Haus steht am See und ist nicht teuer."),
        ("informaciones", "La información de los vuelos está en el correo."),
        ("informacion", "La información de los vuelos está en el correo."),
        ("книги", "Я купил новую книгу вчера."),
        ("كتاب", "قرأت الكتاب أمس"),
        ("الكتاب", "اشتريت كتاب جديد"),
        ("مدرسة", "ذهبت بالمدرسة"),
        ("كيك", "کیک شکلاتی"),
        ("کیک", "كيك الشوكولاتة"),
        ("책", "어제 책을 샀다"),
        ("책은", "어제 책을 샀다"),
        ("학교", "학교에서 공부한다"),
        ("email", "Send an e-mail to Tom."),
        ("e-mail", "Send an email to Tom."),
        ("checklist", "The packing check‑list is long."),
        ("check-lists", "The packing checklist is long."),
        ("orthod*", "The orthodontist moved to Mill Road."),
        ("Zahnä*", "Die Zahnärztin ist im Urlaub."),
        ('"call the vet on"', "Call the [[Contacts/Vet|vet]] on Friday."),
        ('"call the vet on"', "Call the [vet](https://example.org/a_(b)) on Friday."),
        ('"call the vet on"', "Call ==the== <u>vet</u>[^1]&nbsp;on Friday."),
        ('"an unfair fine"', "That was an **un**fair fine."),
    ],
)
def test_a_word_is_found_in_its_note_and_in_no_other(brain, notes, query, text):
    brain.index(notes(OTHERS | {"wanted.md": text}), keyword_only=True)
    assert found(brain, query) == ["wanted"]


def test_one_language_s_stems_and_small_words_leave_another_alone(brain, notes):
    more = {"server.md": "Der Server läuft mit Docker und ist neu.", "huis.md": "Het huis van mijn oma is niet groot."}
    brain.index(notes(OTHERS | more), keyword_only=True)
    assert found(brain, "Docker") == ["server"]
    assert found(brain, "port") == []
    assert found(brain, "wo ist die Zeichnung") == ["Wetter"]
    assert found(brain, "van permit") == ["Van"]


def test_an_unknown_word_in_a_german_sentence_is_no_typo(brain, notes, notices):
    brain.index(notes({"a.md": "Die Wohnung ist seit Mai eingerichtet und nicht teuer."}), keyword_only=True)
    brain.search("Wer wurde im Mai in der Wohnung hingerichtet")
    assert not any("was read as" in notice for notice in notices)


@pytest.mark.parametrize("mode", ["keyword", "hybrid"])
def test_a_word_in_the_text_goes_before_the_same_as_a_property_s_name(brain, notes, mode):
    tasks = {f"t{n}.md": f"---\npriority: high\nowner: Dana{n}\n---\nFix thing {n}." for n in range(60)}
    own = "# Garden\n\nWe talked for an hour about hedges and sheds. The leaking pond is our priority this spring."
    brain.index(notes(tasks | {"garden.md": own}), keyword_only=mode == "keyword")
    assert brain.search("priority", mode=mode)[0].title == "Garden"
    assert brain.search("Dana7", mode=mode)[0].title == "t7"


CURRIES = {
    "a.md": "# Prawn curry\n\nCurry paste and coconut.",
    "b.md": "# Dal\n\nA curry of red lentils.\n\n## Extras\n\nAdd PRAWNS if you like.",
    "c.md": "# Korma\n\nA mild curry. Clean up with `rm -rf tmp` or `find . -name x`.",
}


@pytest.mark.parametrize(
    ("without", "left"),
    [
        ("prawns", {"Korma"}),
        ("praw*", {"Korma"}),
        ("raw", {"Prawn curry", "Dal", "Korma"}),
        ("red lentils", {"Prawn curry", "Korma"}),
        (["coconut", "mild"], {"Dal"}),
    ],
)
def test_without_leaves_out_whole_documents(brain, notes, without, left):
    brain.index(notes(CURRIES), keyword_only=True)
    assert set(found(brain, "curry", filters=Filters(without=without))) == left


def test_without_reads_a_note_as_a_search_does(brain, notes):
    files = {
        "a.md": "# Mai\n\nDer Garten ist fertig, und die Handwerkerrechnung ist bezahlt.",
        "b.md": "---\nrechnung: nein\n---\n# Juni\n\nDer Garten ist noch nicht fertig.",
    }
    brain.index(notes(files), keyword_only=True)
    assert found(brain, "Garten", filters=Filters(without=["Rechnung"])) == ["Juni"]
    assert found(brain, "Garten", filters=Filters(without=["nein"])) == ["Mai"]


def test_without_on_the_command_line(cli, brain, notes):
    cli("index", notes(CURRIES), "--keyword-only")
    results = cli("search", "curry", "--without", "prawns", "--json").json["results"]
    assert [hit["title"] for hit in results] == ["Korma"]
    assert "--without prawns" in cli("search", "curry -prawns").err
    assert "--without prawns" in cli("search", "curry", "-prawns", code=2).err
    with pytest.raises(UsageError, match="needs a word"):
        brain.search("curry", filters=Filters(without=[" "]))


@pytest.mark.parametrize("query", ["rm -rf", "-rf", "find -name"])
def test_an_option_stays_a_search_for_itself(brain, notes, notices, query):
    brain.index(notes(CURRIES), keyword_only=True)
    assert found(brain, query)[0] == "Korma" and notices == []


def test_an_error_code_comes_first_in_a_long_question(brain, notes):
    builds = {f"b{n}.md": f"The build broke in the morning, so I fixed test {n} and it passed." for n in range(40)}
    brain.index(notes(builds | {"code.md": "ERR_4021 means that the disk is read-only."}))
    assert brain.search("ERR_4021 broke my build yesterday morning, how did I fix the tests")[0].title == "code"


def test_in_a_question_a_quoted_name_ranks_and_does_not_filter(brain, notes):
    brain.index(notes({"a.md": "Dune runs for 155 minutes.", "b.md": "Dune Two runs long."}), keyword_only=True)
    assert found(brain, 'How many minutes does "Dune Two" run?') == ["b", "a"]
    assert found(brain, '"Dune Two" minutes') == ["b"]


def test_stray_words_do_not_outweigh_the_meaning(brain, notes):
    files = {
        "dentist.md": "Dr Ito filled a cavity in my left molar and said to floss.",
        "bike.md": "The bloke at the shop mended my bicycle chain.",
        "soup.md": OTHERS["soup.md"],
    }
    brain.index(notes(files))
    assert brain.search("that bloke who drilled my aching tooth")[0].title == "dentist"
