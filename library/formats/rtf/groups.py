"""Follows RTF's groups: where each one's text belongs, and how it is set."""

import codecs
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass, field

from library.chapters import Paragraph
from library.formats import inline, limits
from library.formats.prose import PAGE_FIELD, field_address, symbol
from library.formats.rtf.story import Story
from library.formats.rtf.tokens import Token, unescaped

_SIGNS = {
    **{"line": "\n", "tab": "\t", "~": "\u00a0", "-": "\u00ad", "_": "-", "bullet": "•"},
    **{"emdash": "—", "endash": "–", "lquote": "‘", "rquote": "’", "ldblquote": "“"},
    **{"rdblquote": "”", "emspace": " ", "enspace": " ", "nestcell": " | "},
}
_REMOVING = ("v", "strike", "striked", "deleted")
_OF_TEXT = {*_REMOVING, "b", "super", "sub", "up", "dn", "f"}
_OF_PARAGRAPH = {"s", "outlinelevel", "intbl"}
_ENDS = {"par", "\n", "\r", "sect", "page", "nestrow"}
_OF_TABLE = {"cell", "row", "trowd", "trhdr", "cellx", "clmrg", "clvmrg"}
_UNREAD = {"pict", "colortbl", "objdata", "nonshppict", "nonesttables", "sp", "shprslt", "xe", "tc"}
_MARGINS = {f"{margin}{pages}" for margin in ("header", "footer") for pages in ("", *"lrf")}
_STORIES = {
    *("footnote", "shptxt", "listtext", "pntext", "fldinst", "title"),
    *("info", "fonttbl", "stylesheet", *_MARGINS),
}
_CHARSETS = {
    **{2: 42, 77: 10000, 128: 932, 129: 949, 134: 936, 136: 950, 161: 1253, 162: 1254},
    **{163: 1258, 177: 1255, 178: 1256, 186: 1257, 204: 1251, 222: 874, 238: 1250},
}
_MAX_DEPTH = 2000


@dataclass
class _Group:
    story: Story | None  # None where the text is not read
    settings: dict[str, int] = field(default_factory=dict)
    within: str = ""  # the word that opened the story
    opened: str = ""  # the word that gives this very group its meaning
    start: int = 0  # how many pieces the story had by then
    instruction: str = ""  # a field's


