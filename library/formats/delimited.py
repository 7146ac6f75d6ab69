"""Reads CSV and TSV, with whichever separator and quotes give the most even rows."""

import csv
import re
from collections import Counter
from collections.abc import Iterator
from itertools import chain, islice
from pathlib import Path

from library.chapters import Paragraph
from library.errors import UnreadableFileError
from library.formats import limits
from library.formats.encoding import decode
from library.formats.grid import Row
from library.formats.sheet import sheet_paragraphs

_SEPARATORS = "\t;|,"  # the least likely to occur by chance wins a tie
_DECLARED = re.compile(r'"?sep=([^\w\n"])"?\W*?(?=\n)', re.I)
_SAMPLE_CHARS, _MIN_SAMPLE_LINES = 65_536, 10
_END = "\0"  # decoded text never holds one


def read(path: Path) -> tuple[str, list[Paragraph]]:
    text = decode(path.read_bytes())
    limits.check_lines(text)
    csv.field_size_limit(max(csv.field_size_limit(), len(text) + 2))
    if declared := _DECLARED.match(text):
        separator, text = declared[1], text[declared.end() :]
    else:
        separator = _separator(_sample(text))
    return "", sheet_paragraphs(_rows(text, separator))


def _sample(text: str) -> str:
    """Several rows, even where the first ones are huge."""
    lines = islice(re.finditer("\n", text), _MIN_SAMPLE_LINES)
    return text[: max(_SAMPLE_CHARS, *(line.end() for line in lines), 0)]


def _separator(sample: str) -> str:
    lines = [line for line in sample.splitlines(keepends=True) if line.strip()]

    def evenness(separator: str) -> int:
        rows = list(_split(iter(lines), separator, _quote(sample, separator)))
        widths = Counter(len(row) for row in rows if len(row) > 1)
        if len(rows) > 1 and len(rows[0]) == 1 and widths.total() * 2 < len(rows):
            return 0
        return max(widths.values(), default=0)

    best = max(_SEPARATORS, key=evenness)
    return best if evenness(best) else "\x1f"


def _quote(sample: str, separator: str) -> str:
    """Apostrophes are quotes only where they enclose whole cells, and more than `"` does."""
    edge = re.escape(separator)

    def enclosed(quote: str) -> int:
        return len(
            re.findall(rf"(?:^|{edge}){quote}[^{quote}\n]*{quote}(?=$|{edge})", sample, re.M)
        )

    return "'" if enclosed("'") > enclosed('"') + 1 else '"'


def _split(lines: Iterator[str], separator: str, quote: str) -> "csv._reader":  # type: ignore[name-defined]
    return csv.reader(lines, delimiter=separator, quotechar=quote, skipinitialspace=True)


def _rows(text: str, separator: str) -> Iterator[Row]:
    lines = map(re.Match.group, re.finditer(r".*\n|.+", text))
    reader = _split(chain(lines, [_END]), separator, _quote(_sample(text), separator))
    line = 1
    for cells in reader:
        if cells == [_END]:
            return
        if cells and cells[-1].endswith(_END):
            raise UnreadableFileError(
                f"A quotation mark opens on line {line} and never closes; close or remove it."
            )
        yield Row(cells, line=line)
        line = reader.line_num + 1
