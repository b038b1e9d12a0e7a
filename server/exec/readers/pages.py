"""HTML rendered as text, with Markdown's marks for its structure."""

import textwrap
import warnings

from ...analysis.errors import IntentlyError

COLUMNS = 120


def render_html(html: str | bytes) -> str:
    """Renders HTML as text. Bytes are decoded with the charset that the page declares."""
    from bs4 import BeautifulSoup, UnusualUsageWarning
    from markdownify import MarkdownConverter

    # Beautiful Soup prints a warning when a page looks like XML or like a file name.
    warnings.simplefilter("ignore", UnusualUsageWarning)
    page = BeautifulSoup(html, "lxml")
    for unseen in page.select("head, script, style, template, svg"):
        unseen.extract()
    # An image's address is useless as text, and an inline image can be megabytes long.
    for image in page.select("img"):
        image.replace_with(str(image.get("alt", "")))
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
        raise IntentlyError("The HTML is nested too deeply to render. Give a part of the page.") from None
    return "\n".join(_wrapped(line.rstrip()) for line in text.strip().split("\n"))


def _wrapped(line: str) -> str:
    """Wraps a long line. The converter's own wrapping skips text that is outside a paragraph."""
    if len(line) <= COLUMNS:
        return line
    return textwrap.fill(line, COLUMNS, break_long_words=False, break_on_hyphens=False)
