"""What the editor gets from runs: traces, their tests, and results while they are written."""

import json
import subprocess

import pytest
from lsprotocol import types

from support.editor import until
from support.pipelines import echo, pipeline, step, val

TWO_STEPS = pipeline(
    step("tag_a", "First {q}", "small", val("q", "query_raw")),
    step("tag_b", "Then {a}", "small", val("a", "tag_a")),
    api={"input": "query_raw", "output": "dialog"},
)


@pytest.fixture
async def editor(start_editor):
    return await start_editor("extended")


async def run_on(editor, home, text):
    notes = editor.open(home.file(f"{len(editor.texts)}.txt", text))
    await editor.finish("demo", notes, text)
    return notes


async def command(editor, uri, name, *arguments):
    await editor.execute(types.Command("", f"intently.{name}", arguments=list(arguments)))
    await editor.idle(uri)


def edit(editor, uri, old, new):
    start = editor.texts[uri].index(old)
    editor.type(uri, start, new, start + len(old))


async def test_hover_shows_the_last_exchange_and_says_when_it_is_stale(editor, home):
    uri = editor.open(home.own(TWO_STEPS), language="yaml")
    await run_on(editor, home, "```😋")
    hover = (await editor.hover(uri, "tag_b")).contents.value
    assert "Then ‹reply of tag_a›" in hover and "THEN FIRST ```😋" in hover and "stale" not in hover
    editor.type(uri, 0, "# a line\n# and another\n")
    hover = (await editor.hover(uri, "tag_b")).contents.value
    assert "THEN FIRST" in hover and "stale" in hover


async def test_hover_in_a_program_shows_its_own_call(editor, home):
    uri = editor.open(
        home.file("a.ibci", "print(@~ one ~)\r\nprint(@~ zero ~, @~\r\n  two\r\n~)"), language="ibci"
    )
    await editor.click(uri, "Run")
    await editor.idle(uri)
    hover = (await editor.hover(uri, "two")).contents.value
    assert "TWO" in hover and "ONE" not in hover and "ZERO" not in hover and "stale" not in hover


async def test_a_failure_marks_its_step_until_the_text_changes(editor, home):
    uri = editor.open(home.own(TWO_STEPS + "  reg: never\n"), language="yaml")
    await run_on(editor, home, "x")
    (found,) = await until(lambda: editor.diagnostics[uri].diagnostics)
    assert (found.code, editor.text_in(uri, found.range)) == ("run-failed", "- tag: tag_b")
    assert "THEN FIRST X" in found.message and editor.streamed[-1].text is None
    edit(editor, uri, "never", "THEN")
    assert await editor.diagnosed(uri) == []


async def test_run_again_reuses_only_when_asked(editor, home, model):
    uri = editor.open(home.own(TWO_STEPS), language="yaml")
    await run_on(editor, home, "x")
    edit(editor, uri, "Then", "Now")
    await editor.finish("run again, reusing unchanged replies", uri, "demo")
    assert (editor.results[-1], len(model.requests)) == ("NOW FIRST X", 3)
    trace = await editor.request("trace")
    assert [(one.name, one.isReused, one.isStale) for one in trace.entries] == [
        ("tag_a", True, False),
        ("tag_b", False, False),
    ]
    assert trace.entries[1].location.range.start.line == editor.range_of(uri, "tag_b").start.line
    await command(editor, uri, "runAgain")
    assert len(model.requests) == 5 and [one.calls for one in (await editor.request("runs")).runs] == [
        2,
        1,
        2,
    ]
    assert "runs" in editor.changes


async def test_a_repeated_run_names_the_earlier_one(editor, home):
    uri = editor.open(home.own(TWO_STEPS), language="yaml")
    await run_on(editor, home, "x")
    await command(editor, uri, "runAgain")
    second, first = (await editor.request("runs")).runs
    assert (second.repeats, first.repeats) == (first.id, None)


