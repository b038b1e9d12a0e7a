import threading
from itertools import count

import pytest

from support.model_server import failure
from support.pipelines import pipeline, step, val

PROGRAM = """\
list finished = []
func ask(int item) -> str:
    str reply = @~ same ~
    finished.append(reply)
    print(item, reply, math.randint(0, 1000))
    file.write("last.txt", (str)item)
    return reply
print(ai.run_batch(ask, range(4)), finished)
"""
FAILING = """\
func ask(int item) -> int:
    return (int)@~ $item ~
try:
    ai.run_batch(ask, range(9))
except LLMParseError:
    print("failed")
"""


def test_a_case_replays_although_the_replies_came_in_reverse(home, model):
    home.configure(cluster=[home.node | {"parallel": 4}])
    numbers, answered = iter(range(4)), [threading.Event() for _ in range(4)]

    def last_first(_):
        number = next(numbers)
        if number == 3:
            answered[3].set()
        answered[number].wait(20)
        threading.Timer(0.05, answered[number - 1].set).start()
        return f"reply {number}"

    model.reply = last_first
    done = home.run("run", "--record", "a.case.yaml", home.file("main.ibci", PROGRAM))
    assert done.returncode == 0, done.stderr
    assert home.run("test", "a.case.yaml").returncode == 0
    assert len(model.requests) == 4


def test_a_case_replays_a_batch_whose_calls_were_cancelled(home, model):
    home.configure(cluster=[home.node | {"parallel": 3}])
    release = threading.Event()
    model.reply = lambda user: str(model.wait_for_requests(3) if user == "1" else release.wait(30)) + "?!x"
    done = home.run("run", "--record", "a.case.yaml", home.file("main.ibci", FAILING))
    release.set()
    assert (done.returncode, done.stdout) == (0, "failed\n"), done.stderr
    assert home.run("test", "a.case.yaml").returncode == 0


def test_a_case_compares_the_exit_code(home, model):
    source = "import isys\nfunc leave(int code):\n    isys.exit(code)\nai.run_batch(leave, [4])\n"
    assert home.run("run", "--record", "a.case.yaml", home.file("main.ibci", source)).returncode == 4
    assert home.run("test", "a.case.yaml").returncode == 0
    home.file("main.ibci", source.replace("4", "0"))
    done = home.run("test", "a.case.yaml")
    assert done.returncode == 1 and "The exit code has changed." in done.stdout


@pytest.mark.parametrize("name", ["main.ibci", "main.yaml"])
def test_a_case_replays_although_an_equal_prompt_was_sent_later(home, model, name):
    """The first request is refused, so its item gets a reply last."""
    home.configure(cluster=[home.node | {"parallel": 4}])
    items = val("item", "query_raw", "split:,", each="items")
    home.file("main.yaml", pipeline(step("tag_out", "{item}", "small", items)))
    home.file("main.ibci", PROGRAM)
    numbers, refusal = count(), failure(429, "busy", {"Retry-After": "0"})
    model.reply = lambda _: f"reply {number}" if (number := next(numbers)) else refusal
    done = home.run("run", "--record", "a.case.yaml", name, "same,same,same,same")
    assert done.returncode == 0, done.stderr
    assert home.run("test", "a.case.yaml").returncode == 0
