"""Collects a page's paragraphs from its parser's events."""

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass

from library.chapters import Paragraph
from library.document import MAX_SECTION_DEPTH
from library.formats import limits
from library.formats.boxes import Box, BoxRow, box_paragraphs
from library.formats.html.looks import Look, Rules, look_of, rules_of
from library.formats.html.phrases import Closer, Phrases
from library.formats.inline import code_paragraphs
from library.formats.lines import LineJoiner, one_line
from library.formats.numerals import numeral
from library.formats.text import split_paragraphs

LINE = "data-grep-agent-line"  # an attribute: the line of the file that the markup was made from

_HEADINGS = {f"h{level}": level for level in range(1, 7)}
_BLOCKS = {
    *_HEADINGS,
    *("address", "article", "aside", "blockquote", "body", "caption", "center", "dd", "details"),
    *("div", "dl", "dt", "fieldset", "figcaption", "figure", "footer", "form", "header", "hr"),
    *("legend", "li", "main", "nav", "ol", "option", "p", "pre", "section", "summary", "table"),
    *("td", "th", "thead", "tr", "ul"),
}
_BREAK = "\0"  # decoded text never holds one
_TWO_BREAKS = re.compile(rf"{_BREAK}\s*{_BREAK}")  # how old pages end a paragraph
_CODE_SIGNS = re.compile(r"[{}=<>$\\/#]|\w[(_]\w|\(\)| --?[a-z]|^\s*[a-z_-]+:( \S+)?$")
_MAX_SPAN = 1000
_MAX_HEADING_ITEM_CHARS = 80

_Attributes = Mapping[str, str]


@dataclass
class _List:
    first: str  # how its first number is written: "1", "a", "I"; "" for bullets
    number: int


