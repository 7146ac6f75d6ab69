"""Say what a work, a section or the library is about, from its outline and chosen passages.

All of a long text would take a CPU many minutes, so the answer says how much was read.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import TypeVar

from grep_agent import prompts
from grep_agent.answering.case import Candidate, Case, Outcome
from grep_agent.answering.gather import numbered
from grep_agent.answering.overview import work_meant
from grep_agent.answering.verify import Verifier
from grep_agent.evidence.passage import Passage
from grep_agent.evidence.subject import own_words
from grep_agent.languages.numbers import spelled_in_digits
from grep_agent.languages.words import language
from grep_agent.question.record import Question
from grep_agent.records import Step
from grep_agent.untrusted import for_prompt
from grep_agent.wording import counted
from library.inner import Book, split

_PASSAGES = 6
_PASSAGE_CHARS = 450
_OUTLINE_NAMES = 16
_NAME_CHARS = 60
_REPLY_TOKENS = 130
_Item = TypeVar("_Item")


@dataclass(frozen=True)
class Subject:
    """Some paragraphs of each of some works, and the titles or headings among them."""

    name: str
    stretches: Sequence[tuple[Book, range]]
    outline: Sequence[str]


def subject_of(case: Case, question: Question) -> Subject | None:
    """None for a topic, as in "summarise the quarrel", which is then looked up."""
    text = spelled_in_digits(" ".join(question.parts) or question.text, question.languages, 0)
    wanted = own_words(text)
    in_folder = [
        b for b in case.finder.books if set(own_words(b.file.rpartition("/")[0])) & {*wanted}
    ]
    book = work_meant(case, question.text)
    if not book and len(in_folder) > 1 and len(wanted) <= 2:
        return _works(" ".join(wanted), in_folder)
    if not book and (not wanted or question.parts == ("everything",)):
        return _works("the library", case.finder.books)
    likeliest = (case.finder.book(hit.work) for hit in case.finder.hits(text)[:3])
    for each in [book] if book else likeliest:
        rest = own_words(text, f"{each.outline.title} {each.file}")
        if part := _part(each, rest, is_named=bool(book)):
            return part
        if len(rest) <= 1 and (book or len(rest) < len(wanted)):  # as "paper" or "novel" is left
            return _stretch(each, each.outline.title, _body(each))
    return None


def summarise(case: Case, question: Question, subject: Subject) -> Outcome:
    each = max(_PASSAGES // len(subject.stretches), 1)
    chosen = _spread(subject.stretches, _PASSAGES)
    passages = [passage for stretch in chosen for passage in _passages(*stretch, each)]
    if not passages:
        return None
    outline = "; ".join(name[:_NAME_CHARS] for name in _spread(subject.outline, _OUTLINE_NAMES))
    shown = for_prompt(f"Outline: {outline}\n\n" if outline else "") + numbered(passages)
    summary = f"{subject.name}, {counted(len(passages), 'passage')}"
    case.inquiry.use(lambda: Step("tool", "read", summary, {}, shown))
    # Left to itself, the model summarises in the language of its instructions.
    spoken = language(question.language).name
    task = prompts.framed(for_prompt(question.text), shown)
    task += prompts.IN_LANGUAGE.format(language=spoken) if spoken else ""
    reply = case.inquiry.do_task(prompts.SUMMARISE, task, _REPLY_TOKENS)
    verifier = Verifier(case, replace(question, query=""))
    outcome = verifier.verify(reply, dict(enumerate(passages, 1)), [outline])
    if not isinstance(outcome, Candidate):
        return outcome
    read = sum(len(passage.text.encode()) for passage in passages)
    whole = sum(b.folded_starts[s.stop] - b.folded_starts[s.start] for b, s in subject.stretches)
    share = f"{min(read / whole, 1):.0%}" if read * 100 >= whole else "under 1%"
    return outcome.noting(f"From {counted(len(passages), 'passage')}: {share} of {subject.name}.")


def _works(name: str, books: Sequence[Book]) -> Subject:
    return Subject(name, [(book, _body(book)) for book in books], [b.outline.title for b in books])


def _body(book: Book) -> range:
    """Without the front matter, unless that is all."""
    starts = book.outline.chapter_starts
    return range(starts[1], starts[-1]) or range(starts[-1])


def _part(book: Book, wanted: Sequence[str], *, is_named: bool) -> Subject | None:
    """The section whose heading has the words, or else the chapter of that number."""
    numbers = [int(digits) for word in wanted if (digits := "".join(filter(str.isdecimal, word)))]
    for _, section in book.sections() if wanted and not numbers else ():
        for heading in section:
            shared = len(set(own_words(heading)) & set(wanted))
            if shared and shared >= len(wanted) - 1 and shared * 2 >= len(own_words(heading)):
                runs = [run for run, other in book.sections() if heading in other]
                return _stretch(book, heading, range(runs[0].start, runs[-1].stop))
    if is_named and len(numbers) == 1 and 1 <= numbers[0] <= book.chapter_count:
        name = f"{book.outline.title}, chapter {numbers[0]}"
        return _stretch(book, name, book.indexes(numbers[0]))
    return None


def _stretch(book: Book, name: str, indexes: range) -> Subject:
    headings = (s[-1] for run, s in book.sections() if s and run.start in indexes)
    return Subject(name, [(book, indexes)], list(dict.fromkeys(headings)))


def _passages(book: Book, indexes: range, count: int) -> list[Passage]:
    """One from the start of each of `count` equal shares, in whole sentences."""
    starts = sorted({indexes[len(indexes) * n // count] for n in range(count)}) if indexes else []
    passages = []
    for start, stop in zip(starts, [*starts[1:], indexes.stop], strict=False):
        # The outline has the headings, and a heading alone is a poor quotation.
        start = next((n for n in range(start, stop) if book.kind(n) != "heading"), start)
        lines: list[str] = []
        for index in range(start, min(stop, book.indexes(book.chapter_of(start)).stop)):
            room = _PASSAGE_CHARS - sum(map(len, lines))
            if room < _PASSAGE_CHARS // 4 or (lines and book.kind(index) == "heading"):
                break
            sentences = split(book.text(index)[: room * 3])
            lines.append("".join(text for offset, text in sentences if offset < room).strip())
        passages.append(Passage.of_hit(book.hit(start, "\n".join(lines))))
    return passages


def _spread(items: Sequence[_Item], count: int) -> list[_Item]:
    return [items[n] for n in sorted({len(items) * n // count for n in range(count)}) if items]
