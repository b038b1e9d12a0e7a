"""Debugging a pipeline through a plain DAP client."""

import threading

import pytest

from support.debug_client import DebugClient, Refused
from support.home import SYSTEM, has_ended, wait_until
from support.model_server import failure
from support.pipelines import arg, echo, pipeline, step, val

STEPS = """\
version: 0.0.2
name: demo
about: A test
actions:
  - tag: tag_lines
    run: value
    val:
      - name: text
        data: query_raw
        when: 'is:empty'
      - name: text
        data: query_raw
        mods: 'trim|lower'
    action: '{text}'
  - tag: tag_each
    run: small
    val:
      - name: line
        data: tag_lines
        each: true
    action: 'Say {line}'
  - tag: tag_end
    run: value
    val:
      - name: all
        data: tag_each
    action: '{all}!'
"""
QUERY = " A\nB\nC "
RESULT = "SAY A\nSAY B\nSAY C!\n"


@pytest.fixture
def steps(home):
    return home.file("demo.yaml", STEPS)


def test_a_step_is_a_line(client, steps):
    assert client.launch(steps, query=QUERY, stopOnEntry=True)["reason"] == "entry"
    places = [client.places()]
    for move in ("next", "stepIn", "next"):
        assert client.go(move)["reason"] == "step"
        places.append(client.places())
    assert places == [
        [("tag_lines", 5)],
        [("tag_each, item 1 of 3", 15)],
        [("tag_each, item 2 of 3", 15)],
        [("tag_end", 22)],
    ]
    assert (client.go("stepOut"), client.output(), client.exit_code) == (None, RESULT, 0)


def test_a_breakpoint_moves_to_its_step_and_shows_each_operator(client, steps, model):
    answers = client.break_at(steps, 2, 13, 14, {"line": 21, "hitCondition": "often"})
    assert [(one["verified"], one.get("line")) for one in answers] == [
        (False, None),
        (True, 5),
        *[(False, None)] * 2,
    ]
    assert client.launch(steps, query=QUERY)["hitBreakpointIds"] == [answers[1]["id"]]
    assert client.values("Candidates")["text"] == "not used, because its `when` fails"
    assert client.values("Candidates", "text (2)") == {
        "query_raw": '" A\\nB\\nC "',
        "| trim": '"A\\nB\\nC"',
        "| lower": '"a\\nb\\nc"',
    }
    assert client.evaluate("query_raw | trim|replace:B:{text}", context="clipboard") == "A\na\nb\nc\nC"
    assert client.evaluate("text|split:\\n") == "3 items"
    for expression, message in {
        "txt": "Did you mean `text`",
        "tag_each": "has not computed",
        "text|uper": "Did you mean `upper`",
        "text|file:out.txt": "only looks",
        "text|fetch": "reads no file or address",
    }.items():
        with pytest.raises(Refused, match=message):
            client.evaluate(expression)
    assert model.requests == []


@pytest.mark.parametrize(
    "point", [{"condition": "line|contains:b"}, {"condition": "item|equals:2"}, {"hitCondition": "2"}]
)
def test_a_breakpoint_can_pick_one_item(client, steps, point):
    client.break_at(steps, {"line": 15} | point)
    client.launch(steps, query=QUERY)
    assert client.values("Step") == {"item": '"2"', "line": '"b"'}
    assert client.go() is None


def test_a_log_point_does_not_stop(client, steps):
    client.break_at(
        steps, {"line": 15, "logMessage": "{item}: {line|replace:b:{x|y}} {nope}", "hitCondition": "%2"}
    )
    assert client.launch(steps, query=QUERY) is None
    assert client.output("console").startswith("2: x|y ‹`nope` is not a name")


def test_a_typed_reply_needs_no_model_and_can_be_saved_as_a_test(client, home, model):
    home.configure(cluster=[])
    path = home.file("demo.yaml", echo(reply={"type": "integer"}, attempts=2))
    assert client.launch(path, ["modelCall"], query="How many?")["reason"] == "exception"
    prompt = client.values("Prompt")
    assert (prompt["user"], prompt["reply"], "integer" in prompt["schema"]) == ("How many?", "", True)
    client.set_reply("many")
    client.go()
    assert "many" in client.values("Prompt")["system"]
    client.request("intently/setReply", text="It is 7.")
    assert (client.go(), client.output(), model.requests) == (None, "7\n", [])
    trace = home.run("trace").stdout
    assert (trace.count("typed in the debugger"), "0 model calls" in trace) == (2, True)
    assert home.run("trace", "--save", "a.case.yaml").returncode == 0
    assert home.run("test").returncode == 0


