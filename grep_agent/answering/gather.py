"""Turn a question's leads into the passages that a model reads."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from grep_agent.answering.case import Case
from grep_agent.answering.companion import companion_of
from grep_agent.answering.extent import in_whole_paragraphs, to_end_of_list, with_whole_table
from grep_agent.answering.finder import Lead, table_of
from grep_agent.evidence.passage import Passage
from grep_agent.evidence.subject import is_set_in
from grep_agent.question.record import Question
from grep_agent.records import Step
from grep_agent.untrusted import for_prompt
from grep_agent.wording import counted
from library.inner import Table


@dataclass(frozen=True)
class Gathered:
    """A passage, its place among the question's passages, and the table that it is a row of.

    One that `is_due` is read at once, whatever the reranker made of it. If it was found as a work
    that another passage names, that one is its `leader`.
    """

    passage: Passage
    place: int
    relevance: float | None
    table: Table | None = None
    is_due: bool = False
    leader: Passage | None = None


def gather(case: Case, question: Question) -> list[Gathered]:
    """Best first. The rows of a small table come together, as the whole table."""
    leads = _leads(case, question)
    if not leads:
        return []
    best, first_by_words = leads[0].hit, case.finder.hits(question.query)[:1]
    companion = companion_of(case.finder, question.query, [lead.hit for lead in leads])
    if companion:  # the two are as relevant as they are together
        leads = [leads[0], Lead(companion, leads[0].relevance), *leads[1:]]
    has_room = question.form == "list" or _stands_out(case, leads)
    gathered: dict[Passage, Gathered] = {}
    for lead in leads:
        book = case.finder.book(lead.hit.work)
        table = table_of(book, lead.hit)
        if table:
            wider = with_whole_table(book, lead.hit, table)
        else:
            wider = to_end_of_list(book, lead.hit)
            if not wider and has_room and not gathered:
                wider = in_whole_paragraphs(book, lead.hit)
        if not (passage := (wider or Passage.of_hit(lead.hit)).without(gathered)):
            continue
        if wider and not passage.grid:  # its table has been gathered, and only its prose is left
            table = None
        is_due = lead.hit in (best, companion, *first_by_words)
        is_led_to = lead.hit == companion and lead.hit.work != best.work
        leader = next(iter(gathered)) if is_led_to else None
        gathered[passage] = Gathered(passage, len(gathered), lead.relevance, table, is_due, leader)
    return list(gathered.values())


def batches(case: Case, gathered: Sequence[Gathered]) -> Iterator[Sequence[Gathered]]:
    """The first may be empty. A passage that the reranker puts far below the best must wait."""
    best = max((g.relevance for g in gathered if g.relevance is not None), default=math.inf)
    left = list(gathered)
    for number, (size, margin, room) in enumerate(case.profile.batches):
        batch: list[Gathered] = []
        for each in left[:size]:
            is_near = each.relevance is None or best - each.relevance <= margin
            fits = not batch or sum(len(g.passage.text.encode()) for g in (*batch, each)) <= room
            if each.is_due or (is_near and fits):
                batch.append(each)
        left = [each for each in left if each not in batch]
        if batch or not number:
            yield batch


def numbered(passages: Sequence[Passage]) -> str:
    return "\n\n".join(
        f"Passage {number}: {for_prompt(passage.label)}\n{for_prompt(passage.text)}"
        for number, passage in enumerate(passages, 1)
    )


def present(case: Case, query: str, batch: Sequence[Gathered], shown: str) -> str:
    """Code's search counts as a tool call, and shows among the steps."""
    noun = "more passage" if batch and batch[0].place else "passage"
    summary = counted(len(batch), noun) if batch else "no hit"
    if case.finder.search:
        return case.inquiry.use(lambda: Step("tool", "search", summary, {"query": query}, shown))
    arguments = {"pattern": query, "ranked": True}
    return case.inquiry.use(lambda: Step("tool", "grep", summary, arguments, shown))


def _leads(case: Case, question: Question) -> list[Lead]:
    leads = case.finder.leads(question.query, question.other_words)
    leads = [lead for lead in leads if is_set_in(question.query, lead.hit.title)] or leads
    if question.query == question.text:
        return leads
    # A translation may have bent a name, so the best hit for the words as typed stays in play.
    chapters = {(lead.hit.work, lead.hit.chapter) for lead in leads}
    typed = [h for h in case.finder.hits(question.text)[:1] if (h.work, h.chapter) not in chapters]
    last = case.profile.batches[0].size
    return [*leads[:last], *map(Lead, typed), *leads[last:]]


def _stands_out(case: Case, leads: Sequence[Lead]) -> bool:
    """Whether the reranker leaves the best passage no rival in the first batch."""
    best, *others = (lead.relevance for lead in leads)
    rival = max((each for each in others if each is not None), default=-math.inf)
    return best is not None and best - rival > case.profile.batches[0].margin
