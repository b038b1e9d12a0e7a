"""What a keystroke costs in an IBC-Inter program, against its first analysis, and how analysis time grows.

It counts CPU time, takes a few minutes, and exits with 1 if a target is missed.
"""

import argparse
import gc
import sys
import time
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from statistics import fmean, median
from textwrap import indent

from intently.analysis.diagnostics import errors_in
from intently.analysis.ibci.analysis import ProgramAnalysis
from intently.analysis.ibci.modules.program import Memory
from intently.analysis.interface import AnalysisInputs

FEW_LINES, MANY_LINES = 1_000, 10_000
REPEATS = 5

MOST_SHARE = 0.1
# Room for the noise between two timings; anything quadratic would give about 10.
MOST_GROWTH = 1.15
# Small inputs give noisier timings. Their size grows 4 times, so anything quadratic would give about 4.
MOST_NESTED_GROWTH = 1.5

ROUTE = """\
class Stop#:
    str town
    int minutes = 5

    func __to_prompt__(self) -> str:
        return self.town + " after " + (str)self.minutes + " minutes"

    func is_far(self, int limit) -> bool:
        return self.minutes > limit

llm announce#(str town, int delay) -> str:
__sys__
You speak for the trains of route #.
__user__
Tell the passengers that we reach $town $delay minutes late.
llmend

func lateness#(list[int] delays, int grace) -> int:
    int worst = 0
    for delay in delays:
        if delay - grace > worst:
            worst = delay - grace
        elif delay < 0:
            continue
        else:
            grace += 1
    return worst

func advise#(Stop# stop) -> str:
    @+ Use the timetable of route #
    int crowd = @~ How full is the train at $stop, from 1 to 9? ~
    llmexcept:
        retry "A single digit"
    if stop.is_far(30) and @~ Is $crowd too full? ~:
        return announce#(stop.town, crowd)
    return "on time"

func fares#(dict[str, int] zones) -> int:
    while zones.len() < 3:
        zones["zone " + (str)zones.len()] = 2 * zones.len()
    return zones.len()

Stop# first# = Stop#("Town #")
int late# = lateness#([3, 12, -1, 7], first#.minutes)
@ Keep it short
str notice# = announce#(first#.town, late#)
if late# > fares#({}):
    print(advise#(first#) + notice#)

"""
METHODS = """\
    int visits# = 0

    func advise#(self, str town, int delay) -> str:
        @+ Use the timetable of route #
        int crowd = @~ How full is the train at $town, from 1 to 9? ~
        if delay > self.visits# and crowd > 5:
            return "late in " + town
        return "on time"

    func lateness#(self, list[int] delays, int grace) -> int:
        int worst = 0
        for delay in delays:
            if delay - grace > worst:
                worst = delay - grace
        self.visits# += self.advise#("Town #", worst).len()
        return worst

"""
STEPS = """\
    int worst# = 0
    for delay# in delays:
        if delay# - grace > worst#:
            worst# = delay# - grace
    @ Use the timetable of route #
    int crowd# = @~ How full is the train at $town, from 1 to 9? ~
    if worst# > 30 and crowd# > 5:
        print("late in " + town.upper())
    total += worst# * crowd#

"""
Typing = dict[str, tuple[str, str]]
"""What is typed, one character at a time, and after which text in the middle of the program."""
PROMPT = ("How full is the train", " (all $town coaches)")


