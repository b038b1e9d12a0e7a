"""Debug sessions inside the language server."""

import asyncio
import json
from itertools import count

import pytest
from lsprotocol import types

from support.debug_client import Refused
from support.editor import until
from support.home import has_ended
from support.pipelines import arg, echo, pipeline, step, val

KEY = "sk-0123456789abcdefghijklmnop"


class Tunnel:
    """One debug session of an editor."""

    def __init__(self, editor, name="one"):
        self.editor, self.name, self._numbers, self._seen = editor, name, count(1), 0

    @property
    def messages(self):
        return [json.loads(one.message) for one in self.editor.debug_messages if one.session == self.name]

    def events(self, *names):
        return [one for one in self.messages if one.get("event") in names]

    def output(self, category):
        return "".join(
            one["body"]["output"] for one in self.events("output") if one["body"]["category"] == category
        )

    def notify(self, method, **params):
        self.editor.client.protocol.notify(f"intently/{method}", {"session": self.name, **params})

    async def request(self, command, **arguments):
        number = next(self._numbers)
        message = {"seq": number, "type": "request", "command": command, "arguments": arguments}
        self.notify("debug", message=json.dumps(message))
        (answer,) = await until(lambda: [one for one in self.messages if one.get("request_seq") == number])
        if not answer["success"]:
            raise Refused(answer["message"])
        return answer["body"]

    async def start(self, filters=("modelCall",), **launch):
        await self.request("initialize")
        await self.request("launch", **launch)
        await self.request("setExceptionBreakpoints", filters=filters)
        await self.request("configurationDone")

    async def next_stop(self):
        """Returns None if the run ends."""
        event, *_ = await until(lambda: self.events("stopped", "terminated")[self._seen :])
        self._seen += 1
        return event["body"] if event["event"] == "stopped" else None

    async def launch(self, filters=("modelCall",), **launch):
        await self.start(filters, **launch)
        return await self.next_stop()

    async def go(self, reply=None, command="continue"):
        if reply is not None:
            await self.request("intently/setReply", text=reply)
        await self.request(command, threadId=1)
        return await self.next_stop()

    async def prompt(self):
        return await self.request("intently/prompt")

    @property
    def exit_code(self):
        return self.events("exited")[0]["body"]["exitCode"]


@pytest.fixture
async def editor(start_editor):
    editor = await start_editor("extended", also=["debug", "errorButtons"])
    editor.debug_messages, editor.calls, editor.answer = [], [], lambda question: None
    editor.client.feature("intently/debug")(lambda params: editor.debug_messages.append(params))
    editor.client.feature("intently/debugCall")(lambda params: editor.calls.append(params.call))
    return editor


@pytest.fixture
def debug(editor):
    return Tunnel(editor)


def selection(editor, uri, *parts):
    ranges = [editor.range_of(uri, part) for part in parts]
    plain = editor.client.protocol.fm.converter.unstructure(ranges)
    return {"uri": uri, "version": editor.versions[uri], "ranges": plain}


async def test_only_a_client_that_can_debug_gets_the_lens(editor, start_editor, home):
    async def titles(client):
        lenses = await client.ask("codeLens", client.open(home.file("a.yaml", echo())), types.CodeLensParams)
        return [lens.command.title for lens in lenses][:3]

    assert editor.initialized.capabilities.experimental["intently"]["debug"] is True
    assert await titles(editor) == ["Run", "Debug", "Preview"]
    assert "Debug" not in await titles(await start_editor("extended"))


