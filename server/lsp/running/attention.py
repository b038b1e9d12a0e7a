"""Decides whether a question or a result may take the keyboard's focus."""

import asyncio
import time

from ..core.session import Session

_WAITING_SECONDS = 3.0
_PAUSE_SECONDS = 2.0


class Attention:
    """Whether the user is still waiting for what their last command or answer will bring."""

    def __init__(self, session: Session, commanded_at: float | None = None) -> None:
        self._session = session
        self._waits_since = time.monotonic()
        self._acted_at = commanded_at or self._waits_since

    def regain(self) -> None:
        """Notes that the user has just answered."""
        self._acted_at = self._waits_since = time.monotonic()

    @property
    def _typed_at(self) -> float:
        return max((document.changed_at for document in self._session.documents), default=0.0)

    @property
    def is_lost(self) -> bool:
        """Time counts too, because we cannot see typing in a terminal or in a search box."""
        return self._typed_at > self._acted_at or time.monotonic() - self._waits_since > _WAITING_SECONDS

    async def pause_in_typing(self) -> None:
        while self._typed_at > self._acted_at:
            if (wait := self._typed_at + _PAUSE_SECONDS - time.monotonic()) <= 0:
                return
            await asyncio.sleep(wait)
