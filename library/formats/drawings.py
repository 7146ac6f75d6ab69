"""The text in Microsoft Office's charts and diagrams, which lie in parts of their own."""

from contextlib import suppress
from itertools import chain

from library.chapters import Paragraph
from library.formats.archive import Archive, Element, text_of
from library.formats.grid import Row, table_paragraphs
from library.formats.office import Relation, attributes, number, tag_of
from library.formats.prose import styled
from library.formats.workbook.shown import shown


def drawing(graphic: Element, archive: Archive, related: dict[str, Relation]) -> list[Paragraph]:
    """`graphic` is a `chart` element, or a diagram's `relIds`."""
    ids = attributes(graphic)
    relation = related.get(ids.get("id") or ids.get("dm", ""))
    if not relation or relation.target not in archive:
        return []
    root = archive.xml(relation.target)
    if tag_of(graphic) == "chart":
        return _chart(root)
    return [item for text in root.iter("{*}p") for item in styled(text_of(text), marker="")]


def _chart(root: Element) -> list[Paragraph]:
    """A table, with a row for each category and a column for each series."""
    title = "".join(t.text or "" for t in root.iterfind("{*}chart/{*}title//{*}t"))
    series = list(root.iter("{*}ser"))
    if not series:
        return styled(title)
    columns = [_points(series[0], "cat", "xVal"), *(_points(s, "val", "yVal") for s in series)]
    names = ["", *(text_of(each.find("{*}tx//{*}v")) for each in series)]
    places = sorted({place for column in columns for place in column})
    rows = (Row([column.get(place, "") for column in columns]) for place in places)
    table = table_paragraphs(chain([Row(names, is_header=True)], rows), caption=title)
    return [*styled(title), *table]


def _points(series: Element, *tags: str) -> dict[int, str]:
    points: dict[int, str] = {}
    for values in (child for child in series if tag_of(child) in tags):
        code = values.findtext(".//{*}formatCode")
        for point in values.iter("{*}pt"):
            text = text_of(point)
            with suppress(ValueError):
                text = shown(float(text), code) if code else text
            points.setdefault(number(point.get("idx"), 0), text)
    return points
