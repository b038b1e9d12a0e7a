"""The model call at which a debug session has stopped."""

import time
from dataclasses import dataclass, field

from ...exec.models.provider import Request


@dataclass(frozen=True)
class PausedCall:
    name: str
    file: str
    line: int
    """Lines count from 0."""
    request: Request
    since: float = field(default_factory=time.monotonic)
