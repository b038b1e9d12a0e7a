"""A scripted model on loopback that speaks the chat APIs of Ollama, OpenAI and Anthropic."""

import json
import select
import socket
import threading
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import Any, Self

Json = dict[str, Any]
POLL_SECONDS = 0.01


@dataclass(frozen=True)
class Received:
    """One chat request."""

    path: str
    headers: Mapping[str, str]
    body: Json
    client_port: int

    @property
    def system(self) -> str:
        return self.body.get("system") or "".join(part.get("text", "") for part in self._parts("system"))

    @property
    def user(self) -> str:
        return "".join(part.get("text", "") for part in self._parts("user"))

    @property
    def images(self) -> list[str]:
        """The images as base64, from either API."""
        attached = [image for message in self.body["messages"] for image in message.get("images", [])]
        urls = [part["image_url"]["url"] for part in self._parts("user") if "image_url" in part]
        return attached + [url.partition(",")[2] for url in urls]

    def _parts(self, role: str) -> Iterator[Json]:
        for message in self.body["messages"]:
            if message["role"] == role:
                content = message["content"]
                yield from [{"text": content}] if isinstance(content, str) else content


@dataclass(frozen=True)
class Said:
    """A reply with more than its text."""

    text: str
    reasoning: str = ""
    finish: str = "stop"
    prompt_tokens: int | None = None


@dataclass(frozen=True)
class Raw:
    """A response sent as it is. A list is sent piece by piece; `cut` drops the connection after it."""

    body: bytes | list[bytes]
    status: int = 200
    headers: Mapping[str, str] = field(default_factory=dict)
    cut: bool = False


def failure(status: int, message: str, headers: Mapping[str, str] | None = None) -> Raw:
    return Raw(json.dumps({"error": message}).encode(), status, headers or {})


class Crowd:
    """A reply that waits until `size` requests are open, and notes the most that were open at once."""

    def __init__(self, size: int, reply: Callable[[str], str]) -> None:
        self.largest = self._open = 0
        self._reply = reply
        self._lock = threading.Lock()
        # The pause lets a request too many arrive.
        self._gathered = threading.Barrier(size, action=lambda: time.sleep(0.1))

    def __call__(self, user: str) -> str:
        with self._lock:
            self._open += 1
            self.largest = max(self.largest, self._open)
        self._gathered.wait(30)
        with self._lock:
            self._open -= 1
        return self._reply(user)


class ScriptedModel:
    """Answers each chat request with `reply(user_text)`, which runs on the request's own thread.

    With `hold=True`, or after `release.clear()`, replies stay open until `release` is set. `arrived` is
    set by the first request, and `disconnected` when a client leaves a reply that is being held.
    `models` maps the installed models to their capabilities, and `loaded` names those in memory.
    """

    def __init__(
        self,
        reply: Callable[[str], str | Said | Raw] = lambda user: user,
        *,
        hold: bool = False,
        models: Mapping[str, Sequence[str]] | None = None,
        loaded: Sequence[str] = (),
    ) -> None:
        self.reply = reply
        self.models = {"scripted": ("completion", "vision")} if models is None else models
        self.loaded = loaded
        self.routes: dict[str, Raw] = {}
        """Responses that replace the built-in ones for paths other than chat."""
        self.requests: list[Received] = []
        self.check: Callable[[Received], Raw | None] = lambda request: None
        """It sees each chat request first, and may refuse it."""
        self.arrived, self.release, self.disconnected = (threading.Event() for _ in range(3))
        if not hold:
            self.release.set()
        self._change = threading.Condition()
        self._server = _Server(self)
        self.url = f"http://127.0.0.1:{self._server.server_address[1]}"

    def __enter__(self) -> Self:
        threading.Thread(target=self._server.serve_forever, args=(POLL_SECONDS,), daemon=True).start()
        return self

    def __exit__(self, *_: object) -> None:
        self.stop()

    def stop(self) -> None:
        """Stops like a killed process: open connections drop and new ones are refused."""
        self._server.shutdown()
        self._server.server_close()
        for connection in list(self._server.connections):
            with suppress(OSError):
                connection.shutdown(socket.SHUT_RDWR)

    def wait_for_requests(self, count: int, timeout: float = 30) -> bool:
        with self._change:
            return self._change.wait_for(lambda: len(self.requests) >= count, timeout)

    def record(self, request: Received) -> None:
        with self._change:
            self.requests.append(request)
            self._change.notify_all()
        self.arrived.set()


