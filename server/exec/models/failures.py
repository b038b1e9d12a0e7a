"""Turns what went wrong with a request into an error that says what to do."""

import json
import re
import ssl
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, datetime
from email.utils import parsedate_to_datetime

import httpx
from socksio import SOCKSError

from ...analysis.config.model import Node
from ..system.network import is_loopback
from .address import base_url
from .credentials import Credentials
from .events import Json
from .provider import ModelError, NodeError, TransientError

_QUOTED_CHARACTERS = 300
_OVERFLOW = re.compile(
    r"exceed.{0,40}context|context.{0,20}exceed|maximum context length|range of input length"
    r"|exceeded model token limit|(prompt|token length) (is )?too long|prompt exceeds max length",
    re.IGNORECASE,
)
_NO_SUCH_MODEL = re.compile(r"model.{0,200}(not found|not exist)|not found the model", re.IGNORECASE)
# OpenAI, Kimi and Zhipu report an empty account as 429, though waiting does not help.
_NO_CREDIT_CODES = {"insufficient_quota", "exceeded_current_quota_error", "1113", "Arrearage"}
_NO_MODEL_CODES = {"model_not_found", "1211"}


class NoSuchPath(NodeError):
    """The server answered 404, and the error is not about a missing model."""


class TimedOut(TransientError):
    """The request took longer than `timeout_secs`."""


@dataclass(frozen=True)
class Failures:
    """Builds the errors of one node.

    All text from a server or from httpx passes through `quote`, so that no key is shown.
    """

    node: Node
    credentials: Credentials

    def quote(self, text: str) -> str:
        hidden = self.credentials.hide(text[: _QUOTED_CHARACTERS * 10])
        printable = "".join(filter(str.isprintable, hidden)).rstrip(".")
        return printable if len(printable) <= _QUOTED_CHARACTERS else printable[:_QUOTED_CHARACTERS] + "…"

    def of_response(self, status: int, headers: Mapping[str, str], body: bytes) -> ModelError:
        if 300 <= status < 400:
            target = re.sub(r"(?<=//)[^/]*@|[?#].*", "", headers.get("location", "another address"))
            return NodeError(
                f"The server redirects to {self.quote(target)}. If you trust it, change `host` to match."
            )
        message, codes = body.decode(errors="replace"), set[str]()
        with suppress(ValueError, RecursionError):
            message, codes = _details(json.loads(message))
        said = f"HTTP {status}: {self.quote(message)}".removesuffix(": ")
        return self._classify(status, said, codes, retry_after(headers.get("retry-after", "")))

    def of_event(self, event: Json) -> ModelError:
        """Builds the error for an error event after status 200. Gateways put the real status into `code`."""
        message, codes = _details(event)
        status = next((int(code) for code in sorted(codes) if re.fullmatch(r"[45]\d\d", code)), 200)
        return self._classify(status, self.quote(message), codes, None)

    def of_transport(self, error: Exception) -> ModelError:
        cause = self.quote(str(error)) or type(error).__name__
        if isinstance(error, httpx.ProxyError | SOCKSError):
            return TransientError(f"The proxy failed ({cause}). Check HTTPS_PROXY, ALL_PROXY and NO_PROXY.")
        if _is_caused_by_tls(error):
            return TransientError(
                f"The secure connection failed ({cause}). Check that the server speaks https; "
                "for a private certificate, set SSL_CERT_FILE."
            )
        if isinstance(error, httpx.ConnectError | httpx.ConnectTimeout):
            start = "Start it with `ollama serve`" if self.node.provider == "ollama" else "Check that it runs"
            proxy = " If a proxy is set, check that too." if self._may_use_proxy() else ""
            return TransientError(
                f"The server is not reachable ({cause}). {start}, or correct `host`.{proxy}"
            )
        return TransientError(f"The connection broke ({cause}). Check that the server still runs.")

    def timed_out(self) -> ModelError:
        advice = "Raise the node's `timeout_secs`" if self.node.is_configured else "Call `ai.set_timeout`"
        return TimedOut(f"The request timed out after {self.node.timeout_secs:g} s. {advice}.")

    def ended_early(self) -> ModelError:
        return TransientError("The reply ended before the model had finished. Check the server's log.")

    def malformed(self, received: str) -> ModelError:
        return NodeError(f"The reply is malformed ({self.quote(received)}). {self._check_host()}")

    def overflow(self, said: str) -> ModelError:
        remedy = "raise the node's `num_ctx`" if self.node.provider == "ollama" else "use a larger context"
        return ModelError(
            f"The prompt does not fit the model's context ({said}). Send less text, or {remedy}."
        )

    def no_such_model(self, said: str) -> ModelError:
        if self.node.provider == "ollama":
            return NodeError(f"The model is not pulled. Run `ollama pull {self.node.model}`.")
        return NodeError(f"The server has no such model ({said}). Correct the node's `model`.")

    def _classify(self, status: int, said: str, codes: set[str], wait: float | None) -> ModelError:
        if status == 402 or codes & _NO_CREDIT_CODES:
            return NodeError(f"The account has no credit or quota left ({said}). Add credit to it.")
        if status in (401, 403):
            if self.credentials.authorization is None:
                return NodeError(f"The server wants a key ({said}). Add `api_key` to the node.")
            return NodeError(f"The server refused the key ({said}). Check {self.credentials.source}.")
        if status == 429:
            return TransientError(f"Too many requests ({said}). Wait, or lower the node's `parallel`.", wait)
        if status == 413 or "context_length_exceeded" in codes or _OVERFLOW.search(said):
            return self.overflow(said)
        if status >= 500:
            return TransientError(f"The server failed ({said}). Try again later, or check its log.", wait)
        if codes & _NO_MODEL_CODES or _NO_SUCH_MODEL.search(said):
            return self.no_such_model(said)
        if status in (404, 405):
            return NoSuchPath(f"The server does not know this request ({said}). {self._check_host()}")
        if status == 200:
            return ModelError(f"The server reported an error ({said}). Check its log.")
        return ModelError(f"The server refused the request ({said}). Check the node's model and options.")

    def _may_use_proxy(self) -> bool:
        return not is_loopback(base_url(self.node).hostname or "")

    def _check_host(self) -> str:
        if self.node.provider == "ollama":
            return "Check that `host` is an Ollama server's address, with no `/v1` or `/api`."
        return "Check that `host` is the API's base URL, which often ends in `/v1`."


