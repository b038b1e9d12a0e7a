import os
import subprocess
import sys
from base64 import b64decode
from concurrent.futures import ThreadPoolExecutor

import pytest

from intently.analysis.errors import IntentlyError
from intently.exec.readers.documents import read_text
from support.pictures import picture


@pytest.fixture
def read(tmp_path):
    def read(name, data):
        (tmp_path / name).write_bytes(data)
        return read_text(tmp_path / name)

    return read


def pdf(*pages, trailer=""):
    """A PDF with the lines of each page."""
    kids = " ".join(f"{4 + 2 * index} 0 R" for index in range(len(pages)))
    objects = [
        "<</Type/Catalog/Pages 2 0 R>>",
        f"<</Type/Pages/Kids[{kids}]/Count {len(pages)}>>",
        "<</Type/Font/Subtype/Type1/BaseFont/Helvetica/Encoding/WinAnsiEncoding>>",
    ]
    for page in pages:
        drawing = "BT /F 12 Tf 14 TL 20 180 Td " + "".join(f"({line})' " for line in page.splitlines()) + "ET"
        objects.append(
            "<</Type/Page/Parent 2 0 R/MediaBox[0 0 200 200]/Resources<</Font<</F 3 0 R>>>>"
            f"/Contents {len(objects) + 2} 0 R>>"
        )
        objects.append(f"<</Length {len(drawing)}>>stream\n{drawing}\nendstream")
    body = "".join(f"{number} 0 obj\n{text}\nendobj\n" for number, text in enumerate(objects, 1))
    return f"%PDF-1.4\n{body}trailer<</Root 1 0 R{trailer}>>\n%%EOF".encode("cp1252")


@pytest.mark.parametrize(
    ("data", "text"),
    [
        (b"", ""),
        ("\ufeffПривет\r\n世界 😋\rمرحبا\n".encode(), "Привет\r\n世界 😋\rمرحبا\n"),
        (b"caf\xe9", "caf\ufffd"),
        (b"<html><div>source</div></html>", "<html><div>source</div></html>"),
        (b"BMW makes cars, not bitmaps", "BMW makes cars, not bitmaps"),
    ],
)
def test_plain_text(read, data, text):
    assert read("notes.txt", data) == text


def test_plain_text_imports_no_heavy_library(tmp_path):
    (tmp_path / "a.txt").write_text("a")
    script = """
import pathlib, sys
from intently.exec.library import clones
from intently.exec.desktop import clipboard, notices, screenshot
from intently.exec.readers import documents, images, outline, scan
from intently.exec.vibe import operators
images.is_base64_image(documents.read_text(pathlib.Path("a.txt")))
print(*sys.modules)
"""
    loaded = subprocess.check_output([sys.executable, "-c", script], cwd=tmp_path, text=True).split()
    assert "intently.exec.readers.documents" in loaded
    assert not {"PIL", "bs4", "httpx", "markdown_it", "pypdfium2", "rignore", "tree_sitter"} & set(loaded)


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"\x7fELF\x02\x00\x00", "binary file"),
        ("文本".encode("utf-16"), "UTF-16 or UTF-32 text. Save it as UTF-8"),
        ("text".encode("utf-16-le"), "UTF-16"),
        (picture()[:45], "image is damaged"),
        (b"%PDF-1.7\nnothing more", "PDF is damaged"),
        (pdf(""), "PDF holds no text"),
        (
            pdf("a", trailer=f"/Encrypt<</Filter/Standard/V 1/R 2/P -4/O<{'1' * 64}>/U<{'2' * 64}>>>"),
            "PDF is encrypted",
        ),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_an_unreadable_file_names_itself_and_the_cause(read, data, cause):
    with pytest.raises(IntentlyError, match=rf"input\.dat.*{cause}"):
        read("input.dat", data)


def test_what_is_not_a_regular_file(tmp_path):
    os.mkfifo(tmp_path / "pipe")
    for name, cause in [("gone", "does not exist"), (".", "use `scan`"), ("pipe", "not a regular file")]:
        with pytest.raises(IntentlyError, match=cause):
            read_text(tmp_path / name)


def test_an_image_is_known_by_its_content(read):
    assert b64decode(read("download.tmp", picture())) == picture()


def test_pdf(read):
    assert read("a.bin", pdf("Café menu\nTea", "", "Back page")) == "Café menu\nTea\n\nBack page"


def test_a_pdf_word_broken_over_two_lines_holds_no_control_character(read):
    assert read("a.pdf", pdf("a well-\nknown tea")) == "a well-known tea"


def test_pdfs_from_many_threads(read):
    with ThreadPoolExecutor(8) as pool:
        texts = list(pool.map(lambda number: read(f"{number}.pdf", pdf(f"page {number}")), range(64)))
    assert texts == [f"page {number}" for number in range(64)]


def test_html(read):
    page = """<!doctype html><title>Tab</title><style>p {}</style><h1>茶 &amp; snake_case</h1>
        <script>hidden()</script><p>One
        <a href="/two">two</a> <img alt="a cup" src="data:image/png;base64,AAAA">
        <ul><li>first<li>second</ul><pre>if a:\n    b</pre>
        <table><tr><td>name<td>price<tr><td>tea<td>2</table>"""
    assert read("page.HTM", page.encode()).split("\n\n") == [
        "# 茶 & snake_case",
        "One [two](/two) a cup",
        "* first\n* second",
        "```\nif a:\n    b\n```",
        "| name | price |\n| --- | --- |\n| tea | 2 |",
    ]


@pytest.mark.parametrize("tag", ["p", "div", "li"])
def test_html_is_120_columns_wide(read, tag):
    text = read("page.html", f"<{tag}>{'word ' * 100}</{tag}>".encode())
    assert 115 < max(map(len, text.split("\n"))) <= 120
    assert text.count("word") == 100


@pytest.mark.parametrize(
    "data",
    [
        '<meta charset="windows-1251"><p>Привет'.encode("cp1251"),
        '\ufeff<meta charset="windows-1251"><p>Привет'.encode(),
        '<?xml version="1.0"?><p>Привет</p>'.encode(),
        "<p>Привет\r\n".encode(),
    ],
)
@pytest.mark.filterwarnings("error")
def test_html_in_its_own_charset(read, data):
    assert read("page.html", data) == "Привет"


def test_html_with_thousands_of_unclosed_paragraphs(read):
    assert read("page.html", b"<p>word" * 3000).count("word") == 3000


def test_html_that_is_nested_too_deeply(read):
    with pytest.raises(IntentlyError, match="nested too deeply"):
        read("page.html", b"<div>" * 3000 + b"word")


def test_the_buffer_replaces_the_file(tmp_path):
    (tmp_path / "a.txt").write_bytes("saved".encode("utf-16"))
    assert read_text(tmp_path / "a.txt", "\ufeffunsaved\r\n") == "unsaved\r\n"
    assert read_text(tmp_path / "a.txt", "") == ""
    assert read_text(tmp_path / "new.html", "<h2>Привет</h2>") == "## Привет"
