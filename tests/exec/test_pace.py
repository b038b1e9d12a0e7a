import pytest

from intently.exec.host import ItemDone
from intently.exec.pace import Pace


@pytest.mark.parametrize(
    ("seconds", "event", "remarks"),
    [
        (0.1, ItemDone("a", 1, 10), []),
        (10, ItemDone("a", 5, 10, skipped=2), ["2 skipped", "about 10 s left"]),
        (10, ItemDone("a", 901, 1000, reused=900), ["about 16 min left"]),
        (10, ItemDone("a", 900, 1000, reused=900), []),
        (60, ItemDone("a", 1, 62), ["about 1 h 1 min left"]),
        (10, ItemDone("a", 10, 10), []),
    ],
)
def test_remarks(seconds, event, remarks):
    assert Pace(iter([0, seconds]).__next__).remarks(event) == remarks
