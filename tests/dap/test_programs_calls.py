"""A program's model calls in the debugger, and its past runs."""

import threading
import time

import pytest

from support.debug_client import DebugClient, Refused
from support.home import wait_until
from support.model_server import failure
from support.pipelines import echo
from support.programs import program

RETRIED = """\
@+ be exact
ai.set_global_intent("be kind")
str animal = "spider"
@ count the legs of a $animal
int legs = @~ How many? ~
llmexcept:
    retry "Only digits."
print(legs)
"""


def test_a_typed_reply_forces_a_retry_needs_no_model_and_is_saved_as_a_test(client, home, model):
    home.configure(cluster=[])
    client.launch(home.file("main.ibci", RETRIED), ["modelCall"])
    assert (client.places(), list(client.members())) == ([("main.ibci", 5)], ["Prompt", "Intents", "Globals"])
    assert client.values("Intents") == {
        "main.ibci:1": "be exact",
        "main.ibci:4": "count the legs of a spider",
        "main.ibci:2": "be kind",
    }
    prompt = client.values("Prompt")
    assert (prompt["user"], "- be exact" in prompt["system"]) == ("How many?", True)
    client.set_reply("lots")
    assert (client.go("next")["reason"], client.places()) == ("step", [("main.ibci", 7)])
    client.go()
    system = client.values("Prompt")["system"]
    assert ("Only digits." in system, "lots" in system) == (True, True)
    client.set_reply("8")
    assert (client.go(), client.output(), model.requests) == (None, "8\n", [])
    assert home.run("trace").stdout.count("typed in the debugger") == 2
    assert home.run("trace", "--save", "a.case.yaml").returncode == 0
    assert home.run("test").returncode == 0


def test_a_concurrent_assignment_shows_as_pending(client, home, model):
    model.release.clear()
    path = home.file("main.ibci", "str said = @~ hello ~\nint count = @~ many ~\npass\nprint(said)\n")
    client.break_at(path, 3)
    client.launch(path)
    assert client.values("Globals") == {"said": "pending", "count": "pending"}
    assert client.evaluate("said") == "pending"
    with pytest.raises(Refused, match="is pending"):
        client.evaluate("said.lower()")
    model.release.set()
    wait_until(lambda: "pending" not in client.values("Globals").values())
    assert client.values("Globals")["count"].startswith("failed: The reply does not parse as `int`.")
    assert [client.evaluate(one) for one in ("said", "said.lower()")] == ['"HELLO"', '"hello"']
    assert (client.go(), client.output()) == (None, "HELLO\n")
    assert "its result was never read" in client.output("stderr")


def test_ask_again_takes_the_prompt_and_the_intents_as_the_file_has_them(client, home, model):
    text = program("""
        llm ask(str word, str _other) -> str:
        __sys__
        Old rules.
        __user__
        Old $word
        llmend
        func work(str tone):
            @+ old tone
            print(ask("a", "b"))
            print(idbg.last_llm()["user_prompt"])
        work("calm")
        """)
    client.launch(home.file("main.ibci", text), ["modelReply"])
    assert (client.places()[0], client.values("Prompt")["reply"]) == (("ask", 1), "OLD A")
    for old, new, message in [
        ("$word", "$wrd", "The file has an error"),
        ("-> str", "-> int", "The type, the tag or the name"),
        ('work("calm")', "print(@~ more ~)", "A model call was added"),
        ("@+ old tone", "pass", "An intent was added or removed"),
    ]:
        home.file("main.ibci", text.replace(old, new))
        with pytest.raises(Refused, match=message):
            client.go("restartFrame")
    edited = text.replace("Old", "New").replace("$word", "$word $_other").replace("old tone", "be $tone")
    home.file("main.ibci", "# The lines have moved.\n" + edited)
    client.go("restartFrame")
    assert (client.values("Prompt")["reply"], client.values("Intents")) == (
        "NEW A B",
        {"main.ibci:8": "be calm"},
    )
    assert (client.go(), client.output()) == (None, "NEW A B\nNew a b\n")
    assert ("New rules." in model.requests[1].system, "- be calm" in model.requests[1].system) == (True, True)
    assert home.run("trace", "--save", "a.case.yaml").returncode == 0
    assert home.run("test").returncode == 0


