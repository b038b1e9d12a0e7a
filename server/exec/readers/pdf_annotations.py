"""What people have added to a PDF's page: the values of form fields, typed text and notes."""

import ctypes
from collections.abc import Callable, Iterator
from contextlib import ExitStack
from typing import Any

from pypdfium2 import PdfPage, PdfTextPage, raw

_UNSEEN = raw.FPDF_ANNOT_FLAG_HIDDEN | raw.FPDF_ANNOT_FLAG_NOVIEW
_TICKED = (raw.FPDF_FORMFIELD_CHECKBOX, raw.FPDF_FORMFIELD_RADIOBUTTON)
_TYPED = (raw.FPDF_FORMFIELD_TEXTFIELD, raw.FPDF_FORMFIELD_COMBOBOX, raw.FPDF_FORMFIELD_LISTBOX)
_WITHOUT_OWN_TEXT = (raw.FPDF_ANNOT_LINK, raw.FPDF_ANNOT_POPUP)


def _string(getter: Callable[..., int], *arguments: object) -> str:
    size = getter(*arguments, None, 0)
    buffer = ctypes.create_string_buffer(size)
    getter(*arguments, ctypes.cast(buffer, ctypes.POINTER(raw.FPDF_WCHAR)), size)
    return "\n".join(buffer.raw[:-2].decode("utf-16-le", errors="replace").strip().splitlines())


def _box_of(annotation: object) -> Any:
    raw.FPDFAnnot_GetRect(annotation, box := raw.FS_RECTF())
    return box


def _text_beside(box: Any, boxes: list[Any], text: PdfTextPage, is_on_the_right: bool) -> str:
    """Returns the printed words between a field and the next field on its line."""
    middle = (box.bottom + box.top) / 2
    row = [other for other in boxes if other.bottom <= middle <= other.top]
    if is_on_the_right:
        left, right = box.right, min((one.left for one in row if one.left >= box.right), default=None)
    else:
        left, right = max((one.right for one in row if one.right <= box.left), default=None), box.left
    return " ".join(text.get_text_bounded(left, middle - 3, right, middle + 3).split()).rstrip(":_. ")


def _field_line(form: object, field: object, boxes: list[Any], text: PdfTextPage) -> str:
    kind = raw.FPDFAnnot_GetFormFieldType(form, field)
    if kind in _TICKED:
        value = "[x]" if raw.FPDFAnnot_IsChecked(form, field) else "[ ]"
    elif (
        kind in _TYPED and not raw.FPDFAnnot_GetFormFieldFlags(form, field) & raw.FPDF_FORMFLAG_TEXT_PASSWORD
    ):
        options = range(max(raw.FPDFAnnot_GetOptionCount(form, field), 0))
        chosen = [number for number in options if raw.FPDFAnnot_IsOptionSelected(form, field, number)]
        value = ", ".join(_string(raw.FPDFAnnot_GetOptionLabel, form, field, number) for number in chosen)
        value = value or _string(raw.FPDFAnnot_GetFormFieldValue, form, field)
    else:
        return ""
    described = _string(raw.FPDFAnnot_GetFormFieldAlternateName, form, field)
    label = described or _string(raw.FPDFAnnot_GetFormFieldName, form, field)
    beside = _text_beside(_box_of(field), boxes, text, kind in _TICKED)
    if kind == raw.FPDF_FORMFIELD_RADIOBUTTON:
        # The buttons of a group share their name.
        label += f" ({beside or _string(raw.FPDFAnnot_GetFormFieldExportValue, form, field)})"
    elif beside and not described:
        label = beside
    return f"{label}: {value}" if value else ""


def annotation_lines(page: PdfPage, text: PdfTextPage) -> Iterator[str]:
    with ExitStack() as closing:
        annotations = [
            raw.FPDFPage_GetAnnot(page, index) for index in range(raw.FPDFPage_GetAnnotCount(page))
        ]
        for annotation in annotations:
            closing.callback(raw.FPDFPage_CloseAnnot, annotation)
        seen = [one for one in annotations if one and not raw.FPDFAnnot_GetFlags(one) & _UNSEEN]
        boxes = [_box_of(one) for one in seen if raw.FPDFAnnot_GetSubtype(one) == raw.FPDF_ANNOT_WIDGET]
        for annotation in seen:
            kind = raw.FPDFAnnot_GetSubtype(annotation)
            if kind == raw.FPDF_ANNOT_WIDGET:
                if page.formenv:
                    yield _field_line(page.formenv, annotation, boxes, text)
            elif kind not in _WITHOUT_OWN_TEXT and (
                note := _string(raw.FPDFAnnot_GetStringValue, annotation, b"Contents")
            ):
                yield note if kind == raw.FPDF_ANNOT_FREETEXT else f"Note: {note}"
