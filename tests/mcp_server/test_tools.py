import asyncio
import json
import os
import re
from pathlib import Path

import pytest
from mcp import Client, StdioServerParameters

from intently.mcp.tools import Toolbox
from support.home import COMMAND, has_ended, wait_until
from support.model_server import Crowd
from support.pipelines import RecordingHost, arg, echo, pipeline, step, val

KEY = "hunter2-0123456789abcdef"


def client_of(*words, **options):
    server = StdioServerParameters(command=COMMAND[0], args=[*COMMAND[1:], *words], env=dict(os.environ))
    return Client(server, **options)


def command(name, action, *candidates, **keys):
    return pipeline(step("tag_out", action, "cmd", *candidates, **keys), name=name)


SLEEPER = command("slow", "sleep 100 & echo $! > pid.new; mv pid.new pid; wait")


def started_pid(home):
    wait_until((home.project / "pid").exists, 60)
    return int((home.project / "pid").read_text())


async def call(client, name, **arguments):
    result = await client.call_tool(name, arguments)
    return result.is_error, "\n".join(part.text for part in result.content)


@pytest.mark.parametrize("mode", ["auto", "legacy"])
async def test_it_serves_the_users_own_workflows_with_progress_and_cancel(home, mode):
    values = val("n", "count"), val("loud", "loud")
    args = [arg("count", "number", help="How many"), arg("loud", "bool")]
    home.own(pipeline(step("tag_out", "{n} {loud}", "value", *values), name="typed", args=args), "typed.yaml")
    home.own(echo())
    home.own(SLEEPER, "slow.yaml")
    home.own("name: broken\n", "broken.yaml")
    home.in_workspace(echo(name="theirs"))
    reports = []

    async def note(progress, total, message):
        reports.append((progress, message))

    async with client_of("mcp", mode=mode) as client:
        tools = {tool.name: tool for tool in (await client.list_tools()).tools}
        assert sorted(tools) == ["demo", "slow", "typed"]
        assert (tools["demo"].description, tools["demo"].input_schema["required"]) == ("A test", ["query"])
        assert tools["typed"].input_schema["properties"] == {
            "count": {"type": "number", "description": "How many"},
            "loud": {"type": "boolean"},
        }
        assert await call(client, "typed", count=2, loud=True) == (False, "2 true")
        assert await call(client, "typed", count=2, loud=None) == (False, "2 false")
        for arguments, message in [
            ({}, "'count' is a required"),
            ({"count": "2"}, "`count`: '2' is not of type"),
            ({"count": 2, "approve": True}, "'approve' was unexpected"),
        ]:
            is_error, text = await call(client, "typed", **arguments)
            assert is_error and message in text
        assert await call(client, "theirs") == (True, "There is no tool `theirs`. List the tools again.")

        running = asyncio.create_task(client.call_tool("slow", progress_callback=note))
        pid = await asyncio.to_thread(started_pid, home)
        assert await asyncio.to_thread(wait_until, lambda: reports) == [(1, "tag_out")]
        running.cancel()
        await asyncio.to_thread(wait_until, lambda: has_ended(pid))
        assert await call(client, "demo", query="still here") == (False, "STILL HERE")


