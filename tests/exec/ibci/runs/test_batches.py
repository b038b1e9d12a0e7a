import asyncio
import json
import threading

import pytest

from intently.exec.host import ItemDone, StepStarted
from intently.exec.library.library import Library
from intently.exec.run import Run
from intently.exec.system.settings import config_path
from intently.exec.workflow import Invocation
from support.model_server import ScriptedModel
from support.pipelines import RecordingHost
from support.running import error_of, mocked, printed, run

ECHO = "func echo(any item) -> str:\n    return (str)@~ $item ~\n"


def use_nodes(model, *slots):
    nodes = [
        {"provider": "ollama", "model": "scripted", "host": model.url, "parallel": count} for count in slots
    ]
    config_path().write_text(json.dumps({"version": "0.0.4", "cluster": nodes}))


def intents_of(request):
    return [line[2:] for line in request.system.split("\n") if line.startswith("- ")]


@pytest.mark.parametrize(
    "text",
    [
        ECHO + "print(ai.run_batch(echo, range(24)))",
        "".join(f"str a{n} = @~ {n} ~\n" for n in range(24))
        + f"print([{', '.join(f'a{n}' for n in range(24))}])",
    ],
    ids=["batch", "assignments"],
)
async def test_all_slots_are_used_and_results_keep_their_order(model, text):
    use_nodes(model, 5, 7)
    full = threading.Barrier(12, timeout=20)
    model.reply = lambda user: (full.wait(), user)[1]
    assert await printed(text) == [str(list(range(24)))]


async def test_a_slow_item_holds_up_no_other(model):
    use_nodes(model, 2)
    model.reply = lambda user: str(model.wait_for_requests(20)) if user == "0" else user
    assert await printed(ECHO + "print(ai.run_batch(echo, range(20))[:2])") == ["[True, 1]"]


async def test_each_item_has_its_own_intents_and_retries(model):
    use_nodes(model, 4)
    replies = {"a": ["bad a", "worse a", "1"], "b": ["bad b", "2"], "c": ["3"]}
    model.reply = lambda user: replies[user].pop(0)
    text = """
        func rate(str name) -> list:
            list notes = []
            @+ about $name
            any stars = notes.append(name) or (int)@~ $name ~
            llmexcept:
                retry "hint for " + name
            return [stars, notes]
        @+ shared
        print(ai.run_batch(rate, ["a", "b", "c"]), ai.get_current_intent_stack())
        """
    assert await printed(text) == ["[[1, [a]], [2, [b]], [3, [c]]] [shared]"]
    assert all(intents_of(one) == ["shared", f"about {one.user}"] for one in model.requests)
    retries = [one for one in model.requests if "hint for" in one.system]
    assert sorted(one.user for one in retries) == ["a", "a", "b"]
    assert all(f"hint for {one.user}" in one.system for one in retries)
    assert all(f"bad {one.user}" in one.system or "worse a" in one.system for one in retries)


async def test_a_handler_around_the_batch_repeats_it(model):
    use_nodes(model, 1)
    replies = ["1", "bad", "3", "4"]
    model.reply = lambda _: replies.pop(0)
    text = """
        list seen = []
        func rate(int item) -> int:
            seen.append(item)
            return (int)@~ $item ~
        list all = ai.run_batch(rate, [7, 8])
        llmretry "A digit."
        print(all, seen)
        """
    assert await printed(text) == ["[3, 4] [7, 8]"]


FAILING = """
func work(int item) -> int:
    try:
        int value = @~ $item ~
        return value
    finally:
        print("left", item)
try:
    ai.run_batch(work, range(50))
except LLMParseError as error:
    print(error.raw_response)
"""


def fail_second_and_hold_others(model, release):
    def reply(user):
        if user == "1":
            model.wait_for_requests(3)
        else:
            release.wait(30)
        return "bad"

    model.reply = reply


async def test_the_first_failure_ends_the_others(model):
    use_nodes(model, 3)
    fail_second_and_hold_others(model, release := threading.Event())
    host = await run(FAILING)
    release.set()
    assert host.printed.splitlines() == ["left 1", "left 0", "left 2", "bad"]
    assert (len(model.requests), host.warnings) == (3, [])


async def test_a_failure_names_its_line_and_the_batch():
    error = await error_of("func f(int n) -> int:\n    return 1 / n\nai.run_batch(f, [1, 0])")
    assert error.splitlines() == [
        "main.ibci:2: Exception: Division by zero.",
        "  at main.ibci:2, in f",
        "  at main.ibci:3",
    ]


async def test_cancelling_ends_the_calls():
    with ScriptedModel(hold=True) as model:
        use_nodes(model, 3)
        task = asyncio.create_task(run(ECHO + "ai.run_batch(echo, range(50))"))
        assert await asyncio.to_thread(model.wait_for_requests, 3)
        task.cancel()
        await asyncio.wait([task])
        assert await asyncio.to_thread(model.disconnected.wait, 20)
        assert len(model.requests) == 3


async def test_progress_counts_items_and_not_calls(model):
    host, events = RecordingHost(), []
    host.report = events.append
    await run(ECHO + "ai.run_batch(lambda(int n): echo(n) + echo(n), [1, 2])", host)
    assert [(one.step, one.items) for one in events if isinstance(one, StepStarted)] == [("main.ibci:3", 2)]
    assert [(one.done, one.items) for one in events if isinstance(one, ItemDone)] == [(1, 2), (2, 2)]


async def test_progress_tells_the_items_that_needed_no_call(home, model):
    await run(ECHO + "ai.run_batch(lambda(int n): echo(n) + echo(-n), [1, 2, 3])")
    entry = Library([home.project], home.project).opened(home.project / "main.ibci")
    host, events, approval = RecordingHost(), [], entry.approval()
    approval.waive()
    await Run(entry, Invocation(home.project, limit=2)).result(approval, host)
    host.report = events.append
    await Run(entry, Invocation(home.project), reuses=True).result(approval, host)
    last = [one for one in events if isinstance(one, ItemDone)][-1]
    assert (last.done, last.reused) == (3, 2)


async def test_a_limit_takes_the_first_items_of_each_batch(model):
    text = ECHO + "print(ai.run_batch(lambda(int n): ai.run_batch(echo, range(n, 9)), range(9)))"
    assert await printed(text, limit=2) == ["[[0, 1], [1, 2]]"]
    assert len(model.requests) == 4


async def test_empty_nested_and_mocked_batches():
    text = """
        func row(list items) -> list:
            return ai.run_batch(lambda(int n): (int)@~ MOCK:INT:$n ~, items)
        print(ai.run_batch(row, []), ai.run_batch(row, [[1, 2], [], [3]]), ai.run_batch(len, ["ab"]))
        """
    assert await mocked(text) == ["[] [[1, 2], [], [3]] [2]"]


@pytest.mark.parametrize(
    ("arguments", "message"), [("x, [1]", "needs a function first"), ("print, x", "must be a list")]
)
async def test_wrong_arguments_are_explained(arguments, message):
    assert message in await error_of(f"any x = 1\nai.run_batch({arguments})")
