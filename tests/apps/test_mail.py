import base64
import io
import random
import re

import pytest

from brain import Filters
from brain_components.apps.replies import separate
from brain_components.apps.splitting import split
from brain_components.converters.mail_converter import MailConverter
from tests.apps.exports import counts, mail, mbox, zipped
from tests.documents.making import document, refusal, run

FIRST = mail("Boiler", "The engineer comes on Friday.\n\n-- \nDana Ruiz\nHarbour Lettings", Message_ID="<1@x>")
SAM = {"From": "Sam <sam@example.org>", "To": "dana@example.org"}
QUOTES = {
    "marked": ("Fine by me.\n\nOn 5 Mar 2024 at 09:30, Dana wrote:\n> The engineer comes on Friday.", None),
    "interleaved": ("> The engineer comes\n> on Friday.\nFine by me.", None),
    "outlook": (
        "Fine by me.\n\n-----Ursprüngliche Nachricht-----\nVon: Dana Ruiz\nGesendet: Dienstag\nAn: Sam\n"
        "Betreff: Boiler\n\nThe engineer comes on Friday.",
        None,
    ),
    "gmail": ("-", "<div>Fine by me.</div><blockquote><div>The engineer comes on Friday.</div></blockquote>"),
    "outlook html": (
        "-",
        "<p>Fine by me.</p><hr><div><b>From:</b> Dana<br><b>Sent:</b> Tuesday<br><b>Subject:</b> Boiler</div>"
        "<p>The engineer comes on Friday.</p>",
    ),
}


def reply(style="marked", **headers):
    text, html = QUOTES[style]
    return mail("Re: Boiler", text, html=html, Message_ID="<2@x>", **SAM, **headers)


def test_subject_people_and_date_are_properties_and_attachments_are_read(brain, notes, index, find):
    bill = mail("Rechnung für März", "Anbei.", Cc="Jo <jo@example.org>", files={"bill.csv": b"Item,Cost\nValve,85\n"})
    assert index(notes({"Inbox.mbox": mbox(FIRST, bill, reply())})).added == 4
    assert brain.show("Rechnung für März").properties == {
        "subject": "Rechnung für März",
        "from": "Dana Ruiz <dana@example.org>",
        "to": ["Sam <sam@example.org>"],
        "cc": ["Jo <jo@example.org>"],
        "date": "2024-03-05T09:30:00+01:00",
    }
    assert [one.title for one in brain.documents(filters=Filters(where=["from~sam@"], within=["Inbox"]))] == [
        "Re: Boiler"
    ]
    assert find("valve")[0].embedded_in[0]["title"] == "Rechnung für März"
    assert brain.search("valve", filters=Filters(where="cc~jo@"), mode="keyword")[0].title == "bill"


@pytest.mark.parametrize("style", QUOTES)
def test_quotes_are_told_by_their_shape(style):
    text = document(MailConverter(), reply(style, In_Reply_To="<1@x>"), "a.eml").content
    assert text.split("\n\n", 1)[1].strip() == "Fine by me."


@pytest.mark.parametrize("headers", [{"In_Reply_To": "<1@x>"}, {}])
def test_a_quote_is_kept_just_while_its_message_is_in_no_source(notes, index, find, tmp_path, headers):
    def found():
        return [hit.title for hit in find("engineer")]

    index(notes({"reply.eml": reply(**headers)}))
    assert found() == ["Re: Boiler"]
    (sent := tmp_path / "Sent.mbox").write_bytes(mbox(FIRST))
    index(notes(), sent)
    assert found() == ["Boiler"]
    sent.write_bytes(mbox(mail("Other", "Text.")))
    index()
    assert found() == ["Re: Boiler"]


def test_a_forward_keeps_what_it_forwards_although_another_message_has_its_subject(notes, index, find):
    text = "See below.\n\n---- Forwarded message ----\nFrom: Al <al@example.org>\nSubject: Boiler\n\nThe flue leaks."
    index(notes({"a.mbox": mbox(FIRST, mail("Fwd: Boiler", text, To="jo@example.org"))}))
    assert [hit.title for hit in find("flue")] == ["Fwd: Boiler"]


@pytest.mark.parametrize("signature", ["-- \nHarbour Lettings", "Dana Ruiz\nHarbour Lettings"])
def test_a_signature_is_found_once_and_outlives_its_message(notes, index, find, signature):
    messages = {f"Note {n}": mail(f"Note {n}", f"Point {n}.\n\n{signature}") for n in range(4)}
    index(notes({"a.mbox": mbox(*messages.values())}))
    (hit,) = find("harbour")
    del messages[hit.title]
    assert counts(index(notes({"a.mbox": mbox(*messages.values())}))) == (0, 1, 1, 2)
    assert len(find("harbour")) == 1


