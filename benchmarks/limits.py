"""Past each limit, how soon the refusal comes under a 2 GB cap; below it, what ten times the input costs.

Linux only. It exits with 1 if a refusal is unclear or takes over 10 s, or if growth is more than 13-fold.
"""

import json
import os
import resource
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from threading import Thread

from editing import pipeline_of
from keystroke import program_of

CAP, MOST_SECONDS, MOST_GROWTH = 2_000_000_000, 10, 13


class Source(BaseHTTPRequestHandler):
    """Sends as many megabytes as its path or prompt says."""

    def log_message(self, *_: object) -> None:
        pass

    def _send(self, megabyte: bytes, count: int, last: bytes = b"") -> None:
        self.send_response(200)
        self.end_headers()
        with suppress(OSError):
            for _ in range(count):
                self.wfile.write(megabyte)
            self.wfile.write(last)

    def do_GET(self) -> None:
        self._send(b"x" * 1_000_000, int(self.path[1:].removesuffix(".txt")))

    def do_POST(self) -> None:
        prompt = json.loads(self.rfile.read(int(self.headers["content-length"])))["messages"][-1]["content"]
        event = (
            json.dumps({"model": "m" * 50, "message": {"content": "word "}, "done": False}).encode() + b"\n"
        )
        self._send(event * (1_000_000 // len(event)), int(prompt), b'{"done": true}\n')


@dataclass
class Cost:
    status: int
    said: str
    seconds: float
    megabytes: float


def one_step(run: str, action: str, **candidate: object) -> str:
    step = {
        "tag": "tag_a",
        "run": run,
        "action": action,
        "val": [{"name": "x", **candidate}] if candidate else [],
    }
    return json.dumps({"version": "0.0.2", "name": "a", "about": "A", "actions": [step]})


def cost_of(folder: Path, command: str, name: str, text: str) -> Cost:
    (folder / name).write_text(text, encoding="utf-8")
    environment = {
        "PATH": os.environ["PATH"],
        "HOME": str(folder),
        "VIBE_CONFIG": str(folder / "config.yaml"),
    }
    started = time.perf_counter()
    with subprocess.Popen(
        [sys.executable, "-m", "intently", command, name],
        cwd=folder,
        env=environment,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.PIPE,
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_AS, (CAP, CAP)),
    ) as process:
        assert process.stderr
        said = process.stderr.read().decode()
        _, status, usage = os.wait4(process.pid, 0)
    return Cost(
        os.waitstatus_to_exitcode(status), said, time.perf_counter() - started, usage.ru_maxrss / 1000
    )


def aliases(levels: int) -> str:
    return "a0: &a0 [x, x]\n" + "".join(f"a{n + 1}: &a{n + 1} [*a{n}, *a{n}]\n" for n in range(levels))


def inputs(folder: Path, url: str) -> dict[str, tuple[str, str, Callable[[int], str], int, int, str]]:
    """The command, the file, its text by size, a small size, one past the limit, and the refusal's words."""

    def fan_out(count: int) -> str:
        (folder / "lines.txt").write_text("line\n" * count, encoding="utf-8")
        return one_step("value", "{x}", data="lines.txt", mods="text", each=True)

    def recursion(depth: int) -> str:
        return (
            f"func f(int n) -> int:\n    if n == 0:\n        return 0\n    return f(n - 1) + 1\nf({depth})\n"
        )

    def download(size: int) -> str:
        return one_step("value", "{x}", data=f"{url}/{size}.txt", mods="fetch")

    return {
        "pipeline size": ("check", "a.yaml", pipeline_of, 5_000, 2_000_000, "larger than"),
        "program size": ("check", "a.ibci", program_of, 3_000, 2_000_000, "larger than"),
        "YAML nesting": ("check", "a.yaml", lambda n: "a: " + "[" * n + "]" * n, 0, 40_000, "nest"),
        "program nesting": ("check", "a.ibci", lambda n: f"print({'(' * n}1{')' * n})", 0, 40_000, "nest"),
        "alias expansion": ("check", "a.yaml", aliases, 0, 60, "Aliases"),
        "recursion": ("run", "a.ibci", recursion, 1_500, 10**9, "deep"),
        "fan-out": ("run", "a.yaml", fan_out, 19_000, 20_000_000, "limit is"),
        "download": ("run", "a.yaml", download, 19, 10**6, "200 MB"),
        "command output": (
            "run",
            "a.yaml",
            lambda n: one_step("cmd", f"yes | head -c {n}M"),
            20,
            10**6,
            "wrote more",
        ),
        "reply size": ("run", "a.yaml", lambda n: one_step("small", str(n)), 6, 10**6, "one reply"),
    }


def main() -> int:
    server, is_met = ThreadingHTTPServer(("127.0.0.1", 0), Source), True
    Thread(target=server.serve_forever, daemon=True).start()
    url = f"http://127.0.0.1:{server.server_port}"
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        config = {"version": "0.0.3", "cluster": [{"provider": "ollama", "host": url, "model": "m"}]}
        (folder / "config.yaml").write_text(json.dumps(config), encoding="utf-8")
        for title, (command, file, text, small, past, words) in inputs(folder, url).items():
            refusal = cost_of(folder, "run", file, text(past))
            is_clear = refusal.status == 1 and words in refusal.said and "Traceback" not in refusal.said
            line = f"{title:16} refused in {refusal.seconds:4.1f} s, {refusal.megabytes:4.0f} MB"
            is_met &= is_clear and refusal.seconds <= MOST_SECONDS
            if small:
                one, ten = (cost_of(folder, command, file, text(size)) for size in (small, small * 10))
                growth = ten.seconds / one.seconds, ten.megabytes / one.megabytes
                line += f"; {small:,} to {small * 10:,}: time {growth[0]:.1f}, memory {growth[1]:.1f} times"
                if one.status or ten.status:
                    line += f" FAILED: {(one.said + ten.said)[-300:]}"
                is_met &= max(growth) <= MOST_GROWTH and not (one.status or ten.status)
            print(line if is_clear else f"{line} UNCLEAR: {refusal.said[-300:]}", flush=True)
    return 0 if is_met else 1


if __name__ == "__main__":
    sys.exit(main())
