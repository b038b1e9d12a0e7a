"""How much of a cluster and of a rate limit a fan-out fills, through the whole `intently run` command.

Run it on an idle Linux or macOS machine. It takes about 150 s, and exits with 1 if a target is missed.
"""

import argparse
import asyncio
import json
import multiprocessing
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from multiprocessing.connection import Connection
from pathlib import Path

sys.path.append(str(Path(__file__).parent.parent / "tests"))
from support.rate_limits import LIMITS

NODES = 4
SLOTS = 8
REPLY_SECONDS = 0.1
FEW_ITEMS, MANY_ITEMS = 2_000, 20_000

RATE, LIMITED_ITEMS, LIMITED_SLOTS = 10, 150, 16

LEAST_SHARE = 0.9
LEAST_SHARE_OF_RATE = 0.6
MOST_GROWTH = 1.05
MOST_MEGABYTES = 200

PIPELINE = """\
version: 0.0.2
name: fanout
about: Send each line of a file to a model
actions:
  - tag: tag_replies
    run: small
    reg: '^line \\d+$'
    val:
      - name: line
        data: query_raw
        mods: 'fetch|text'
        each: true
    action: '{line}'
"""


@dataclass(frozen=True)
class Run:
    items: int
    seconds: float
    megabytes: float

    @property
    def share(self) -> float:
        """Of the rate at which the cluster answers when no slot is ever idle."""
        return self.items * REPLY_SECONDS / (NODES * SLOTS) / self.seconds


async def echo_as_ollama(
    passes: Callable[[float], bool],
    slots: asyncio.Semaphore,
    reader: asyncio.StreamReader,
    writer: asyncio.StreamWriter,
    seconds: float = REPLY_SECONDS,
) -> None:
    with suppress(asyncio.IncompleteReadError, ConnectionError):
        while True:
            head = (await reader.readuntil(b"\r\n\r\n")).lower()
            if head.startswith(b"get"):
                writer.write(b"HTTP/1.1 404 Not Found\r\ncontent-length: 0\r\n\r\n")
                continue
            length = int(head.partition(b"content-length:")[2].split()[0])
            user = json.loads(await reader.readexactly(length))["messages"][-1]["content"]
            if not passes(time.monotonic()):
                writer.write(b"HTTP/1.1 429 Too Many Requests\r\ncontent-length: 0\r\n\r\n")
                continue
            async with slots:
                await asyncio.sleep(seconds)
            ending = {"done": True, "done_reason": "stop", "prompt_eval_count": 20, "eval_count": 3}
            events = [{"message": {"content": user}, "done": False}, ending]
            body = "".join(json.dumps(event) + "\n" for event in events).encode()
            writer.write(b"HTTP/1.1 200 OK\r\ncontent-length: %d\r\n\r\n%b" % (len(body), body))
    writer.close()


def serve_nodes(parent: Connection) -> None:
    async def start_node(passes: Callable[[float], bool], slots: int) -> asyncio.Server:
        return await asyncio.start_server(
            partial(echo_as_ollama, passes, asyncio.Semaphore(slots)), "127.0.0.1", 0
        )

    async def serve() -> None:
        servers = [await start_node(lambda _: True, SLOTS) for _ in range(NODES)]
        servers += [await start_node(limit(RATE, 1), LIMITED_SLOTS) for limit in LIMITS]
        parent.send([server.sockets[0].getsockname()[1] for server in servers])
        await asyncio.gather(*(server.serve_forever() for server in servers))

    asyncio.run(serve())


def config_for(ports: list[int], slots: int) -> str:
    node = {"provider": "ollama", "model": "echo", "role": "small", "parallel": slots}
    cluster = [{**node, "host": f"http://127.0.0.1:{port}"} for port in ports]
    return json.dumps({"version": "0.0.3", "action": {"system": "Echo.", "retries": 1}, "cluster": cluster})


def measure(folder: Path, items: int, workflow: str = "fanout.yaml") -> Run:
    lines = [f"line {number}" for number in range(items)]
    (folder / "lines.txt").write_text("\n".join(lines), encoding="utf-8")
    command = [sys.executable, "-m", "intently", "run", workflow, "lines.txt"]
    environment = {
        **os.environ,
        "VIBE_CONFIG": str(folder / "config.yaml"),
        "VIBE_ACTION_PATH": str(folder),
        # An installed package has its bytecode, so the first, unmeasured run writes it here.
        "PYTHONDONTWRITEBYTECODE": "",
        "PYTHONPYCACHEPREFIX": str(folder / "bytecode"),
    }
    with (folder / "out").open("wb") as out, (folder / "err").open("wb") as err:
        started = time.perf_counter()
        child = subprocess.Popen(
            command, cwd=folder, env=environment, stdin=subprocess.DEVNULL, stdout=out, stderr=err
        )
        _, status, usage = os.wait4(child.pid, 0)  # Unlike `wait`, this gives the child's peak memory.
        seconds = time.perf_counter() - started
        child.returncode = os.waitstatus_to_exitcode(status)
    if child.returncode != 0:
        sys.exit(f"The run failed:\n{(folder / 'err').read_text(encoding='utf-8')}")
    if (folder / "out").read_text(encoding="utf-8").splitlines() != lines:
        sys.exit("The run lost or reordered items.")
    run = Run(items, seconds, usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024) / 1e6)
    cpu_seconds = usage.ru_utime + usage.ru_stime
    print(f"{items:,} items: {seconds:.2f} s, {cpu_seconds:.2f} s of CPU, {run.megabytes:.0f} MB", flush=True)
    return run


def free_targets(folder: Path, ports: list[int]) -> dict[str, bool]:
    (folder / "config.yaml").write_text(config_for(ports, SLOTS), encoding="utf-8")
    measure(folder, NODES * SLOTS)  # So that compiling the modules is not measured.
    few, many = measure(folder, FEW_ITEMS), measure(folder, MANY_ITEMS)
    growth = few.share / many.share
    return {
        f"{few.share:.1%} of the cluster's limit (at least {LEAST_SHARE:.0%})": few.share >= LEAST_SHARE,
        f"{growth:.2f} times the time per item (at most {MOST_GROWTH})": growth <= MOST_GROWTH,
        f"{many.megabytes:.0f} MB at the peak (under {MOST_MEGABYTES})": many.megabytes < MOST_MEGABYTES,
    }


def limited_targets(folder: Path, ports: list[int]) -> dict[str, bool]:
    targets = {}
    for limit, port in zip(LIMITS, ports, strict=True):
        (folder / "config.yaml").write_text(config_for([port], LIMITED_SLOTS), encoding="utf-8")
        share = LIMITED_ITEMS / RATE / measure(folder, LIMITED_ITEMS).seconds
        target = f"{share:.0%} of the rate of a {limit.__name__} (at least {LEAST_SHARE_OF_RATE:.0%})"
        targets[target] = share >= LEAST_SHARE_OF_RATE
    return targets


def main() -> int:
    argparse.ArgumentParser(description=__doc__).parse_args()
    ours, theirs = multiprocessing.Pipe()
    nodes = multiprocessing.Process(target=serve_nodes, args=(theirs,), daemon=True)
    nodes.start()
    with tempfile.TemporaryDirectory() as name:
        folder, ports = Path(name), ours.recv()
        (folder / "fanout.yaml").write_text(PIPELINE, encoding="utf-8")
        targets = free_targets(folder, ports[:NODES]) | limited_targets(folder, ports[NODES:])
    for target, is_met in targets.items():
        print("met   " if is_met else "MISSED", target)
    return 0 if all(targets.values()) else 1


if __name__ == "__main__":
    sys.exit(main())
