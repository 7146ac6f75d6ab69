"""Questions about the library or a whole chapter, for a model too small to pick the tools.

They are recognised in English and French. Any other question takes the ordinary path.
"""

import re

import library
from grep_agent import prompts
from grep_agent.evidence.passage import Passage
from grep_agent.evidence.reply import declines
from grep_agent.languages.numbers import all_in_digits
from grep_agent.loop import Inquiry
from grep_agent.model.protocol import Call
from grep_agent.records import Citation, Finding, Step
from grep_agent.strategies.judge import Judge
from grep_agent.strategies.leads import Leads, names_work
from grep_agent.strategies.reading import do_task, read_passages
from grep_agent.tools.toolbox import counted
from grep_agent.untrusted import for_prompt
from library import Work
from library.fold import fold
from library.language import words
from library.sentences import as_hit, runs_of
from library.shelf import scan

_WORKS = (
    r"(?:books?|novels?|works?|texts?|documents?|files?|stories|"
    r"livres?|romans?|oeuvres?|textes?|ouvrages?|fichiers?)"
)
_ON_SHELF = (
    r"(?:\s+(?:are|is|do|does|i|you|we|have|there|here|in|the|this|my|library|folder|available|total|"
    r"y|a-t-il|ai-je|sont|compte|contient|dans|la|le|ma|mon|ce|cette|bibliotheque|dossier|en|tout))*\W*$"
)
_COUNT_WORKS = re.compile(rf"^(?:how many|combien (?:y a-t-il )?d[e']) ?{_WORKS}{_ON_SHELF}")
_LIST_WORKS = re.compile(
    rf"^(?:which|what|list|liste|quel(?:le)?s)(?: all| the| les| sont| are)* {_WORKS}{_ON_SHELF}"
)
_COUNT_CHAPTERS = re.compile(r"^(?:how many|combien (?:y a-t-il )?de) (?:chapters|chapitres)\b")
_MENTIONS = re.compile(
    rf"^(?:in |dans )?(?:which|what|quel(?:le)?s?|(?P<count>how many|combien d[e'])) ?{_WORKS} "
    r"(?:mentions?|talks? about|speaks? of|refers? to|mentionnen?t?|parlen?t?|evoquen?t?|citen?t?)"
    r"(?:-t-on|-ils?|-elles?)? (?P<subject>.+?)\W*$"
)
_ARTICLES = re.compile(r"^(?:(?:the|an?|des?|du|les?|la|une?) |[dl]')+")
_SUMMARY = re.compile(
    r"\b(?:summar\w*|sum up|resum\w*|what happens in|que se passe-t-il dans|de quoi parle|"
    r"what is(?=.* about\W*$))"
)
_CHAPTER = re.compile(
    r"(?:chapter|chapitre) (\d+)|(\d+)(?:st|nd|rd|th|er|eme|e) (?:chapter|chapitre)"
)
_PROSE = re.compile(
    r"\b(?:why|pourquoi|warum|por que|perche|почему|"
    r"explain|expliquez?|describe|decri(?:s|vez))\b|为什么|"
    r"\bhow (?:does|did|do|can|could)\b(?!.*\b(?:feel|call|name))|\bwhat happen|\bque se passe|"
    r"\bcomment\b(?!.*(?:appel|nomm|intitul|qualif|design|baptis|\best\b|\bsont\b|\betai))"
)
_SUMMARY_PASSAGES = 8
_SHORT_WORK_BYTES = 30_000
_CITED_WORKS = 12


def wants_prose(question: str) -> bool:
    return bool(_PROSE.search(fold(question)))


def answer(inquiry: Inquiry) -> Finding | None:
    """None if the question is an ordinary one."""
    asked = fold(inquiry.question).strip()
    if _COUNT_WORKS.search(asked) or _LIST_WORKS.search(asked):
        inquiry.use(lambda: inquiry.tools.run(Call("list_works", {})))
        titles = [work.title for work in inquiry.tools.works()]
        return Finding(
            "answered", str(len(titles)) if _COUNT_WORKS.search(asked) else "; ".join(titles)
        )
    if match := _MENTIONS.search(asked):
        return _mentions(
            inquiry, _ARTICLES.sub("", match["subject"]), is_count=bool(match["count"])
        )
    if not _SUMMARY.search(asked) and not _COUNT_CHAPTERS.search(asked):
        return None
    work = _work_meant(inquiry)
    chapter = _CHAPTER.search(fold(all_in_digits(inquiry.question, 0)))
    wants_summary = _SUMMARY.search(asked) and (chapter or (work and _is_only_about(asked, work)))
    if not wants_summary and not _COUNT_CHAPTERS.search(asked):
        return None
    if not work:
        return _declined(inquiry, "name the work in the question, or with --work")
    if wants_summary:
        return _summary(inquiry, work, int(chapter[1] or chapter[2]) if chapter else None)
    inquiry.use(lambda: inquiry.tools.run(Call("list_chapters", {"work": work.id})))
    return Finding("answered", str(work.chapters))


