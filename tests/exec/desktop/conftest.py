import json
import sys

import pytest


@pytest.fixture(autouse=True)
def bare_desktop(tmp_path, monkeypatch):
    """Linux with no display and no tools, so that no test reaches the real desktop."""
    monkeypatch.setattr(sys, "platform", "linux")
    monkeypatch.setenv("PATH", str(tmp_path))
    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    for name in ("DISPLAY", "WAYLAND_DISPLAY", "XDG_CURRENT_DESKTOP"):
        monkeypatch.delenv(name, raising=False)


@pytest.fixture
def install(tmp_path):
    """Puts a Python script on the PATH. Returns a function that gives the arguments of its last call."""

    def install(name, code=""):
        record = tmp_path / f"{name}.json"
        script = tmp_path / name
        script.write_text(
            f"#!{sys.executable}\nimport json, pathlib, sys\n"
            f"pathlib.Path({str(record)!r}).write_text(json.dumps(sys.argv[1:]))\n{code}\n"
        )
        script.chmod(0o755)
        return lambda: json.loads(record.read_text())

    return install