async def test_it_runs_the_unsaved_text_on_its_sample(editor, debug, home, model):
    path = home.file("a.yaml", echo(action="Saved {text}"))
    uri = editor.open(path, echo(action="Unsaved {text}"))
    await editor.execute(types.Command("", "intently.setSample", arguments=[{"uri": uri, "text": "文本"}]))
    await editor.idle(uri)
    assert (await debug.launch(program=str(path)))["reason"] == "breakpoint"
    assert (await debug.prompt())["user"] == "Unsaved 文本"
    editor.type(uri, editor.texts[uri].index("Unsaved"), "Still ")
    await debug.go(command="restartFrame")
    assert (await debug.prompt())["reply"] == "STILL UNSAVED 文本"
    assert await debug.go("mine") is None
    assert (editor.results, editor.edits, editor.streamed, debug.exit_code) == (["mine"], [], [], 0)
    entries = (await editor.request("trace")).entries
    assert ([entry.isTyped for entry in entries], "runs" in editor.changes) == ([True], True)


async def test_a_closed_file_takes_the_launchs_input_and_asks_for_the_rest(editor, debug, home):
    values = [val("a", "query_raw"), val("b", "class"), val("c", "other"), val("d", "system_dir_pwd")]
    text = pipeline(step("tag_a", "{a} {b} {c} {d}", "value", *values), args=[arg("class"), arg("other")])
    folder, editor.typed = home.file("sub/a.yaml", text).parent, "asked"
    assert await debug.launch(program="a.yaml", cwd="sub", query="given", args={"class": "no"}) is None
    assert editor.results == [f"given no asked {folder}"]


async def test_the_selections_are_replaced_and_what_was_typed_at_a_stop_stays(editor, debug, home):
    home.own(echo())
    uri = editor.open(home.file("a.txt", "one two three"))
    chosen = selection(editor, uri, "one", "three")
    await debug.launch(program="demo", selection=chosen)
    editor.type(uri, 4, "typed ")
    await debug.go("1")
    assert editor.texts[uri] == "one typed two three"
    assert (await debug.go(), editor.texts[uri]) == (None, "1 typed two THREE")
    with pytest.raises(Refused, match="has changed or closed"):
        await Tunnel(editor, "restarted").launch(program="demo", selection=chosen)


async def test_a_typed_reply_can_be_taken_back_and_goes_to_the_clipboard(editor, debug, home):
    home.own(echo(output="clipboard"))
    await debug.launch(program="demo", selection=selection(editor, editor.open(home.file("a.txt", "a")), "a"))
    await debug.request("intently/setReply", text="mine")
    await debug.request("intently/setReply", text=None)
    assert (await debug.go(), editor.clipboard) == (None, "A")


async def test_a_workspace_asks_in_a_dialog(editor, debug, home):
    path = home.file("a.yaml", pipeline(step("tag_a", "echo it ran", "cmd")))
    assert await debug.launch(program=str(path)) is None
    assert ("echo it ran" in editor.questions[0].detail, editor.results) == (True, ["it ran\n"])


async def test_the_preview_shows_the_stopped_request_until_the_file_changes(editor, debug, home):
    async def pieces():
        position = {"line": editor.calls[0].line, "character": 0}
        current = (await editor.request("preview", uri=uri, position=position)).current
        return current.name, [(piece.text, piece.origin) for piece in current.messages[-1].pieces]

    asking = step("tag_b", "Say {a}!", "small", val("a", "tag_a", each=True))
    path = home.own(pipeline(step("tag_a", "echo x; echo y", "cmd"), asking))
    uri = editor.open(path)
    await debug.launch(program=str(path))
    assert (editor.calls[0].uri, editor.calls[0].canAskAgain) == (uri, True)
    await debug.go()
    assert await pieces() == ("tag_b, item 2 of 2", [("Say ", "literal"), ("y", "value"), ("!", "literal")])
    editor.type(uri, editor.texts[uri].index("Say"), "Now ")
    assert [origin for _, origin in (await pieces())[1]] == ["literal", "hole", "literal"]
    assert (await debug.go(), editor.calls[-1]) == (None, None)


