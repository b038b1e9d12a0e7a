"""Cleans a reply as the release did that wrote version 1 of cases. Only a replay of such a case uses this.

Those cases hold results that came from these rules, so the rules must never change.
"""

import re

from ...analysis.replies.json_text import is_json
from ...analysis.text import trim

_MARKDOWN_OPENER = re.compile(r"```(?:markdown[^\n]*|md\r?)(?:\n|\Z)")
_FENCED = re.compile(r"```[^\n]*\n(.*)```", re.DOTALL)


def cleaned(reply: str) -> str:
    text = trim(reply)
    text = trim(text.partition("</think>")[2]) if text.startswith("<think>") else text
    if opener := _MARKDOWN_OPENER.match(text):
        body = text[opener.end() :]
        rest, _, last_line = body.rpartition("\n")
        return trim(rest if trim(last_line).startswith("```") else body)
    fenced = _FENCED.fullmatch(text)
    return trim(fenced[1]) if fenced and is_json(trim(fenced[1])) else text
