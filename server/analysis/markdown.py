"""Puts users' text into Markdown so that it is not read as markup.

Markdown is only ever shown, so our messages are translated as they go into it.
"""

import re

from .messages import localized

_BACKTICKS = re.compile(r"`+")
_CODE_OR_PUNCTUATION = re.compile(r"(`[^`\r\n]+`)(?!`)|([\\`*_\[\]<>&!#|~$])")


def _longest_backticks(text: str) -> int:
    return max(map(len, _BACKTICKS.findall(text)), default=0)


def fenced(text: str, language: str = "text") -> str:
    body = localized(text).removesuffix("\n")
    fence = "`" * max(3, _longest_backticks(body) + 1)
    return f"{fence}{language}\n{body}\n{fence}"


def code(text: str) -> str:
    line = " ".join(localized(text).splitlines()) or " "
    ticks = "`" * (_longest_backticks(line) + 1)
    return f"{ticks} {line} {ticks}" if "`" in line else f"{ticks}{line}{ticks}"


def sentence(text: str) -> str:
    """Formats one line of a message. Text in backticks stays code, and all other markup is escaped."""
    line = " ".join(localized(text).split())
    return _CODE_OR_PUNCTUATION.sub(lambda found: found[1] or f"\\{found[2]}", line)


def paragraphs(*parts: str) -> str:
    return "\n\n".join(localized(part) for part in parts if part)


def sections(*parts: str) -> str:
    return "\n\n---\n\n".join(localized(part) for part in parts if part)
