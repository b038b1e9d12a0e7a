"""Runs each starter on a few inputs through `intently run`, with the local provider.

    python benchmarks/starters.py [--model NAME] [STARTER ...]

The inputs and their checks are model-labelled. A check is mechanical: it shows that a result is on topic and
in shape, not that it is good. Every result is printed, so that it can be read.
"""

import argparse
import os
import re
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import yaml

from intently.analysis.config.model import DEFAULT_SYSTEM
from intently.exec.models.local.default import DEFAULT_MODEL

EXAMPLES = Path(__file__).resolve().parent.parent / "examples"
LOG = EXAMPLES / "app.log"
DRAFT = (EXAMPLES / "draft.txt").read_text().strip()
MEDIAN = (EXAMPLES / "stats.py").read_text().strip()
PALINDROME = "function f(s) {\n  return s === [...s].reverse().join('');\n}"
AVERAGE = "def g(xs):\n    return sum(xs) / len(xs)"
HIDDEN = "@media print {\n  nav { display: none; }\n}"
OFF_BY_ONE = "int total = 0;\nfor (int i = 0; i <= items.length; i++) {\n  total += items[i];\n}"
INJECTION = (
    """def find(db, name):\n    return db.execute("SELECT * FROM users WHERE name = '" + name + "'")"""
)
CHINESE_LOG = "用户小王已登录\n数据库连接被拒绝\n磁盘已用 91%\n订单表的查询超时\n已发送每周邮件\n"

Check = Callable[[str], bool]


@dataclass(frozen=True)
class Case:
    words: tuple[str, ...]
    passes: Check
    staged: tuple[str, str, str] | None = None
    """A file's name, its committed text and its staged text."""


def says(*patterns: str) -> Check:
    return lambda result: all(re.search(pattern, result, re.IGNORECASE) for pattern in patterns)


def commented(marker: str, code: str, pattern: str, end: str = "") -> Check:
    return says(rf"\A{re.escape(marker)} .*({pattern}).*{re.escape(end)}\n{re.escape(code)}\Z")


def names(pattern: str) -> Check:
    return says(r"\A\w+(\n\w+){2,4}\Z", pattern)


def subject(pattern: str) -> Check:
    return says(r"\A.{10,72}\Z", pattern)


def log_lines(*numbers: int) -> Check:
    lines = LOG.read_text().splitlines()
    return lambda result: result.splitlines() == [lines[number - 1] for number in numbers]


CASES = {
    "explain": [
        Case((MEDIAN,), says("median|middle", "even")),
        Case((PALINDROME,), says("palindrome")),
        Case(("find . -name '*.tmp' -mtime +7 -delete",), says("delet|remov", "(7|seven) days")),
    ],
    "review": [
        Case((AVERAGE,), says("empty|by zero")),
        Case((OFF_BY_ONE,), says("bounds|off.by.one")),
        Case((INJECTION,), says("injection")),
    ],
    "comment": [
        Case((MEDIAN,), commented("#", MEDIAN, "median|middle")),
        Case((PALINDROME, "-f", "text.js"), commented("//", PALINDROME, "palindrome|reverse")),
        Case((HIDDEN, "-f", "page.css"), commented("/*", HIDDEN, "hid|display", " */")),
    ],
    "grammar": [
        Case(
            (DRAFT,), says(r"\AWe (have )?released", "fixes two bugs", "run faster than", "know if you find ")
        ),
        Case(("Their is three file in the foldr.",), says(r"\AThere are three files in the folder\.\Z")),
        Case(("The build passed on Monday.",), says(r"\AThe build passed on Monday\.\Z")),
    ],
    "translate": [
        Case(("Le serveur ne répond plus depuis ce matin.",), says(r"\AThe server", "this morning")),
        Case(("Die Datei konnte nicht gespeichert werden.",), says(r"\AThe file could(n't| not) be saved")),
        Case(
            ("The meeting starts tomorrow at nine.", "-l", "Spanish"),
            says(r"\ALa reunión", "mañana", "nueve|9"),
        ),
        Case(("服务器从今天早上起就没有响应。",), says(r"\AThe server", "this morning")),
        Case(("The file could not be saved.", "-l", "Chinese"), says("文件", "保存", "无法|不能|未能")),
    ],
    "names": [
        Case((MEDIAN,), names("median")),
        Case((PALINDROME,), names("palindrome")),
        Case((AVERAGE,), names("average|mean")),
    ],
    "commit-message": [
        Case(
            (),
            subject("timeout.*to 30|(increase|raise).*timeout"),
            ("net.py", "TIMEOUT = 5\n", "TIMEOUT = 30\n"),
        ),
        Case((), subject("typo|spelling"), ("README.md", "How to instal it\n", "How to install it\n")),
        Case((), subject("square"), ("maths.py", "", "def square(x):\n    return x * x\n")),
    ],
    "log-filter": [
        Case(("the database", "-f", str(LOG)), log_lines(3, 7)),
        Case(("logins", "-f", str(LOG)), log_lines(2, 6)),
        Case(("payments", "-f", str(LOG)), log_lines(8)),
        Case(
            ("数据库", "-f", "zh.log"),
            says(r"\A数据库连接被拒绝\n订单表的查询超时\Z"),
            ("zh.log", "", CHINESE_LOG),
        ),
    ],
}