@pytest.mark.parametrize(
    ("old", "new", "expected"),
    [
        ("Then", "Now", [False, True]),
        ("First", "At first", [True, False]),
        ("version", "# a comment\nversion", [False, False]),
        ("    data: query_raw\n", "    data: query_raw\n    mods: trim\n", [True, False]),
        ("  action: Then {a}\n", "", [False, True]),
    ],
)
async def test_only_a_changed_step_is_marked(editor, home, old, new, expected):
    uri = editor.open(home.own(TWO_STEPS), language="yaml")
    await run_on(editor, home, "x")
    edit(editor, uri, old, new)
    assert [one.isStale for one in (await editor.request("trace")).entries] == expected


@pytest.mark.parametrize(
    ("old", "expected"), [("one", [True, False]), ("Brief", [True, False]), ("two", [False, True])]
)
async def test_only_a_changed_call_is_marked(editor, home, old, expected):
    text = "llm ask() -> str:\n__user__\ntwo\nllmend\n@ Brief\nprint(@~\n  one\n~)\nprint(ask())\n"
    uri = editor.open(home.file("a.ibci", text), language="ibci")
    await editor.click(uri, "Run")
    await editor.idle(uri)
    edit(editor, uri, old, "other")
    assert [one.isStale for one in (await editor.request("trace")).entries] == expected


RETRIED = {
    "a.yaml": pipeline(step("tag_a", "Count", "small", reg="^7$", attempts=2)),
    "a.ibci": 'int n = @~ Count ~\nllmexcept:\n    retry "Only digits"\nprint(n)\n',
}


@pytest.mark.parametrize("name", RETRIED)
async def test_reuse_sends_nothing_for_a_request_that_was_retried(editor, home, model, name):
    replies = iter(["many", "7"])
    model.reply = lambda request: next(replies, "unexpected")
    uri = editor.open(home.file(name, RETRIED[name]))
    await editor.click(uri, "Run")
    await editor.idle(uri)
    for _ in range(2):
        await command(editor, uri, "runAgain", {"reuse": True})
    assert len(model.requests) == 2 and (await editor.request("trace")).status == "ok"


async def test_reuse_asks_again_where_every_attempt_failed(editor, home, model):
    uri = editor.open(home.file("a.yaml", RETRIED["a.yaml"]))
    await editor.click(uri, "Run")
    await editor.idle(uri)
    model.reply = lambda request: "7"
    await command(editor, uri, "runAgain", {"reuse": True})
    assert [(one.reply, one.isReused) for one in (await editor.request("trace")).entries] == [("7", False)]


async def test_a_run_becomes_a_test(editor, home):
    uri = editor.open(home.own(TWO_STEPS), language="yaml")
    await run_on(editor, home, "x")
    for _ in range(2):
        await command(editor, uri, "saveCase", {})
    found = (await editor.request("cases")).cases
    assert sorted(case.name for case in found) == ["demo", "demo-2"]
    assert (await editor.request("test", uri=found[0].uri)).status == "passed"
    edit(editor, uri, "Then", "Now")
    failed = await editor.request("test", uri=found[0].uri)
    assert failed.status == "failed" and "Then FIRST" in failed.expected and "Now FIRST" in failed.actual
    await editor.request("test", uri=found[0].uri, update=True)
    assert (await editor.request("test", uri=found[0].uri)).status == "passed"


async def test_a_setting_switches_traces_off(editor, home):
    uri = editor.open(home.own(TWO_STEPS), language="yaml")
    editor.configure({"traces": False, "codeLenses": False})
    while await editor.ask("codeLens", uri, types.CodeLensParams):
        pass
    await run_on(editor, home, "x")
    assert (await editor.request("runs")).runs == [] and await editor.request("trace") is None


async def test_only_the_last_step_of_a_dialog_streams(editor, home):
    home.own(TWO_STEPS)
    await run_on(editor, home, "some words")
    assert editor.streamed and all("THEN FIRST SOME WORDS".startswith(one.text) for one in editor.streamed)


@pytest.mark.parametrize("profile", ["extended", "plain"])
@pytest.mark.parametrize("accepts", [True, False])
async def test_a_replace_can_wait_for_its_diff_to_be_accepted(start_editor, home, profile, accepts):
    editor = await start_editor(profile)
    uri = editor.open(home.own(echo()), language="yaml")
    editor.configure({"confirmReplace": True, "codeLenses": False})
    while await editor.ask("codeLens", uri, types.CodeLensParams):
        pass
    editor.accepts_edits, editor.answer = accepts, lambda question: question.actions[not accepts]
    notes = await run_on(editor, home, "small")
    assert editor.texts[notes] == ("SMALL" if accepts else "small")
    assert profile == "extended" or "-small\n+SMALL" in editor.questions[0].message