class Page:
    """`linked` gives the rules of a style sheet that the page links to."""

    def __init__(
        self, joiner: LineJoiner | None = None, linked: Callable[[str], Rules] = lambda _: {}
    ) -> None:
        self.title = ""
        self.paragraphs: list[Paragraph] = []
        self.anchors: dict[str, int] = {}  # the paragraph that each id leads to
        self._joiner = joiner or LineJoiner("", keep_hyphens=True)
        self._linked = linked
        self._rules: Rules = {}
        self._phrases = Phrases()
        self._open: list[tuple[str, Closer | None]] = []
        self._hidden_depth = self._struck_depth = 0
        self._unread: list[str] = []
        # Where the text is; the tags that change these put them back as they end.
        self._into = self.paragraphs
        self._rows: list[BoxRow] | None = None
        self._list: _List | None = None
        self._items_above: tuple[str, ...] = ()
        self._level = self._item_start = 0
        self._in_item = self._in_quote = self._in_nav = self._in_head = False
        self._in_pre = self._is_code = False
        self._marker = self._caption = ""
        self._line: int | None = None

    def start(self, tag: str, attributes: _Attributes) -> None:
        if len(self._open) >= limits.MAX_HTML_NESTING:
            raise limits.too_deep(limits.MAX_HTML_NESTING)
        self._open.append((tag, None if self._hidden_depth else self._enter(tag, attributes)))

    def end(self, _: str) -> None:
        depth = len(self._open)
        tag, close = self._open.pop()
        if self._hidden_depth:
            if depth == self._hidden_depth:
                self._end_hidden(tag)
            return
        if tag in _BLOCKS:
            self._end_paragraph()
        if close:
            close()
        if depth == self._struck_depth:
            self._struck_depth = 0
        if tag[0] == "m" and self._open:
            self._phrases.end_child(self._open[-1][0])

    def data(self, text: str) -> None:
        if self._hidden_depth:
            self._unread.append(text)
        elif not self._struck_depth:
            self._phrases.pieces.append(text)

    def close(self) -> None:
        while self._open:
            self.end("")
        self._end_paragraph()

    def _enter(self, tag: str, attributes: _Attributes) -> Closer | None:
        look = look_of(tag, attributes, self._rules)
        if tag in _BLOCKS and look != "hidden":
            self._end_paragraph()
        if attributes:
            if anchor := attributes.get("id") or attributes.get("name"):
                self.anchors.setdefault(anchor, len(self.paragraphs))
            self._line = _number(attributes, LINE, 0) or self._line
        if look == "hidden":
            self._hidden_depth = len(self._open) + 1
            return None
        if look == "struck":
            self._struck_depth = self._struck_depth or len(self._open) + 1
        if tag in _BLOCKS:
            return self._enter_block(tag, attributes, look)
        if tag == "br":
            self._phrases.pieces.append("\n" if self._in_pre else _BREAK)
        elif tag == "code":
            self._is_code = self._in_pre
        elif tag == "link" and attributes.get("rel") == "stylesheet":
            self._rules |= self._linked(attributes.get("href", ""))
        is_plain = self._in_pre or (tag == "a" and self._level and not look)
        return None if is_plain else self._phrases.open(tag, attributes, look)

    def _end_hidden(self, tag: str) -> None:
        text, self._unread, self._hidden_depth = "".join(self._unread), [], 0
        if tag == "style":
            self._rules |= rules_of(text)
        elif tag == "title" and not self.title and not self.paragraphs:
            self.title = text

    def _enter_block(self, tag: str, attributes: _Attributes, look: Look) -> Closer | None:
        if tag == "p":
            self._level = 0  # a heading that was left open ends here
        elif tag in _HEADINGS:
            self._level = _HEADINGS[tag]
            return lambda: setattr(self, "_level", 0)
        elif tag in ("ol", "ul"):
            is_numbered = tag == "ol" and look != "bare" and not self._in_nav
            first = (look or attributes.get("type") or "1") if is_numbered else ""
            return self._enter_list(_List(first, _number(attributes, "start", 1)))
        elif tag == "li":
            return self._enter_item(attributes)
        elif tag in ("dd", "blockquote"):
            return self._setting(_in_quote=True)
        elif tag == "nav":
            return self._setting(_in_nav=True)
        elif tag == "pre":
            return self._setting(_in_pre=True, _is_code=False)
        elif tag == "table":
            return self._enter_table()
        elif self._rows is not None:
            return self._enter_table_part(tag, attributes, self._rows)
        return None

    def _setting(self, **state: object) -> Closer:
        before = {name: getattr(self, name) for name in state}
        vars(self).update(state)
        return lambda: vars(self).update(before)

    def _enter_list(self, opened: _List) -> Closer:
        start, above = len(self._into), self._items_above
        # A short item heads the list inside it, as "4. Termination" does.
        if self._in_item and start == self._item_start + 1:
            last = self._into[-1].text
            above += (last,) if len(last) <= _MAX_HEADING_ITEM_CHARS else ()
        restore = self._setting(_list=opened, _items_above=above[-MAX_SECTION_DEPTH:])

        def close() -> None:
            restore()
            # A numbered line that stands alone, such as "3. Debtors", may well be a heading.
            if opened.first and len(self._into) == start + 1 and not self._in_item:
                self._into[-1] = self._into[-1]._replace(kind="text", indented=self._in_quote)

        return close

    def _enter_item(self, attributes: _Attributes) -> Closer:
        restore = self._setting(_in_item=True, _item_start=len(self._into))
        if self._list and self._list.first:
            number = _number(attributes, "value", self._list.number)
            self._marker += f"{numeral(number, self._list.first)}. "
            self._list.number = number + 1

        def close() -> None:
            restore()
            self._marker = ""

        return close

    def _enter_table(self) -> Closer:
        rows: list[BoxRow] = []
        restore = self._setting(_rows=rows, _in_head=False, _caption="", _marker="")

        def close() -> None:
            self._into += box_paragraphs(rows, self._caption)
            restore()

        return close

    def _enter_table_part(
        self, tag: str, attributes: _Attributes, rows: list[BoxRow]
    ) -> Closer | None:
        if tag == "thead":
            return self._setting(_in_head=True)
        if tag == "caption":
            start = len(self._into)
            return lambda: setattr(self, "_caption", " ".join(p.text for p in self._into[start:]))
        if tag == "tr" or (tag in ("td", "th") and not rows):
            rows.append(BoxRow([], line=self._line))
        if tag not in ("td", "th"):
            return None
        across, down = (min(_number(attributes, n, 1), _MAX_SPAN) for n in ("colspan", "rowspan"))
        box = Box([], across or 1, down or 1, self._in_head or tag == "th")
        rows[-1].boxes.append(box)
        return self._setting(_into=box.paragraphs)

    def _end_paragraph(self) -> None:
        if not self._phrases.pieces:
            return
        text = self._phrases.take()
        if self._in_pre:
            self._into += self._preformatted(text)
        elif not text.isspace():
            for stretch in [text] if self._level else _TWO_BREAKS.split(text):
                self._add(stretch)
        limits.check(len(self._into), limits.MAX_LINES, "paragraphs")

    def _add(self, source: str) -> None:
        if lines := [line for part in source.split(_BREAK) if (line := self._joined(part))]:
            lines[0], self._marker = self._marker + lines[0], ""
            first_break = len(lines[0]) if len(lines) > 1 else 0
            if self._line and not first_break and "\n" in (source := source.strip()):
                # In a file that was typed, the end of a line may be the end of a title.
                first_break = len(one_line(source.partition("\n")[0]))
            layout = (first_break, 1, self._in_item or self._in_quote, self._level)
            paragraph = Paragraph(" ".join(lines), self._line, None, *layout)
            if self._in_item:
                paragraph = paragraph._replace(kind="item", section=self._items_above)
            self._into.append(paragraph)

    def _preformatted(self, text: str) -> list[Paragraph]:
        """Books set verse and letters this way too."""
        lines = [line for line in text.split("\n", 50)[:50] if line.strip()]
        if self._is_code or sum(bool(_CODE_SIGNS.search(line)) for line in lines) * 3 > len(lines):
            return code_paragraphs(text, self._line)
        return [paragraph._replace(line=self._line) for paragraph in split_paragraphs(text)]

    def _joined(self, source: str) -> str:
        lines = [stripped for line in source.split("\n") if (stripped := line.strip())]
        return self._joiner.join(lines) if lines else ""


def _number(attributes: _Attributes, name: str, default: int) -> int:
    value = attributes.get(name, "").strip()
    return int(value) if value.isdecimal() and len(value) < 10 else default
