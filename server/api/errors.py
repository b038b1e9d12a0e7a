"""The API's exceptions, and the one place where a failure becomes one of them."""

from collections.abc import Callable
from typing import TypeVar

from ..analysis.errors import ConfigError, IntentlyError, UsageError
from ..analysis.messages import english
from ..exec.system.secrets import fresh_secrets
from .results import Result

T = TypeVar("T")


class ApprovalError(IntentlyError):
    """The run needed an approval, and had none."""


class RunError(IntentlyError):
    """The workflow has errors, or its run failed or reached a limit."""

    result: Result | None = None
    """What the run had printed and used by then. It is None if the run did not start."""


class WrongType(UsageError, TypeError):
    """Callers may catch it as either."""


def public_error(error: IntentlyError | OSError, result: Result | None = None) -> IntentlyError:
    """Makes an exception without keys. Raise it outside `except`, so that it does not hold the old one."""
    message = english(fresh_secrets().hide(str(error)))
    for kind in (WrongType, UsageError, ConfigError, ApprovalError):
        if isinstance(error, kind):
            return kind(message)
    failure = RunError(message)
    failure.result = result
    return failure


def with_public_errors(work: Callable[[], T]) -> T:
    try:
        return work()
    except (IntentlyError, OSError) as error:
        failure = public_error(error)
    raise failure
