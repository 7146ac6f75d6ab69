"""The tools as the study describes them, for the baseline: no ranking, paging, sections or sums."""

from collections.abc import Callable, Sequence
from typing import Annotated

import library
from grep_agent.evidence.passage import Passage
from grep_agent.tools import finding, listing, reading
from grep_agent.tools.desk import Desk, Result
from grep_agent.tools.listing import Work
from grep_agent.tools.search import Search
from grep_agent.tools.toolbox import Toolbox
from grep_agent.wording import counted

_HITS = 20
_PARAGRAPHS = 30


class StudyToolbox(Toolbox):
    """Give it no question, as the study's passages have no ids."""

    def _definitions(self, search: Search | None) -> Sequence[Callable[..., Result]]:
        four: list[Callable[..., Result]] = [listing.list_works, listing.list_chapters, grep, read]
        return [*four, finding.search_tool(search)] if search else four


def grep(
    desk: Desk, pattern: Annotated[str, "A word, a phrase or a regular expression."]
) -> Result:
    """Find text in every work, ignoring case and accents."""
    found = library.grep(desk.shelf, pattern, works=desk.select(), limit=_HITS)
    summary = f"{counted(found.total, 'hit')} in {counted(len(found.counts), 'work')}"
    head = desk.tell(summary, [f"{count.title}: {count.paragraphs}" for count in found.counts[:40]])
    passages = (
        Passage.of_texts(book, [(book.indexes(hit.chapter)[hit.paragraph - 1], hit.snippet)])
        for hit in found.hits
        for book in [desk.find(hit.work)]
    )
    rest = f"Only the first {_HITS} hits are shown." if found.total > _HITS else ""
    return Result(summary, f"{head.text}\n\n{desk.show(passages)}\n\n{rest}".strip())


def read(
    desk: Desk,
    work: Work,
    chapter: Annotated[int, "Its number, as in ch. 2."],
    start: Annotated[int, "The first paragraph, as in §5."] = 1,
    offset: Annotated[int, "Characters to skip in that paragraph."] = 0,
) -> Result:
    """Read up to 30 paragraphs of a chapter."""
    book = desk.find(work)
    wanted = range(reading.place_of(desk, book, chapter, start), book.indexes(chapter).stop)
    return reading.read_range(desk, book, wanted, offset, _PARAGRAPHS)
