"""The options that `run`, `eval` and `mcp` share: reuse and limits."""

from collections.abc import Callable
from contextlib import suppress
from math import isfinite

from ..analysis.messages import tr
from .commands import BadValue, CommandParser


def _whole_number(minimum: int) -> Callable[[str], int]:
    def read(text: str) -> int:
        if not (text.isdecimal() and int(text) >= minimum):
            raise BadValue(tr("write a whole number from {minimum}, such as 20", minimum=minimum))
        return int(text)

    return read


def _amount(text: str) -> float:
    with suppress(ValueError):
        if isfinite(amount := float(text)) and amount >= 0:
            return amount
    raise BadValue(tr("write a number from 0 without a currency, such as 2.50"))


def add_batch_flags(parser: CommandParser, limit_help: str) -> None:
    parser.add_argument(
        "-y", "--yes", action="store_true", help=tr("answer yes to every question, for this run")
    )
    parser.add_argument(
        "--reuse", action="store_true", help=tr("give unchanged requests their earlier replies")
    )
    parser.add_argument("--limit", metavar="N", type=_whole_number(1), help=limit_help)
    add_budget_flags(parser)


def add_budget_flags(parser: CommandParser) -> None:
    parser.add_argument(
        "--max-calls", metavar="N", type=_whole_number(0), help=tr("stop before model call N + 1")
    )
    parser.add_argument(
        "--max-cost", metavar="X", type=_amount, help=tr("stop before a call that could take the cost past X")
    )