def test_a_reply_can_be_asked_for_again_and_replaced(client, home, model):
    path = home.file("demo.yaml", echo(action="Old {text}"))
    client.launch(path, ["modelReply"], query="a")
    assert client.request("intently/prompt") == {
        "system": SYSTEM,
        "user": "Old a",
        "schema": "",
        "node": "scripted (ollama)",
        "reply": "OLD A",
    }
    home.file("demo.yaml", echo(action="New {txt}", reg="("))
    with pytest.raises(Refused, match="The file has an error"):
        client.request("restartFrame", frameId=client.frames()[0]["id"])
    home.file("demo.yaml", echo(action="New {text}"))
    client.go("restartFrame")
    assert client.values("Prompt")["reply"] == "NEW A"
    client.set_reply("mine")
    assert (client.go(), client.output()) == (None, "mine\n")
    assert [request.user for request in model.requests] == ["Old a", "New a"]
    assert home.run("trace", "--save", "a.case.yaml").returncode == 0
    assert home.run("run", "--reuse", path, "a").stdout == "NEW A\n"


def test_a_failed_run_is_debugged_from_its_record(client, home, steps, model):
    """The first item's call is still open when the second one fails."""
    home.configure(cluster=[home.node | {"parallel": 2}])
    has_ended_run = threading.Event()
    model.reply = lambda user: failure(400, "odd") if user == "Say b" else str(has_ended_run.wait(60))
    assert home.run("run", steps, QUERY).returncode == 1
    has_ended_run.set()
    model.stop()
    assert "odd" in client.launch(trace="last")["text"]
    assert client.places() == [("tag_each, item 2 of 3", 15)]
    assert (client.go(), client.exit_code) == (None, 1)


def test_a_failed_case_stops_at_its_changed_prompt_and_does_nothing_again(home, model):
    def write(words, ending=""):
        asking = step("tag_ask", words + " {a}", "small", val("a", "tag_cmd"))
        last = step("tag_end", "{a}" + ending, "value", val("a", "tag_ask"))
        return home.file("a.yaml", pipeline(step("tag_cmd", "echo x >> ran; echo hi", "cmd"), asking, last))

    home.run("run", "--record", "a.case.yaml", write("Old"))
    write("New")
    with DebugClient() as client:
        assert "-Old hi\n+New hi" in client.launch("a.case.yaml")["text"]
        with pytest.raises(Refused, match="asks no model"):
            client.go("restartFrame")
        client.set_reply("typed")
        assert (client.go(), client.output()) == (None, "typed\n")
    write("Old", "!")
    with DebugClient() as client:
        assert client.launch("a.case.yaml")["text"].startswith("The result has changed.")
        assert (client.places()[0][0], client.go(), client.exit_code) == ("tag_end", None, 1)
    assert (len(model.requests), (home.project / "ran").read_text()) == (1, "x\n")


def test_a_failing_operator_shows_the_values_before_it(client, home):
    path = home.file("a.yaml", pipeline(step("tag_a", "{a}", "value", val("a", "query_raw", "upper|get:x"))))
    client.launch(path, ["failure"], query="word")
    assert "Step `tag_a`" in client.request("exceptionInfo", threadId=1)["description"]
    stages = client.values("Candidates", "a")
    assert (stages["| upper"], stages["| get:x"][:6]) == ('"WORD"', "fails:")


@pytest.mark.parametrize("answer", ["yes", "no"])
def test_a_workspace_asks_before_a_command(client, home, answer):
    client.start(home.file("a.yaml", pipeline(step("tag_a", "touch ran", "cmd"))))
    assert "run: touch ran" in client.answer(answer)
    assert (client.next_stop(), (home.project / "ran").exists()) == (None, answer == "yes")


