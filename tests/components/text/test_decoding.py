import subprocess
import sys
import unicodedata

import pytest
from hypothesis import given
from hypothesis import strategies as st

from brain_components.errors import UnreadableError
from brain_components.text.decoding import decode, decode_with_guess

FRENCH = "# Café\n\nLa crème brûlée coûte 4 € — c’est déjà ça.\n"


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252"])
@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
def test_a_note_reads_the_same_however_it_was_saved(encoding, line_end):
    assert decode(FRENCH.replace("\n", line_end).encode(encoding)) == FRENCH


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        ("Завтра нужно купить молоко и хлеб, а потом позвонить в банк насчёт новой карты.", "cp1251"),
        ("来年の予算を見直す。会議は月曜日の午前中に行われる予定です。", "cp932"),
        ("Jutro muszę kupić mleko i chleb, a potem zadzwonić do banku w sprawie złożonego wniosku.", "cp1250"),
        ("Größe und Maße: 5 m², 20 °C, naïve façade, São João", "cp1252"),
    ],
)
def test_legacy_encodings_are_told_apart(text, encoding):
    assert decode(text.encode(encoding)) == text


@pytest.mark.parametrize("text", ["a ~{ab~} b", "BMW service", '<meta charset="koi8-r"> é', "%PDF- starts a PDF"])
def test_utf8_is_never_taken_for_something_else(text):
    assert decode_with_guess(text.encode()) == (text, None)


def test_reading_utf8_does_not_load_the_detector():
    script = "import sys, brain_components.text.decoding as d; d.decode(b'\\xc3\\xa9'); print('chardet' in sys.modules)"
    assert subprocess.check_output([sys.executable, "-c", script], text=True).strip() == "False"


def test_decomposed_accents_are_composed():
    assert decode(unicodedata.normalize("NFD", FRENCH).encode()) == FRENCH


@pytest.mark.parametrize(
    ("data", "kind"),
    [(b"\x89PNG\r\n\x1a\n" + bytes(range(256)) * 8, "PNG"), (b"%PDF-1.4\n1 0 obj\n", "PDF")],
    ids=["png", "pdf"],
)
def test_a_binary_file_is_refused_with_its_kind(data, kind):
    with pytest.raises(UnreadableError, match=f"not a text file but a {kind}"):
        decode(data)


@given(st.binary(max_size=200))
def test_any_bytes_give_clean_text_or_a_clear_refusal(data):
    try:
        text = decode(data)
    except UnreadableError:
        return
    assert not set(text.encode()) & {0, 13}
