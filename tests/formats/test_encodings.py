import pytest

from tests.formats.samples import texts

ENCODINGS = {
    "Le cœur de l’île était déjà froid.": "cp1252 mac_roman",
    "Un café.": "latin-1",
    "Où est le cœur du maître ?": "iso8859_15",
    "À Noël, il ira à Besançon.": "latin-1",
    "Die Größe der Tür überrascht.": "latin-1",
    "¿Dónde está el niño?": "latin-1",
    "A lição não é fácil.": "latin-1",
    "Båten lå ved øya.": "latin-1",
    "It’s the keeper’s lamp — “old” but £5.": "cp1252",
    "Žlutá loď připlula včera večer k břehu.": "cp1250 iso8859_2",
    "Łódź płynęła wzdłuż brzegu, aż zapadła ciemność.": "cp1250 iso8859_2",
    "Az őr későn gyújtotta meg a fényt, mert fűtött.": "cp1250",
    "Işık söndü ve bekçi aşağı indi.": "cp1254",
    "Смотритель зажёг лампу на маяке.": "cp1251 koi8_r cp866 iso8859_5",
    "Привет, мир.": "cp1251 koi8_r",
    "Доглядач запалив світло, і її човен повернувся.": "cp1251 koi8_u",
    "Ο φύλακας άναψε το φως του φάρου.": "cp1253",
    "השומר הדליק את האור במגדלור.": "cp1255",
    "أشعل الحارس المصباح في المنارة.": "cp1256",
    "ผู้ดูแลจุดตะเกียงบนประภาคาร": "cp874",
    "守塔人点亮了海边的灯，船就回来了。": "gb18030",
    "船长名叫林远。": "gb18030",
    "守塔人點亮了海邊的燈，船就回來了。": "big5 gb18030",
    "灯台守は夜になるとランプをつけた。": "shift_jis euc_jp iso2022_jp",
    "등대지기는 밤이 되면 불을 켰다.": "cp949",
}
UNICODE = ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "utf-32-be"]


@pytest.mark.parametrize(
    ("text", "encoding"),
    [(text, name) for text, names in ENCODINGS.items() for name in names.split()],
)
def test_one_sentence_is_enough_to_tell_a_legacy_encoding(load, text, encoding):
    assert texts(load(text.encode(encoding))) == [text]


@pytest.mark.parametrize("encoding", UNICODE)
def test_unicode_is_read_with_or_without_a_byte_order_mark(load, encoding):
    for text in ENCODINGS:
        assert texts(load(f"{text}\n".encode(encoding))) == [text]


@pytest.mark.parametrize("text", ["Print it with ~{~a~} here.", "Use a+AGE-b or C++."])
def test_ascii_is_not_taken_for_an_escaped_encoding(load, text):
    assert texts(load(text)) == [text]


def test_utf8_cut_inside_a_character_is_still_utf8(load):
    assert texts(load("Маяк погас".encode()[:-1]))[0].startswith("Маяк пога")


@pytest.mark.parametrize(("declared", "real"), [("iso-8859-1", "utf-8"), ("utf-8", "cp1252")])
def test_a_wrongly_declared_encoding_is_ignored(load, declared, real):
    page = f'<meta charset="{declared}"><p>Le cœur de l’été.</p>'
    assert texts(load(page.encode(real), "page.html")) == ["Le cœur de l’été."]


@pytest.mark.parametrize("end", ["\n", "\r\n", "\r", "\r\r\n", "\x85", "\u2028"])
def test_any_line_end_gives_the_same_paragraphs_and_lines(load, end):
    blocks = load(end.join(["The lamp was", "lit.", "", "Night fell."])).chapters[0].blocks
    assert [(b.text, b.line) for b in blocks] == [("The lamp was lit.", 1), ("Night fell.", 4)]
