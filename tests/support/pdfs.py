"""Small PDFs, written as text."""

from dataclasses import dataclass, field

SCAN = "q 200 0 0 200 0 0 cm BI /W 1 /H 1 /BPC 8 /CS /G ID x EI Q"


@dataclass
class Page:
    text: str
    drawing: str = ""
    annotations: list = field(default_factory=list)


def pdf(*pages, trailer=""):
    """Each page is a `Page`, or just its lines."""
    objects = ["", "", "<</Type/Font/Subtype/Type1/BaseFont/Helvetica/Encoding/WinAnsiEncoding>>"]

    def added(text):
        objects.append(text)
        return f"{len(objects)} 0 R"

    kids, fields = [], []
    for page in (Page(page) if isinstance(page, str) else page for page in pages):
        lines = "".join(f"({line})' " for line in page.text.splitlines())
        drawing = f"{page.drawing} BT /F 12 Tf 14 TL 20 180 Td {lines}ET"
        contents = added(f"<</Length {len(drawing)}>>stream\n{drawing}\nendstream")
        annotations = " ".join(map(added, page.annotations))
        fields.append(annotations)
        kids.append(
            added(
                "<</Type/Page/Parent 2 0 R/MediaBox[0 0 200 200]/Resources<</Font<</F 3 0 R>>>>"
                f"/Contents {contents}/Annots[{annotations}]>>"
            )
        )
    form = f"/AcroForm<</Fields[{' '.join(fields)}]>>" if any(fields) else ""
    objects[0] = f"<</Type/Catalog/Pages 2 0 R{form}>>"
    objects[1] = f"<</Type/Pages/Kids[{' '.join(kids)}]/Count {len(kids)}>>"
    body = "".join(f"{number} 0 obj\n{text}\nendobj\n" for number, text in enumerate(objects, 1))
    return f"%PDF-1.4\n{body}trailer<</Root 1 0 R{trailer}>>\n%%EOF".encode("cp1252")
