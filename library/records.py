"""What the four functions return."""

from dataclasses import dataclass

from library.document import Kind


@dataclass(frozen=True)
class Work:
    """One file. `file` is relative to the folder, and chapter 0 is not counted."""

    id: str
    title: str
    file: str
    chapters: int


@dataclass(frozen=True)
class Skipped:
    """A file that was not read, with the cause and the remedy."""

    file: str
    reason: str


@dataclass(frozen=True)
class Listing:
    """Every file of the folder, as a work or as skipped."""

    works: tuple[Work, ...]
    skipped: tuple[Skipped, ...]


@dataclass(frozen=True)
class Chapter:
    """`number` counts through the whole work; the printed number is in `title`."""

    number: int
    title: str
    paragraphs: int


@dataclass(frozen=True)
class Hit:
    """A snippet in the text's own spelling, which starts in `paragraph`.

    A ranked snippet may run on into the next paragraphs, one line for each. `work` is the
    work's id and `title` its title. `line` (text files) and `page` (PDF) locate the paragraph,
    and so does `place` (a sheet and row, a slide, a message, a time). `section` is the headings
    above it, outermost first. `ocr` says that it was read from a picture.
    """

    work: str
    title: str
    file: str
    chapter: int
    chapter_title: str
    paragraph: int
    snippet: str
    line: int | None = None
    page: int | None = None
    section: tuple[str, ...] = ()
    place: str | None = None
    ocr: bool = False


@dataclass(frozen=True)
class Count:
    """How many of a work's paragraphs match."""

    work: str
    title: str
    paragraphs: int


@dataclass(frozen=True)
class Hits:
    """The first hits, how many paragraphs match in all, and the files left unsearched.

    `counts` breaks the total down by work, and is empty when the hits are ranked.
    """

    total: int
    hits: tuple[Hit, ...]
    counts: tuple[Count, ...] = ()
    skipped: tuple[Skipped, ...] = ()


@dataclass(frozen=True)
class Paragraph:
    """A paragraph's number in its chapter, and its text. It is located as a `Hit` is."""

    paragraph: int
    text: str
    line: int | None = None
    page: int | None = None
    section: tuple[str, ...] = ()
    place: str | None = None
    ocr: bool = False
    kind: Kind = "text"


@dataclass(frozen=True)
class Position:
    """Arguments for `read`. `offset` counts characters into a very long paragraph."""

    chapter: int
    start: int
    offset: int = 0


@dataclass(frozen=True)
class Reading:
    """Consecutive paragraphs, and where to go on: `next` is None at the end of the work."""

    work: str
    title: str
    file: str
    chapter: int
    chapter_title: str
    paragraphs: tuple[Paragraph, ...]
    next: Position | None
