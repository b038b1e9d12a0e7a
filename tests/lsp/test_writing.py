import pytest
from lsprotocol import types

from support.editor import until
from support.marks import one_step, source
from support.pipelines import echo, pipeline, step


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16", "utf-32"])
async def test_ranges_survive_any_script_line_end_and_encoding(start_editor, home, encoding):
    editor = await start_editor(encoding=encoding)
    text = source(one_step("data: query_raw", action="'文本😋\u2028 {x} {typo}'")).replace("\n", "\r\n")
    uri = editor.open(home.project / "p.yaml", text)
    (found,) = await editor.diagnosed(uri)
    assert (found.code, found.range) == ("unknown-placeholder", editor.range_of(uri, "{typo}"))

    start = editor.texts[uri].index("typo")
    editor.type(uri, start, "x", start + 4)
    assert await editor.diagnosed(uri) == []
    assert "文本😋\u2028 ‹selection› ‹selection›" in (await editor.hover(uri, "tag_a")).contents.value


async def test_other_yaml_gets_no_answer_and_a_former_pipeline_is_cleared(editor, home):
    other = editor.open(home.project / "ci.yaml", "name: ci\non: [push\njobs:\n  a: {run: x}\n")
    uri = editor.open(home.project / "p.yaml", echo(run="smal"))
    assert len(await editor.diagnosed(uri)) == 1
    editor.type(uri, 0, "a: 1\n", len(editor.texts[uri]))
    assert await editor.diagnosed(uri) == []
    assert await editor.hover(other, "name") is None
    assert other not in editor.diagnostics


async def test_an_empty_file_in_an_actions_folder_is_a_pipeline(editor, home):
    uri = editor.open(home.in_workspace(""))
    assert [found.code for found in await editor.diagnosed(uri)] == ["missing-key"]
    editor.close(uri)
    await until(lambda: not editor.diagnostics[uri].diagnostics)


async def test_an_untitled_pipeline_and_the_config_are_analysed(editor, home):
    untitled = editor.open("untitled:Untitled-1", echo(run="smal"), "yaml")
    config = editor.open(home.config, "version: 0.0.3\ncluster:\n  - provider: olama\n    model: m\n")
    assert "Did you mean `small`?" in (await editor.diagnosed(untitled))[0].message
    assert "Did you mean `ollama`?" in (await editor.diagnosed(config))[0].message


async def test_a_shadowed_workspace_pipeline_is_told_so(editor, home):
    uri = editor.open(home.in_workspace(echo(name="explain")))
    (found,) = await until(lambda: uri in editor.diagnostics and editor.diagnostics[uri].diagnostics)
    assert (found.code, found.range) == ("shadowed", editor.range_of(uri, "explain"))


@pytest.mark.parametrize(
    ("profile", "inserted"),
    [("plain", "take:${1:N}"), ("lsp4ij", "take:${1:N}"), ("neovim", "take:${1:N}"), ("emacs", "take")],
)
async def test_completion_uses_snippets_only_where_they_work(start_editor, home, profile, inserted):
    editor = await start_editor(profile)
    uri = editor.open(home.project / "p.yaml", source(one_step("mods: 'default:😋|tak")))
    params = types.CompletionParams(types.TextDocumentIdentifier(uri), editor.range_of(uri, "tak").end)
    found = await editor.client.text_document_completion_async(params)
    (edit,) = [item.text_edit for item in found.items if item.label == "take"]
    assert (edit.new_text, edit.range) == (inserted, editor.range_of(uri, "tak"))


async def test_looking_has_no_effect(editor, home, model):
    steps = [
        step("tag_a", "touch ran", "cmd"),
        step("tag_b", "{x}", "small", {"name": "x", "data": model.url, "mods": "file:wrote|fetch|text"}),
    ]
    uri = editor.open(home.in_workspace(pipeline(*steps)))
    before = sorted(home.folder.parent.rglob("*"))
    await editor.diagnosed(uri)
    assert "touch ran" in (await editor.hover(uri, "tag_a")).contents.value
    assert "| fetch | text›" in (await editor.hover(uri, "tag_b")).contents.value
    await editor.actions(uri, editor.range_of(uri, "tag_a"))
    assert sorted(home.folder.parent.rglob("*")) == before
    assert model.requests == []


async def test_hover_follows_the_config_and_hides_the_key(editor, home):
    uri = editor.open(home.project / "p.yaml", echo())
    home.configure(
        action={"system": "Answer in verse."}, cluster=[home.node | {"model": "bard", "api_key": "sk-9"}]
    )
    shown = (await editor.hover(uri, "tag_out")).contents.value
    assert "Answer in verse." in shown
    assert "bard" in shown
    assert "sk-9" not in shown