def is_error(event: Json) -> bool:
    """Whether the event is an error. Zhipu and vLLM may send its fields without an `error` object."""
    return bool(event.get("error")) or (isinstance(event.get("message"), str) and "choices" not in event)


def retry_after(header: str) -> float | None:
    """Returns the seconds to wait. The header holds a number of seconds or a date."""
    if re.fullmatch(r"[0-9]+(\.[0-9]+)?", header):
        return float(header)
    try:
        date = parsedate_to_datetime(header)
    except (ValueError, OverflowError):
        return None
    return max(0.0, (date.replace(tzinfo=date.tzinfo or UTC) - datetime.now(UTC)).total_seconds())


def _details(body: object) -> tuple[str, set[str]]:
    """The message and the codes of an error, in any of the shapes that servers use."""
    if isinstance(body, dict) and body.get("error"):
        body = body["error"]
    if not isinstance(body, dict):
        return str(body), set()
    codes = {str(body[name]) for name in ("code", "type") if name in body}
    return str(body.get("message") or body.get("detail") or json.dumps(body, ensure_ascii=False)), codes


def _is_caused_by_tls(error: BaseException | None) -> bool:
    if isinstance(error, ssl.SSLWantReadError | ssl.SSLWantWriteError) or error is None:
        return False
    return isinstance(error, ssl.SSLError) or _is_caused_by_tls(error.__cause__ or error.__context__)
