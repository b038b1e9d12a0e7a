"""Stepping through a program, and looking at it, through a plain DAP client."""

from random import Random
from types import CodeType

import psutil
import pytest

from intently.exec.ibci.compiler.module import compiled
from intently.exec.ibci.compiler.unit import DebugInfo
from support.debug_client import DebugClient, Refused
from support.generated_programs import generated_program
from support.home import has_ended, wait_until
from support.pipelines import echo, pipeline, step
from support.programs import analysed, as_saved, program

LIBRARY = "int base = 10\nfunc twice(int n) -> int:\n    return n * 2\n"
SHAPES = """\
import lib
class Point:
    int x
    func moved(self, int by) -> int:
        int to = self.x + by
        return lib.twice(to)
Point p = Point(1)
fn f = lambda(int n): p.moved(n)
print(f(2))
print("end")
"""
LOOP = "int total = 0\nfor int i in range(5):\n    total += i\nprint(total)\n"


def lines_of(client, *moves):
    return [client.go(move) and client.places()[0][1] for move in moves]


def refusal(client, expression):
    with pytest.raises(Refused) as caught:
        client.evaluate(expression)
    return str(caught.value)


def stopped_at_end(client, home, text, **arguments):
    """Stops at a line that follows the text."""
    path = home.file("main.ibci", program(text).rstrip() + "\npass\n")
    client.break_at(path, len(path.read_text().splitlines()))
    assert client.launch(path, **arguments)["reason"] == "breakpoint"


def test_steps_go_over_into_and_out_of_calls_and_imports(client, home):
    library = home.file("lib.ibci", LIBRARY)
    assert client.launch(home.file("main.ibci", SHAPES), stopOnEntry=True)["reason"] == "entry"
    client.go("stepIn")
    assert client.places() == [("lib.ibci", 1), ("main.ibci", 1)]
    assert lines_of(client, "stepOut", "next", "next", "stepIn", "stepIn", "next", "stepIn") == [
        7,
        8,
        9,
        8,
        5,
        6,
        3,
    ]
    assert client.places() == [("twice", 3), ("Point.moved", 6), ("lambda", 8), ("main.ibci", 9)]
    assert client.frames()[0]["source"]["path"] == str(library)
    assert (client.values("Locals"), client.values("Globals")) == ({"n": "3"}, {"base": "10"})
    assert client.values("Locals", frame=1) == {"self": "Point(x=1)", "by": "2", "to": "3"}
    assert [client.evaluate("n", frame=0), client.evaluate("n + p.x", frame=2)] == ["3", "3"]
    assert client.evaluate("self.moved(by) + lib.base", frame=1) == "16"
    assert (lines_of(client, "stepOut"), client.output()) == ([10], "6\n")
    assert (client.go("next"), client.output(), client.exit_code) == (None, "6\nend\n", 0)


def test_a_step_visits_each_test_that_is_made(client, home):
    text = """
        int n = 0
        while n < 2:
            n += 1
            if n == 1:
                continue
            elif n == 2:
                pass
            else:
                print("never")
        for int i in [1, 2] if i > 1:
            switch i:
                case 2:
                    print(i)
        try:
            raise Exception("odd")
        except Exception as error:
            pass
        """
    client.launch(home.file("main.ibci", program(text)), stopOnEntry=True)
    expected = [2, 3, 4, 5, 2, 3, 4, 6, 7, 2, 10, 10, 11, 13, 10, 15, 17, None]
    assert lines_of(client, *["next"] * len(expected)) == expected


def test_a_breakpoint_moves_to_a_line_that_runs_however_the_file_is_saved(client, home):
    text = """
        # A comment
        class Point:
            int x = 1
            func get(self) -> int:
                return self.x
        llm ask(str word) -> str:
        __user__
        Say $word
        llmend
        list all_of = [
            1,
        ]
        print(ask("a"))
        # The end
        """
    for saved in as_saved(program(text)):
        path = home.file("main.ibci", saved)
        assert [client.break_at(path, line)[0].get("line") for line in (1, 3, 8, 11, 14)] == [
            5,
            5,
            6,
            10,
            None,
        ]
    client.break_at(home.file("main.ibci", as_saved(program(text))[1]), 8)
    client.launch(path)
    assert (client.places(), client.values("Locals")) == ([("ask", 6), ("main.ibci", 13)], {"word": '"a"'})


