"""A failed attempt leaves the scope's data as it was, however the attempt reached that data."""

import random

import pytest

from support.running import mocked

DATA = """
class Box:
    list items = [1]
    int size = 1
list xs = [3, 1, 2]
dict d = {"a": 1, "b": 2}
Box box = Box()
tuple pair = ([1], 2)
any alias = xs
list nested = [[1], {"k": [2]}]
intent_context context = intent_context()
func show():
    print(xs, d, box.items, box.size, pair, nested, context.resolve(), alias is xs)
"""
CHANGES = [
    "xs.append(9)",
    "xs[-1] = 7",
    "xs[0] += 1",
    "xs.insert(0, 5)",
    "xs.append(xs.pop() + 1)",
    "xs.sort()",
    "alias.reverse()",
    "any add = alias.append\n    add(4)",
    'd["a"] = 5',
    'd["new"] = 5',
    'd["a"] = d.pop("a", 0)',
    'd.update({"z": 1})',
    "box.size += 1",
    "box.items.append(2)",
    "box.items = []",
    "pair[0].clear()",
    "nested[0] = [8]",
    'nested[-1]["k"].append(3)',
    "any inner = nested[0]\n    nested[0] = []\n    inner.append(1)",
    'context.push("x")',
]


def attempt(number, changes):
    body = "".join(f"    {change}\n" for change in changes)
    return (
        f"func change{number}() -> int:\n{body}    return (int)'bad'\n"
        f"try:\n    change{number}()\n    llmexcept:\n        retry\nexcept LLMError:\n    show()\n"
    )


async def test_any_sequence_of_changes_is_rolled_back():
    choose = random.Random(1)
    sequences = [[one] for one in CHANGES] + [choose.sample(CHANGES, 6) for _ in range(40)]
    first, *others = await mocked(DATA + "show()\n" + "".join(map(attempt, range(60), sequences)))
    assert others == [first] * 60


@pytest.mark.parametrize("dropped", [0, 60_000])
async def test_data_of_outer_scopes_is_not_rolled_back(dropped):
    text = f"""
        list outer = []
        func change(list own) -> int:
            own.append(1)
            for int n in range({dropped}):
                [].append(n)
            own.append(2)
            outer.append(1)
            return outer.len() < 2 ? (int)"bad" : 0
        func work(list own) -> list:
            change(own)
            llmretry "again"
            return own
        print(work([]), outer)
        """
    assert await mocked(text) == ["[1, 2] [1, 1]"]


async def test_an_outer_handler_undoes_what_an_inner_attempt_kept():
    text = """
        list xs = [0]
        func inner() -> int:
            xs.append(1)
            return 1
        func outer() -> int:
            inner()
            llmretry "again"
            return (int)"bad"
        try:
            outer()
            llmretry "again"
        except LLMError:
            print(xs)
        """
    assert await mocked(text) == ["[0]"]