async def test_the_preview_follows_a_programs_calls_within_a_line_and_into_a_function(editor, debug, home):
    source = """\
llm rate(str dish) -> str:
__user__
Rate $dish.
llmend
print(@~ Name a soup ~, rate(@~ Name a cake ~))
"""
    uri, shown = editor.open(path := home.file("a.ibci", source)), []
    stop = await debug.launch(program=str(path))
    while stop:
        preview = await editor.request("preview", uri=uri, position={"line": editor.calls[-1].line})
        shown.append([(piece.text, piece.origin) for piece in preview.current.messages[-1].pieces])
        stop = await debug.go()
    assert shown == [
        [("Name a soup", "literal")],
        [("Name a cake", "literal")],
        [("Rate ", "literal"), ("NAME A CAKE", "value"), (".", "literal")],
    ]


async def test_a_failed_run_offers_to_debug_its_record(editor, debug, home, model):
    home.own(echo(reg="^[0-9]+$"))
    offered, uri = [], editor.open(home.file("a.txt", "word"))
    editor.answer = lambda question: next(one for one in question.actions if one.title == "Debug")
    editor.client.feature("intently/debugTrace")(lambda params: offered.append(params.id))
    await editor.finish("demo", uri, "word")
    (id_,), asked = await until(lambda: offered), len(model.requests)
    stop = await debug.launch([], trace=id_)
    assert (stop["reason"], "WORD" in stop["text"]) == ("exception", True)
    assert (await debug.go(), debug.exit_code, len(model.requests), editor.edits) == (None, 1, asked, [])


async def test_a_failure_reaches_the_console_and_a_message(editor, debug, home):
    home.own(pipeline(step("tag_a", "echo out of paper >&2; exit 3", "cmd")))
    assert (await debug.launch([], program="demo"), debug.exit_code) == (None, 1)
    (offer,) = await until(lambda: editor.questions)
    assert "out of paper" in debug.output("stderr") and "out of paper" in offer.message


async def test_a_program_prints_to_the_console_exactly_and_asks_in_a_box(editor, debug, home):
    home.configure(cluster=[home.node | {"api_key": KEY}])
    editor.typed = KEY
    assert await debug.launch(program=str(home.file("a.ibci", "print(input())\n"))) is None
    assert (debug.output("stdout"), editor.outputs) == (f"{KEY}\n{KEY}\n", [])


async def test_a_key_is_not_shown_at_a_stop(editor, debug, home):
    home.configure(cluster=[home.node | {"api_key": KEY}])
    uri = editor.open(path := home.file("a.yaml", echo()))
    await debug.launch(program=str(path), query=f"Use {KEY}")
    preview = await editor.request("preview", uri=uri, position={"line": editor.calls[0].line})
    shown = str([await debug.prompt(), preview])
    assert "Use " in preview.current.text and KEY not in shown


@pytest.mark.parametrize("ending", ["disconnect", "endDebug", "cancel", "end of input"])
async def test_each_ending_stops_a_command(editor, debug, home, ending):
    home.own(pipeline(step("tag_a", "sleep 600 & echo $! > pid.draft; mv pid.draft pid; wait", "cmd")))
    await debug.start(program="demo")
    await until((home.project / "pid").exists)
    if ending == "disconnect":
        await debug.request("disconnect")
    elif ending == "endDebug":
        debug.notify("endDebug")
    elif ending == "cancel":
        await editor.execute(types.Command("", "intently.cancel"))
    else:
        editor.process.stdin.close()
        await editor.process.wait()
    await until(lambda: has_ended(int((home.project / "pid").read_text())))
    assert "cancelled" in (await asyncio.to_thread(home.run, "trace")).stdout


async def test_two_sessions_are_apart_and_bad_input_ends_neither(editor, debug, home):
    home.own(echo())
    other = Tunnel(editor, "two")
    for message in ("{", "[]", None):
        debug.notify("debug", message=message)
    for given in (True, "text", {"uri": "file:///a"}):
        with pytest.raises(Refused, match="`selection` needs"):
            await debug.launch(program="demo", selection=given)
    await debug.launch(program="demo", query="a")
    await other.launch(program="demo", query="b")
    await debug.request("disconnect")
    assert (await other.go(), editor.results, editor.messages) == (None, ["B"], [])