@pytest.mark.parametrize(
    "point", [{"condition": "i == 3"}, {"condition": 'str(total).contains("3")'}, {"hitCondition": "4"}]
)
def test_a_breakpoint_can_pick_one_turn_of_a_loop(client, home, point):
    client.break_at(path := home.file("main.ibci", LOOP), {"line": 3} | point)
    client.launch(path)
    assert (client.values("Globals"), client.go()) == ({"total": "3", "i": "3"}, None)


def test_a_log_point_does_not_stop(client, home):
    point = {"line": 3, "logMessage": '{"i"}={i} {[total]} {totl}', "condition": "i > 3"}
    client.break_at(path := home.file("main.ibci", LOOP), point)
    assert (client.launch(path), client.output()) == (None, "10\n")
    assert client.output("console").startswith("i=4 [6] ‹`totl` is not defined. Did you mean `total`?›")


def test_a_busy_loop_is_reached_by_pause_and_by_a_new_breakpoint(client, home):
    path = home.file("main.ibci", 'int n = 0\nprint("on")\nwhile True:\n    n += 1\n')
    client.start(path)
    wait_until(client.output)
    assert client.go("pause")["reason"] == "pause"
    client.request("continue", threadId=1)
    client.break_at(path, 4)
    assert (client.next_stop()["reason"], client.places()) == ("breakpoint", [("main.ibci", 4)])
    before = int(client.evaluate("n"))
    client.go()
    assert int(client.evaluate("n")) == before + 1


def test_values_are_shown_in_the_languages_own_words(client, home):
    text = r"""
        class Node:
            str name
            any next = None
        Node node = Node("汤\n")
        node.next = node
        dict table = {"a": [1.5, True], 2: (None, "x")}
        list ring = [1]
        ring.append(ring)
        fn f = lambda: 1
        any kind = [Node, math, Uncertain]
        """
    stopped_at_end(client, home, text)
    assert {name: (one["value"], one["type"]) for name, one in client.members("Globals").items()} == {
        "node": ('Node(name="汤\\n", next=...)', "Node"),
        "table": ('{"a": [1.5, True], 2: (None, "x")}', "dict"),
        "ring": ("[1, ...]", "list"),
        "f": ("<function>", "fn"),
        "kind": ("[<Class Node>, <Module math>, Uncertain]", "list"),
    }
    assert client.values("Globals", "node", "next", "next")["name"] == '"汤\\n"'
    assert client.values("Globals", "table", '"a"') == {"0": "1.5", "1": "True"}
    assert [one["type"] for one in client.members("Globals", "kind").values()] == [
        "class",
        "module",
        "Uncertain",
    ]
    assert client.evaluate("node.name", context="clipboard") == "汤\n"


def test_huge_values_are_cut_and_come_in_pages(client, home):
    text = """
        list many = range(1000000)
        str long = "x" * 5000000
        int vast = 2 ** 3000000
        any deep = []
        for int i in range(5000):
            deep = [deep, deep]
        """
    stopped_at_end(client, home, text)
    found = client.members("Globals")
    assert max(len(one["value"]) for one in found.values()) < 11_000
    assert found["many"]["value"].endswith("… (1,000,000 items)")
    assert (found["many"]["indexedVariables"], found["vast"]["value"]) == (
        10**6,
        "a number of about 903,090 digits",
    )
    page = client.children(found["many"], filter="indexed", start=999_998, count=100)
    assert [(one["name"], one["value"]) for one in page] == [("999998", "999998"), ("999999", "999999")]
    computed = client.request("evaluate", expression="enumerate(many[5:9])")
    assert [one["value"] for one in client.children(client.children(computed, start=2)[0])] == ["2", "7"]


