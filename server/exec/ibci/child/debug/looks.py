"""Runs a look. One that might change something, or never end, runs in a copy of the process."""

import gc
import os
import signal
from collections.abc import Callable
from contextlib import suppress
from threading import get_ident
from typing import NoReturn, TypeVar

from .....analysis.messages import tr
from ...faults import Fault
from ...wire import decoded, serialised
from ..looking import NeedsCopy, Refused
from ..runtime.exceptions import Exit, Raised, described, message_of
from ..runtime.machine import Machine

T = TypeVar("T")
MAX_SECONDS = 3
CAN_COPY = hasattr(os, "fork")


def _explained(look: Callable[[], T]) -> T:
    try:
        return look()
    except Refused as refusal:
        raise Fault(str(refusal)) from None
    except Exit:
        raise Fault(tr("This would end the program, and the debugger only looks.")) from None
    except Raised as error:
        raise Fault(described(error.value)) from None
    except Exception as error:
        raise Fault(message_of(error)) from None


def _be_the_copy(machine: Machine, look: Callable[[], object], pipe: int) -> NoReturn:
    try:
        # The copy ends itself, even inside one long operation, and even if the original is gone.
        signal.signal(signal.SIGALRM, signal.SIG_DFL)
        signal.alarm(MAX_SECONDS)
        gc.disable()  # A collection would touch, and so copy, every page of the program's data.
        machine.parent.looking.is_in_copy = True
        machine.calls.batch, machine.handlers.attempting = None, []
        outcome: tuple[object, str | None]
        try:
            outcome = _explained(look), None
        except Fault as fault:
            outcome = None, str(fault)
        with os.fdopen(pipe, "wb") as stream:
            stream.write(serialised(outcome))
    finally:
        os._exit(0)


def _in_copy(machine: Machine, look: Callable[[], T]) -> T:
    if not CAN_COPY:
        raise Fault(tr("This system evaluates only names, fields, items, `len` and simple operators."))
    reading, writing = os.pipe()
    with os.fdopen(reading, "rb") as stream:
        try:
            if (pid := os.fork()) == 0:
                _be_the_copy(machine, look, writing)
        finally:
            os.close(writing)
        data = stream.read()
    if os.waitstatus_to_exitcode(os.waitpid(pid, 0)[1]) == -signal.SIGALRM:
        raise Fault(tr("This was given up after {seconds} seconds. Check that it ends.", seconds=MAX_SECONDS))
    if not data:
        raise Fault(tr("This could not be evaluated. It may need too much memory."))
    result: T
    result, problem = decoded(data)
    if problem is not None:
        raise Fault(problem)
    return result


def looked_at(machine: Machine, look: Callable[[], T]) -> T:
    """The result must be plain data. Raises Fault."""
    looking = machine.parent.looking
    looking.thread = get_ident()
    try:
        with suppress(NeedsCopy):
            return _explained(look)
        return _in_copy(machine, look)
    finally:
        looking.thread = None
