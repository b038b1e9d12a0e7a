"""These tests run in Windows' Python: on Windows itself, or through `wine.py`."""

import sys
from pathlib import Path

import pytest

from support.home import Home, wait_until, write

# It starts a process through another that ends at once, so no chain of parents leads to it.
_ORPHAN = """\
import subprocess, sys, time
sleeper = "import os, time; open('pid', 'w').write(str(os.getpid())); time.sleep(200)"
middle = f"import subprocess, sys; subprocess.Popen([sys.executable, '-c', {sleeper!r}])"
subprocess.run([sys.executable, "-c", middle])
open("orphaned", "w").close()
time.sleep(200)
"""


@pytest.fixture
def home(home, tmp_path, model, monkeypatch):
    """A user whose folders have a Chinese name with a blank, and whose Python is not in UTF-8 mode."""
    assert sys.platform == "win32"
    made = Home(tmp_path.resolve() / "小 明", model.url)
    monkeypatch.setenv("USERPROFILE", str(made.folder))
    for name in ("HOME", "USER", "LANG", "PYTHONUTF8", "PYTHONIOENCODING"):
        monkeypatch.delenv(name, raising=False)
    monkeypatch.setenv("INTENTLY_LANGUAGE", "en")
    monkeypatch.chdir(made.project)
    return made


class Orphan:
    """Under Wine the shell cannot fork, so the command uses `exec`."""

    command = f"exec '{Path(sys.executable).as_posix()}' orphan.py"

    def __init__(self, folder):
        self._folder = folder
        write(folder / "orphan.py", _ORPHAN)

    def wait_for_pid(self):
        file = self._folder / "pid"
        wait_until(lambda: (self._folder / "orphaned").exists() and file.exists() and file.read_text(), 120)
        return int(file.read_text())


@pytest.fixture
def orphan(home):
    return Orphan(home.project)
