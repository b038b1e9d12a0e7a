"""Calls of the Windows API that the standard library lacks. Import this module only on Windows."""

import ctypes
import sys
from ctypes import wintypes

assert sys.platform == "win32"

import _winapi  # noqa: E402
import msvcrt  # noqa: E402

_kernel = ctypes.WinDLL("kernel32", use_last_error=True)
_kernel.CreateJobObjectW.restype = wintypes.HANDLE

CREATE_SUSPENDED = 0x4
_VIRTUAL_TERMINAL_PROCESSING = 0x4
_EXTENDED_LIMIT_INFORMATION = 9
_KILL_ON_JOB_CLOSE = 0x2000


def _check(result: int) -> int:
    if not result:
        raise ctypes.WinError(ctypes.get_last_error())
    return result


def _handle(descriptor: int) -> wintypes.HANDLE:
    return wintypes.HANDLE(msvcrt.get_osfhandle(descriptor))


def console_mode(descriptor: int) -> int | None:
    """Returns None for anything but a console."""
    mode = wintypes.DWORD()
    return mode.value if _kernel.GetConsoleMode(_handle(descriptor), ctypes.byref(mode)) else None


def enable_colour(descriptor: int) -> bool:
    mode = console_mode(descriptor) or 0
    return bool(_kernel.SetConsoleMode(_handle(descriptor), mode | _VIRTUAL_TERMINAL_PROCESSING))


def bytes_in_pipe(descriptor: int) -> int:
    return _winapi.PeekNamedPipe(msvcrt.get_osfhandle(descriptor))[0]  # type: ignore[return-value]


class _BasicLimits(ctypes.Structure):
    _fields_ = (
        ("time_limits", ctypes.c_int64 * 2),
        ("flags", wintypes.DWORD),
        ("working_set_sizes", ctypes.c_size_t * 2),
        ("process_limit", wintypes.DWORD),
        ("affinity", ctypes.c_size_t),
        ("priorities", wintypes.DWORD * 2),
    )


class _ExtendedLimits(ctypes.Structure):
    _fields_ = (("basic", _BasicLimits), ("io", ctypes.c_uint64 * 6), ("memory", ctypes.c_size_t * 4))


class JobObject:
    """Holds a process and all that it starts, even after their parents have ended.

    Windows ends them when the job is closed, and so also when we are killed.
    """

    def __init__(self, pid: int) -> None:
        self._job = wintypes.HANDLE(_check(_kernel.CreateJobObjectW(None, None)))
        self._limit(_KILL_ON_JOB_CLOSE)
        process = _winapi.OpenProcess(_winapi.PROCESS_ALL_ACCESS, False, pid)
        try:
            _check(_kernel.AssignProcessToJobObject(self._job, wintypes.HANDLE(process)))
        finally:
            _winapi.CloseHandle(process)

    def _limit(self, flags: int) -> None:
        limits = _ExtendedLimits(_BasicLimits(flags=flags))
        size = ctypes.sizeof(limits)
        _check(
            _kernel.SetInformationJobObject(
                self._job, _EXTENDED_LIMIT_INFORMATION, ctypes.byref(limits), size
            )
        )

    def end(self) -> None:
        _kernel.TerminateJobObject(self._job, 1)
        _kernel.CloseHandle(self._job)

    def release(self) -> None:
        self._limit(0)
        _kernel.CloseHandle(self._job)
