import base64
import io
import json

import pytest
from PIL import Image

from intently.analysis.errors import Declined, IntentlyError
from support.home import write
from support.model_server import Raw
from support.pipelines import RecordingHost, arg, pipeline, preview, run, step, val


def through(data, mods, run_as="value"):
    return pipeline(step("tag_a", "{x}", run_as, val("x", data, mods)))


@pytest.fixture
def png(home):
    data = io.BytesIO()
    Image.new("RGB", (2, 2), "red").save(data, "PNG")
    (home.project / "a.png").write_bytes(data.getvalue())
    return base64.b64encode(data.getvalue()).decode()


def test_text_goes_by_the_extension_and_loses_a_bom(home):
    home.file("view.jsx", "\ufeff<div>é</div>")
    home.file("view.html", "<div>é</div>")
    assert run(through("view.jsx", "fetch|text")) == "<div>é</div>"
    assert run(through("view.html", "text|trim")) == run(through("<div>é</div>", "text|trim")) == "é"


@pytest.mark.parametrize(
    ("data", "mods", "message"),
    [
        ("nope.txt", "text", "found no file 'nope.txt'"),
        (".", "text", "Put `scan` before it"),
        ("http://127.0.0.1:1/", "text", "Put `fetch` before it"),
        ("nope", "scan", "found no folder"),
        ("a", "file:no/such/file", "its folder does not exist"),
        ("a", "clipboard_image", "needs a base64 image"),
        ("query_image", "", "needs an image's URL"),
    ],
)
def test_bad_input_gives_one_clear_error(home, data, mods, message):
    with pytest.raises(IntentlyError, match=message):
        run(through(data, mods), "words")


def test_scan_ast_and_format_make_one_array(home):
    for name, text in {
        "b.py": "def f():\n    pass\n",
        "a.txt": "",
        "skip.py": "x = 1",
        ".gitignore": "skip.py",
    }.items():
        home.file(name, text)
    assert run(through(".", "scan")).split("\n") == [str(home.project / name) for name in ("a.txt", "b.py")]
    (outline,) = json.loads(run(through(".", "scan|ast|format:json")))
    assert (outline["path"], len(outline["functions"])) == (str(home.project / "b.py"), 1)


def test_resolve_and_is_path(home):
    home.file("a", "")
    assert run(through("a,.,nope", "split:,|resolve:file")) == f"{home.project}/a\n\n"
    assert run(through("a, a,,~", "split:,|is:path|join:,")) == "true,false,false,false"


def test_fetch_downloads_and_a_404_is_an_error(home, model):
    model.routes["/page"] = Raw(b"<p>Hello</p>", headers={"content-type": "text/html"})
    assert run(through(f"{model.url}/page", "fetch|text|trim")) == "Hello"
    with pytest.raises(IntentlyError, match=r"Step `tag_a`: .*404"):
        run(through(f"{model.url}/gone", "fetch|text"))


def test_a_write_is_exact_and_keeps_mode_and_links(home):
    real = home.file("real", "old")
    real.chmod(0o750)
    (home.project / "link").symlink_to(real)
    assert run(through("a\r\n,b", "split:,|file:link|size")) == "2"
    assert (real.read_bytes(), real.stat().st_mode & 0o777) == (b"a\r\n\x1fb", 0o750)
    assert sorted(path.name for path in home.project.iterdir()) == [".git", "link", "real"]


def test_the_clipboard_gets_text_unfenced_and_images_decoded(png):
    host = RecordingHost()
    assert run(through("```\na\n```", "clipboard_text"), host=host) == "```\na\n```"
    assert host.clipboard == "a"
    run(through("a.png", "text|text|clipboard_image"), host=host)
    assert host.clipboard == base64.b64decode(png)


@pytest.mark.parametrize("source", ["path", "base64", "url"])
def test_vision_attaches_the_image(model, png, source):
    model.routes["/a.png"] = Raw(base64.b64decode(png), headers={"content-type": "image/png"})
    query = {"path": "a.png", "base64": png, "url": f"{model.url}/a.png"}[source]
    run(pipeline(step("a", "Describe:\n{x}\n", "vision", val("x", "query_image"))), query)
    assert (model.requests[0].user, model.requests[0].images) == ("Describe:", [png])


class TestAWorkspacePipeline:
    def test_reads_its_workspace_unasked(self, home):
        home.file("a.txt", "inside")
        assert run(through("a.txt", "fetch|text", "small"), workspace=home.project) == "INSIDE"

    @pytest.mark.parametrize(
        ("data", "mods", "action"),
        [
            ("../home/secret.py", "text", "outside the workspace"),
            ("link.py", "text", "outside the workspace"),
            ("link.py", "ast:full", "outside the workspace"),
            ("~/", "scan", "outside the workspace"),
            ("query_image", "", "outside the workspace"),
            ("{url}", "fetch", "download http"),
            ("a", "file:wrote", "write the file wrote"),
            ("a", "clipboard_text", "write to the clipboard"),
            ("query_clipboard_text", "", "read the clipboard"),
            ("a", "screenshot", "take a screenshot"),
        ],
    )
    def test_asks_before_anything_else(self, home, model, data, mods, action):
        (home.project / "link.py").symlink_to(write(home.folder / "secret.py", "key = 1"))
        host = RecordingHost([False])
        with pytest.raises(Declined):
            run(through(data.format(url=model.url), mods, "small"), "link.py", host, home.project)
        assert action in host.questions[0].detail
        assert (model.requests, host.clipboard, (home.project / "wrote").exists()) == ([], "", False)

    def test_is_previewed_without_reading_outside_until_approved(self, home):
        text = through(str(write(home.folder / "secret", "key")), "text", "small")
        assert preview(text, workspace=home.project)[0].holes
        assert run(text, host=RecordingHost([True]), workspace=home.project) == "KEY"
        assert preview(text, workspace=home.project)[0].messages[1].text == "key"


def test_the_question_of_trust_shows_where_a_command_gets_its_values(home):
    text = pipeline(
        step("tag_reply", "Say something", "small"),
        step("tag_script", "rm {what}", "value", val("what", "arg_what", "base64:decode")),
        step("tag_run", "eval {x}; echo {y}", "cmd", val("x", "tag_script"), val("y", "tag_reply")),
        args=[arg("arg_what", default="YQ==")],
    )
    host = RecordingHost(answers=[False])
    with pytest.raises(Declined):
        run(text, host=host, workspace=home.project)
    assert host.questions[0].detail.split("\n    where ") == [
        "- run: eval {x}; echo {y}",
        "{x} is tag_script",
        "{y} is tag_reply",
        "tag_script is 'rm {what}'",
        "tag_reply is a model's reply",
        "{what} in tag_script is arg_what | base64:decode",
        "arg_what is by default 'YQ=='",
    ]
