"""The words that headings are made of, in lower case and without accents."""

import re
import unicodedata

_ACCENTS = re.compile("[\u0300-\u036f]")


def plain(text: str) -> str:
    return _ACCENTS.sub("", unicodedata.normalize("NFD", text.lower()))


def _words(text: str) -> frozenset[str]:
    return frozenset(map(plain, text.split()))


def _pattern(text: str) -> re.Pattern[str]:
    return re.compile("|".join(map(plain, text.split())))


CHAPTER_WORDS = _words("""
    chapter chap chapitre kapitel capitel capítulo capítol capitolo capitolul caput hoofdstuk
    kapittel kapitola rozdział poglavlje poglavje fejezet luku bölüm chương bab ĉapitro kafli
    глава розділ раздзел поглавље κεφάλαιο κεφάλαιον الفصل فصل פרק अध्याय บทที่
    letter lettre brief carta lettera письмо scene szene escena scena cena auftritt явление сцена
    canto chant gesang песнь stave
""")

PART_WORDS = _words("""
    part partie parte teil theil deel del osa część část часть частина μέρος book livre libro livro
    liber buch boek księga kniha книга volume vol tome tomo band том épisode
    act acte acto atto akt aufzug действие акт
""")

# Numbered things that are not divisions of the text.
CAPTION_WORDS = _words("""
    figure fig table tableau tabelle tabla plate planche illustration image abbildung figura
    page p seite página note footnote no nº n° рис рисунок таблица
""")

FIRST_WORDS = _pattern(r"""
    one first un une premi[eè]re? erste[srn]? eins primer[oa]? prim[oa] primeir[oa] uno eerste een
    första første pierwsz[ya] první перв(ая|ое|ый) перш(ий|а) ensimmäinen első birinci
""")

# Matched at the start of a word, so that one stem covers cardinals, ordinals and compounds.
NUMBER_STEMS = _pattern(r"""
    one$ first two$ second three third four five fift six seven eight nine nint ten(th)?$ eleven
    twel thirt twent fort(y|ie) hundred last$
    une?$ unième premi prélim deux trois quat cinq sept huit neu[fv] dix onz douz treiz quinz seiz
    vingt trent quarant soixant cent dernier
    erste eins$ \w+und(zw|dr|vi|fü|se|si|ac|ne) zw[eaö] dr[ei][it] vier fünf sech sieb acht neun
    zehn elf hundert letzte
    prim uno$ dos$ tres$ segund ter[cz] cuart cuatro cinco quint seis sext siete ocho octav nueve
    noven nono déc diez undéc duodéc vigés últim due$ tre$ quart sest sett ottav
    eerste een$ twee derde vijf zes zeven negen tien twaalf
    först først andra$ ande?n tredje fjärde fjerde femte sjätte sjette
    pierwsz drug trzec czwart piąt szóst siódm ósm dziewiąt dziesiąt \w+nast[ya]$ dwudziest
    první druh třetí čtvrt pát[áý] šest ensimm toinen kolmas neljäs viides \w+[iıu]nc[iıu]$
    \w+[aeo]dik$ első
    перв перш втор друг[иа] трет четв пят шест седьм восьм девят десят \w+дцат сорок последн
    πρώτ δεύτερ τρίτ τέταρτ πέμπτ έκτ έβδομ όγδο ένατ δέκατ
    ال(أول|ثاني|ثالث|رابع|خامس|سادس|سابع|ثامن|تاسع|عاشر|حادي|عشرون) ראשון שני שלישי [א-ת]{1,2}$
""")
NUMBER_LINKS = _words("the and et y e")

_PROLOGUES_AND_EPILOGUES = re.compile(
    r"(the |l['’])?((pro|epi)log(ue|o)?|(про|эпи)лог|楔子|序章|终章|終章|尾声)\s*($|[.:—–-])"
)

# Headings of the pages around a book's text.
_APPARATUS = re.compile(
    r"\W*((table of |brief )?contents|table( des? \w+)?|sommaire|inhalt(sverzeichnis)?|indice"
    r"|содержание|оглавление|目录|目錄|目次|cover|couverture|(half.?)?title.?page|page de titre"
    r"|copyright( page)?|uncopyright|colophon|imprint|the end|fin|ende)\W*$"
)


def is_prologue_or_epilogue(text: str) -> bool:
    return len(text) <= 80 and bool(_PROLOGUES_AND_EPILOGUES.match(plain(text)))


def is_apparatus(text: str) -> bool:
    return len(text) <= 80 and bool(_APPARATUS.match(plain(text)))
