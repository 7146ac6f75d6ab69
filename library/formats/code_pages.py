"""Guesses a legacy encoding: the one under which the bytes read most like some language.

General detectors misjudge short Western texts, so this one knows each language's letters and
breaks ties in the order of the table.
"""

import re
from collections import Counter
from typing import NamedTuple


class _Script(NamedTuple):
    codecs: str
    alphabets: str  # the frequent letters of each language, beyond ASCII
    other_letter: float  # the worth of any other letter
    handicap: float = 0.0


_WESTERN = "éèêàâçîïôùûëœ äöüß áéíóúñü áàâãçéêíóôõú àèéìòù åäöé æøåé áðéíóúýþæö àçéèíïòóú"
_CENTRAL = "ąćęłńóśźż áčďéěíňřšťúůýž áäčďéíľňóôšťúýž áéíóöőúüű čćđšž ăâîşţ"
_HAN = (
    "的一是不了在人有我他这這个個们們中来來上大为為和国國地到以说說时時要就出会會可也你对對生能而子"
    "那得于於着著下自之年过過发發后後作里裡用道行所然家种種事成方多经經么麼去法学學如都同现現当當没"
    "沒动動面起看定天分还還进進好小部其些主样樣理心她本前开開但因只从從想实實日者意无無力长長把十第"
    "此已使见見两兩三二山水海船王名曰"
)
_KANA = "".join(map(chr, range(0x3041, 0x30FD)))
_HANGUL = "이다는의에을를고가하지한은로그서기도리사나있어자아시들대었인수게니했것라일으해습장"
_SCRIPTS = (
    _Script("cp1252 iso8859_15", _WESTERN, 0.4),
    _Script("cp1250 iso8859_2", _CENTRAL, 0.2, 0.03),
    _Script("cp1254", "çğıöşüâİ", 0.2, 0.03),
    _Script("cp1257", "ąčęėįšųūž āčēģīķļņšūž", 0.2, 0.06),
    _Script("mac_roman cp850", _WESTERN, 0.2, 0.15),
    _Script("cp1251 koi8_r koi8_u cp866 iso8859_5", "оеаинтсрвлкмдпуяі", 0.4),
    _Script("cp1253 iso8859_7", "αοιετνησςυρπκμλάέίό", 0.4, 0.03),
    _Script("cp1255", "יוהלארתבמשנעםד", 0.4, 0.06),
    _Script("cp1256", "اليمونرتبةعدهف", 0.4, 0.03),
    _Script("cp874", "านรอกเงมยลวดทสตะ่้ัีิ", 0.4, 0.06),
    _Script("gb18030 cp950", _HAN, 0.6),
    _Script("cp932 euc_jp", _KANA + _HAN, 0.6, 0.03),
    _Script("cp949", _HANGUL, 0.5, 0.03),
)
_PUNCTUATION = "\u00a0\u00ad«»‘’“”„–—…¡¿°§€£©•\u3000。，、：；！？「」『』《》（）،؟"
_LATIN = "À-ÖØ-öø-ɏ"
_OTHER_SCRIPTS = "\u0370-\u1dff\u3040-\ud7ff\uff61-\uff9f"
_ODDITIES = re.compile(
    rf"[A-Za-z][{_OTHER_SCRIPTS}]|[{_OTHER_SCRIPTS}](?=[A-Za-z])"  # two scripts in a word
    rf"|[{_LATIN}](?=[{_LATIN}]{{3}})"  # a word made of accents
    r"|[a-zß-öø-ÿ][À-ÖØ-Þ]|[а-я][А-Я]|[α-ω][Α-Ω]|[ךםןףץς](?=\w)"  # a letter out of place
    r"|\w[«»“”„¡¿°§€£©•](?=[^\W\d])"  # a sign inside a word
    r"|[\u4e00-\u9fff] (?=[\u4e00-\u9fff])|[\uff61-\uff9f]"  # rare in East Asian text
)
_SAMPLE_STRETCHES = 150


def guess_code_page(data: bytes) -> str:
    # Stretches begin at a word's start, so that no two-byte character is cut in half.
    stretches = re.finditer(rb"(?:\b[A-Za-z]{0,30})?[\x80-\xff][^\n]{0,200}[^\0-/]{0,4000}", data)
    sample = b"\n".join(
        match[0] for _, match in zip(range(_SAMPLE_STRETCHES), stretches, strict=False)
    )
    scores = {
        codec: _score(sample[:8000].decode(codec, "replace"), script) - script.handicap
        for script in _SCRIPTS
        for codec in script.codecs.split()
    }
    return max(scores, key=scores.__getitem__)


def _score(text: str, script: _Script) -> float:
    counts = {char: count for char, count in Counter(text).items() if not char.isascii()}
    worth = max(
        sum(count * _worth(char, alphabet, script) for char, count in counts.items())
        for alphabet in script.alphabets.split()
    )
    return (worth - len(_ODDITIES.findall(text))) / max(1, sum(counts.values()))


def _worth(char: str, alphabet: str, script: _Script) -> float:
    if char in alphabet or char in _PUNCTUATION:
        return 1.0
    if char.lower() in alphabet:
        return 0.8
    if char.isalpha():
        return script.other_letter
    return 0.0 if char.isprintable() and char != "\ufffd" else -2.0
