"""Keeps a debugger's look from disturbing the program. The runtime asks here before it does anything."""

from threading import get_ident

from ....analysis.messages import tr


class Refused(BaseException):
    """The program's `except` must not catch this."""


class IsPending(Refused):
    def __init__(self) -> None:
        super().__init__(tr("A value in it is pending, because its model call has not been answered yet."))


class NeedsCopy(BaseException):
    """The look might change something, so it must start again in a copy of the process."""


class Looking:
    def __init__(self) -> None:
        self.thread: int | None = None
        """The thread that is looking. The program's threads may run meanwhile."""
        self.is_in_copy = False

    @property
    def is_active(self) -> bool:
        return self.thread is not None and self.thread == get_ident()

    def require_copy(self) -> None:
        if not self.is_in_copy:
            raise NeedsCopy
