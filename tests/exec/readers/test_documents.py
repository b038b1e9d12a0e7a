import os
import subprocess
import sys
from base64 import b64decode
from concurrent.futures import ThreadPoolExecutor

import pytest

from intently.analysis.errors import IntentlyError
from intently.exec.readers.documents import read_text
from support.pdfs import SCAN, Page, pdf
from support.pictures import picture


@pytest.fixture
def warnings():
    return []


@pytest.fixture
def read(tmp_path, warnings):
    def read(name, data):
        (tmp_path / name).write_bytes(data)
        return read_text(tmp_path / name, warnings.append)

    return read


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
images.is_base64_image(documents.read_text(pathlib.Path("a.txt"), print))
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
        (b"\0\0\0\x18ftypheic\0\0", "HEIC photo"),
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
            read_text(tmp_path / name, print)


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
    assert read_text(tmp_path / "a.txt", print, "\ufeffunsaved\r\n") == "unsaved\r\n"
    assert read_text(tmp_path / "a.txt", print, "") == ""
    assert read_text(tmp_path / "new.html", print, "<h2>Привет</h2>") == "## Привет"


def widget(keys, box="100 150 190 170"):
    return f"<</Type/Annot/Subtype/Widget/F 4/Rect[{box}]{keys}>>"


TICK = "/FT/Btn/AP<</N<</Yes 3 0 R/Off 3 0 R>>>>"


@pytest.mark.parametrize(
    ("annotation", "line"),
    [
        (widget("/FT/Tx/T(f1_01)/V(Ada)", "100 160 190 180"), "\nName: Ada"),
        (widget("/FT/Tx/T(f1)/TU(Full name)/V<FEFF4E16754C>"), "\nFull name: 世界"),
        (widget("/FT/Tx/T(city)/V(Oslo)", "100 10 190 30"), "\ncity: Oslo"),
        (widget("/FT/Ch/Ff 131072/T(size)/Opt[[(1)(Small)][(2)(Large)]]/V(2)", "9 9 90 30"), "\nsize: Large"),
        (widget(f"{TICK}/T(agree)/V/Yes/AS/Yes"), "\nagree: [x]"),
        (widget(f"{TICK}/T(agree)/V/Off/AS/Off"), "\nagree: [ ]"),
        (widget("/FT/Tx/T(empty)"), ""),
        (widget("/FT/Tx/T(pin)/Ff 8192/V(1234)"), ""),
        (widget("/FT/Tx/T(unseen)/V(x)/F 2"), ""),
        ("<</Type/Annot/Subtype/FreeText/Rect[1 1 50 20]/Contents(Paid)>>", "\nPaid"),
        ("<</Type/Annot/Subtype/Text/Rect[1 1 50 20]/Contents(Check this)>>", "\nNote: Check this"),
    ],
)
def test_what_people_added_to_a_pdf(read, warnings, annotation, line):
    assert (read("form.pdf", pdf(Page("Name:", annotations=[annotation]))), warnings) == (f"Name:{line}", [])


def test_scanned_pages_are_named_and_blank_ones_are_not(read, warnings):
    assert read("a.pdf", pdf("One", Page("", SCAN), "", Page("page 4", SCAN))) == "One\n\npage 4"
    [warning] = warnings
    assert "a.pdf was not read whole. Pages 2, 4 are pictures" in warning


def test_a_power_in_a_pdf(read):
    power = "BT /F 12 Tf 20 100 Td (1906 is 10) Tj /F 8 Tf 4 Ts (-12) Tj ET"
    assert read("a.pdf", pdf(Page("", power))) == "1906 is 10^-12"


@pytest.mark.parametrize(
    ("html", "text"),
    [
        ("10<sup>6</sup> H<sub>2</sub>O 2<sup>n+1</sup> x<sup>[1]</sup>", "10^6 H_2O 2^(n+1) x^[1]"),
        ("<math><mfrac><mn>1</mn><msup><mi>x</mi><mn>2</mn></msup></mfrac></math>", "1/(x^2)"),
        ("<ruby>汉<rp>(</rp><rt>hàn</rt><rp>)</rp></ruby>", "汉(hàn)"),
        ('a<p hidden>b</p><i style="color:red; DISPLAY: none">c</i><dialog>d</dialog>', "a"),
        ('<body style="display:none">a', "a"),
        ("<header>a</header><nav>b</nav>", "a\n\nb"),
        ("<strike>9</strike> 7", "~~9~~ 7"),
        ("<p>Name<input value=Ada></p>", "Name Ada"),
        ("<p><input type=checkbox checked>Tea<input type=password value=x></p>", "[x] Tea"),
        ("<select><option>S<option selected>L</select>", "L"),
        ("<svg><title>t</title><text>42%</text></svg>", "42%"),
        (f"<pre>{'a ' * 70}b</pre>", f"```\n{'a ' * 70}b\n```"),
    ],
)
def test_html_gives_what_a_person_sees(read, warnings, html, text):
    assert (read("a.html", html.encode()), warnings) == (text, [])


@pytest.mark.parametrize(
    ("rows", "lines"),
    [
        ("<tr><td rowspan=2>a<td>b<td>c<tr><td>d<td>e", ["a | b | c", "a | d | e"]),
        ("<tr><td>a<td>b<td rowspan=0>c<tr><td>d<td>e", ["a | b | c", "d | e | c"]),
        ("<tr><td>a<td>b<td rowspan=2>c<tr><td>d", ["a | b | c", "d |  | c"]),
        ("<tr><td>1<sup>st</sup><td>A<sup>®</sup><td>x<sup>th</sup>", ["1st | A® | x^th"]),
        ("<tr><td rowspan=9 colspan=2>a<td>b<tr><td>c", ["a |  | b", "a |  | c"]),
        ("<tr><td>a|b<td><table><tr><td>c<td>d</table><td>e", ["a\\|b | c d ; | e"]),
        (f"<tr><td>{'a ' * 70}<td>b<td>c", [f"{'a ' * 70}| b | c"]),
    ],
)
def test_each_cell_stays_in_its_column(read, rows, lines):
    text = read("a.html", f"<table><tr><th>1<th>2<th>3{rows}</table>".encode())
    assert text.splitlines()[2:] == [f"| {line} |" for line in lines]


@pytest.mark.parametrize(
    ("html", "cause"),
    [
        (
            "<noscript>Enable scripts</noscript><div id=app></div><script src=a.js></script>",
            "no text of its own",
        ),
        ("<!doctype html><!-- note --><iframe src=b.html></iframe>", "no text of its own"),
        ("<table><tr><td rowspan=0 colspan=1000>a" + "<tr><td>b" * 200, "span too many"),
    ],
)
def test_html_warns_of_what_it_cannot_give(read, warnings, html, cause):
    read("a.html", html.encode())
    assert [cause in warning for warning in warnings] == [True]