def test_looking_changes_nothing_and_has_no_effect(client, home, model):
    text = """
        int calls = 0
        list seen = []
        class Counter:
            func __add__(self, int n) -> int:
                seen.append(n)
                return n
        func count() -> int:
            global calls
            calls += 1
            seen.append(calls)
            print("counted")
            return calls
        func ask() -> str:
            try:
                return (str) @~ hello ~
            except Exception:
                return "caught"
        func spin():
            while True:
                pass
        Counter counter = Counter()
        int unset
        isys.is_sandboxed()
        pass
        print(calls, seen)
        """
    client.break_at(path := home.file("main.ibci", program(text)), 24)
    client.launch(path)
    assert [client.evaluate(one) for one in ("count()", "count() + count()", "counter + 4")] == [
        "1",
        "3",
        "4",
    ]
    assert client.evaluate('(int) "7" + len(json.stringify(seen))') == "9"
    for expression, message in {
        "@~ hello ~": "This would call a model, and the debugger only looks.",
        "ask()": "This would call a model, and the debugger only looks.",
        'file.write("made.txt", "x")': "This would call `file.write`",
        "math.random()": "This would call `math.random`",
        'pipeline.run("faq")': "This would reach outside the program",
        "input()": "This would reach outside the program",
        "isys.exit(1)": "This would end the program",
        "calls = 5": "Write one expression",
        "": "Write one expression",
        'calls + "a"': "`+` does not work on `int` and `str`.",
        "counter.size": "`Counter` has no member `size`.",
        "calls +": "expression",
        "1 / calls": "Division by zero.",
        "unset": "`unset` has no value yet.",
        "spin()": "This was given up after 3 seconds.",
    }.items():
        assert message in refusal(client, expression), expression
    assert (client.go(), client.output(), model.requests) == (None, "0 []\n", [])
    assert not (home.project / "made.txt").exists()


def test_a_system_without_fork_evaluates_only_what_reads(home, monkeypatch):
    monkeypatch.setenv(
        "PYTHONPATH", str(home.file("site/sitecustomize.py", "import os\ndel os.fork\n").parent)
    )
    with DebugClient() as client:
        stopped_at_end(client, home, "list items = [1, 2]")
        assert client.evaluate("items[0] + 1 == len(items)") == "True"
        assert "only names, fields, items" in refusal(client, "items.append(3)")
        assert client.values("Globals") == {"items": "[1, 2]"}


def test_the_stack_goes_into_a_pipeline_and_a_step_comes_back(client, home):
    home.own(echo())
    text = 'func ask() -> str:\n    str said = pipeline.run("demo", "hi")\n    return said\nprint(ask())\n'
    client.break_at(path := home.file("main.ibci", text), 2)
    client.launch(path)
    client.go("stepIn")
    assert client.places()[1:] == [("ask", 2), ("main.ibci", 4)]
    assert client.frames()[0]["source"]["name"] == "own.yaml"
    assert (client.evaluate("text"), client.evaluate("1 + 1", frame=1)) == ('"hi"', "2")
    client.go("stepOut")
    assert (client.places()[0], client.values("Locals")) == (("ask", 3), {"said": '"HI"'})


def test_the_stack_goes_into_a_child_program(client, home):
    home.file("child.ibci", "int own = 5\nown += 1\n")
    text = 'int outer = 1\nihost.run_isolated("child.ibci", {})\nihost.run_isolated("child.ibci", {})\npass\n'
    client.launch(home.file("main.ibci", text), stopOnEntry=True)
    assert lines_of(client, "next", "stepIn", "next") == [2, 1, 2]
    assert client.places() == [("child.ibci", 2), ("main.ibci", 2)]
    assert (client.values("Globals"), client.values("Globals", frame=1)) == ({"own": "5"}, {"outer": "1"})
    assert lines_of(client, "next", "next") == [3, 4]


def test_a_step_stays_in_a_child_while_its_parent_runs(client, home):
    client.break_at(home.file("child.ibci", "pass\npass\npass\n"), 1)
    client.launch(home.file("main.ibci", 'ihost.spawn_isolated("child.ibci", {})\nwhile True:\n    pass\n'))
    for line in (2, 3):
        client.go("next")
        assert client.places()[0] == ("child.ibci", line)


def test_a_step_stays_in_its_item_of_a_batch(client, home):
    home.configure(cluster=[home.node | {"parallel": 3}])
    text = """
        func work(str word) -> str:
            str said = (str) @~ $word ~
            return said
        print(ai.run_batch(work, ["a", "b", "c"]))
        """
    client.break_at(path := home.file("main.ibci", program(text)), {"line": 2, "condition": 'word == "b"'})
    client.launch(path)
    assert client.places() == [("work, item 2 of 3", 2), ("main.ibci", 4)]
    client.go("next")
    assert client.places() == [("work, item 2 of 3", 3), ("main.ibci", 4)]
    assert client.values("Locals") == {"word": '"b"', "said": '"B"'}
    assert (client.go(), client.output()) == (None, "[A, B, C]\n")