@pytest.mark.parametrize("args", [{"count": 2, "loud": True}, ["--count", "2", "--loud"]])
def test_args_and_cwd_reach_the_run(client, home, args):
    values = [val("a", "count"), val("b", "loud"), val("c", "system_dir_pwd")]
    declared = [arg("count", "number"), arg("loud", "bool")]
    folder = home.file(
        "sub/a.yaml", pipeline(step("tag_a", "{a} {b} {c}", "value", *values), args=declared)
    ).parent
    assert client.launch("a.yaml", args=args, cwd=str(folder), stopOnEntry=True, noDebug=True) is None
    assert client.output() == f"2 true {folder}\n"


def test_a_bad_request_is_refused_and_the_session_goes_on(client, home, steps):
    home.file("bad.yaml", "version: 0.0.2")
    for command, arguments, message in [
        ("launch", {}, "needs `program`"),
        ("launch", {"program": "gone.yaml"}, "There is no file"),
        ("launch", {"program": "bad.yaml"}, "has errors"),
        ("launch", {"program": str(steps), "args": {"x": 1}}, "no flag `--x`"),
        ("launch", {"program": str(steps), "query": 1}, "must be a string"),
        ("stackTrace", {}, "not stopped"),
        ("goto", {}, "does not support"),
    ]:
        with pytest.raises(Refused, match=message):
            client.request(command, **arguments)
    assert (client.launch(steps, query=QUERY), client.output()) == (None, RESULT)


def test_a_key_is_not_shown(client, home):
    key = "sk-0123456789abcdefghijklmnop"
    home.configure(cluster=[home.node | {"api_key": key}])
    client.launch(home.file("a.yaml", echo()), ["modelCall"], query=f"Use {key}")
    assert key not in str([client.values("Prompt"), client.values("Tags"), client.evaluate("text")])


def test_pause_stops_at_the_reply_that_is_on_its_way(client, steps, model):
    model.release.clear()
    client.start(steps, query=QUERY)
    assert model.arrived.wait(60)
    client.request("pause", threadId=1)
    model.release.set()
    assert (client.next_stop()["reason"], client.values("Prompt")["reply"]) == ("pause", "SAY A")
    assert client.go() is None


def test_disconnecting_ends_a_command(client, home):
    home.own(pipeline(step("tag_a", "sleep 600 & echo $! > pid.draft; mv pid.draft pid; wait", "cmd")))
    client.start("demo")
    wait_until((home.project / "pid").exists)
    client.request("disconnect")
    assert client.process.wait(60) == 0
    wait_until(lambda: has_ended(int((home.project / "pid").read_text())))
    assert "cancelled" in home.run("trace").stdout


def test_a_frame_has_the_path_that_the_editor_knows(client, home, steps):
    (link := home.folder / "link").symlink_to(home.project)
    (foreign,) = client.break_at(home.file("a.py", "pass"), 1)
    assert "not a pipeline or a program" in foreign["message"]
    client.launch(link / steps.name, query=QUERY, stopOnEntry=True)
    assert client.frames()[0]["source"]["path"] == str(link / steps.name)


def test_a_frame_of_an_earlier_stop_has_no_scopes(client, steps):
    client.launch(steps, query=QUERY, stopOnEntry=True)
    earlier = client.frames()[0]["id"]
    client.go("next")
    assert client.request("scopes", frameId=earlier) == {"scopes": []}
    assert "Tags" in client.members()


def test_the_console_asks_for_the_query_and_sets_the_reply(client, home, model):
    client.start(home.file("demo.yaml", echo()), ["modelCall"])
    assert "The query for demo" in client.answer("你好")
    client.next_stop()
    assert client.evaluate("user", context="watch") == "你好"
    assert client.evaluate("reply = a = b\nc") == "The reply is set."
    assert (client.go(), client.output(), model.requests) == (None, "a = b\nc\n", [])


def test_a_changed_prompt_is_the_only_difference_that_a_replay_shows(client, home, model):
    path = home.file("demo.yaml", echo(reply={"type": "integer"}, attempts=2))
    home.run("run", "--record", "demo.case.yaml", "demo.yaml", "7")
    path.write_text(echo(action="Now {text}", reply={"type": "integer"}, attempts=2))
    shown = client.launch(home.project / "demo.case.yaml")["text"]
    assert "Now 7" in shown
    assert "-[" not in shown
