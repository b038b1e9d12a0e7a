"""Rewrites ArkTS so that the TypeScript grammar can parse it.

ArkTS adds `struct`, and a syntax for user interfaces that occurs only in `build()` and in functions with
certain decorators. An outline never looks inside those, so they are blanked.
"""

import re

_TOKEN = re.compile(
    rb"""
      (?P<comment> //[^\n]* | /\*.*?\*/ )
    | "(?:\\.|[^"\\\n])*" | '(?:\\.|[^'\\\n])*' | `(?:\\.|[^`\\])*`
    | (?P<struct> \bstruct (?=\s+[^\s{=:(]+\s*\{) )
    | (?P<view> \bbuild (?=\s*\(\s*\)\s*\{) | @(?:Builder|LocalBuilder|Styles|Extend|AnimatableExtend)\b )
    | [{}()]
    """,
    re.VERBOSE | re.DOTALL,
)
# TypeScript has no decorators on plain functions.
_DECORATED_FUNCTION = re.compile(
    rb"^(?:@\w+(?:\([^()]*\))?\s+)+(?:export +)?(?:async +)?function\b", re.MULTILINE
)
_NESTING = {b"(": 1, b"{": 1, b")": -1, b"}": -1}


def as_typescript(source: bytes) -> bytes:
    """Returns TypeScript that has the same length and the same lines as `source`."""
    masked = bytearray(source)
    depth = 0
    view_depth = blank_from = None
    for token in _TOKEN.finditer(source):
        depth += _NESTING.get(token[0], 0)
        if blank_from is not None:
            # Comments are kept, because they may contain markers such as TODO.
            if token["comment"] or depth == view_depth:
                masked[blank_from : token.start()] = re.sub(
                    rb"[^\n]", b" ", source[blank_from : token.start()]
                )
                blank_from, view_depth = (token.end(), view_depth) if token["comment"] else (None, None)
        elif token["struct"]:
            masked[token.start() : token.end()] = b"class\f"
        elif token["view"]:
            view_depth = depth
        elif token[0] == b"{" and view_depth == depth - 1:
            blank_from = token.end()
    return _DECORATED_FUNCTION.sub(_bare_function, masked)


def _bare_function(decorated: re.Match[bytes]) -> bytes:
    """Returns the function without its decorators.

    It starts where they started, so that the signature includes them.
    """
    return (b"function" + b"\n" * decorated[0].count(b"\n")).ljust(len(decorated[0]))
