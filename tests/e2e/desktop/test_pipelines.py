"""The desktop's operators and tags through `intently run`."""

import subprocess
import sys
from base64 import b64decode
from concurrent.futures import ThreadPoolExecutor

import pytest

from support.desktop import DRAG_100_BY_60, copy, eventually, paste, screen, use_capture_tool
from support.pictures import described, picture

CONFIG = "version: 0.0.3\naction: {system: Be brief., retries: 1}\ncluster: []\n"
PIPELINE = """\
version: 0.0.2
name: desk
about: Uses the desktop
actions:
  - tag: tag_result
    run: value
    val:
      - name: result
        data: {data}
        mods: '{mods}'
    action: '{{result}}'
"""


@pytest.fixture
def run(tmp_path, monkeypatch):
    """Runs a one-step pipeline and returns its output, once no process holds its pipes open."""
    (tmp_path / "config.yaml").write_text(CONFIG)
    monkeypatch.setenv("VIBE_CONFIG", str(tmp_path / "config.yaml"))

    def run(data, mods):
        (tmp_path / "desk.yaml").write_text(PIPELINE.format(data=data, mods=mods))
        finished = subprocess.run(
            [sys.executable, "-m", "intently", "run", "desk.yaml"],
            cwd=tmp_path,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            encoding="utf-8",
        )
        assert finished.returncode == 0, finished.stderr
        return finished.stdout.removesuffix("\n")

    return run


def test_text_from_the_clipboard_and_back(run):
    copy("чай 茶".encode())
    assert run("query_clipboard_text", "upper|clipboard_text") == "ЧАЙ 茶"
    assert eventually(paste).decode() == "ЧАЙ 茶"


def test_a_copied_file_is_read(run, tmp_path):
    (tmp_path / "my notes.txt").write_text("tea")
    copy((tmp_path / "my notes.txt").as_uri().encode() + b"\r\n", "text/uri-list")
    assert run("query_clipboard_path", "text") == "tea"


def test_an_image_to_the_clipboard_and_from_it(run, tmp_path):
    (tmp_path / "red.bmp").write_bytes(picture("BMP"))
    run("red.bmp", "text|clipboard_image")
    assert described(b64decode(run("query_clipboard_image", "trim"))) == ("PNG", (6, 4), (255, 0, 0))


def test_a_screenshot_becomes_an_image(run):
    with ThreadPoolExecutor() as pool:
        user = pool.submit(use_capture_tool, screen(), DRAG_100_BY_60)
        printed = run("unused", "screenshot|text")
        user.result()
    kind, size, colour = described(b64decode(printed))
    assert (kind, colour) == ("PNG", (255, 0, 0))
    assert size == pytest.approx((100, 60), abs=2)
