"""Reads the one number in an answer."""

import math
import re
from collections.abc import Iterator
from decimal import Decimal, InvalidOperation

from ..messages import tr
from ..text import shorten
from .decoration import undecorated
from .errors import Unreadable

_MAX_DIGITS = 4000
_PLAIN_FORMS = str.maketrans("０１２３４５６７８９．，／－＋−‐‑‒﹣～（）", "0123456789.,/-+-----~()")
_EMPHASIS = re.compile(r"(?<![\d*])\*++(?=\d)|(?<=\d)\*++(?!\d)")
# Typesetters group digits with a space that does not break, and LaTeX has its own two marks.
_GROUP_MARK = re.compile(r"(?<=\d)(?:[\u00a0\u2009\u202f]|\{,\}|\\,)(?=\d{3}(?!\d))")
_SPACED_MINUS = re.compile(r"(?<![\d ]) *+− (?=\d)")
_CALCULATION = re.compile(r"\d ?(?:[+×^]|\*\*?) ?\d")
_LETTER = "[a-zа-яё]"
_DIGITS = r"(?:\d++(?:[.,]\d++)*+|(?<![\w.])\.\d++)(?:[eE][-+]?\d++)?"
_REMARK = r"(?:\s?\([^()\n]{1,40}\))?"
_TO = r"(?: \s+ (?: to | through | до ) \s+ | \ ? [-–~到至] \ ? )"
_CURRENCY = "[$€£¥₽₹]"
_MULTIPLIER = r"""\s? (?:
    dozen | hundred | thousand | lakh | crore | million | billion | trillion
    | тыс | млн | млрд | миллион | миллиард | [百千万亿萬億] | (?: [bm]l?n | k | (?-i: [MB] ) ) \b
) | к \b"""
_TOKEN = re.compile(
    rf"""
      (?P<name> {_LETTER}++ [-_.]? \d [\w.]*+ )
    | (?P<date> \d++ (?: [-/] \d++ ){{2,}} )
    | (?P<scale>
          between \s+ -?{_DIGITS} \s+ and \s+ -?{_DIGITS}
        | (?: (?<![a-z0-9]) - )? {_DIGITS} {_REMARK} {_TO} [-+]?{_DIGITS}
        | (?: out \s+ of (?: \s+ a \s+ possible )? | из | 满分 ) \s* {_DIGITS}
        | scale \s+ of \s+ {_DIGITS} (?! {_REMARK} {_TO} [-+]?\d )
        | {_DIGITS} [-\ ] point \s+ scale
      )
    | (?P<sign> (?<![a-z0-9-]) [-–] | (?: minus | negative | минус ) \s | 负 )?
      (?P<currency> {_CURRENCY} (?P<late_sign> - )? )?
      (?P<digits> {_DIGITS} )
      (?P<suffix> {_MULTIPLIER} | [_'’]\d | [⁰¹²³⁴-⁹⁻] | \ ? [¼-¾⅐-⅞] | \ \d/\d\b
               | (?-i: [A-Za-z] [A-Za-z0-9]*+ ) )?
      (?: \s? / \s? (?P<whole> {_DIGITS} ) )?
    | {_LETTER}++
    """,
    re.VERBOSE | re.IGNORECASE,
)
_DENOMINATORS = ("2", "3", "4", "6", "7", "8", "9", "12", "16", "32", "64")
_WELL_FORMED = re.compile(r"(?:\d*|[1-9]\d{0,2}(?:,\d{3})+)(?:\.\d+)?(?:[eE][-+]?\d+)?")
_CHANGES_THE_NUMBER = re.compile(rf"(?ix: {_MULTIPLIER} )|[^A-Za-z].*")
_UNIT = re.compile(r"(?!o$)[a-z]+|[KMGT]i?B|[kMG]?Hz|kB|[CFVWL]|USD|EUR")


def _number(found: re.Match[str], is_whole: bool) -> Decimal | None:
    """Returns None for digits that belong to a name, such as `3D`."""
    written, suffix = shorten(found[0], 40), found["suffix"]
    # `5m` may be a length, but `$5m` is millions.
    if suffix and (_CHANGES_THE_NUMBER.fullmatch(suffix) or (found["currency"] and suffix in ("m", "b"))):
        raise Unreadable(tr("`{written}` is not a plain number. Write all of its digits.", written=written))
    if suffix and not _UNIT.fullmatch(suffix):
        return None
    if not _WELL_FORMED.fullmatch(found["digits"]):
        raise Unreadable(
            tr("`{written}` can be read in more than one way. Write it as in 1234.5.", written=written)
        )
    if not is_whole and found["whole"] in _DENOMINATORS and found["digits"].isdigit():
        raise Unreadable(
            tr("`{written}` may be a fraction or a score. Write one decimal number.", written=written)
        )
    try:
        return Decimal("-" * bool(found["sign"] or found["late_sign"]) + found["digits"].replace(",", ""))
    except InvalidOperation:
        raise Unreadable(tr("The number in the reply is too large.")) from None


def _numbers(text: str, is_whole: bool) -> Iterator[Decimal]:
    text = _GROUP_MARK.sub(",", _SPACED_MINUS.sub(" -", _EMPHASIS.sub("", text)))
    # `10^10` would pass as a repeat of one number.
    if _CALCULATION.search(text):
        raise Unreadable(tr("The reply holds a calculation. Write only its result."))
    for found in _TOKEN.finditer(text.translate(_PLAIN_FORMS)):
        if found["date"]:
            raise Unreadable(
                tr("The reply holds `{found}`, which is not one number.", found=shorten(found[0], 40))
            )
        if found["digits"] and (number := _number(found, is_whole)) is not None:
            yield number


def _one_number(answer: str, is_whole: bool) -> Decimal:
    numbers = _numbers(undecorated(answer), is_whole)
    if (first := next(numbers, None)) is None:
        raise Unreadable(tr("The reply holds no number."))
    if (other := next((number for number in numbers if number != first), None)) is not None:
        raise Unreadable(
            tr(
                "The reply holds two different numbers, {first} and {other}.",
                first=shorten(str(first), 40),
                other=shorten(str(other), 40),
            )
        )
    return first


def is_exact_integer(number: float) -> bool:
    """A larger float has lost some of the digits that the model wrote."""
    return number.is_integer() and abs(number) < 2**53


def read_int(answer: str) -> int:
    """A fraction is cut off, as a cast does."""
    if (number := _one_number(answer, is_whole=True)).adjusted() > _MAX_DIGITS:
        raise Unreadable(tr("The number in the reply has too many digits."))
    return int(number) if number.adjusted() >= 0 else 0


def read_number(answer: str) -> Decimal:
    return _one_number(answer, is_whole=False)


def read_float(answer: str) -> float:
    if math.isinf(number := float(read_number(answer))):
        raise Unreadable(tr("The number in the reply is too large for a float."))
    return number
