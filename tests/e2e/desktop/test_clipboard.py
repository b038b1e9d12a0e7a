import subprocess
import sys

import pytest

from intently.exec.desktop import clipboard
from support.desktop import copy, eventually, paste
from support.pictures import described, picture

TEXTS = ["Привет\r\n世界 😋\n", "-selection", "long line " * 300_000]
RED_PNG = ("PNG", (6, 4), (255, 0, 0))


def everything():
    return clipboard.read_text(), clipboard.read_files(), clipboard.read_image()


def python(script):
    """Runs the script and returns its output, once no process holds the script's pipes open."""
    return subprocess.run([sys.executable, "-c", script], capture_output=True, check=True, text=True).stdout


def test_an_empty_clipboard():
    assert everything() == ("", [], None)


@pytest.mark.parametrize("text", TEXTS, ids=["scripts", "option", "3 MB"])
def test_reading_text(text):
    copy(text.encode())
    assert everything() == (text, [], None)


@pytest.mark.parametrize("text", TEXTS, ids=["scripts", "option", "3 MB"])
def test_writing_text(text):
    clipboard.write_text(text)
    assert eventually(paste) == text.encode()


def test_reading_an_image():
    copy(picture(), "image/png")
    assert everything() == ("", [], picture())


def test_writing_a_jpeg_offers_a_png():
    clipboard.write_image(picture("JPEG"))
    assert b"image/png" in eventually(lambda: paste("TARGETS"))
    assert described(paste("image/png"))[:2] == RED_PNG[:2]


def test_reading_copied_files():
    copy(
        b"# copied\r\nfile:///a%20b/%E8%8C%B6.txt\r\nfile://localhost/c\r\nhttp://d.test/\r\n",
        "text/uri-list",
    )
    assert everything() == ("", ["/a b/茶.txt", "/c"], None)


def test_what_was_copied_outlives_us_and_holds_none_of_our_pipes():
    assert python("from intently.exec.desktop import clipboard; clipboard.write_text('tea')") == ""
    assert eventually(paste) == b"tea"


def test_the_library_that_serves_macos_and_windows(tmp_path):
    """The library also supports X11, so we test it there. It keeps its display, so it runs in a child."""
    (tmp_path / "a.png").write_bytes(picture())
    script = f"""
import copykitten, pathlib
from intently.exec.desktop.native_clipboard import NativeClipboard
board, file = NativeClipboard(), pathlib.Path({str(tmp_path / "a.png")!r})
print(ascii((board.read_text(), board.read_files(), board.read_png())))
board.write_text("\\u8336")
print(ascii(board.read_text()))
copykitten.copy_paths(file)
print(board.read_files() == [str(file)])
board.write_png(file.read_bytes())
file.with_name("b.png").write_bytes(board.read_png())
"""
    assert python(script).splitlines() == ["('', [], None)", "'\\u8336'", "True"]
    assert described((tmp_path / "b.png").read_bytes()) == RED_PNG
