"""How programs behave at size: `ai.run_batch`, and the cost of `llmexcept`, through `intently run`.

Run it on an idle Linux or macOS machine. It takes about 80 s, and exits with 1 if a target is missed.
"""

import argparse
import asyncio
import multiprocessing
import sys
import tempfile
from functools import partial
from multiprocessing.connection import Connection
from pathlib import Path

from fanout import FEW_ITEMS, MANY_ITEMS, NODES, SLOTS, config_for, echo_as_ollama, measure

LOADED_ROWS, CALLS = 10_000, 100

LEAST_SHARE = 0.85
MOST_HANDLER_COST = 1.5
MOST_GROWTH = 10.5
MOST_MEGABYTES = 200

ROWS = """\
list rows = []
for str line in file.read("lines.txt").split("\\n"):
    rows.append({"text": line, "words": line.split(" ")})
"""
BATCH = f"""{ROWS}
func echo(dict row) -> str:
    str text = (str)row["text"]
    int number = @~ $text ~
    llmretry "Reply with the number."
    return "line " + (str)number

print("\\n".join(ai.run_batch(echo, rows)))
"""
HANDLER = '        llmretry "Reply with the number."\n'
LOOP = f"""{ROWS}
int calls = 0
for dict row in rows:
    if calls < {CALLS}:
        calls += 1
        str text = (str)row["text"]
        row["text"] = "line " + (str)((int)@~ $text ~)
{HANDLER}    print(row["text"])
"""


def serve_nodes(parent: Connection) -> None:
    """The last node answers at once, so that waiting for it does not hide the cost of a handler."""

    async def start_node(**options: float) -> asyncio.Server:
        answer = partial(echo_as_ollama, lambda _: True, asyncio.Semaphore(SLOTS), **options)
        return await asyncio.start_server(answer, "127.0.0.1", 0)

    async def serve() -> None:
        servers = [*[await start_node() for _ in range(NODES)], await start_node(seconds=0)]
        parent.send([server.sockets[0].getsockname()[1] for server in servers])
        await asyncio.gather(*(server.serve_forever() for server in servers))

    asyncio.run(serve())


def handler_targets(folder: Path, port: int) -> dict[str, bool]:
    (folder / "config.yaml").write_text(config_for([port], SLOTS), encoding="utf-8")
    (folder / "with.ibci").write_text(LOOP, encoding="utf-8")
    (folder / "without.ibci").write_text(LOOP.replace(HANDLER, ""), encoding="utf-8")
    measure(folder, CALLS, "with.ibci")  # So that compiling the modules is not measured.
    without, with_handler = (measure(folder, LOADED_ROWS, name) for name in ("without.ibci", "with.ibci"))
    cost = with_handler.seconds / without.seconds
    return {
        f"{cost:.2f} times as long with a handler (at most {MOST_HANDLER_COST})": cost <= MOST_HANDLER_COST
    }


def batch_targets(folder: Path, ports: list[int]) -> dict[str, bool]:
    (folder / "config.yaml").write_text(config_for(ports, SLOTS), encoding="utf-8")
    (folder / "batch.ibci").write_text(BATCH, encoding="utf-8")
    few, many = (measure(folder, items, "batch.ibci") for items in (FEW_ITEMS, MANY_ITEMS))
    growth = many.seconds / few.seconds
    return {
        f"{few.share:.1%} of the cluster's limit (at least {LEAST_SHARE:.0%})": few.share >= LEAST_SHARE,
        f"{growth:.1f} times as long for ten times the rows (at most {MOST_GROWTH})": growth <= MOST_GROWTH,
        f"{many.megabytes:.0f} MB at the peak (under {MOST_MEGABYTES})": many.megabytes < MOST_MEGABYTES,
    }


def main() -> int:
    argparse.ArgumentParser(description=__doc__).parse_args()
    ours, theirs = multiprocessing.Pipe()
    multiprocessing.Process(target=serve_nodes, args=(theirs,), daemon=True).start()
    with tempfile.TemporaryDirectory() as name:
        folder, ports = Path(name), ours.recv()
        targets = handler_targets(folder, ports[NODES]) | batch_targets(folder, ports[:NODES])
    for target, is_met in targets.items():
        print("met   " if is_met else "MISSED", target)
    return 0 if all(targets.values()) else 1


if __name__ == "__main__":
    sys.exit(main())
