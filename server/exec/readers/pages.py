"""HTML rendered as text, with Markdown's marks for its structure."""

import textwrap
import warnings
from collections.abc import Callable, Iterator
from threading import Lock

from ...analysis.errors import IntentlyError
from ...analysis.messages import tr

COLUMNS = 120
_FILTERS_LOCK = Lock()


def render_html(html: str | bytes, warn: Callable[[str], None]) -> str:
    """Renders HTML as text. Bytes are decoded with the charset that the page declares."""
    from bs4 import BeautifulSoup, UnusualUsageWarning
    from markdownify import MarkdownConverter

    from .page_elements import simplify

    # Beautiful Soup prints a warning when a page looks like XML or like a file name.
    with _FILTERS_LOCK, warnings.catch_warnings(action="ignore", category=UnusualUsageWarning):
        page = BeautifulSoup(html, "lxml")
    is_filled_later = page.select_one("script, iframe, frame, meta[http-equiv=refresh i]") is not None
    if not simplify(page):
        warn(tr("Its tables' cells span too many rows and columns, so some cells are in the wrong column."))
    if is_filled_later and not any(one.strip() and not one.find_parent("noscript") for one in page.strings):
        warn(tr("It has no text of its own, and no script or frame is loaded. Save the page from a browser."))
    converter = MarkdownConverter(
        heading_style="atx",
        escape_asterisks=False,
        escape_underscores=False,
        table_infer_header=True,
        wrap=True,
        wrap_width=None,
    )
    try:
        text = converter.convert_soup(page)
    except RecursionError:
        raise IntentlyError(tr("The HTML is nested too deeply to render. Give a part of the page.")) from None
    return "\n".join(_wrapped_lines(text.strip()))


def _wrapped_lines(text: str) -> Iterator[str]:
    """A line of code or a row of a table stays whole, because a break would change its meaning."""
    is_code = False
    for line in map(str.rstrip, text.split("\n")):
        start = line.lstrip(" >")
        is_code ^= start == "```"
        yield line if is_code or start.startswith("|") else _wrapped(line)


def _wrapped(line: str) -> str:
    """Wraps a long line. The converter's own wrapping skips text that is outside a paragraph."""
    if len(line) <= COLUMNS:
        return line
    return textwrap.fill(line, COLUMNS, break_long_words=False, break_on_hyphens=False)