async def test_the_caller_approves_nothing_and_its_text_stays_data(home, monkeypatch):
    monkeypatch.setenv("MY_API_KEY", KEY)
    monkeypatch.setenv("VIBE_LOG_TYPE", "json")
    home.own(command("asks", "touch made", ask=True), "asks.yaml")
    home.own(command("say", "cat; printf %s {text}", val("text", "query_raw")), "say.yaml")
    home.own(command("leak", "printenv MY_API_KEY"), "leak.yaml")
    home.own(echo())
    home.own('print("so far")\nprint(input())\n', "reads.ibci")
    home.own('import isys\nprint("no")\nisys.exit(4)\n', "exits.ibci")
    theirs = home.in_workspace(command("theirs", "echo allowed"))
    named = home.file("named.yaml", command("named", "echo first"))
    names = ["asks", "say", "leak", "demo", "reads", "exits", "theirs", "named.yaml"]
    async with client_of("mcp", "--max-calls", "0", *names) as client:
        for name in ("asks", "theirs"):
            is_error, text = await call(client, name)
            assert is_error and "Ask the user" in text and "--yes" not in text
        await Toolbox(["theirs"], home.project).entry("theirs").approval().ask(RecordingHost([True]), [])
        assert await call(client, "theirs") == (False, "allowed")
        assert await call(client, "named") == (False, "first")
        for name, path in (("theirs", theirs), ("named", named)):
            path.write_text(command(name, "touch made"))
            assert (await call(client, name))[0]

        for query in ("-", "--yes", "$(touch made); `touch made` {text}"):
            assert await call(client, "say", query=query) == (False, query)
        is_error, text = await call(client, "leak")
        assert not is_error and text and KEY not in text
        is_error, text = await call(client, "demo", query="a")
        assert is_error and "--max-calls 0" in text
        assert "so far" in (await call(client, "reads"))[1]
        assert await call(client, "exits") == (True, "no\nThe workflow ended with exit code 4.")
    assert not (home.project / "made").exists()


@pytest.mark.parametrize("ending", ["end of input", "signal"])
def test_the_server_ends_with_its_runs_and_writes_only_the_protocol(home, ending):
    home.own(SLEEPER)
    home.own("name: broken\n", "broken.yaml")
    hello = {"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": {"name": "a", "version": "1"}}
    with home.start("mcp") as server:

        def send(**message):
            server.stdin.write(json.dumps({"jsonrpc": "2.0", **message}).encode() + b"\n")
            server.stdin.flush()

        send(id=1, method="initialize", params=hello)
        assert json.loads(server.stdout.readline())["result"]["serverInfo"]["name"] == "intently"
        send(method="notifications/initialized")
        send(id=2, method="tools/call", params={"name": "slow"})
        pid = started_pid(home)
        server.terminate() if ending == "signal" else server.stdin.close()
        assert server.wait(60) == 0
        assert all(json.loads(line)["jsonrpc"] == "2.0" for line in server.stdout)
        [warning] = server.stderr.readlines()
    assert b"broken.yaml is left out" in warning
    wait_until(lambda: has_ended(pid))


async def test_calls_that_overlap_share_the_slots_of_a_node(home, model):
    home.configure(cluster=[home.node | {"parallel": 2}])
    home.own(echo())
    model.reply = crowd = Crowd(2, str.upper)
    async with client_of("mcp", "--max-calls", "1") as client:
        results = await asyncio.gather(*(call(client, "demo", query=word) for word in "abcdef"))
    assert (results, crowd.largest) == ([(False, word) for word in "ABCDEF"], 2)


def test_tool_names_are_valid_and_unique(home):
    for name in ("a b", "a.b", "x" * 80, "翻译", "plain"):
        home.own("print(1)\n", f"{name}.ibci")
    names = list(Toolbox([], home.project).entries())
    assert len(names) == 5 and "plain" in names
    assert all(re.fullmatch(r"[A-Za-z0-9_-]{1,64}", name) for name in names)


def test_a_wrong_name_fails_at_the_start(home):
    done = home.run("mcp", "grammer")
    assert (done.returncode, done.stdout, "Did you mean `grammar`" in done.stderr) == (2, "", True)


async def test_the_documented_config_works_beside_a_pipeline_named_mcp(home):
    home.own(echo(name="mcp"))
    assert home.run("mcp", "hi").stdout == "HI\n"
    page = (Path(__file__).parents[2] / "docs" / "integrating.md").read_text()
    config = json.loads(page.split("```json\n")[1].split("```")[0])["mcpServers"]["intently"]
    async with client_of(*config["args"]) as client:
        assert [tool.name for tool in (await client.list_tools()).tools] == ["grammar", "translate"]
