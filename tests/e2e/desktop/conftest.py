"""A real desktop for each test. docs/reading-files.md lists the packages that it needs."""

import subprocess
from contextlib import contextmanager

import pytest

from support.desktop import eventually

HAS_NOTIFICATION_DAEMON = (
    *("dbus-send", "--print-reply", "--dest=org.freedesktop.DBus", "/"),
    *("org.freedesktop.DBus.NameHasOwner", "string:org.freedesktop.Notifications"),
)


@contextmanager
def running(*command):
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True) as process:
        try:
            yield process
        finally:
            process.terminate()


@pytest.fixture(autouse=True)
def x_server(tmp_path, monkeypatch):
    """Starts an X server with a red screen. Any process that serves its clipboard ends with it."""
    for name in ("WAYLAND_DISPLAY", "XDG_CURRENT_DESKTOP", "DBUS_SESSION_BUS_ADDRESS"):
        monkeypatch.delenv(name, raising=False)
    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    with running(
        "Xvfb", "-displayfd", "1", "-noreset", "-nolisten", "tcp", "-screen", "0", "640x480x24"
    ) as xvfb:
        number = xvfb.stdout.readline().strip()
        assert number, "Xvfb did not start"
        monkeypatch.setenv("DISPLAY", f":{number}")
        subprocess.run(["xsetroot", "-solid", "red"], check=True)
        yield


@pytest.fixture
def notification_daemon(tmp_path, monkeypatch):
    """Starts dunst on a private bus. Yields the process, which prints each notification."""
    address = f"--address=unix:path={tmp_path}/bus"
    with running("dbus-daemon", "--session", "--print-address", address) as bus:
        monkeypatch.setenv("DBUS_SESSION_BUS_ADDRESS", bus.stdout.readline().strip())
        with running("dunst", "-print") as dunst:
            eventually(lambda: b"true" in subprocess.check_output(HAS_NOTIFICATION_DAEMON))
            yield dunst
