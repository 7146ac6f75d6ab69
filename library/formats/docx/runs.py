"""The text of one of Word's paragraphs."""

from collections.abc import Callable

from library.formats import inline
from library.formats.archive import Element
from library.formats.docx.styles import Properties, Styles, own_properties
from library.formats.equations import equation
from library.formats.office import Relation, attribute, attributes, tag_of
from library.formats.prose import PAGE_FIELD, field_address, symbol

# Properties, text that tracked changes remove, a drawing's second copy, and reading aids.
UNREAD = {"pPr", "rPr", "tblPr", "tcPr", "sdtPr", "del", "moveFrom", "Fallback", "rt"}
_SIGNS = {
    **{"tab": "\t", "ptab": "\t", "br": "\n", "cr": "\n"},
    **{"noBreakHyphen": "-", "softHyphen": "\u00ad"},
}


class Runs:
    """`call_note` gives the mark for a reference to a note."""

    def __init__(
        self, styles: Styles, related: dict[str, Relation], call_note: Callable[[Element], str]
    ) -> None:
        self._styles, self._related, self._call_note = styles, related, call_note
        self.pieces: list[str] = []
        self.is_bold = True
        self.aside: list[Element] = []  # text boxes and charts, which must not cut a sentence
        self._fields: list[tuple[int, list[str]]] = []  # where each starts, and its instruction

    def add(self, parent: Element, properties: Properties) -> None:
        for element in parent:
            tag = tag_of(element)
            if tag == "r":
                self._add_run(element, properties)
            elif tag == "t":
                self._add_text(element.text or "", properties)
            elif tag in _SIGNS:
                self.pieces.append(_SIGNS[tag])
            elif tag not in UNREAD:
                self._add_other(tag, element, properties)

    def _add_run(self, run: Element, properties: Properties) -> None:
        if len(run) and tag_of(run[0]) == "rPr" and (own := own_properties(run[0])):
            styled = self._styles.of(own["rStyle"]) if "rStyle" in own else {}
            properties = properties | styled | own
        if not (properties.get("vanish") or properties.get("strike") or properties.get("dstrike")):
            self.add(run, properties)

    def _add_text(self, text: str, properties: Properties) -> None:
        self.is_bold = self.is_bold and (bool(properties.get("b")) or not text.strip())
        position = properties.get("vertAlign")
        if position in ("superscript", "subscript"):
            text = inline.up(text) if position == "superscript" else inline.down(text)
        self.pieces.append(text)

    def _add_other(self, tag: str, element: Element, properties: Properties) -> None:
        start = len(self.pieces)
        if tag in ("txbxContent", "chart", "relIds"):
            self.aside.append(element)
        elif tag in ("footnoteReference", "endnoteReference"):
            self.pieces.append(self._call_note(element))
        elif tag == "oMath":
            self.pieces.append(equation(element))
            self.is_bold = False
        elif tag == "sym":
            found = attributes(element)
            self._add_text(symbol(found.get("font", ""), found.get("char", "")), properties)
        elif tag == "instrText" and self._fields:
            self._fields[-1][1].append(element.text or "")
        elif tag == "fldChar":
            self._add_field_mark(element)
        else:
            self.add(element, properties)
        if tag == "hyperlink" and (relation := self._related.get(attribute(element, "id"))):
            self._link(start, relation.target)
        elif tag == "fldSimple":
            self._end_field(start, attribute(element, "instr"))

    def _add_field_mark(self, mark: Element) -> None:
        kind = attribute(mark, "fldCharType")
        if kind == "begin":
            self._fields.append((len(self.pieces), []))
        elif kind == "end" and self._fields:
            start, instruction = self._fields.pop()
            self._end_field(start, "".join(instruction))
        for box in mark.iter("{*}checkBox"):
            states = [e for name in ("checked", "default") for e in box.iter(f"{{*}}{name}")]
            is_ticked = states and attribute(states[0], "val") not in ("0", "false")
            self.pieces.append("☒" if is_ticked else "☐")

    def _end_field(self, start: int, instruction: str) -> None:
        if PAGE_FIELD.match(instruction):
            del self.pieces[start:]
        elif address := field_address(instruction):
            self._link(start, address)

    def _link(self, start: int, address: str) -> None:
        self.pieces[start:] = [inline.linked("".join(self.pieces[start:]), address)]
