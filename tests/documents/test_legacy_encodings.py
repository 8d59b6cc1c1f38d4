import pytest

from brain_components.text.decoding import decode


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
        ("cp1252", "Größe: 5 m², 20 €, Ærø, São João, mañana"),
        ("cp1252", "A crème caramel at a café in Málaga"),
        ("cp1252", "Þórður á Íslandi, það er gott"),
        ("cp1252", "Perché è così? La città è più bella, però ½ vuota."),
        ("cp1252", "The 1º floor is 20 m² at ±5 µm, naïve “Zoë” said—twice."),
    ],
)
def test_a_short_note_in_an_old_code_page(encoding, text):
    assert decode(text.encode(encoding)) == text