async def test_a_new_pipeline_is_sound_and_overwrites_nothing(editor, home):
    notes = editor.open(home.file("notes.txt", "x"))
    for name in ("123", "123", "../out"):
        await command(editor, notes, "newPipeline", {"name": name})
    assert "is taken" in editor.messages[0] and "only letters" in editor.messages[1]
    assert home.run("check", "--format", "json", home.config.parent / "actions").stdout.strip() == "[]"
    assert "SOME TEXT" in home.run("123", "some text").stdout


async def test_a_bad_name_for_a_new_pipeline_is_asked_for_again(editor, home):
    notes = editor.open(home.file("notes.txt", "x"))
    home.own(echo())
    editor.typed_first = ["my notes", "demo"]
    editor.typed = "my-notes"
    await command(editor, notes, "newPipeline", {})
    await until((home.config.parent / "actions" / "my-notes.yaml").exists)
    assert [box.value for box in editor.input_boxes] == ["", "my notes", "demo"]
    assert "only letters" in editor.input_boxes[1].prompt and "is taken" in editor.input_boxes[2].prompt


async def previewed(editor, uri, part):
    start = editor.range_of(uri, part).start
    return await editor.request(
        "preview", uri=uri, position={"line": start.line, "character": start.character}
    )


def origins(message):
    return [(piece.origin, piece.text) for piece in message.pieces]


async def test_the_live_preview_of_a_pipeline(editor, home, model, monkeypatch):
    home.configure(cluster=[home.node | {"api_key": "a-secret-key", "num_ctx": 900, "num_predict": 50}])
    uri = editor.open(home.own(TWO_STEPS), language="yaml")
    found = await previewed(editor, uri, "Then")
    assert [(one.name, one.reads, one.isCurrent) for one in found.steps] == [
        ("tag_a", [], False),
        ("tag_b", ["tag_a"], True),
    ]
    assert origins(found.current.messages[1]) == [("literal", "Then "), ("hole", "‹reply of tag_a›")]
    assert (found.current.window, found.current.replyTokens) == (900, 50)
    (field,) = found.samples
    await command(editor, uri, "setSample", {"uri": uri, "name": field.name, "text": "it's $(x) 😋"})
    current = (await previewed(editor, uri, "Then")).current
    assert origins(current.messages[1])[1] == ("value", "it's $(x) 😋")
    assert "a-secret-key" not in current.curl
    monkeypatch.setenv("API_KEY", "from-the-shell")
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    assert json.loads(subprocess.check_output(["sh", "-c", current.curl]).splitlines()[-1])["done"]  # noqa: ASYNC221
    await editor.click(uri, "Run")
    await editor.idle(uri)
    by_curl, by_the_run = model.requests
    assert by_curl.body | {"stream": True} == by_the_run.body
    await command(editor, uri, "setSample", {"uri": uri, "name": field.name, "text": ""})
    assert (await previewed(editor, uri, "Then")).samples[0].text is None


async def test_the_live_preview_of_a_program(editor, home):
    text = 'str 城市 = "😋"\r\nstr who = input()\r\n@ Be brief\r\nint n = @~ In $城市 for $who ~\r\n'
    uri = editor.open(home.file("a.ibci", text), language="ibci")
    found = await previewed(editor, uri, "int n")
    system, user, schema = found.current.messages
    assert (schema.role, schema.pieces[0].text) == ("schema", '{"type":"integer"}')
    assert origins(user) == [("literal", "In "), ("value", "😋"), ("literal", " for "), ("hole", "‹who›")]
    (intent,) = (piece for piece in system.pieces if piece.origin == "intent")
    assert intent.location.range.start.line == 2
    assert user.pieces[1].location.range.end.character == len("int n = @~ In $城市")
    await command(editor, uri, "setSample", {"uri": uri, "name": found.samples[0].name, "text": "me"})
    assert (await previewed(editor, uri, "int n")).current.text.endswith("In 😋 for me")
    assert await editor.request("preview", uri="file:///none") is None
