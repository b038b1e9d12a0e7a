"""Our server against yaml-language-server, on the same pipelines. It exits with 1 if a target is missed.

Install the peer with `npm install --prefix DIR yaml-language-server`, and pass DIR.
"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from contextlib import closing
from pathlib import Path
from statistics import median

from keystroke import SHAPES
from lsp_client import Client, Message

SIZES = (1_000, 10_000)
STARTS, KEYSTROKES, BURST = 5, 15, 50
TARGETS = {"diagnostics": 0.1, "completion": 0.25, "hover": 0.25, "start": 0.75, "memory": 1.0}
OURS = [sys.executable, "-m", "intently", "serve"]
SCHEMA = Path(__file__).parent.parent / "grammars" / "pipeline.schema.json"
PEER_SETTINGS = {
    "yaml": {
        "validate": True,
        "hover": True,
        "completion": True,
        "schemas": {SCHEMA.resolve().as_uri(): "**/.vibe-action/actions/*.yaml"},
        "schemaStore": {"enable": False, "url": ""},
        "kubernetesCRDStore": {"enable": False, "url": ""},
    }
}
HEAD = "version: 0.0.2\nname: NAME\nabout: A long pipeline\napi:\n  input: query_raw\nactions:\n"
STEPS = """\
  - tag: tag_list_#
    run: cmd
    val:
      - name: text
        data: BEFORE
        mods: 'trim|take:2000'
    action: printf '%s' {text} | sort
  - tag: tag_note_#
    run: small
    val:
      - name: list
        data: tag_list_#
        mods: trim
      - name: topic
        data: query_raw
    action: |
      Write note # about {topic}.

      {list}
