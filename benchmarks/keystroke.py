"""What a keystroke, a hover and a completion cost in an IBC-Inter program, against its first analysis.

It counts CPU time, takes about a minute, and exits with 1 if a target is missed.
"""

import argparse
import gc
import sys
import time
from collections.abc import Callable
from functools import partial
from statistics import median

from intently.analysis.ibci.analysis import ProgramAnalysis
from intently.analysis.ibci.modules.program import Memory
from intently.analysis.interface import AnalysisInputs

FEW_LINES, MANY_LINES = 1_000, 10_000
REPEATS = 5

MOST_SHARE = 0.1
# Room for the noise between two timings; anything quadratic would give about 10.
MOST_GROWTH = 1.15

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
# What is typed, a character at a time, and after which text of the middle route.
TYPING = {
    "a statement in a function": ("    int worst = 0\n", '    print("from " + (str)grace)\n'),
    "a prompt": ("How full is the train", " (all $stop.town coaches)"),
    "a parameter": ("list[int] delays, int grace", ", bool strict"),
    "a new behaviour": ("    return zones.len()\n", "str mood = @~ Name a mood ~\n"),
}


def program_of(lines: int) -> str:
    routes = range(-(-lines // ROUTE.count("\n")))
    return "".join(ROUTE.replace("#", str(number)) for number in routes)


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


def keystrokes(text: str, memory: Memory, after: str, typed: str) -> list[float]:
    at = after_middle(text, after)
    drafts = [text[:at] + typed[:count] + text[at:] for count in range(1, len(typed) + 1)]
    diagnose(text, memory)
    times = [seconds_of(partial(diagnose, draft, memory)) for draft in drafts]
    halfway = drafts[len(drafts) // 2]
    if diagnose(halfway, memory) != diagnose(halfway, Memory()):
        sys.exit("A keystroke gave other diagnostics than a first analysis.")
    return times


def report_queries(text: str, memory: Memory) -> None:
    queries: dict[str, tuple[Callable[[ProgramAnalysis, int], object], str]] = {
        "hover on a name": (ProgramAnalysis.hover, "return wor"),
        "hover on a behaviour": (ProgramAnalysis.hover, "How full"),
        "hover on a call of an llm function": (ProgramAnalysis.hover, " = announ"),
        "completion of a name": (ProgramAnalysis.complete, "return wor"),
        "completion of a member": (ProgramAnalysis.complete, "if stop."),
        "signature help": (ProgramAnalysis.signature, "[3, 12, -1, 7], "),
    }
    for name, (query, after) in queries.items():
        at = after_middle(text, after)
        if not query(analysed(text, memory), at):
            sys.exit(f"The {name} gave nothing.")
        times = [seconds_of(partial(query, analysed(text, memory), at)) for _ in range(REPEATS)]
        print(f"  {name}: {median(times) * 1000:.1f} ms", flush=True)


def report_editing(text: str, first: float) -> float:
    """Gives the mean time of a keystroke, for the kind of typing that costs most."""
    print(f"{len(text.splitlines()):,} lines: first analysis {first * 1000:.0f} ms")
    memory, means = Memory(), []
    for name, (after, typed) in TYPING.items():
        times = keystrokes(text, memory, after, typed)
        means.append(sum(times) / len(times))
        print(f"  a keystroke in {name}: mean {means[-1] * 1000:.1f} ms, worst {max(times) * 1000:.1f} ms")
    report_queries(text, memory)
    return max(means)


def main() -> int:
    argparse.ArgumentParser(description=__doc__).parse_args()
    few, many = program_of(FEW_LINES), program_of(MANY_LINES)
    if diagnose(few, Memory()):  # This also builds the parser's tables, which is not measured.
        sys.exit("The program is not valid.")
    # By turns, so that a change in the machine's load falls on both.
    pairs = [(first_analysis(few), first_analysis(many)) for _ in range(REPEATS)]
    first_few, first_many = map(median, zip(*pairs, strict=True))
    share = report_editing(few, first_few) / first_few
    report_editing(many, first_many)
    growth = (first_many / len(many)) / (first_few / len(few))
    targets = {
        f"a keystroke costs {share:.1%} of a first analysis (at most {MOST_SHARE:.0%})": share <= MOST_SHARE,
        f"{growth:.2f} times the time per character (at most {MOST_GROWTH})": growth <= MOST_GROWTH,
    }
    for target, is_met in targets.items():
        print("met   " if is_met else "MISSED", target)
    return 0 if all(targets.values()) else 1


if __name__ == "__main__":
    sys.exit(main())
