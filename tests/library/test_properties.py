import contextlib
import tempfile
from pathlib import Path

from hypothesis import given
from hypothesis import strategies as st

from library import PatternError, Shelf, grep, read
from library.fold import fold, unfold_span

words = st.text("abcdeÉéèœÆßﬁçЖё語", min_size=3, max_size=8)
paragraphs = st.lists(words, min_size=2, max_size=90).map(lambda each: " ".join(each) + ".")
chapters = st.lists(st.lists(paragraphs, min_size=1, max_size=3), min_size=2, max_size=3)


@contextlib.contextmanager
def shelf_of(content):
    with tempfile.TemporaryDirectory() as folder:
        text = "".join(
            f"## Part {n}\n\n" + "\n\n".join(each) + "\n\n" for n, each in enumerate(content)
        )
        Path(folder, "book.md").write_text(text, encoding="utf-8")
        yield Shelf(folder)


@given(st.text())
def test_folding_keeps_the_lines(text):
    assert fold(text).count("\n") == text.count("\n")


@given(paragraphs)
def test_folding_ignores_case_and_is_final(text):
    assert fold(text.upper()) == fold(text) == fold(fold(text))


@given(paragraphs, words, paragraphs)
def test_a_folded_span_leads_back_to_its_text(before, word, after):
    text = f"{before} {word} {after}"
    start = len(fold(before)) + 1
    assert text[slice(*unfold_span(text, start, start + len(fold(word))))] == word


@given(chapters, st.data())
def test_grep_gives_exactly_the_paragraphs_that_hold_a_word(content, data):
    word = data.draw(st.sampled_from(content[-1][-1].rstrip(".").split()))
    expected = [
        (chapter, paragraph)
        for chapter, each in enumerate(content, 1)
        for paragraph, text in enumerate(each, 1)
        if fold(word) in fold(text)
    ]
    with shelf_of(content) as shelf:
        for pattern in (word, f"(?:{word})", f"{word}.?"):
            hits = grep(shelf, pattern).hits
            assert [(hit.chapter, hit.paragraph) for hit in hits] == expected
            assert all(hit.snippet in content[hit.chapter - 1][hit.paragraph - 1] for hit in hits)


@given(chapters)
def test_each_line_of_a_ranked_snippet_is_where_the_hit_says(content):
    with shelf_of(content) as shelf:
        hits = grep(shelf, content[0][0][:40], ranked=True).hits
    for hit in hits:
        assert len(hit.snippet) <= 600
        for number, line in enumerate(hit.snippet.split("\n"), hit.paragraph):
            assert line in content[hit.chapter - 1][number - 1]


@given(chapters, st.integers(20, 900))
def test_following_read_gives_the_whole_work_once(content, max_chars):
    pieces = []
    with shelf_of(content) as shelf:
        reading = read(shelf, "book", 1, max_chars=max_chars)
        while True:
            assert sum(len(each.text) for each in reading.paragraphs) <= max_chars
            pieces += [each.text for each in reading.paragraphs]
            if not (at := reading.next):
                break
            reading = read(
                shelf, "book", at.chapter, at.start, offset=at.offset, max_chars=max_chars
            )
    assert "".join(pieces) == "".join(map("".join, content))


@given(st.text(r"aé_ œ()[]{}\|?*+^$-,2P<>:", max_size=12))
def test_any_pattern_gives_hits_or_a_clear_error(pattern):
    with shelf_of([["a é."], ["œ 2."]]) as shelf, contextlib.suppress(PatternError):
        assert grep(shelf, pattern).total <= 2