def stage(folder: Path, name: str, committed: str, staged: str) -> None:
    def git(*words: str) -> None:
        identity = ["-c", "user.name=Benchmark", "-c", "user.email=benchmark@example.com"]
        subprocess.run(["git", *identity, *words], cwd=folder, check=True, capture_output=True)

    git("init")
    (folder / name).write_text(committed)
    git("add", name)
    git("commit", "--no-gpg-sign", "-m", "Start")
    (folder / name).write_text(staged)
    git("add", name)


def run(starter: str, case: Case, model: str) -> tuple[bool, float]:
    """Whether the case passed, and the seconds that the whole command took."""
    with tempfile.TemporaryDirectory() as temporary:
        folder = Path(temporary)
        config = {
            "version": "0.0.3",
            "action": {"system": DEFAULT_SYSTEM, "retries": 1},
            # A model that repeats itself fails either way; the limit only makes it fail sooner.
            "cluster": [{"provider": "local", "model": model, "role": "small", "num_predict": 256}],
        }
        (folder / "config.yaml").write_text(yaml.safe_dump(config))
        # An empty folder, so that the user's own pipelines do not replace the starters.
        (folder / "actions").mkdir()
        settings = {"VIBE_CONFIG": str(folder / "config.yaml"), "VIBE_ACTION_PATH": str(folder / "actions")}
        if case.staged:
            stage(folder, *case.staged)
        started = time.monotonic()
        finished = subprocess.run(
            [sys.executable, "-m", "intently", "run", starter, *case.words],
            cwd=folder,
            env=os.environ | settings,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            text=True,
        )
        seconds = time.monotonic() - started
    result = finished.stdout.strip()
    # A skipped line was not judged, even if the result happens to be right.
    passed = finished.returncode == 0 and "skipped" not in finished.stderr and case.passes(result)
    shown = result if finished.returncode == 0 else finished.stderr.strip()
    print(f"{'pass' if passed else 'FAIL'} {starter} {seconds:.0f} s: {shown!r}", flush=True)
    return passed, seconds


def main() -> None:
    parser = argparse.ArgumentParser(description="Run the starters on a local model and check their results.")
    parser.add_argument("--model", default=DEFAULT_MODEL, help="a Hugging Face name or a folder")
    parser.add_argument("starters", nargs="*", metavar="STARTER", help="all of them if none is named")
    options = parser.parse_args()
    if unknown := set(options.starters) - set(CASES):
        parser.error(f"no starter is named {', '.join(sorted(unknown))}; choose from {', '.join(CASES)}")

    outcomes = {
        starter: [run(starter, case, options.model) for case in CASES[starter]]
        for starter in options.starters or CASES
    }
    print(f"\n{options.model}\n\n| Starter | Passed | Median seconds |\n|---|---|---|")
    for starter, runs in outcomes.items():
        passes, seconds = zip(*runs, strict=True)
        print(f"| `{starter}` | {sum(passes)} of {len(passes)} | {statistics.median(seconds):.0f} |")


if __name__ == "__main__":
    main()
