"""What was typed into a form, which is no part of the page's own text."""

import ctypes
from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

import pypdfium2 as pdfium
from pypdfium2 import raw

from library.formats.pdf.model import Font, Piece

_BOXES = (raw.FPDF_FORMFIELD_CHECKBOX, raw.FPDF_FORMFIELD_RADIOBUTTON)
_TYPED = (raw.FPDF_FORMFIELD_TEXTFIELD, raw.FPDF_FORMFIELD_COMBOBOX, raw.FPDF_FORMFIELD_LISTBOX)
_TICKED, _UNTICKED = "[x]", "[ ]"
_MAX_FIELDS = 2000  # on one page


class _Field(NamedTuple):
    value: str
    name: str
    left: float
    right: float
    bottom: float
    top: float


def with_form_values(page: pdfium.PdfPage, pieces: list[Piece]) -> list[Piece]:
    """Each value stands by its printed label, or else comes with the field's own name."""
    pieces = list(pieces)
    for field in sorted(_fields(page), key=lambda field: (-round(field.top), field.left)):
        level = [i for i, p in enumerate(pieces) if field.bottom - 3 <= p.y <= field.top]
        before = [i for i in level if pieces[i].right <= field.left + 3 or "__" in pieces[i].text]
        after = [i for i in level if 0 <= pieces[i].left - field.right + 3 < 30]
        if field.value in (_TICKED, _UNTICKED) and after:
            at = min(after, key=lambda i: pieces[i].left)
            pieces[at] = pieces[at]._replace(text=f"{field.value} {pieces[at].text}")
        elif before := [i for i in before if pieces[i].left < field.right]:
            at = max(before, key=lambda i: pieces[i].right)
            label = pieces[at]
            value = Piece(field.value, label.right + 2, field.right, label.y, Font(label.font.size))
            pieces.insert(at + 1, value)
        else:
            _put_below_label(field, pieces)
    return pieces


def _put_below_label(field: _Field, pieces: list[Piece]) -> None:
    above = [i for i, piece in enumerate(pieces) if piece.y > field.bottom]
    at = min(above, key=lambda i: (round(pieces[i].y), -i), default=-1)
    near = [
        p for p in pieces if -12 < p.y - field.top < 14 and field.left - 6 < p.left < field.right
    ]
    name = (" ".join(piece.text for piece in near) or field.name).rstrip(": ")
    text = f"{name}: {field.value}" if name else field.value
    font = Font(pieces[at].font.size if pieces else 10.0)
    pieces.insert(at + 1, Piece(text, field.left, field.right, field.bottom, font))


def _fields(page: pdfium.PdfPage) -> Iterator[_Field]:
    for index in range(min(raw.FPDFPage_GetAnnotCount(page), _MAX_FIELDS)):
        annotation = raw.FPDFPage_GetAnnot(page, index)
        try:
            value, name = _value_and_name(page.formenv, annotation)
            box = raw.FS_RECTF()
            is_hidden = raw.FPDFAnnot_GetFlags(annotation) & raw.FPDF_ANNOT_FLAG_HIDDEN
            if value and not is_hidden and raw.FPDFAnnot_GetRect(annotation, box):
                yield _Field(
                    value, name, *sorted((box.left, box.right)), *sorted((box.bottom, box.top))
                )
        finally:
            raw.FPDFPage_CloseAnnot(annotation)


def _value_and_name(form: Any, annotation: Any) -> tuple[str, str]:
    subtype = raw.FPDFAnnot_GetSubtype(annotation)
    if subtype == raw.FPDF_ANNOT_FREETEXT:  # typed onto a form that has no fields
        return _string(raw.FPDFAnnot_GetStringValue, annotation, b"Contents"), ""
    if subtype != raw.FPDF_ANNOT_WIDGET:
        return "", ""
    if not form:
        value, name = (_string(raw.FPDFAnnot_GetStringValue, annotation, k) for k in (b"V", b"T"))
        return ("", "") if value == "Off" else (value, name)
    name = _string(raw.FPDFAnnot_GetFormFieldAlternateName, form, annotation)
    name = name or _string(raw.FPDFAnnot_GetFormFieldName, form, annotation)
    kind = raw.FPDFAnnot_GetFormFieldType(form, annotation)
    if kind in _BOXES:
        return _TICKED if raw.FPDFAnnot_IsChecked(form, annotation) else _UNTICKED, name
    is_secret = raw.FPDFAnnot_GetFormFieldFlags(form, annotation) & raw.FPDF_FORMFLAG_TEXT_PASSWORD
    if kind not in _TYPED or is_secret:
        return "", ""
    return _string(raw.FPDFAnnot_GetFormFieldValue, form, annotation), name


def _string(getter: Callable[..., int], *arguments: object) -> str:
    size = getter(*arguments, None, 0)
    buffer = ctypes.create_string_buffer(size)
    getter(*arguments, ctypes.cast(buffer, ctypes.POINTER(raw.FPDF_WCHAR)), size)
    return " ".join(buffer.raw.decode("utf-16-le", "replace").replace("\0", "").split())