"""
# No request is ever sent to it.
CONFIG = {
    "version": "0.0.3",
    "cluster": [{"provider": "ollama", "host": "http://127.0.0.1:9", "model": "m", "num_ctx": 4096}],
}
program_of = SHAPES["many short definitions"].program


def pipeline_of(lines: int, name: str = "long") -> str:
    pairs = (
        STEPS.replace("#", str(number)).replace("BEFORE", f"tag_note_{number - 1}" if number else "query_raw")
        for number in range(-(-lines // STEPS.count("\n")))
    )
    return HEAD.replace("NAME", name) + "".join(pairs)


def milliseconds(work: Callable[[], object]) -> float:
    started = time.perf_counter()
    work()
    return (time.perf_counter() - started) * 1000


class Bench:
    def __init__(self, folder: Path) -> None:
        self.project = folder / "project"
        self.actions = self.project / ".vibe-action" / "actions"
        self.actions.mkdir(parents=True)
        (folder / "config.yaml").write_text(json.dumps(CONFIG), encoding="utf-8")
        own = {name: value for name, value in os.environ.items() if not name.startswith(("XDG_", "VIBE_"))}
        self.environment = own | {"HOME": str(folder), "VIBE_CONFIG": str(folder / "config.yaml")}

    def opened(self, command: list[str], path: Path) -> tuple[Client, float]:
        client = Client(command, self.project, self.environment, PEER_SETTINGS)
        client.open(path)
        client.diagnostics()
        return client, (time.perf_counter() - client.started) * 1000


def has_errors(diagnostics: list[Message]) -> bool:
    return any(one.get("severity", 1) <= 2 for one in diagnostics)


def typing(client: Client, after: str, ask: str | None = None) -> float:
    """Each keystroke makes a text that the server has never seen, with a mistake that the next one mends."""
    times = []
    for number in range(KEYSTROKES):
        at = client.text.index(after, len(client.text) * (number + 1) // (KEYSTROKES + 2)) + len(after)

        def keystroke(at: int = at) -> None:
            client.type(at, "x")
            if ask is None:
                client.diagnostics(has_errors)
            elif not client.ask_at(ask, at):
                sys.exit(f"No answer to {ask}.")

        times.append(milliseconds(keystroke))
        if ask:
            client.diagnostics(has_errors)
        client.type(at, "", removed=1)
        client.diagnostics(lambda found: not has_errors(found))
        time.sleep(0.15)
    return median(times)


def hovering(client: Client) -> float:
    times = []
    for number in range(KEYSTROKES):
        at = client.text.index("Write note", len(client.text) * (number + 1) // (KEYSTROKES + 2))

        def keystroke(at: int = at) -> None:
            client.type(at, "x")
            if not client.ask_at("hover", client.text.rindex("run: small", 0, at) + len("run: s")):
                sys.exit("No answer to hover.")

        times.append(milliseconds(keystroke))
        client.diagnostics()
        time.sleep(0.15)
    return median(times)


def burst(client: Client, after: str) -> float:
    """From the last of many keystrokes to the diagnostics that it causes."""
    at = client.text.index("Write note", len(client.text) // 2)
    for number in range(BURST):
        client.type(at + number, "y")
        time.sleep(0.01)
    at = client.text.index(after, at) + len(after)
    return milliseconds(lambda: (client.type(at, "x"), client.diagnostics(has_errors)))


def measured(bench: Bench, command: list[str], path: Path) -> dict[str, float]:
    starts = []
    for _ in range(STARTS - 1):
        client, start = bench.opened(command, path)
        client.close()
        starts.append(start)
    client, start = bench.opened(command, path)
    with closing(client):
        return {
            "start": median([*starts, start]),
            "diagnostics": typing(client, "\n    ru"),
            "completion": typing(client, "\n    ru", "completion"),
            "hover": hovering(client),
            "burst": burst(client, "\n    ru"),
            "memory": client.peak_megabytes,
        }


def against_peer(bench: Bench, peer: list[str], lines: int) -> bool:
    path, program = bench.actions / "long.yaml", bench.project / "long.ibci"
    path.write_text(pipeline_of(lines), encoding="utf-8")
    program.write_text(program_of(lines), encoding="utf-8")
    ours, theirs = measured(bench, OURS, path), measured(bench, peer, path)
    with closing(bench.opened(OURS, program)[0]) as client:
        ours["diagnostics, .ibci"], theirs["diagnostics, .ibci"] = (
            typing(client, "return wor"),
            theirs["diagnostics"],
        )
    path.unlink()
    program.unlink()
    is_met = True
    for name, figure in ours.items():
        share, target = figure / theirs[name], TARGETS.get(name.partition(",")[0])
        verdict = "" if target is None else f"(at most {target}){' MISSED' if share > target else ''}"
        print(
            f"{lines:6,} lines  {name:20} {figure:7.1f} against {theirs[name]:7.1f}  {share:5.2f} {verdict}"
        )
        is_met &= target is None or share <= target
    return is_met


def large_workspace(bench: Bench) -> None:
    for number in range(1000):
        (bench.actions / f"p{number}.yaml").write_text(pipeline_of(40, f"p{number}"), encoding="utf-8")
    client, start = bench.opened(OURS, bench.actions / "p0.yaml")
    with closing(client):
        at, keystrokes = client.text.index("\n    ru") + len("\n    ru"), []
        for _ in range(KEYSTROKES):
            keystrokes.append(milliseconds(lambda: (client.type(at, "x"), client.diagnostics())))
        listing = milliseconds(lambda: client.request("intently/pipelines", {}))
        symbols = milliseconds(lambda: client.request("workspace/symbol", {"query": "p999"}))
        print(
            f"1,000 files: start {start:.0f}, keystroke {median(keystrokes):.0f}, "
            f"all pipelines {listing:.0f}, symbols {symbols:.0f} ms; {client.peak_megabytes:.0f} MB"
        )
    for path in bench.actions.iterdir():
        path.unlink()


def trivial_run(bench: Bench) -> None:
    path = bench.project / "trivial.yaml"
    path.write_text(
        HEAD.partition("api:")[0] + "actions: [{tag: tag_a, run: value, action: a}]", encoding="utf-8"
    )

    def start(*words: str) -> float:
        command = [sys.executable, *words]
        return median(
            milliseconds(
                lambda: subprocess.run(command, env=bench.environment, check=True, capture_output=True)
            )
            for _ in range(11)
        )

    ours, bare = start("-m", "intently", "run", str(path)), start("-c", "")
    print(f"a trivial run: {ours:.0f} ms against Python's {bare:.0f}: {ours / bare:.1f} times")


def many_edits(bench: Bench, name: str, text: str, after: str) -> bool:
    path = bench.project / name
    path.write_text(text, encoding="utf-8")
    with closing(bench.opened(OURS, path)[0]) as client:
        at, sizes = text.index(after, len(text) // 2), {}
        for number in range(1, 10_001):
            client.type(at, f"{number:05}", removed=5)
            client.diagnostics()
            sizes[number] = client.megabytes
    print(f"{name}: {sizes[1000]:.1f} MB after 1,000 edits, {sizes[10_000]:.1f} after 10,000")
    return sizes[10_000] <= sizes[1000] * 1.05


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("peer", type=Path, metavar="DIR")
    parser.add_argument("--only", choices=("peer", "workspace", "run", "edits"))
    options = parser.parse_args()
    peer, met = [str(options.peer / "node_modules" / ".bin" / "yaml-language-server"), "--stdio"], []
    with tempfile.TemporaryDirectory() as folder:
        bench = Bench(Path(folder).resolve())
        if options.only in (None, "peer"):
            met += [against_peer(bench, peer, lines) for lines in SIZES]
        if options.only in (None, "workspace"):
            large_workspace(bench)
        if options.only in (None, "run"):
            trivial_run(bench)
        if options.only in (None, "edits"):
            met.append(many_edits(bench, "edited.yaml", pipeline_of(1000), "Write"))
            met.append(many_edits(bench, "edited.ibci", program_of(1000), "How full"))
    return 0 if all(met) else 1


if __name__ == "__main__":
    sys.exit(main())
