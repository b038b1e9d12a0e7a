import os
import signal
import subprocess

import pytest
from hypothesis import HealthCheck, settings

from support.home import Home, write
from support.model_server import ScriptedModel

settings.register_profile(
    "seeded", derandomize=True, database=None, deadline=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")
# A shell's background job ignores interrupts, and so would every command that the tests interrupt.
signal.signal(signal.SIGINT, signal.default_int_handler)
# The tests expect English, whatever the developer's language is.
os.environ |= {"LANG": "C.UTF-8", "LC_ALL": "", "LC_MESSAGES": "", "INTENTLY_LANGUAGE": ""}


@pytest.fixture
def model():
    """Answers in capitals."""
    with ScriptedModel(str.upper) as server:
        yield server


@pytest.fixture
def home(tmp_path, model, monkeypatch):
    """A user's machine whose one node is `model`. This process and its children both see it."""
    made = Home(tmp_path.resolve(), model.url)
    for name in [name for name in os.environ if name.startswith(("VIBE_", "INTENTLY_", "XDG_"))]:
        monkeypatch.delenv(name)
    for name in ("DISPLAY", "WAYLAND_DISPLAY"):
        monkeypatch.delenv(name, raising=False)
    for name in ("HOME", "USERPROFILE", "WIN_PD_OVERRIDE_LOCAL_APPDATA"):
        monkeypatch.setenv(name, str(made.folder))
    monkeypatch.setenv("OLLAMA_HOST", model.url)
    monkeypatch.chdir(made.project)
    return made


@pytest.fixture
def repository(tmp_path):
    """Makes a git repository of the given files, and gives its URL."""

    def make(files):
        folder = tmp_path / "remote"
        for name, text in files.items():
            write(folder / name, text)
        identity = ["-c", "user.name=test", "-c", "user.email=test@localhost"]
        for words in (["init", "-b", "main"], ["add", "."], [*identity, "commit", "-m", "Add"]):
            subprocess.run(["git", *words], cwd=folder, check=True, capture_output=True)
        return folder.as_uri()

    return make
