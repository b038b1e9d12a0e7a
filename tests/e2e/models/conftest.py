import pytest

from intently.exec.models.local import engines
from support.hub import Hub


@pytest.fixture
def hub(home, monkeypatch):
    """A machine with empty caches, whose Hugging Face is on loopback."""
    monkeypatch.setenv("HF_HUB_CACHE", str(home.folder / "hub"))
    with Hub(monkeypatch) as running:
        yield running
    engines.stop_all()
