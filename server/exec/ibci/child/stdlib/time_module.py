"""`time`: times, as seconds since 1970."""

import re
import time
from datetime import UTC, datetime

from .....analysis.messages import tr
from ...faults import Fault
from ..values.arguments import as_float, as_text

_SECONDS_A_DAY = 86_400
_SECONDS = tr("number of seconds")
_DAYS = tr("number of days")
_FIRST = tr("first time")
_SECOND = tr("second time")
_WAIT = tr("time to wait")


class Time:
    def now(self) -> float:
        return time.time()

    def now_ms(self) -> int:
        return time.time_ns() // 1_000_000

    def utcnow(self) -> str:
        return datetime.now(UTC).strftime("%Y-%m-%dT%H:%M:%S")

    def localtime(self) -> str:
        return self.datetime_str(time.time())

    def datetime_str(self, seconds: object) -> str:
        return self.format(seconds, "%Y-%m-%d %H:%M:%S")

    def date_str(self, seconds: object) -> str:
        return self.format(seconds, "%Y-%m-%d")

    def format(self, seconds: object, pattern: object) -> str:
        try:
            moment = datetime.fromtimestamp(as_float(seconds, "time"), UTC).astimezone()
        except (ValueError, OverflowError, OSError):
            raise Fault(
                tr("The time {seconds} is out of range. Pass seconds since 1970.", seconds=seconds)
            ) from None
        try:
            # On Windows, Python 3.11's `strftime` refuses a character that the code page lacks.
            return re.sub(r"[\0-\x7f]+", lambda part: moment.strftime(part[0]), as_text(pattern, "pattern"))
        except ValueError:
            raise Fault(
                tr("{pattern} is not a valid pattern. Write one such as '%Y-%m-%d'.", pattern=repr(pattern))
            ) from None

    def parse(self, text: object, pattern: object) -> float:
        try:
            return datetime.strptime(as_text(text, "text"), as_text(pattern, "pattern")).timestamp()
        except (ValueError, OverflowError, OSError, re.error):
            raise Fault(
                tr(
                    "{text} does not match the time pattern {pattern}. Check both.",
                    text=repr(text),
                    pattern=repr(pattern),
                )
            ) from None

    def add_seconds(self, time: object, seconds: object) -> float:
        return as_float(time, "time") + as_float(seconds, _SECONDS)

    def add_days(self, time: object, days: object) -> float:
        return as_float(time, "time") + as_float(days, _DAYS) * _SECONDS_A_DAY

    def diff_seconds(self, a: object, b: object) -> float:
        return as_float(a, _FIRST) - as_float(b, _SECOND)

    def diff_days(self, a: object, b: object) -> float:
        return self.diff_seconds(a, b) / _SECONDS_A_DAY

    def sleep(self, seconds: object) -> None:
        try:
            time.sleep(as_float(seconds, _WAIT))
        except (ValueError, OverflowError, OSError):
            raise Fault(
                tr("Cannot wait {seconds} seconds. Pass a finite time of 0 or more.", seconds=seconds)
            ) from None

    def sleep_ms(self, milliseconds: object) -> None:
        self.sleep(as_float(milliseconds, _WAIT) / 1000)
