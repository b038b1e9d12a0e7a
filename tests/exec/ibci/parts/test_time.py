import time as clock

import pytest

from intently.exec.ibci.child.stdlib.time_module import Time
from intently.exec.ibci.faults import Fault

time = Time()


@pytest.fixture(autouse=True)
def eight_hours_east():
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("TZ", "EAST-8")
        clock.tzset()
        yield
    clock.tzset()


def test_texts_are_in_local_time():
    assert time.datetime_str(0) == "1970-01-01 08:00:00"
    assert time.date_str(16 * 3600.0) == "1970-01-02"
    assert time.format(60, "%H时%M %z") == "08时01 +0800"
    assert time.parse("1970-01-02 08", "%Y-%m-%d %H") == 86_400.0


def test_all_clock_functions_agree():
    before = int(clock.time())
    times = [
        time.now(),
        time.now_ms() / 1000,
        time.parse(time.localtime(), "%Y-%m-%d %H:%M:%S"),
        time.parse(time.utcnow() + "Z", "%Y-%m-%dT%H:%M:%S%z"),
    ]
    assert before <= min(times) <= max(times) <= clock.time()


def test_arithmetic_gives_floats():
    results = [
        time.add_seconds(1, 2),
        time.add_days(1, -1),
        time.diff_seconds(1, 3),
        time.diff_days(43_200, 0),
    ]
    assert repr(results) == "[3.0, -86399.0, -2.0, 0.5]"


def test_sleeping(monkeypatch):
    waits = []
    monkeypatch.setattr(clock, "sleep", waits.append)
    time.sleep(2)
    time.sleep_ms(250)
    assert waits == [2, 0.25]


@pytest.mark.parametrize(
    ("name", "arguments", "message"),
    [
        ("date_str", (1e30,), "out of range"),
        ("parse", ("soon", "%Y"), "'soon' does not match the time pattern '%Y'"),
        ("parse", ("1 1", "%d %d"), "does not match the time pattern"),
        ("sleep", (-1,), "of 0 or more"),
    ],
)
def test_fault(name, arguments, message):
    with pytest.raises(Fault, match=message):
        getattr(time, name)(*arguments)