def test_each_item_of_a_batch_stops_at_its_own_call(client, home, model):
    home.configure(cluster=[home.node | {"parallel": 2}])
    text = 'print(ai.run_batch(lambda(str word): @~ Say $word ~, ["a", "b", "c"]))\n'
    stop, seen = client.launch(home.file("main.ibci", text), ["modelCall"]), []
    while stop:
        seen.append((client.places()[0][0], client.values("Prompt")["user"]))
        client.set_reply(client.evaluate("word + word", context="clipboard"))
        stop = client.go()
    assert seen == [(f"lambda, item {number} of 3", f"Say {word}") for number, word in enumerate("abc", 1)]
    assert (client.output(), model.requests) == ("[aa, bb, cc]\n", [])


def test_pause_stops_at_the_reply_that_the_program_waits_for(client, home, model):
    model.release.clear()
    client.start(home.file("main.ibci", "print(@~ hello ~)\npass\n"))
    assert model.arrived.wait(60)
    client.request("pause", threadId=1)
    model.release.set()
    assert (client.next_stop()["reason"], client.places()) == ("pause", [("main.ibci", 1)])
    client.set_reply("mine")
    assert (client.go(), client.output()) == (None, "mine\n")


def test_a_pause_is_not_counted_in_a_timeout(client, home, model):
    text = f'ai.set_config("{model.url}", "key", "scripted")\nai.set_timeout(1.0)\nprint(@~ hello ~)\n'
    client.start(home.file("main.ibci", text), ["modelCall", "modelReply"])
    client.answer("yes")
    client.next_stop()
    time.sleep(1.2)
    client.go()
    assert (client.go(), client.output()) == (None, "HELLO\n")


def test_a_failed_run_is_debugged_from_its_record(client, home, model):
    """The first call is still open when the second one fails."""
    home.configure(cluster=[home.node | {"parallel": 2}])
    has_ended_run = threading.Event()
    model.reply = lambda user: failure(400, "odd") if user == "second" else str(has_ended_run.wait(60))
    text = """
        str slow = @~ first ~
        file.append("log.txt", "x")
        func ask(float chance) -> str:
            return (str) @~ second ~
        float drawn = math.random()
        print(drawn)
        ask(drawn)
        """
    failed = home.run("run", home.file("main.ibci", program(text)))
    has_ended_run.set()
    model.stop()
    assert "odd" in client.launch(trace="last")["text"]
    assert client.places() == [("ask", 4), ("main.ibci", 7)]
    assert client.values("Locals") == {"chance": failed.stdout.strip()}
    assert (client.go(), client.exit_code, (home.project / "log.txt").read_text()) == (None, 1, "x")


def test_a_failed_case_lands_at_what_has_changed(home, model):
    home.own(echo())
    text = (
        'str said = @~ Old ~\nfile.write("out.txt", said)\nprint(pipeline.run("demo", "hi"))\nprint(said)\n'
    )
    assert home.run("run", "--record", "a.case.yaml", home.file("main.ibci", text)).returncode == 0
    (home.project / "out.txt").unlink()
    for old, new, message, line in [
        ("Old", "New", "-Old\n+New", 1),
        ("out.txt", "other.txt", '+["other.txt"', 2),
        ('"hi"', '"ho"', "+ho", 3),
        ("print(said)", "print(said, 1)", "The result has changed.", 4),
    ]:
        home.file("main.ibci", text.replace(old, new))
        with DebugClient() as client:
            assert message in client.launch("a.case.yaml")["text"]
            assert client.places()[-1] == ("main.ibci", line)
            assert line == 1 or client.evaluate("said", frame=-1) == '"OLD"'
            assert (client.go(), client.exit_code) == (None, 1)
    home.file("main.ibci", text)
    with DebugClient() as client:
        assert (client.launch("a.case.yaml"), client.output(), client.exit_code) == (None, "HI\nOLD\n", 0)
    assert (len(model.requests), list(home.project.glob("*.txt"))) == (2, [])
