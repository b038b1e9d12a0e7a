"""What the checker accepts also runs."""

import random

import pytest

from intently.analysis.diagnostics import errors_in
from intently.exec.ibci.compiler.module import compiled
from support.programs import analysed
from support.running import printed

CHAINS = {
    "switch": "switch n:\n"
    + "".join(f"    case {n}:\n        print({n})\n" for n in range(1000))
    + "    default:\n        print(-1)\n",
    "elif": "if n == 0:\n    print(0)\n"
    + "".join(f"elif n == {n}:\n    print({n})\n" for n in range(1, 1000))
    + "else:\n    print(-1)\n",
    "except": "try:\n    raise n < 1000 ? n : 'a'\n"
    + "except float:\n    pass\n" * 1000
    + "except int as e:\n    print(e)\nexcept:\n    print(-1)\n",
}


@pytest.mark.parametrize("kind", CHAINS)
async def test_a_thousand_branches_run(kind):
    body = "".join(f"    {line}\n" for line in CHAINS[kind].splitlines())
    assert await printed(f"for int n in [0, 999, 1000]:\n{body}") == ["0", "999", "-1"]


def compiles_if_accepted(text):
    analysis = analysed(text)
    if errors := errors_in(analysis.diagnostics):
        assert all("deep" in error.message or "Split it" in error.message for error in errors)
        return False
    return bool(compiled(analysis.program.entry))


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("", " + x"),
        ("", " / 1"),
        ("", " or x"),
        ("", " < x"),
        ("", " is x"),
        ("x ** ", ""),
        ("not ", ""),
        ("- ", ""),
        ("(any)", ""),
        ("x ? x : ", ""),
        ("lambda: ", ""),
        ("snapshot: ", ""),
        ("", ".strip()"),
        ("", ".field"),
        ("", "[0]"),
        ("", "()"),
        ("[", "]"),
    ],
)
def test_the_longest_accepted_expression_compiles(before, after):
    low, high = 1, 1024
    while high - low > 4:
        size = (low + high) // 2
        is_accepted = compiles_if_accepted(f"any x = 1\nany y = {before * size}x{after * size}\n")
        low, high = (size, high) if is_accepted else (low, size)
    assert low > 50


BLOCKS = [
    ("for any x in [1]:", ""),
    ("while True:", ""),
    ("if True:", ""),
    ("try:", "except:\n pass"),
    ("try:", "except:\n pass\nfinally:\n pass"),
    ("try:\n pass\nexcept:", ""),
    ("try:\n pass\nexcept:\n pass\nfinally:", ""),
    ("try:\n pass\nexcept:\n pass\nelse:", ""),
    ("if @~ a ~:", 'llmretry "again"'),
    ("while @~ a ~:", 'llmretry "again"'),
    ("@~ a ~\nllmexcept:", ""),
    ("@ brief\nif @~ a ~:", ""),
]


@pytest.mark.parametrize("seed", range(20))
def test_nested_blocks_are_accepted_only_if_they_compile(seed):
    choose, lines, accepted = random.Random(seed), ["pass"], []
    while not accepted or accepted[-1]:
        opener, closer = choose.choice(BLOCKS)
        lines = [*opener.splitlines(), *(f" {line}" for line in lines), *closer.splitlines()]
        whole = ["func f():", *(f" {line}" for line in lines)] if seed % 2 else lines
        accepted.append(compiles_if_accepted("\n".join(whole) + "\n"))
    assert len(accepted) > 5


@pytest.mark.parametrize(("depth", "is_accepted"), [(20, True), (21, False)])
def test_twenty_loops_fit_in_one_another(depth, is_accepted):
    text = "".join(f"{' ' * level}while True:\n" for level in range(depth)) + " " * depth + "pass\n"
    assert compiles_if_accepted(text) == is_accepted
