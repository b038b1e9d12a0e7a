"""Samples, costs and the lenses that use them."""

import os
import re

import pytest
from lsprotocol import types

from support.editor import until
from support.pipelines import echo, pipeline, step, val

PIPELINE = """\
version: 0.0.2
name: demo
about: A test
api: {input: query_raw, output: replace}
actions:
  - tag: tag_each
    run: small
    val:
      - {name: line, data: query_raw, when: 'contains:!', mods: upper, each: true}
      - {name: line, data: query_raw, mods: 'trim|split|sort|join', each: true}
    action: Say {line}
  - tag: tag_end
    run: cmd
    val: [{name: said, data: tag_each}]
    action: echo {said} > said.txt
"""


@pytest.fixture
async def editor(start_editor):
    return await start_editor("extended")


async def hovered(editor, uri, part):
    return (await editor.hover(uri, part)).contents.value


async def labels(editor, uri):
    return [re.sub(r"~\d+", "~N", hint.label) for hint in await editor.hints(uri)]


async def test_a_long_model_name_leaves_room_for_the_numbers_of_a_hint(editor, home):
    node = "{provider: ollama, host: 'http://127.0.0.1:1', model: 'a-model-with-a-rather-long-name:3b'}"
    home.config.write_text(f"version: 0.0.3\ncluster: [{node}]\n")
    (hint,) = await editor.hints(editor.open(home.own(echo(run="small")), language="yaml"))
    assert len(hint.label) == 43 and re.fullmatch(r"a-model-\S*…\S*name:3b · ~\d+\+ tokens", hint.label)


async def test_a_comment_fills_the_holes_and_each_stage_shows_its_value(editor, home):
    uri = editor.open(home.own(PIPELINE), language="yaml")
    assert (await labels(editor, uri))[0].endswith("~N+ tokens × lines of selection")
    assert "only a run, or a sample of `query_raw`, can tell" in await hovered(editor, uri, "contains")
    editor.type(uri, 0, '# intently: sample = "pear\\n苹果 😋\\nfig\\n"\n')
    assert "```text\nSay fig\n```" in await hovered(editor, uri, "small")
    stage = await hovered(editor, uri, "ort|")
    assert 'a list of 3 items\n\n```text\n"fig"\n"pear"\n"苹果 😋"\n```' in stage
    assert "loses, as `query_raw` does not pass" in stage and "**wins**, as it has no `when`" in stage
    assert (await labels(editor, uri))[0].endswith("~N tokens × 3")


async def test_a_picked_selection_is_previewed_run_and_shared(editor, home, model):
    uri = editor.open(home.own(PIPELINE), language="yaml")
    notes = editor.open(home.file("notes.txt", "before 😋\nHi!\u2028\nafter\n"))
    await editor.run("use this as the sample for own.yaml", notes, "Hi!\u2028")
    await editor.idle(uri)
    assert "Say HI!" in await hovered(editor, uri, "small")
    await editor.click(uri, "Preview")
    await editor.idle(uri)
    assert "=== plan" in editor.results[0] and "Say HI!" in editor.results[0]
    await editor.click(uri, "Run up to this step")
    await editor.idle(uri)
    assert editor.results[1] == "SAY HI!" and not (home.project / "said.txt").exists()
    assert editor.texts[uri] == PIPELINE
    await editor.finish("write the sample into this file", uri, "demo")
    assert editor.texts[uri] == '# intently: sample = "Hi!\\u2028"\n' + PIPELINE
    assert await editor.diagnosed(uri) == [] and "Say HI!" in await hovered(editor, uri, "small")


async def test_without_a_sample_the_lens_asks_and_a_workspace_still_needs_approval(editor, home):
    uri = editor.open(home.in_workspace(PIPELINE), language="yaml")
    editor.typed = "typed"
    await editor.click(uri, "Run")
    await editor.idle(uri)
    assert (home.project / "said.txt").read_text() == "SAY TYPED\n" and len(editor.questions) == 1


async def test_a_sample_file_is_read_as_a_run_would_read_it(editor, home):
    text = PIPELINE.replace("query_raw", "query_file_path").replace("trim|", "text|")
    draft = editor.open(home.file("my docs/草稿.txt", "\ufeffsaved"))
    uri = editor.open(home.own("# intently: sample-file = my docs/草稿.txt\n" + text), language="yaml")
    editor.type(draft, 1, "un")
    assert "Say unsaved" in await hovered(editor, uri, "small")