class Reader:
    def __init__(self) -> None:
        self.title = ""
        self.body = Story()
        self.margins: dict[str, list[Paragraph]] = {"header": [], "footer": []}
        self._groups = [_Group(self.body)]
        self._code_page = 1252
        self._font_pages: dict[int, int] = {}
        self._styles: dict[int, str] = {}
        self._stand_ins = 0  # what old readers show for the last \u, and is yet to be skipped

    def read(self, tokens: Iterable[Token]) -> None:
        is_optional = False
        for token in tokens:
            group = self._groups[-1]
            if isinstance(token, bytes):
                if group.story:
                    self._add_bytes(token, group)
                continue
            word, number = token
            self._stand_ins = 0
            if word == "{":
                self._open(group)
            elif word == "}":
                self._close()
                if len(self._groups) == 1:
                    return
            elif word in _UNREAD or (is_optional and word not in (*_STORIES, "shpinst")):
                group.story = None
            elif group.story:
                self._obey(word, number, group, group.story)
            is_optional = word == "*"
        raise EOFError("The last group never closes.")

    def _open(self, outer: _Group) -> None:
        if len(self._groups) > _MAX_DEPTH:
            raise limits.too_deep(_MAX_DEPTH)
        self._groups.append(_Group(outer.story, dict(outer.settings), outer.within))

    def _obey(self, word: str, number: int | None, group: _Group, story: Story) -> None:
        settings, value = group.settings, 1 if number is None else number
        if word in _OF_TEXT or word in _OF_PARAGRAPH or word in ("uc", "ftnalt"):
            settings[word] = value
        elif word == "u":
            self._add(chr(value % 0x10000), group)
            self._stand_ins = settings.get("uc", 1)
        elif word in _SIGNS:
            self._add(_SIGNS[word], group)
        elif word in _ENDS or word in _OF_TABLE:
            self._end(word, value, settings, story)
        elif word in ("plain", "pard", "nosupersub"):
            reset = {"plain": _OF_TEXT, "pard": _OF_PARAGRAPH}.get(word, {"super", "sub"})
            group.settings = {key: kept for key, kept in settings.items() if key not in reset}
        elif word in _STORIES:
            group.story, group.opened, group.within = Story(), word, word
        elif word == "field":
            group.opened, group.start = word, len(story.pieces)
        elif word == "ansicpg":
            self._code_page = value
        elif word == "fcharset" and value in _CHARSETS:
            self._font_pages[settings.get("f", 0)] = _CHARSETS[value]

    def _end(self, word: str, number: int, settings: dict[str, int], story: Story) -> None:
        style = self._styles.get(settings.get("s", 0), "")
        if word == "cell":
            story.end_paragraph(settings | {"intbl": 1}, style)
        if word in _OF_TABLE:
            story.table_word(word, number)
        elif not settings.get("deleted"):
            story.end_paragraph(settings, style)

    def _add_bytes(self, source: bytes, group: _Group) -> None:
        text = unescaped(source)
        text, self._stand_ins = text[self._stand_ins :], max(self._stand_ins - len(text), 0)
        page = self._font_pages.get(group.settings.get("f", 0), self._code_page)
        if group.within == "stylesheet":
            self._styles.setdefault(group.settings.get("s", 0), text.decode("latin-1").strip("; "))
        elif page == _CHARSETS[2]:
            self._add("".join(symbol("Symbol", f"{code:x}") for code in text), group)
        elif text:
            # Word processors escape what is not ASCII. Scripts and editors write it as UTF-8.
            is_typed = not source.isascii() and "\ufffd" not in text.decode(errors="replace")
            self._add(text.decode("utf-8" if is_typed else _codec(page), "replace"), group)

    def _add(self, text: str, group: _Group) -> None:
        settings, story = group.settings, group.story
        if not story or any(map(settings.get, _REMOVING)):
            return
        story.is_bold &= bool(settings.get("b")) or text.isspace()
        if "\udc00" <= text[:1] <= "\udfff" and story.pieces:  # the second half of a character
            text = (
                (story.pieces.pop() + text)
                .encode("utf-16", "surrogatepass")
                .decode("utf-16", "replace")
            )
        elif settings.get("super") or settings.get("up"):
            text = inline.up(text)
        elif settings.get("sub") or settings.get("dn"):
            text = inline.down(text)
        story.pieces.append(text)

    def _close(self) -> None:
        group = self._groups.pop()
        outer, word, story = self._groups[-1], group.opened, group.story
        if not word or not story or not outer.story:
            return
        if word == "field":
            words = "".join(story.pieces[group.start :])
            linked = inline.linked(words, field_address(group.instruction))
            story.pieces[group.start :] = [] if PAGE_FIELD.match(group.instruction) else [linked]
            return
        paragraphs = story.finish()
        text = " ".join(paragraph.text for paragraph in paragraphs)
        if word == "footnote" and not any(map(outer.settings.get, _REMOVING)):
            is_endnote = "ftnalt" in group.settings
            outer.story.pieces.append(outer.story.notes.call(paragraphs, is_endnote=is_endnote))
        elif word in ("listtext", "pntext"):
            is_number = any(map(str.isalnum, text)) and text != "o"
            outer.story.marker = text if is_number else ""
        elif word == "fldinst":
            outer.instruction = text
        elif word == "shptxt":
            outer.story.aside += paragraphs
        elif word == "title":
            self.title = text
        elif word in _MARGINS:
            self.margins[word[:6]] += paragraphs


def _codec(page: int) -> str:
    with suppress(LookupError):
        return codecs.lookup("mac-roman" if page == _CHARSETS[77] else f"cp{page}").name
    return "cp1252"
