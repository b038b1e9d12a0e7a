import pytest

from support.debug_client import DebugClient


@pytest.fixture
def client(home):
    with DebugClient() as started:
        yield started
