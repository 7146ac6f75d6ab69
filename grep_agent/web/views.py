"""Hits, steps and answers, as the page draws them."""

from collections.abc import Iterable
from typing import Any

from grep_agent import wording
from grep_agent.records import Answer, Citation, Claim, Step
from grep_agent.table.cells import claim_of, headline, kind_of
from grep_agent.web.places import address
from library import Hit, PatternError
from library.inner import WORD, function_words, matches_in, words

Json = dict[str, Any]
Spans = Iterable[tuple[int, int]]
_STEP_NAMES = {
    "asking": "Took up the earlier question",
    "step": "Asked a part",
    "found": "Found",
    "read": "Read",
    "refused": "Refused a reply",
    "weigh": "Checked the answer",
    "reply": "Could not use a reply",
    "rival": "Looked for another answer",
    "calculate": "Worked out",
    "query": "Queried a table",
    "query_table": "Queried a table",
    "list_works": "Listed the works",
    "list_chapters": "Listed the chapters",
}


def pieces(text: str, spans: Spans = ()) -> list[str]:
    """Plain and highlighted text by turns. Offsets would not do: JavaScript counts otherwise."""
    cuts = [0]
    for start, end in sorted(spans):
        if len(cuts) > 1 and not text[cuts[-1] : start].strip():
            cuts[-1] = max(cuts[-1], end)
        else:
            cuts += [start, end]
    return [text[start:end] for start, end in zip(cuts, [*cuts[1:], None], strict=True)]


def hit(found: Hit, query: str, ranked: bool = True, fixed: bool = False) -> Json:
    """The reader highlights an exact match alone, and the whole of a ranked passage."""
    try:
        spans = matches_in(found.snippet, query, ranked, fixed)
    except (PatternError, TimeoutError):
        spans = []
    marked = found.snippet[slice(*spans[0])] if spans and not ranked else found.snippet
    is_heading = found.paragraph == 1 and found.snippet == found.chapter_title
    return _source(found, pieces(found.snippet, spans), "" if is_heading else marked)


def step(taken: Step) -> Json:
    sought = taken.arguments.get("pattern") or taken.arguments.get("query")
    if taken.name in ("grep", "search") and sought:
        name = f"Searched for “{sought}”"
    else:
        name = _STEP_NAMES.get(taken.name) or wording.describe_step(taken)
    return {"name": name, "summary": taken.summary, "restates": taken.name == "asking"}


def answer(given: Answer) -> Json:
    kind = kind_of(given)
    claim = claim_of(given)
    is_missing = kind in ("not_found", "unsure")
    return {
        "kind": kind,
        "headline": headline(given),
        "why": given.error or (None if given.answer else wording.outcome(given)[1]),
        "claim": claim and _claim(claim, given.question),
        "rival": given.rival and _claim(given.rival, given.question),
        "calculation": given.calculation,
        "confidence": given.confidence,
        "note": given.note,
        "nearest": [hit(found, given.question) for found in given.nearest],
        "skipped": len(given.skipped) if is_missing else 0,
        "seconds": round(given.usage.seconds),
    }


def _claim(claim: Claim, question: str) -> Json:
    telling = set(words(claim.answer)) - function_words(f"{question} {claim.answer}")
    telling = telling - set(words(question)) or telling

    def source(citation: Citation) -> Json:
        found = WORD.finditer(citation.quote)
        spans = [word.span() for word in found if telling.intersection(words(word[0]))]
        return _source(citation, pieces(citation.quote, spans), citation.quote)

    sources = map(source, wording.in_reading_order(claim.citations))
    return {"text": wording.with_marks(claim), "sources": list(sources)}


def _source(located: Citation | Hit, text: list[str], marked: str) -> Json:
    page = f"page {located.page}" if located.page else None
    line = f"line {located.line}" if located.line else None
    place = [page or located.place or line, "OCR" if located.ocr else None]
    return {
        "text": text,
        "headings": list(dict.fromkeys([located.title, *located.section])),
        "file": located.file,
        "place": ", ".join(filter(None, place)),
        "address": address(located, marked),
    }
