"""Says how a step's items are getting on: how many were skipped, and how long the rest will take."""

import time
from collections.abc import Callable

from ..analysis.messages import tr
from .host import ItemDone

_SECONDS_BEFORE_AN_ESTIMATE = 1


def _roughly(seconds: float) -> str:
    if seconds < 90:
        return tr("{seconds} s", seconds=max(round(seconds), 1))
    hours, minutes = divmod(round(seconds / 60), 60)
    return (
        tr("{hours:,} h {minutes} min", hours=hours, minutes=minutes)
        if hours
        else tr("{minutes} min", minutes=minutes)
    )


class Pace:
    """It is made when the step starts."""

    def __init__(self, clock: Callable[[], float] = time.monotonic) -> None:
        self._clock = clock
        self._started = clock()

    def remarks(self, event: ItemDone) -> list[str]:
        remarks = [tr("{skipped:,} skipped", skipped=event.skipped)] if event.skipped else []
        # A reused reply takes no time, so it says nothing about the items that are left.
        worked, elapsed = event.done - event.reused, self._clock() - self._started
        if worked > 0 and event.done < event.items and elapsed >= _SECONDS_BEFORE_AN_ESTIMATE:
            remarks.append(
                tr("about {time} left", time=_roughly(elapsed / worked * (event.items - event.done)))
            )
        return remarks