class _Server(ThreadingHTTPServer):
    request_queue_size = 256

    def __init__(self, model: ScriptedModel) -> None:
        super().__init__(("127.0.0.1", 0), _Handler)
        self.model = model
        self.connections: set[socket.socket] = set()

    def process_request(self, request: Any, client_address: Any) -> None:
        self.connections.add(request)
        super().process_request(request, client_address)

    def close_request(self, request: Any) -> None:
        self.connections.discard(request)
        super().close_request(request)


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True
    server: _Server

    def log_message(self, *_: object) -> None:
        pass

    def handle(self) -> None:
        with suppress(ConnectionError):
            super().handle()

    def do_GET(self) -> None:
        model = self.server.model
        if self.path in model.routes:
            self._send(model.routes[self.path])
        elif self.path.endswith(("/api/tags", "/api/ps")):
            names = model.loaded if self.path.endswith("/ps") else model.models
            self._send(_plain({"models": [{"name": name, "model": name} for name in names]}))
        elif self.path.endswith("/models"):
            self._send(_plain({"object": "list", "data": [{"id": name} for name in model.models]}))
        else:
            self._send(Raw(b"404 page not found", 404))

    def do_POST(self) -> None:
        model = self.server.model
        body = json.loads(self.rfile.read(int(self.headers["content-length"])))
        if self.path in model.routes:
            self._send(model.routes[self.path])
        elif self.path.endswith("/api/show"):
            if body["model"] in model.models:
                self._send(_plain({"capabilities": list(model.models[body["model"]])}))
            else:
                self._send(failure(404, f"model '{body['model']}' not found"))
        elif self.path.partition("?")[0].endswith(("/api/chat", "/chat/completions", "/v1/messages")):
            headers = {name.lower(): value for name, value in self.headers.items()}
            self._chat(Received(self.path, headers, body, self.client_address[1]))
        else:
            self._send(Raw(b"404 page not found", 404))

    def _chat(self, request: Received) -> None:
        model = self.server.model
        model.record(request)
        while not model.release.wait(POLL_SECONDS):
            # A client sends nothing while it waits, so a readable socket is a closed one.
            if select.select([self.connection], [], [], 0)[0]:
                model.disconnected.set()
                self.close_connection = True
                return
        reply = model.check(request) or model.reply(request.user)
        if not isinstance(reply, Raw):
            streams = {"chat": _ollama_stream, "completions": _openai_stream, "messages": _anthropic_stream}
            stream = streams[request.path.partition("?")[0].rpartition("/")[2]]
            said = Said(reply) if isinstance(reply, str) else reply
            reply = stream(said, said.prompt_tokens or len((request.system + request.user).encode()) // 4 + 1)
        self._send(reply)

    def _send(self, response: Raw) -> None:
        self.send_response(response.status)
        headers = {"content-type": "application/json", "transfer-encoding": "chunked", **response.headers}
        for name, value in headers.items():
            self.send_header(name, value)
        self.end_headers()
        for piece in filter(None, response.body if isinstance(response.body, list) else [response.body]):
            self.wfile.write(b"%x\r\n%b\r\n" % (len(piece), piece))
        if response.cut:
            self.close_connection = True
        else:
            self.wfile.write(b"0\r\n\r\n")


def _plain(body: Json) -> Raw:
    return Raw(_encode(body))


def _encode(body: Json) -> bytes:
    return json.dumps(body, ensure_ascii=False).encode()


def _halves(text: str) -> tuple[str, str]:
    return text[: len(text) // 2], text[len(text) // 2 :]


def _ollama_stream(said: Said, prompt_tokens: int) -> Raw:
    messages = [{"content": "", "thinking": said.reasoning}] if said.reasoning else []
    messages += [{"content": half} for half in _halves(said.text)]
    events: list[Json] = [{"message": {"role": "assistant", **part}, "done": False} for part in messages]
    counts = {"prompt_eval_count": prompt_tokens, "eval_count": len(said.text) // 4 + 1}
    events.append({"message": {"content": ""}, "done": True, "done_reason": said.finish, **counts})
    return Raw([_encode(event) + b"\n" for event in events], headers={"content-type": "application/x-ndjson"})


def _openai_stream(said: Said, prompt_tokens: int) -> Raw:
    deltas = [{"role": "assistant", "content": None, "reasoning_content": said.reasoning}]
    deltas += [{"content": half} for half in _halves(said.text)]
    events: list[Json] = [{"choices": [{"delta": delta, "finish_reason": None}]} for delta in deltas]
    events.append({"choices": [{"delta": {}, "finish_reason": said.finish}]})
    usage = {"prompt_tokens": prompt_tokens, "completion_tokens": len(said.text) // 4 + 1}
    events.append({"choices": [], "usage": usage})
    payloads = [*map(_encode, events), b"[DONE]"]
    return Raw([b"data: %b\n\n" % data for data in payloads], headers={"content-type": "text/event-stream"})


def _anthropic_stream(said: Said, prompt_tokens: int) -> Raw:
    deltas = [
        {"type": "thinking_delta", "thinking": said.reasoning},
        {"type": "signature_delta", "signature": "x"},
    ]
    deltas += [{"type": "text_delta", "text": half} for half in _halves(said.text)]
    reason = {"stop": "end_turn", "length": "max_tokens"}.get(said.finish, said.finish)
    events: list[Json] = [
        {"type": "message_start", "message": {"usage": {"input_tokens": prompt_tokens, "output_tokens": 1}}},
        {"type": "content_block_start", "index": 0, "content_block": {"type": "text", "text": ""}},
        {"type": "ping"},
        *({"type": "content_block_delta", "index": 0, "delta": delta} for delta in deltas),
        {"type": "content_block_stop", "index": 0},
        {
            "type": "message_delta",
            "delta": {"stop_reason": reason},
            "usage": {"output_tokens": len(said.text) // 4 + 1},
        },
        {"type": "message_stop"},
    ]
    lines = [b"event: %b\ndata: %b\n\n" % (event["type"].encode(), _encode(event)) for event in events]
    return Raw(lines, headers={"content-type": "text/event-stream"})
