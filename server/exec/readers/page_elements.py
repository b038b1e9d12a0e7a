"""Rewrites the parts of a page whose meaning a conversion to Markdown would lose."""

import re
from collections import defaultdict

from bs4 import BeautifulSoup, Tag

_UNSEEN = "head, script, style, template, datalist, rp, dialog:not([open]), [hidden], input[type=hidden i]"
_HIDING_STYLE = re.compile(r"(?:^|;)\s*(?:display\s*:\s*none|visibility\s*:\s*hidden)\b", re.IGNORECASE)
_BLOCKS = (
    "address, aside, center, details, fieldset, figure, footer, form, header, legend, main, nav, summary"
)
_SCRIPTS = {"sup": "^", "sub": "_"}
_FORMULAS = {
    "msup": "{}^{}",
    "msub": "{}_{}",
    "msubsup": "{}_{}^{}",
    "mfrac": "{}/{}",
    "mroot": "{}^(1/{})",
}
_MOST_COLUMNS = 1000
_MOST_ADDED_CELLS = 100_000


def _grouped(text: str) -> str:
    return text if re.fullmatch(r"\w*|[(\[][^()\[\]]*[)\]]", text) else f"({text})"


def _remove_unseen(page: BeautifulSoup) -> None:
    styled = [tag for tag in page.select("[style]") if _HIDING_STYLE.search(str(tag["style"]))]
    for tag in [*page.select(_UNSEEN), *styled]:
        # A script shows such a page once it has loaded, and a search shows such a section.
        if tag.name not in ("html", "body") and tag.get("hidden") != "until-found":
            tag.extract()


def _control_text(control: Tag) -> str:
    if control.name == "select":
        chosen = control.select("option[selected]")
        shown = chosen or ([] if control.has_attr("multiple") else control.select("option", limit=1))
        return ", ".join(option.get_text(strip=True) for option in shown)
    kind = str(control.get("type", "")).lower()
    if kind in ("checkbox", "radio"):
        return "[x]" if control.has_attr("checked") else "[ ]"
    return "" if kind == "password" else str(control.get("value", ""))


def _is_plain_suffix(tag: Tag, text: str) -> bool:
    """`1st` and `Acme®` mean the same when nothing is raised."""
    before = tag.previous_sibling.get_text() if tag.previous_sibling else ""
    return text in ("®", "™", "©") or (text in ("st", "nd", "rd", "th") and before[-1:].isdigit())


def _write_formulas(page: BeautifulSoup) -> None:
    """The innermost parts come first."""
    for tag in page.select("annotation, annotation-xml"):
        tag.extract()
    for tag in reversed(page.find_all([*_SCRIPTS, *_FORMULAS, "msqrt", "rt"])):
        text = tag.get_text().strip()
        parts = [_grouped(part.get_text().strip()) for part in tag.find_all(True, recursive=False)]
        if tag.name in _SCRIPTS and text and not _is_plain_suffix(tag, text):
            tag.insert_before(_SCRIPTS[tag.name])
            if _grouped(text) != text:
                tag.insert_before("(")
                tag.insert_after(")")
        elif tag.name in ("msqrt", "rt"):
            tag.string = f"{'sqrt' * (tag.name == 'msqrt')}({text})"
        elif tag.name in _FORMULAS and len(parts) == _FORMULAS[tag.name].count("{}"):
            tag.string = _FORMULAS[tag.name].format(*parts)


def _span(cell: Tag, name: str) -> int:
    written = re.match(r"\s*([0-9]{1,6})", str(cell.attrs.pop(name, "")))
    return int(written[1]) if written else 1


def _fill_spans(page: BeautifulSoup, rows: list[Tag], room: int) -> int:
    """Gives each row a cell for each column.

    A cell that spans rows is repeated in them. Returns the room left.
    """
    from_above: defaultdict[int, dict[int, str]] = defaultdict(dict)
    for number, row in enumerate(rows):
        cells: list[Tag] = []
        above = from_above.pop(number, {})
        for cell in [*row.find_all(["td", "th"], recursive=False), None]:
            # A short row still reaches to the last cell that comes from above.
            while len(cells) in above or (cell is None and max(above, default=0) > len(cells)):
                cells.append(page.new_tag("td", string=above.pop(len(cells), "")))
            if cell is None:
                break
            left = len(rows) - number
            height, width = min(_span(cell, "rowspan") or left, left), _span(cell, "colspan") or 1
            width = min(width, _MOST_COLUMNS)
            text = cell.get_text(" ", strip=True) if height > 1 else ""
            if (room := room - (height * width - 1) * (1 + len(text) // 100)) < 0:
                return room
            for below in range(number + 1, number + height):
                from_above[below] |= {len(cells) + index: "" if index else text for index in range(width)}
            cells += [cell, *(page.new_tag(cell.name) for _ in range(width - 1))]
        row.extend(cells)
    return room


def _square_tables(page: BeautifulSoup) -> bool:
    for inner in page.select("table table"):
        # Markdown has no table inside a cell.
        for part in [inner, *inner.select("thead, tbody, tfoot, tr, td, th")]:
            part.append({"tr": "; ", "td": " ", "th": " "}.get(part.name, ""))
            part.name = "span"
    for cell in page.select("td, th"):
        for text in cell.find_all(string=lambda text: "|" in text):
            text.replace_with(type(text)(text.replace("|", r"\|")))
    room = _MOST_ADDED_CELLS
    for group in page.select("table, thead, tbody, tfoot"):
        room = _fill_spans(page, list(group.find_all("tr", recursive=False)), room)
    return room >= 0


def simplify(page: BeautifulSoup) -> bool:
    """Returns False if the page's cells span too many others to be written out."""
    _remove_unseen(page)
    for drawing in page.select("svg"):
        drawing.replace_with(" ".join(text.get_text() for text in drawing.select("text")))
    # An image's address is useless as text, and an inline image can be megabytes long.
    for image in page.select("img"):
        image.replace_with(str(image.get("alt", "")))
    for control in page.select("input, select"):
        control.replace_with(f" {_control_text(control)} ")
    for control in page.select("button, textarea"):
        control.insert_before(" ")
        control.insert_after(" ")
    for block in page.select(_BLOCKS):
        block.name = "div"
    for struck in page.select("strike"):
        struck.name = "del"
    _write_formulas(page)
    return _square_tables(page)
