"""Describes an uncaught exception with the program's own names and line numbers."""

from collections.abc import Container, Iterator
from itertools import groupby
from pathlib import Path
from types import CodeType, FrameType, TracebackType

from .....analysis.errors import Explanation
from .....analysis.messages import joined, tr
from ....system.paths import shown
from ...faults import Fault
from ...wire import ErrorParts, Place
from .exceptions import Raised, caught, described, message_of
from .objects import Instance

FUNCTION_PREFIX = "func "
_MAX_PLACES = 20
_MAX_REPLY = 2000


def shown_place(place: tuple[str, int]) -> str:
    return f"{shown(Path(place[0]))}:{place[1]}"


def program_frames(frame: FrameType | None, files: Container[str]) -> Iterator[FrameType]:
    """Yields the program's frames, the innermost first."""
    while frame:
        if frame.f_code.co_filename in files:
            yield frame
        frame = frame.f_back


def failed_frames(trace: TracebackType | None, files: Container[str]) -> list[tuple[FrameType, int]]:
    """Returns each of the program's frames in the traceback with its line, the innermost first."""
    chain: list[tuple[FrameType, int]] = []
    previous = None
    while trace:
        if trace.tb_frame.f_code.co_filename in files:
            # An `except` that did not match raises again, in the frame that is listed next.
            if trace.tb_frame is previous:
                chain.pop()
            chain.append((trace.tb_frame, trace.tb_lineno))
        previous, trace = trace.tb_frame, trace.tb_next
    return chain[::-1]


def function_name(code: CodeType) -> str:
    """It is empty for a lambda and for the top level."""
    return code.co_name.removeprefix(FUNCTION_PREFIX) if code.co_name.startswith(FUNCTION_PREFIX) else ""


def _chain(trace: TracebackType | None, files: Container[str]) -> list[tuple[Place, str]]:
    return [
        ((frame.f_code.co_filename, line), function_name(frame.f_code))
        for frame, line in failed_frames(trace, files)
    ]


def places_of(error: Exception, files: Container[str]) -> list[Place]:
    """Returns where the error happened, and then the calls that led there.

    A failed model call happened where the call was made.
    """
    asked = [error.asked_at] if isinstance(error, Raised) and error.asked_at else []
    return list(dict.fromkeys([*asked, *(place for place, _ in _chain(error.__traceback__, files))]))


def _explanation_of(error: Exception, summary: str) -> Explanation:
    """The cause names an exception's class only if the program may have chosen that class."""
    if isinstance(error, Raised):
        return error.explanation or Explanation(summary)
    return error.explanation if isinstance(error, Fault) else Explanation(message_of(error))


def _call_line(place: str, name: str, count: int) -> str:
    line = tr("  at {place}, in {name}", place=place, name=name) if name else tr("  at {place}", place=place)
    return line + tr(" ({count:,} times)", count=count) if count > 1 else line


def report_of(error: Exception, files: Container[str]) -> ErrorParts:
    """Formats the error for the user. It quotes no source line, because a line could hold a key."""
    value = caught(error)
    chain = [(shown_place(place), name) for place, name in _chain(error.__traceback__, files)]
    try:
        summary = described(value)
    except Exception:
        summary = tr("The program raised an object whose `__to_prompt__` fails")
    calls = [
        _call_line(*call, len(list(repeats))) for call, repeats in groupby(chain if len(chain) > 1 else [])
    ]
    if len(calls) > _MAX_PLACES:
        calls[_MAX_PLACES // 2 : -_MAX_PLACES // 2] = [
            tr("  … {count:,} more", count=len(calls) - _MAX_PLACES)
        ]
    lines = [f"{chain[0][0]}: " + summary if chain else summary, *calls]
    if isinstance(error, Raised) and error.asked_at:
        lines.append(tr("The model was asked at {place}.", place=shown_place(error.asked_at)))
    reply = value.fields().get("raw_response") if isinstance(value, Instance) else None
    if isinstance(reply, str) and reply:
        lines += [tr("The reply was:"), *(f"  | {line}" for line in _shortened(reply).split("\n"))]
    explanation = _explanation_of(error, summary).within(*(place for place, _ in chain[:1]))
    details = joined("\n", filter(None, [explanation.details, *lines[1:]]))
    named = (*explanation.source_lines, *((shown_place(place), *place) for place in places_of(error, files)))
    return joined("\n", lines), tuple(explanation._replace(details=details, source_lines=named))


def _shortened(reply: str) -> str:
    return (
        reply if len(reply) <= _MAX_REPLY else f"{reply[: _MAX_REPLY // 2]}\n…\n{reply[-_MAX_REPLY // 2 :]}"
    )