def test_a_mailbox_is_cut_only_between_messages_and_its_bin_stays_out():
    text = "Plan\n\nFrom here on we walk.\nNote: bring boots.\n>From the top."
    binned = [mail("Old", "x", X_Gmail_Labels="Trash,Opened"), mail("Gone", "x", X_Mozilla_Status="0009")]
    data = mbox(mail("Walk", text, X_Gmail_Labels="Inbox,Opened,Trips"), *binned, FIRST)
    for line_end in (b"\n", b"\r\n"):
        outputs = run(MailConverter(), data.replace(b"\n", line_end), "a.mbox")
        walk, boiler = outputs["documents"]
        assert walk.content.endswith(text.replace(">", "")) and walk.meta["tags"] == ["Inbox", "Trips"]
        assert (boiler.meta["title"], outputs["skipped"][0].reason) == ("Boiler", "left out what is in the bin: 2 of 4")


def test_the_mailboxes_of_apple_mail_thunderbird_and_takeout_are_found(brain, notes, index):
    folder = notes(
        {
            "Work.mbox/mbox": mbox(mail("Apple", "Text.")),
            "Work.mbox/table_of_contents": b"\0",
            "Local/Archive": mbox(mail("Bird", "Text.")),
            "Local/Archive.msf": "// mork",
            "takeout-1.zip": zipped({"Takeout/Mail/All mail.mbox": mbox(mail("Google", "Text."))}),
        }
    )
    assert index(folder).skipped == []
    assert {one.title: one.parents for one in brain.documents()} == {
        "Apple": ["Work"],
        "Bird": ["Archive"],
        "Google": ["All mail"],
    }


def test_a_message_that_is_attached_is_read_while_its_mailbox_is_open(notes, index, find):
    inner = b"Content-Type: message/rfc822\nContent-Transfer-Encoding: base64\n\n" + base64.encodebytes(FIRST)
    outer = mail("As a file", "Text.", files={"old.eml": mail("Old", "The heron fishes.")})
    report = index(notes({"a.mbox": mbox(outer, b"Subject: Inside\n" + inner)}))
    assert (report.added, report.failed) == (3, [])
    assert [find(word)[0].title for word in ("heron", "engineer")] == ["old", "Inside"]


def test_encrypted_mail_and_other_files_are_reported():
    locked = mail("Keys", "-----BEGIN PGP MESSAGE-----\nhQEMA\n-----END PGP MESSAGE-----")
    outputs = run(MailConverter(), mbox(locked), "a.mbox")
    assert "hQEMA" not in outputs["documents"][0].content
    assert outputs["skipped"][0].source.endswith("Keys") and "encrypted" in outputs["skipped"][0].reason
    assert "not a mail message" in refusal(MailConverter(), b"Just some words.", "a.eml")


def test_splitting_loses_nothing_wherever_a_chunk_ends():
    chance = random.Random(7)
    for _ in range(100):
        data = b"".join(chance.choice([b"<n>", b"<", b"x" * chance.randrange(900)]) for _ in range(30))
        pieces = split(io.BytesIO(data), re.compile(b"<n>"), 10**6, chance.randrange(1, 3000))
        assert [*pieces] == re.split(b"(?=<n>)", data)


def test_a_message_with_all_that_is_kept_has_every_line():
    chance = random.Random(7)
    lines = ["", "--", "> a", "From: b@c", "Subject: s", "To: d", "Dana", "On 2024 9:30 x wrote:", "-----", "words"]
    for _ in range(500):
        text = "\n".join(chance.choices(lines, k=chance.randrange(12)))
        assert separate(text, "Re: s", ["Dana <d@e>"]).joined(quotes=True, signature=True).split() == text.split()


@pytest.mark.parametrize("style", QUOTES)
def test_a_quote_is_left_out_if_the_answered_message_has_it(brain, notes, index, style):
    index(notes({"Inbox.mbox": mbox(FIRST, reply(style, In_Reply_To="<1@x>"))}))
    assert "engineer" not in brain.show("Re: Boiler").text


@pytest.mark.parametrize(
    "text",
    [
        "> The engineer comes on Friday.\n\nCy wrote me this:\n\n> The stopcock is behind the fridge.",
        "FYI\n\n---- Forwarded message ----\nFrom: Cy <cy@example.org>\nDate: Monday\n\nThe stopcock is behind it.",
        ">>> print(stopcock)",
    ],
)
def test_a_quote_from_elsewhere_stays(brain, notes, index, text):
    index(notes({"Inbox.mbox": mbox(FIRST, mail("Re: Boiler", text, Message_ID="<2@x>", In_Reply_To="<1@x>", **SAM))}))
    assert "stopcock" in brain.show("Re: Boiler").text
