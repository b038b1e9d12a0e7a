"""Keeps the secrets that a URL may hold out of messages."""

import re

# The second form is a password with a raw slash, which people paste although it breaks the URL.
_USER_INFO = re.compile(r"(?<=://)(?:[^/\s]*|[^/\s:\[]*:(?!\d+/)\S*)@")
_QUERY = re.compile(r"(://[^\s?]*\?)[^\s'\"]+")


def without_credentials(text: str) -> str:
    """Removes the user, password and query from each URL in `text`. A query often holds a token."""
    return _QUERY.sub(r"\1…", _USER_INFO.sub("", text))
