"""Each slide is a chapter under its title, and is the place of its paragraphs."""

from library.chapters import Paragraph


def slide_paragraphs(
    number: int, title: str, body: list[Paragraph], notes: list[Paragraph], *, is_hidden: bool
) -> list[Paragraph]:
    place = f"slide {number}" + " (hidden)" * is_hidden
    # A slide's title is often its main statement, so it stays in the text too.
    heading = Paragraph(title or f"Slide {number}", level=1, printed=False, place=place)
    shown = [Paragraph(title, kind="heading"), *body] if title else body
    placed = [
        *(paragraph._replace(place=place, level=0) for paragraph in shown),
        *(paragraph._replace(place=f"{place}, notes", level=0) for paragraph in notes),
    ]
    return [heading, *placed] if placed else []
