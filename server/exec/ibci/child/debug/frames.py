"""Finds the frames that the user knows among Python's, and reads their variables."""

import re
import sys
from dataclasses import dataclass
from inspect import CO_VARARGS
from pathlib import Path
from types import CodeType, FrameType, FunctionType
from typing import Any

from .....analysis.messages import tr
from ..runtime.machine import Machine
from ..runtime.objects import MISSING
from ..runtime.reports import function_name, program_frames

_LOCAL = re.compile(r"l\d+_")


@dataclass(frozen=True)
class Scope:
    file: str
    locals: dict[str, object]
    """By their Python names. One that has no value yet holds `MISSING`."""
    globals: dict[str, Any]


@dataclass(frozen=True)
class Frame:
    name: str
    line: int
    scope: Scope
    code: CodeType | None

    @property
    def is_module(self) -> bool:
        return self.code is None or self.code.co_name == "main"


def is_users(code: CodeType) -> bool:
    """The compiler also makes functions of its own, such as an intent's. These take no extra arguments."""
    return bool(code.co_flags & CO_VARARGS)


def frame_of(frame: FrameType, line: int, label: str = "") -> Frame:
    code, values = frame.f_code, frame.f_locals
    # A function's own names come last, and so win over those of the functions around it.
    names = filter(_LOCAL.match, (*code.co_freevars, *code.co_varnames, *code.co_cellvars))
    by_word = {name.partition("_")[2]: name for name in names}
    own = {name: values.get(name, MISSING) for name in by_word.values()}
    name = function_name(code) or (Path(code.co_filename).name if code.co_name == "main" else "lambda")
    return Frame(name + label, line, Scope(code.co_filename, own, frame.f_globals), code)


def scope_of_closure(function: FunctionType) -> Scope:
    def held(cell: Any) -> object:
        try:
            return cell.cell_contents
        except ValueError:
            return MISSING

    code = function.__code__
    values = dict(zip(code.co_freevars, map(held, function.__closure__ or ()), strict=True))
    return Scope(code.co_filename, values, function.__globals__)


def running_frames(machine: Machine, main_thread: int) -> list[Frame]:
    """Returns the program's frames, the innermost first. It is called on another thread than theirs."""
    threads, batch = sys._current_frames(), machine.calls.batch

    def frames_on(thread: int) -> list[FrameType]:
        found = program_frames(threads.get(thread), machine.job["code"])
        return [frame for frame in found if is_users(frame.f_code)]

    labels, frames = {}, frames_on(main_thread)
    if batch and batch.turn and (of_item := frames_on(batch.turn[1])):
        labels[of_item[-1]] = tr(", item {index:,} of {count:,}", index=batch.turn[0] + 1, count=batch.count)
        frames = of_item + frames
    return [frame_of(frame, frame.f_lineno, labels.get(frame, "")) for frame in frames]
