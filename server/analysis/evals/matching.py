"""Decides whether a result is the expected one. It reads a result as the reply reader would."""

import json
import re
from collections.abc import Sequence
from contextlib import suppress
from typing import Literal
from unicodedata import normalize

from ..errors import IntentlyError
from ..messages import tr
from ..regex import matcher_of, regex_problem
from ..replies.decoration import undecorated
from ..replies.errors import Unreadable
from ..replies.json_values import json_in, unwrapped
from ..replies.numbers import read_number
from ..replies.words import is_null, read_bool, read_choice

Match = Literal["equals", "contains", "regex"]

_MAX_LABELS = 100
_BOOLS = ("true", "false", "yes", "no")
_CURRENCY = re.compile("[$€£¥]")
# Codes such as `007` and `1e5` are not numbers. Programs write an exponent with its sign.
_NUMBER = re.compile(
    rf"[-+]?{_CURRENCY.pattern}?(?:(?:0|[1-9]\d*|[1-9]\d{{0,2}}(?:,\d{{3}})+)(?:\.\d+)?|\.\d+)(?:[eE][-+]\d+)?"
)
_NEGATIVE = re.compile(r"(?<![\w-])-\d")


def _plain(text: str) -> str:
    return normalize("NFC", text).replace("\r\n", "\n").strip()


def _have_same_value(one: object, other: object) -> bool:
    if isinstance(one, dict) and isinstance(other, dict):
        return one.keys() == other.keys() and all(_have_same_value(one[key], other[key]) for key in one)
    if isinstance(one, list | tuple) and isinstance(other, list | tuple):
        return len(one) == len(other) and all(map(_have_same_value, one, other))
    # In Python, `True` equals 1.
    return one == other and isinstance(one, bool) == isinstance(other, bool)


def _structure_in(expected: str) -> object:
    with suppress(ValueError, RecursionError):
        return json.loads(expected) if expected.startswith(("[", "{")) else None
    return None


def _names_other_currency(result: str, expected: str) -> bool:
    given, wanted = set(_CURRENCY.findall(result)), set(_CURRENCY.findall(expected))
    return bool(given and wanted and given != wanted)


def _equals(result: str, expected: str) -> bool:
    if result == expected:
        return True
    if not expected:
        return is_null(result)
    with suppress(Unreadable, ValueError):
        if _NUMBER.fullmatch(expected):
            return read_number(result) == read_number(expected) and not _names_other_currency(
                result, expected
            )
        if expected.casefold() in _BOOLS:
            return read_bool(result) == read_bool(expected)
        if (wanted := _structure_in(expected)) is not None:
            return _have_same_value(json_in(result, (type(wanted),), unwrapped, True), unwrapped(wanted))
        read_choice(result, {expected: [undecorated(expected) or expected]})
        # The reader takes a hyphen for a space, as in `lost-card`. But a minus sign changes the meaning.
        return _NEGATIVE.findall(result) == _NEGATIVE.findall(expected)
    return False


class Judge:
    def __init__(self, expected: Sequence[str], match: Match) -> None:
        """Raises if a row could never fail, or never pass."""
        self._expected = [_plain(text) for text in expected]
        self._match = match
        for number, text in enumerate(self._expected, 1):
            if match != "equals" and not text:
                raise IntentlyError(
                    tr("Row {number:,} expects nothing, so any result would pass. Fill it in.", number=number)
                )
            if match == "regex" and (problem := regex_problem(text)):
                raise IntentlyError(tr("Row {number:,}: {problem}", number=number, problem=problem))
        self._labels = self._find_labels()

    def _find_labels(self) -> list[str]:
        """The expected values are labels if they are few, and some of them repeat."""
        distinct = list(dict.fromkeys(self._expected))
        repeats = len(distinct) < len(self._expected)
        return distinct if self._match == "equals" and repeats and len(distinct) <= _MAX_LABELS else []

    @property
    def has_labels(self) -> bool:
        return bool(self._labels)

    def passes(self, row: int, result: str) -> bool:
        result, expected = _plain(result), self._expected[row]
        if self._match == "regex":
            return matcher_of(expected)(result)
        if self._match == "contains":
            return expected.casefold() in result.casefold()
        return _equals(result, expected)

    def label_in(self, result: str) -> str | None:
        return next((label for label in self._labels if _equals(_plain(result), label)), None)