def test_a_failure_stops_with_its_frames_in_place(client, home):
    text = """
        func share(int total, int people) -> int:
            return total / people
        try:
            share(1, 0)
        except Exception:
            pass
        share(6, 0)
        """
    assert "Division by zero." in client.launch(home.file("main.ibci", program(text)), ["failure"])["text"]
    assert client.places() == [("share", 2), ("main.ibci", 7)]
    assert (client.values("Locals"), client.evaluate("share(total, 2)")) == (
        {"total": "6", "people": "0"},
        "3",
    )
    assert (client.go(), client.exit_code) == (None, 1)


@pytest.mark.parametrize("call", ['pipeline.run("demo")', 'ihost.run_isolated("child.ibci", {})'])
def test_a_failure_that_the_caller_catches_does_not_stop(client, home, call):
    home.own(pipeline(step("tag_a", "x", reg="y")))
    home.file("child.ibci", 'raise Exception("odd")\n')
    text = f"""
        func work():
            {call}
        try:
            work()
        except Exception:
            print("caught")
        try:
            work()
        finally:
            pass
        """
    client.launch(home.file("main.ibci", program(text)), ["failure"])
    assert (client.places()[1:], client.output()) == ([("work", 2), ("main.ibci", 8)], "caught\n")


def test_disconnecting_ends_every_process(client, home):
    home.own(pipeline(step("tag_a", "touch started; sleep 600", "cmd")))
    home.file("inner.ibci", 'print("on")\nwhile True:\n    pass\n')
    home.file("child.ibci", 'ihost.run_isolated("inner.ibci", {})\n')
    client.start(home.file("main.ibci", 'ihost.spawn_isolated("child.ibci", {})\npipeline.run("demo")\n'))
    client.answer("yes")
    wait_until(lambda: client.output() and (home.project / "started").exists())
    client.go("pause")
    started = psutil.Process(client.process.pid).children(recursive=True)
    assert len(started) >= 4
    client.request("disconnect")
    wait_until(lambda: all(has_ended(one.pid) for one in started))


def names_in(code):
    inner = (one for one in code.co_consts if isinstance(one, CodeType))
    return set(code.co_names).union(*map(names_in, inner))


def test_only_code_for_the_debugger_has_hooks():
    module = analysed(LOOP + "fn f = lambda: @~ a ~\nif total:\n    pass\n").program.entry
    assert names_in(compiled(module, debug=DebugInfo())) - names_in(compiled(module)) == {
        "at_line",
        "at_each",
    }


def look_around(client, random):
    frames = client.frames()
    frame = random.choice(frames)["id"]
    scopes = client.request("scopes", frameId=frame)["scopes"]
    first = next(one for one in scopes if one["name"] in ("Locals", "Globals"))
    for scope in scopes:
        for variable in client.children(scope):
            if variable["variablesReference"]:
                client.children(variable)
            # A local variable that has no value yet may hide a global one.
            if variable["type"] == "list" and scope == first:
                expression = f"{variable['name']}.append(0)"
                assert client.request("evaluate", expression=expression, frameId=frame)["result"] == "None"


@pytest.mark.parametrize("seed", range(5))
def test_stepping_changes_nothing_that_a_program_prints_or_sends(client, home, model, seed):
    random = Random(seed)
    main, library = generated_program(random)
    path, model.reply = home.file("main.ibci", main), lambda _: "1"
    home.file("lib.ibci", library)

    def sent():
        # Concurrent calls may arrive in any order.
        requests, model.requests = model.requests, []
        return sorted((request.system, request.user) for request in requests)

    plain = home.run("run", path)
    expected, stops = (plain.stdout, plain.returncode, sent()), 0
    stop = client.launch(path, ["modelCall", "modelReply"][: seed % 3], stopOnEntry=True)
    while stop:
        stops += 1
        if stops % 4 == 0:
            look_around(client, random)
        stop = client.go(
            random.choice(["next", "stepIn", "stepIn", "stepOut" if client.frames()[1:] else "next"])
        )
    assert (client.output(), client.exit_code, sent()) == expected
    assert stops > 10
    assert expected[2]
