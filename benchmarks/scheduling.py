"""Whether large work delays small requests, and how the work on a whole workspace grows with its size.

Every figure is a ratio of two times from this run. It exits with 1 if a target is missed.
"""

import argparse
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from contextlib import closing
from functools import partial
from pathlib import Path
from statistics import median

from editing import OURS, Bench, milliseconds, pipeline_of, program_of
from keystroke import NESTING
from lsp_client import Client

LARGE_LINES = 10_000
CANCELLED_REQUESTS = 20
REPEATS = 3
QUERY = "tagno"

MOST_SHARE = 0.1
# Ten times the input may take ten times as long. The rest is room for the noise between two timings.
MOST_GROWTH = 12
# A request on one file must hardly depend on the size of another.
MOST_UNRELATED_GROWTH = 2

SMALL = "int answer = 42\n"
# Each file has the query's letters. One in ten also has a pipeline's version, and so must be parsed.
UNRELATED = "version: VERSION\nkind: Deployment\nmetadata:\n  name: service-#\n  labels: {tag_notes: n#}\n"

Targets = dict[str, bool]


def written(path: Path, text: str) -> Path:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text, encoding="utf-8")
    return path


def hover_in(client: Client, small: Path) -> float:
    params = {"textDocument": {"uri": small.as_uri()}, "position": {"line": 0, "character": 6}}
    return milliseconds(lambda: client.request("textDocument/hover", params) or sys.exit("No hover came."))


def with_small_file(bench: Bench) -> tuple[Client, Path]:
    """Starts a server that has answered one hover, so that its imports are not measured."""
    small = written(bench.project / "small.ibci", SMALL)
    client, _ = bench.opened(OURS, small)
    hover_in(client, small)
    return client, small


def load_of(bench: Bench, large: Path) -> float:
    with closing(with_small_file(bench)[0]) as client:
        return milliseconds(lambda: (client.open(large), client.diagnostics()))


def hover_during_load(bench: Bench, large: Path, load: float) -> float:
    """Returns the slowest of the hovers that are sent while the large file loads."""
    client, small = with_small_file(bench)
    with closing(client):
        client.open(large)
        times = []
        while not client.has_diagnostics:
            times.append(hover_in(client, small))
            time.sleep(load / 1000 / 20)
    if len(times) < 2:
        sys.exit("The large file had loaded before the second hover.")
    return max(times)


def hover_after_cancelling(bench: Bench, large: Path) -> float:
    client, small = with_small_file(bench)
    with closing(client):
        client.open(large)
        client.diagnostics()
        for _ in range(CANCELLED_REQUESTS):
            number = client.send_request(
                "textDocument/semanticTokens/full", {"textDocument": {"uri": client.uri}}
            )
            # The work must have started, or there would be nothing to stop.
            time.sleep(0.01)
            client.notify("$/cancelRequest", {"id": number})
        return hover_in(client, small)


def hover_targets(bench: Bench, name: str, text: str) -> Targets:
    large = written(bench.project / name, text)
    load = median(load_of(bench, large) for _ in range(REPEATS))
    cases = {
        "the slowest hover during the load": partial(hover_during_load, bench, large, load),
        f"a hover after {CANCELLED_REQUESTS} cancelled requests": partial(
            hover_after_cancelling, bench, large
        ),
    }
    targets = {}
    for case, measure in cases.items():
        hover = median(measure() for _ in range(REPEATS))
        figures = f"{hover:.1f} ms against a load of {load:.0f}: {hover / load:.3f} (at most {MOST_SHARE})"
        targets[f"{name}, {case}: {figures}"] = hover / load <= MOST_SHARE
    return targets


def among_unrelated_files(bench: Bench, files: int) -> Client:
    for number in range(files):
        path = bench.project / f"charts{number // 50}" / f"{number}.yaml"
        version = "1.2.3" if number % 10 else "0.0.1"
        written(path, UNRELATED.replace("#", str(number)).replace("VERSION", version))
    return bench.opened(OURS, written(bench.actions / "own.yaml", pipeline_of(40, "own")))[0]


def symbols(bench: Bench, files: int, first_letters: int = len(QUERY)) -> float:
    """Sends the query a letter at a time, from `first_letters` on. Each request cancels the one before."""
    with closing(among_unrelated_files(bench, files)) as client:
        for letters in range(first_letters, len(QUERY)):
            number = client.send_request("workspace/symbol", {"query": QUERY[:letters]})
            time.sleep(0.01)
            client.notify("$/cancelRequest", {"id": number})
        ask = partial(client.request, "workspace/symbol", {"query": QUERY})
        return milliseconds(lambda: ask() or sys.exit("No symbol was found."))


def code_actions(bench: Bench, lines: int) -> float:
    """Asks for the code actions of a text file, while the actions folder has a slow program."""
    written(bench.actions / "slow.ibci", NESTING["loops"](8) + program_of(lines))
    with closing(with_small_file(bench)[0]) as client:
        client.open(written(bench.project / "notes.txt", "Some words.\n"))
        params = {
            "textDocument": {"uri": client.uri},
            "range": {"start": client.position(0), "end": client.position(4)},
            "context": {"diagnostics": []},
        }

        def ask() -> None:
            if "intently: slow" not in (
                one["title"] for one in client.request("textDocument/codeAction", params)
            ):
                sys.exit("The program was not offered.")

        return milliseconds(ask)


def check(bench: Bench, pipelines: int) -> float:
    for number in range(pipelines):
        written(bench.actions / f"p{number}.yaml", pipeline_of(40, f"p{number}"))
    command = [sys.executable, "-m", "intently", "check", str(bench.actions)]
    return milliseconds(
        lambda: subprocess.run(
            command, cwd=bench.project, env=bench.environment, check=True, capture_output=True
        )
    )


GROWING: dict[str, tuple[Callable[[Bench, int], float], int]] = {
    "workspace symbols, by unrelated YAML files": (symbols, 500),
    "workspace symbols after typing five letters, by unrelated YAML files": (
        partial(symbols, first_letters=1),
        500,
    ),
    "code actions in another file, by lines of a program in the actions folder": (code_actions, 1_000),
    "check, by pipelines": (check, 30),
}


def growth_target(folder: Path, name: str) -> Targets:
    measure, size = GROWING[name]
    most = MOST_UNRELATED_GROWTH if measure is code_actions else MOST_GROWTH
    few, many = Bench(folder / "few"), Bench(folder / "many")
    # The sizes take turns, so that a change in the machine's load affects both.
    pairs = [(measure(few, size), measure(many, size * 10)) for _ in range(REPEATS)]
    short, long = map(median, zip(*pairs, strict=True))
    figures = f"{short:.0f} ms for {size:,}, {long:.0f} ms for {size * 10:,}: {long / short:.1f} times"
    return {f"{name}: {figures} (at most {most})": long / short <= most}


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", choices=("hover", "growth"))
    only = parser.parse_args().only
    cases: list[Callable[[Path], Targets]] = []
    if only != "growth":
        cases.append(lambda folder: hover_targets(Bench(folder), "large.ibci", program_of(LARGE_LINES)))
        cases.append(lambda folder: hover_targets(Bench(folder), "large.yaml", pipeline_of(LARGE_LINES)))
    if only != "hover":
        cases += [partial(growth_target, name=name) for name in GROWING]
    are_met = True
    for case in cases:
        with tempfile.TemporaryDirectory() as folder:
            for target, is_met in case(Path(folder).resolve()).items():
                print("met   " if is_met else "MISSED", target, flush=True)
                are_met &= is_met
    return 0 if are_met else 1


if __name__ == "__main__":
    sys.exit(main())