@pytest.mark.parametrize(
    ("written", "reason"),
    [
        ("../secret.txt", "outside the workspace"),
        ("link.txt", "outside the workspace"),
        ("pipe", "not a regular file"),
        ("large.txt", "larger than"),
        ("{url}/secret.txt", "never fetched"),
        ('"a\\u0000b"', "outside the workspace"),
        ('"open', "one JSON string"),
    ],
)
async def test_looking_reads_only_small_files_of_the_workspace(editor, home, model, written, reason):
    (home.project.parent / "secret.txt").write_text("secret")
    (home.project / "link.txt").symlink_to("../secret.txt")
    os.mkfifo(home.project / "pipe")
    home.file("large.txt", "secret " * 200_000)
    comment = f"# intently: sample-file = {written.format(url=model.url)}\n"
    uri = editor.open(home.in_workspace(comment + PIPELINE), language="yaml")
    await until(lambda: uri in editor.diagnostics and editor.diagnostics[uri].diagnostics)
    assert reason in editor.diagnostics[uri].diagnostics[0].message
    assert "secret" not in await hovered(editor, uri, "small") and not model.requests


async def test_a_programs_selection_takes_a_sample(editor, home):
    text = (
        "# intently: sample = 你好\nstr text = editor.selection()\nfor x in [1]:\n    print(@~ Say $text ~)\n"
    )
    uri = editor.open(home.file("main.ibci", text))
    assert "```text\nSay 你好\n```" in await hovered(editor, uri, "Say")
    assert (await labels(editor, uri))[0].endswith("~N tokens × items of [1]")
    await editor.click(uri, "Run")
    await editor.idle(uri)
    assert editor.printed == "SAY 你好\n"


@pytest.mark.parametrize("name", ["a.yaml", "a.ibci"])
async def test_a_prompt_that_will_not_fit_names_both_numbers(editor, home, name):
    home.configure(cluster=[home.node | {"num_ctx": 1000, "num_predict": 400}])
    words = "word " * 700
    text = f"print(@~ {words} ~)\n" if name == "a.ibci" else PIPELINE.replace("Say", words)
    uri = editor.open(home.file(name, text))
    await until(lambda: uri in editor.diagnostics and editor.diagnostics[uri].diagnostics)
    message = editor.diagnostics[uri].diagnostics[0].message
    assert re.search(r"about [678]\d\d tokens.* with the 400 of .*`num_ctx` of 1,000", message)
    editor.type(uri, text.index("word"), "", text.index("word") + 2000)
    assert await editor.diagnosed(uri) == []


async def test_settings_hide_a_code_a_kind_of_hint_and_the_lenses(editor, home):
    uri = editor.open(home.file("a.ibci", "@-\nint n = @~ Count ~\n"))
    assert len(await editor.diagnosed(uri)) == 1
    hints = {"model": False, "tokens": False}
    editor.configure({"ignore": ["nothing-to-remove"], "inlayHints": hints, "codeLenses": False})
    await until(lambda: not editor.diagnostics[uri].diagnostics)
    assert await labels(editor, uri) == ["→ int"]
    assert not await editor.ask("codeLens", uri, types.CodeLensParams)


async def test_the_plan_is_on_the_name_and_in_the_preview(editor, home):
    text = PIPELINE.replace(
        "tag_each}]", "tag_each}, {name: page, data: 'https://u:pw@example.com/a', mods: fetch}]"
    )
    uri = editor.open(home.own(text), language="yaml")
    for plan in (await hovered(editor, uri, "demo"), home.run("preview", "--plan", "demo").stdout):
        wanted = (
            r"1\. .?tag_each.*calls .* at 127\.0\.0\.1.*2\. "
            r".*fetches example\.com\n.*runs echo .*result is that of tag"
        )
        assert re.search(wanted, plan, re.DOTALL) and "pw" not in plan


async def test_a_step_with_a_sample_does_not_run(editor, home, model):
    steps = step("tag_diff", "touch ran.txt", "cmd"), step("tag_out", "{d}", "small", val("d", "tag_diff"))
    uri = editor.open(home.own("# intently: sample tag_diff = a diff\n" + pipeline(*steps)), language="yaml")
    await editor.click(uri, "Run")
    await editor.idle(uri)
    assert editor.results == ["A DIFF"] and not (home.project / "ran.txt").exists()


@pytest.mark.parametrize(
    ("name", "text"), [("a.yaml", echo()), ("a.ibci", "print(1)\n")], ids=["yaml", "ibci"]
)
async def test_saving_a_missing_sample_file_removes_its_warning(editor, home, name, text):
    uri = editor.open(home.file(name, f"# intently: sample-file = new.txt\n{text}"))
    await until(lambda: uri in editor.diagnostics and editor.diagnostics[uri].diagnostics)
    sample = editor.open(home.project / "new.txt", "hello")
    await editor.hover(uri, "intently")
    home.file("new.txt", "hello")
    editor.client.text_document_did_save(
        types.DidSaveTextDocumentParams(types.TextDocumentIdentifier(sample))
    )
    await until(lambda: not editor.diagnostics[uri].diagnostics, 5)
