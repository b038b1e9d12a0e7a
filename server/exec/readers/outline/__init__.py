"""`ast`: the declarations of a source file, or the structure of a Markdown file."""

from pathlib import PurePath

from ....analysis.errors import IntentlyError
from ....analysis.messages import tr
from .code import outline_code
from .languages import LANGUAGES
from .markdown import outline_markdown

__all__ = ["EXTENSIONS", "is_supported", "outline_file", "outline_source"]

EXTENSIONS = (*LANGUAGES, "md")


def is_supported(item: str) -> bool:
    return _extension(item) in EXTENSIONS


def outline_file(item: str, source: str, full: bool) -> dict[str, object] | None:
    """Returns the file's outline, or None if the language is not supported or a brief outline is empty."""
    if not is_supported(item):
        return None
    outline = _outline(source, _extension(item), full)
    return {"path": item, **outline} if full or any(outline.values()) else None


def outline_source(source: str, extension: str) -> dict[str, object]:
    if extension not in EXTENSIONS:
        raise IntentlyError(
            tr(
                "`ast` does not know `{extension}`. Use one of: {extensions}.",
                extension=extension,
                extensions=", ".join(EXTENSIONS),
            )
        )
    return _outline(source, extension, full=True)


def _extension(item: str) -> str:
    return PurePath(item).suffix.removeprefix(".").lower()


def _outline(source: str, extension: str, full: bool) -> dict[str, object]:
    text = source.removeprefix("\ufeff").replace("\r\n", "\n")
    if extension == "md":
        return outline_markdown(text, full)
    try:
        return outline_code(text, LANGUAGES[extension], full)
    except RecursionError:
        raise IntentlyError(tr("The code is nested too deeply for `ast`. Read it with `text`.")) from None