@dataclass(frozen=True)
class Shape:
    head: str
    repeated: str
    typing: Typing

    def program(self, lines: int) -> str:
        copies = range(-(-lines // self.repeated.count("\n")))
        return self.head + "".join(self.repeated.replace("#", str(number)) for number in copies)


SHAPES = {
    "many short definitions": Shape(
        "",
        ROUTE,
        {
            "a statement": ("    int worst = 0\n", '    print("from " + (str)grace)\n'),
            "a prompt": ("How full is the train", " (all $stop.town coaches)"),
            "a parameter": ("list[int] delays, int grace", ", bool strict"),
            "a new behaviour": ("    return zones.len()\n", "str mood = @~ Name a mood ~\n"),
        },
    ),
    "one long class": Shape(
        "class Network:\n",
        METHODS,
        {
            "a statement": ("        int worst = 0\n", "        print(self.visits0)\n"),
            "a prompt": PROMPT,
            "a parameter": ("list[int] delays, int grace", ", bool strict"),
            "a new field": ("        return worst\n\n", '    str mood = "calm"\n'),
        },
    ),
    "one long function": Shape(
        "func report(list[int] delays, int grace, str town):\n    int total = 0\n",
        STEPS,
        {
            "a statement": ("upper())\n", '        print("from " + (str)grace)\n'),
            "a prompt": PROMPT,
            "a new variable": ("upper())\n", "    str mood = @~ Name a mood ~\n"),
        },
    ),
}


def nested(opening: str, depth: int) -> str:
    """Repeats `opening`, each time one level deeper, around a model call."""
    levels = [indent(opening.replace("#", str(level)), "\t" * level) for level in range(depth)]
    return "int x = 0\n" + "".join(levels) + "\t" * depth + "print(@~ How full is it at $x? ~)\n"


def chained_calls(depth: int) -> str:
    function = "func f{0}(int x):\n\tif x > {0}:\n\t\t@+ rule {0}\n\tf{1}(x)\n\tf{1}(x)\n"
    last = f"func f{depth}(int x):\n\tprint(@~ How full is it at $x? ~)\nf0(1)\n"
    return "".join(function.format(level, level + 1) for level in range(depth)) + last


NESTING: dict[str, Callable[[int], str]] = {
    "loops": partial(nested, "for i# in range(3):\n\t@+ rule #\n"),
    "loops that count": partial(nested, "int n# = 0\nwhile n# < 3:\n\tn# += 1\n\tx += 1\n"),
    "branches": partial(nested, "if x > #:\n\t@+ rule #\nif x < #:\n"),
    "try blocks": partial(nested, "try:\n\t@+ rule #\nfinally:\n"),
    "calls": chained_calls,
}
SHALLOW, DEEP = 12, 48


def seconds_of(work: Callable[[], object]) -> float:
    started = time.process_time()
    work()
    return time.process_time() - started


def analysed(text: str, memory: Memory) -> ProgramAnalysis:
    return ProgramAnalysis(text, AnalysisInputs(key="routes.ibci", is_program=True), memory)


def diagnose(text: str, memory: Memory) -> object:
    return analysed(text, memory).diagnostics


def first_analysis(text: str) -> float:
    gc.collect()
    return seconds_of(partial(diagnose, text, Memory()))


def after_middle(text: str, part: str) -> int:
    return text.index(part, len(text) // 2) + len(part)


def keystroke(text: str, memory: Memory, cursor: int, prompt: int) -> tuple[float, float, float]:
    """Returns the times of the diagnostics, of a completion at the cursor, and of a hover on a prompt."""
    analysis = analysed(text, memory)
    return (
        seconds_of(lambda: analysis.diagnostics),
        seconds_of(lambda: analysis.complete(cursor)),
        seconds_of(lambda: analysis.hover(prompt)),
    )


def cost_of_typing(text: str, memory: Memory, name: str, after: str, typed: str) -> float:
    """Returns the mean time of the diagnostics, plus that of the slower of completion and hover."""
    at = after_middle(text, after)
    versions = [text[:at] + typed[:count] + text[at:] for count in range(len(typed) + 1)]
    times = [
        keystroke(version, memory, at + count, after_middle(version, "How full"))
        for count, version in enumerate(versions)
    ][1:]
    halfway = versions[len(versions) // 2]
    if diagnose(halfway, memory) != diagnose(halfway, Memory()):
        sys.exit("A keystroke gave other diagnostics than a first analysis.")
    diagnostics, completion, hover = map(fmean, zip(*times, strict=True))
    print(
        f"  a keystroke in {name}: diagnostics {diagnostics * 1000:.1f} ms, "
        f"then completion {completion * 1000:.1f} ms or hover {hover * 1000:.1f} ms",
        flush=True,
    )
    return diagnostics + max(completion, hover)


def editing_targets(name: str, shape: Shape) -> dict[str, bool]:
    texts = shape.program(FEW_LINES), shape.program(MANY_LINES)
    # This also builds the parser's tables, which is not measured.
    if diagnose(texts[0], Memory()) or not analysed(texts[0], Memory()).hover(
        after_middle(texts[0], "How full")
    ):
        sys.exit(f"The program with {name} is not valid.")
    # The sizes take turns, so that a change in the machine's load affects both.
    pairs = [tuple(map(first_analysis, texts)) for _ in range(REPEATS)]
    firsts = list(map(median, zip(*pairs, strict=True)))
    targets = {}
    for lines, text, first in zip((FEW_LINES, MANY_LINES), texts, firsts, strict=True):
        print(f"{name}, {lines:,} lines: first analysis {first * 1000:.0f} ms")
        memory = Memory()
        share = (
            max(cost_of_typing(text, memory, kind, *typing) for kind, typing in shape.typing.items()) / first
        )
        target = f"{name}, {lines:,} lines: a keystroke costs {share:.1%} of a first analysis"
        targets[f"{target} (at most {MOST_SHARE:.0%})"] = share <= MOST_SHARE
    growth = (firsts[1] / len(texts[1])) / (firsts[0] / len(texts[0]))
    targets[f"{name}: {growth:.2f} times the time per character (at most {MOST_GROWTH})"] = (
        growth <= MOST_GROWTH
    )
    return targets


def check_and_preview(text: str) -> None:
    analysis = analysed(text, Memory())
    if errors_in(analysis.diagnostics) or not analysis.hover(text.index("How full")):
        sys.exit("A nested program is not valid.")
    analysis.features.previewer.all()


def nesting_targets() -> dict[str, bool]:
    targets = {}
    for name, program in NESTING.items():
        eight, shallow, deep = (
            median(seconds_of(partial(check_and_preview, program(depth))) for _ in range(REPEATS))
            for depth in (8, SHALLOW, DEEP)
        )
        print(
            f"nested {name}, check, hover and previews: {eight * 1000:.0f} ms at depth 8, "
            f"{shallow * 1000:.0f} ms at {SHALLOW}, {deep * 1000:.0f} ms at {DEEP}"
        )
        growth = (deep / len(program(DEEP))) / (shallow / len(program(SHALLOW)))
        target = f"nested {name}: {growth:.2f} times the time per character (at most {MOST_NESTED_GROWTH})"
        targets[target] = growth <= MOST_NESTED_GROWTH
    return targets


def main() -> int:
    argparse.ArgumentParser(description=__doc__).parse_args()
    gc.set_threshold(10_000, 20, 100)  # These are the language server's settings.
    targets = nesting_targets()
    for name, shape in SHAPES.items():
        targets |= editing_targets(name, shape)
    for target, is_met in targets.items():
        print("met   " if is_met else "MISSED", target)
    return 0 if all(targets.values()) else 1


if __name__ == "__main__":
    sys.exit(main())