def _is_only_about(asked: str, work: Work) -> bool:
    """As opposed to "summarise the quarrel in X"."""
    rest = set(words(re.sub(_WORKS, "", _SUMMARY.sub("", asked)))) - set(words(work.title))
    return all(len(word) <= 3 or word in ("this", "about", "cette") for word in rest)


def _declined(inquiry: Inquiry, advice: str) -> Finding:
    inquiry.note(Step("check", "refused", advice))
    return Finding("declined")


def _work_meant(inquiry: Inquiry) -> Work | None:
    works = inquiry.tools.works()
    asked = set(words(inquiry.question))
    named = [work for work in works if len(works) == 1 or names_work(inquiry.question, work.title)]
    return max(named, key=lambda work: len(asked & set(words(work.title))), default=None)


def _mentions(inquiry: Inquiry, subject: str, *, is_count: bool) -> Finding:
    """Every work that has the words, as asked or as the texts' language spells them."""
    tools = inquiry.tools
    spellings = [subject.strip("\"' ")]
    if (leads := Leads(inquiry, [1])).language and (match := _MENTIONS.search(fold(leads.query))):
        spellings.append(_ARTICLES.sub("", match["subject"]).strip("\"' "))
    elif leads.language:
        task = prompts.translation_task(leads.language)
        reply = do_task(inquiry, task, for_prompt(subject), max_tokens=20)
        spellings.append(_ARTICLES.sub("", fold(reply.text)).strip("\"'.? "))
    stems = (re.escape(each.removesuffix("s")) for each in dict.fromkeys(spellings) if each)
    pattern = "|".join(rf"\b{stem}s?\b" if stem.isascii() else stem for stem in stems)
    inquiry.use(lambda: tools.run(Call("grep", {"pattern": pattern})))
    counts = library.grep(tools.shelf, pattern, works=tools.scope, limit=0).counts
    most_first = sorted(counts, key=lambda count: -count.paragraphs)
    citations = tuple(
        Citation(
            h.work, h.title, h.file, h.chapter, h.paragraph, h.snippet, h.line, h.page, h.title
        )
        for count in most_first[:_CITED_WORKS]
        for h in library.grep(tools.shelf, pattern, works=[count.work], limit=1).hits
    )
    if not counts:
        return Finding("declined")
    text = str(len(counts)) if is_count else "; ".join(count.title for count in most_first)
    return Finding("answered", text, citations)


def _summary(inquiry: Inquiry, work: Work, chapter: int | None) -> Finding:
    """From passages spread over the chapter: all of a long one would take a CPU many minutes."""
    tools = inquiry.tools
    book = scan(tools.shelf).find(work.id)
    if chapter is not None and not 1 <= chapter <= work.chapters:
        return _declined(inquiry, f"{work.title} has chapters 1 to {work.chapters}")
    if chapter is None and len(book.folded) > _SHORT_WORK_BYTES:
        return _declined(inquiry, "that work is too long to summarise; name a chapter")
    chapters = [chapter] if chapter else range(1, work.chapters + 1)
    passages = [Passage.of_hit(as_hit(book, run)) for n in chapters for run in runs_of(book, n)]
    if len(passages) > _SUMMARY_PASSAGES:
        step = (len(passages) - 1) / (_SUMMARY_PASSAGES - 1)
        passages = [passages[round(number * step)] for number in range(_SUMMARY_PASSAGES)]
    arguments: dict[str, object] = {"work": work.id}
    arguments |= {"chapter": chapter} if chapter else {}
    summary = f"{work.title}, {counted(len(passages), 'passage')}"
    shown = inquiry.use(
        lambda: Step("tool", "read", summary, arguments, for_prompt(tools.show(passages)))
    )
    is_french = re.search("resum|que se passe|de quoi|chapitre", fold(inquiry.question))
    # Left to itself, the model summarises in the language of its instructions.
    reply = read_passages(inquiry, prompts.SUMMARISE, shown, prompts.IN_FRENCH if is_french else "")
    judge = Judge(inquiry, inquiry.question, is_foreign=True)
    accepted = None if declines(reply.text) else judge.ground(reply, is_prose=True)
    if not accepted:
        return Finding("unsupported")
    return Finding("answered", accepted.claim.answer, accepted.claim.citations)
