import pytest

from brain_components.converters.html_converter import HtmlConverter
from brain_components.text.decoding import decode, decode_with_guess
from tests.documents.making import document


@pytest.mark.parametrize(
    ("encoding", "text"),
    [
        ("cp1250", "Příští týden máme schůzku v Brně, přijďte včas."),
        ("cp1250", "Zażółć gęślą jaźń, spotkanie w piątek o trzeciej."),
        ("iso8859_2", "Proszę wziąć książkę, spotkanie się odbędzie w środę."),
        ("cp1254", "Toplantı cuma günü başlayacak, lütfen geç kalmayın. Teşekkürler."),
        ("cp1257", "Rytoj važiuosime į Klaipėdą, paskui grįšime į Šiaulius."),
        ("mac_roman", "Grüße aus München, schöne Tage."),
        ("cp850", "Déjà vu à Noël, crème brûlée et café."),
        ("cp866", "Встреча в пятницу в три часа, обсудим бюджет на следующий год."),
        ("cp1251", "Купить молоко и хлеб."),
        ("cp932", "来年の予算を見直す。"),
        ("gbk", "明天下午三点开会，讨论明年的预算。"),
        ("cp1250", "Přihlášení"),
        ("cp1250", "Kurs: hiszpański"),
        ("cp1254", "Parola değiştir"),
        ("cp1252", "Alþingi samþykkti það"),
        ("cp1252", "Le cœur de l’œnologue"),
        ("cp1255", "לקנות חלב ולחם"),
        ("cp1255", "# פגישה\n\nמחר בשעה 10:30 עם דני, Zoom"),
        ("cp1255", "מה עם זה?"),
        ("cp1256", "اجتماع يوم الخميس"),
        ("cp1253", "Αγορά ψωμιού αύριο"),
        ("iso8859_7", "Άδεια τον Ιούλιο"),
        ("koi8_r", "Позвонить маме"),
        ("cp1251", "СРОЧНО: оплатить счёт"),
        ("cp1251", "Зустріч у середу"),
        ("cp874", "ประชุมวันศุกร์"),
        ("cp949", "내일 오후 회의"),
        ("euc_jp", "明日は休みです"),
        ("big5", "明天下午開會"),
        ("gbk", "记得买牛奶"),
        ("cp1252", "Þú ert þá á öö"),
        ("cp1252", "Größe: 5 m², 20 €, Ærø, São João, mañana"),
        ("cp1252", "Þórður á Íslandi, það er gott"),
        ("cp1252", "The 1º floor is 20 m² at ±5 µm, naïve “Zoë” said—twice."),
    ],
    ids=lambda value: ascii(value[-20:]),
)
def test_a_short_note_in_an_old_code_page(encoding, text):
    assert decode(text.encode(encoding)) == text


@pytest.mark.parametrize(
    ("encoding", "text"),
    [
        ("cp1255", "The boiler is serviced in May.\n" * 3000 + "להתקשר לטכנאי"),
        ("cp1252", "Çà et là, à 5 °C ±½°, ÉTÉ"),
        ("cp1252", "Prices: £££, ×××, §§ 3–4"),
        ("cp1252", "A crème caramel at a café in Málaga"),
        ("cp1252", "Perché è così? La città è più bella, però ½ vuota."),
        ("cp1252", "name,price\nCafé,£3\n"),
        ("cp1252", "It’s fine"),
    ],
    ids=lambda value: ascii(value[-20:]),
)
def test_a_note_with_little_evidence_is_read_right_or_marked_as_a_guess(encoding, text):
    decoded = decode_with_guess(text.encode(encoding))
    assert decoded.text == text or decoded.guessed_encoding


@pytest.mark.parametrize("text", ["Купить молоко", "לקנות חלב", "明天下午开会", "crème brûlée"])
def test_utf8_with_a_stray_byte_is_marked_as_a_guess(text):
    assert decode_with_guess(text.encode() + b"\x85" + text.encode()).guessed_encoding


def test_an_index_run_names_each_guess_once(notes, index, notices):
    short = "It is £3 for the tea".encode("cp1252")
    index(notes({"a.md": short, "b.csv": short, "c.html": short, "sure.md": "It is £3"}))
    (notice,) = notices
    assert all(word in notice for word in ("a.md", "b.csv", "c.html", "UTF-8")) and "sure.md" not in notice
    index(notes({"sure.md": short}))
    assert "sure.md" in notices[1] and "a.md" not in notices[1]


@pytest.mark.parametrize(
    ("label", "encoding"), [("windows-1252", "cp1252"), ("iso-8859-1", "cp1252"), ("koi8-r", "utf-8")]
)
def test_a_web_page_is_read_as_it_declares_unless_it_was_saved_again_as_utf8(label, encoding):
    read = document(HtmlConverter(), f'<meta charset="{label}"><p>It’s £3'.encode(encoding), "a.html")
    assert read.content == "It’s £3" and "guessed_encoding" not in read.meta
