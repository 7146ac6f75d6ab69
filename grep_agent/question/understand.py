"""Find a question's language, its form, and the words with which to search."""

from collections.abc import Sequence
from dataclasses import replace

from grep_agent import prompts
from grep_agent.languages.words import language
from grep_agent.loop import Inquiry
from grep_agent.question.plan import plan
from grep_agent.question.record import Question
from grep_agent.untrusted import for_prompt, from_prompt
from library.inner import Book, language_of, words

_SAMPLE_CHARS = 2000
_SAMPLED_WORKS = 20
_REWORD_TOKENS = 20


def understand(inquiry: Inquiry, text: str, likely: Sequence[Book], *, is_led: bool) -> Question:
    """`likely` are the works where the answer may be. A free model plans and translates alone."""
    asked = language_of(text)
    written, is_unknown = _language_of_texts(text, likely)
    # A short question fools any detector, so the texts' own words have the last say.
    foreign = written if is_unknown and written != asked else None
    question = Question(text, text, asked if is_unknown else written or asked, foreign)
    if not is_led:
        return question
    form, parts = plan(inquiry, text)
    return replace(question, form=form, parts=parts)


def in_texts_language(inquiry: Inquiry, question: Question) -> Question:
    """With its `query` translated, if the texts are in another language."""
    if not question.foreign or question.form == "open":
        return question
    return replace(question, query=translated(inquiry, question.text, question.foreign))


def in_other_words(inquiry: Inquiry, question: Question) -> Question:
    reply = inquiry.do_task(prompts.REWORD, for_prompt(question.query), _REWORD_TOKENS)
    return replace(question, other_words=" ".join(words(from_prompt(reply.text))))


def translated(inquiry: Inquiry, text: str, code: str) -> str:
    task = prompts.translation_task(language(code).name or f'the language with the code "{code}"')
    reply = inquiry.do_task(task, for_prompt(text), 40 + len(text) // 2)
    translation = from_prompt(reply.text).partition("\n")[0]
    return translation if words(translation) else text


def _language_of_texts(text: str, likely: Sequence[Book]) -> tuple[str | None, bool]:
    """The likeliest work's language, and whether it lacks many of the question's words.

    Only prose tells: names, numbers and code pass for any language.
    """
    if not likely:
        return None, True
    book = min(likely[:_SAMPLED_WORKS], key=lambda each: len(_unknown(text, each)))
    indexes = range(book.outline.chapter_starts[-1])
    sample = ""
    for index in (*indexes[len(indexes) // 2 :][:40], *indexes[: len(indexes) // 2][-40:]):
        if len(sample) < _SAMPLE_CHARS and book.kind(index) in ("text", "item"):
            sample += f"{book.text(index)[:_SAMPLE_CHARS]} "
    return language_of(sample), len(_unknown(text, book)) * 3 > len(words(text))


def _unknown(text: str, book: Book) -> list[str]:
    return [word for word in words(text) if f" {word} ".encode() not in book.folded]
