import pytest

import library
from library import PatternError, grep


@pytest.fixture
def finds(tmp_path):
    def run(text, pattern, **options):
        (tmp_path / "one").mkdir(exist_ok=True)
        (tmp_path / "one/text.txt").write_text(text, encoding="utf-8")
        return [hit.snippet for hit in grep(tmp_path / "one", pattern, **options).hits]

    return run


@pytest.mark.parametrize(
    ("text", "pattern"),
    [
        ("L’Île", "l'ile"),
        ("une ile", "ÎLE"),
        ("le cœur", "coeur"),
        ("le coeur", "cœur"),
        ("ﬁnance", "finance"),
        ("fi\u00adnan\u200bce", "finance"),
        ("cafe\u0301 noir", "café noir"),
        ("le _Nautilus_ plonge", "le nautilus plonge"),
        ("10\u202f000\u00a0km", "10 000 km"),
        ("Straße", "STRASSE"),
        ("Ёлка", "елка"),
        ("ΟΔΥΣΣΕΎΣ", "οδυσσευς"),
        ("İstanbul ılık", "istanbul ilik"),
        ("كَتَبَ", "كتب"),
        ("שָׁלוֹם", "שלום"),
        ("ＡＢＣ１２", "abc12"),
        ("孫悟空來了", "悟空"),
        ("un sousmarin", "sous-marin"),
        ("Été, hiver", r"ete\W+hiver"),
        ("Été chaud", r"^\S+ CHAUD$"),
        ("un été", r"[éè]t[à-ÿ]\b"),
        ("un cœur", r"c[œ]ur"),
        ("un cœur", r"cœ+ur"),
        ("un été", r"\u00e9t\xe9"),
        ("gris", r"gr(?P<Vowel>i|e)s"),
        ("color", r"colou?r"),
        ("un chat", r"chien|chat"),
        ("attends… va", r"attends… \p{L}+"),
        ("a (b) c", r"a \(b\)"),
        ("un chat", r"(?x) un \s chat"),
    ],
)
def test_a_pattern_finds_the_text_in_its_own_spelling(finds, text, pattern):
    assert finds(text, pattern) == [text]


@pytest.mark.parametrize(
    ("text", "pattern"),
    [
        ("abc", r"a\Wc"),
        ("a c", r"a\Sc"),
        ("été", r"[^é]t"),
        ("мир", "mir"),
        ("がき", "かき"),
        ("각", "가"),
    ],
)
def test_folding_does_not_make_other_things_match(finds, text, pattern):
    assert finds(text, pattern) == []


def test_a_hit_has_its_location(texts):
    (hit,) = grep(texts, "tapin").hits
    assert (hit.work, hit.file, hit.chapter, hit.paragraph, hit.line) == (
        "voyage",
        "voyage.txt",
        2,
        2,
        11,
    )


def test_a_phrase_crosses_a_line_break_but_not_a_paragraph(texts):
    assert grep(texts, "le sous-marin y dormait").total == 1
    assert grep(texts, r"frigate\.\s+a reward").total == 0


def test_the_total_counts_paragraphs_beyond_the_limit(tmp_path):
    (tmp_path / "many.txt").write_text("".join(f"Echo, echo {n}.\n\n" for n in range(700)))
    found = grep(tmp_path, "echo", limit=2, works=["many"])
    assert (found.total, [hit.paragraph for hit in found.hits]) == (700, [1, 2])


def test_works_limit_the_search(texts):
    assert [count.work for count in grep(texts, "la").counts] == ["jardin", "voyage"]
    assert {hit.work for hit in grep(texts, "la", works=["JARD"]).hits} == {"jardin"}


def test_a_long_paragraph_gives_a_short_snippet_around_the_match(finds):
    (snippet,) = finds("œuf ﬁn " * 900 + "Aiguille " + "paille " * 900, "aiguille")
    assert "ﬁn Aiguille paille" in snippet
    assert len(snippet) <= 240


def test_a_heading_is_found_when_its_chapter_has_no_other_hit(tmp_path):
    (tmp_path / "faq.md").write_text("# Shipping\n\nTwo days.\n\n# Refunds\n\nThirty days.\n")
    (hit,) = grep(tmp_path, "refund", works=["faq"]).hits
    assert (hit.chapter, hit.paragraph, hit.snippet) == (2, 1, "Refunds")


@pytest.mark.parametrize(
    ("pattern", "cause"),
    [
        ("(un", "not a valid"),
        ("a\\", "not a valid"),
        (" ", "empty"),
        ("((a{99}){99}){99}", "repeats"),
        ("a" * 5000, "shorten"),
    ],
)
def test_a_bad_pattern_gets_its_cause(texts, pattern, cause):
    with pytest.raises(PatternError, match=cause):
        grep(texts, pattern)


def test_a_runaway_pattern_is_stopped(finds, monkeypatch):
    monkeypatch.setattr(library.match, "PATTERN_TIME_S", 0.05)
    with pytest.raises(PatternError, match="too long"):
        finds("a" * 80 + "!", "(a|aa)+$")


def test_ranked_grep_puts_the_rare_words_first(finds):
    filler = "".join(
        f"The captain walked on deck for hour number {n}, and he said nothing.\n\n"
        for n in range(60)
    )
    text = f"{filler}The captain's telescopes came from Jena.\n\n{filler}"
    snippets = finds(text, "Where did the captain get his telescope?", ranked=True)
    assert "Jena" in snippets[0]
    assert max(map(len, snippets)) <= 600


def test_a_ranked_snippet_runs_on_to_the_reply_in_a_dialogue(finds):
    (snippet,) = finds("-- Et le chien, son nom ?\n\n-- Médor.", "nom du chien", ranked=True)
    assert snippet.split("\n") == ["-- Et le chien, son nom ?", "-- Médor."]


@pytest.mark.parametrize(
    ("filler", "needle", "question"),
    [
        ("今天天氣很好，大家都在山上走路。", "那根金箍棒重一萬三千五百斤。", "金箍棒有多重？"),
        ("วันนี้อากาศดีมากทุกคนเดินเล่น", "ช้างเผือกชื่อก้านกล้วย", "ช้างเผือกชื่ออะไร"),
        (
            "Сегодня хорошая погода в городе.",
            "Крепостью командовал Миронов.",
            "Кто командует в крепости?",
        ),
    ],
)
def test_ranked_grep_works_in_other_scripts(finds, filler, needle, question):
    text = "\n\n".join([filler] * 90 + [needle] + [filler] * 90)
    assert needle in finds(text, question, ranked=True)[0]


def test_ranked_grep_finds_nothing_for_words_that_are_absent(texts):
    assert grep(texts, "zeppelin xylophone", ranked=True).total == 0
