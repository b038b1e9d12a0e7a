"""Turns what went wrong with a request into an error that says what to do."""

import json
import re
import ssl
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, datetime
from email.utils import parsedate_to_datetime
from typing import ClassVar

import httpx

from ....analysis.config.model import Node
from ....analysis.message_parts import edited
from ....analysis.messages import tr
from ..provider import Garbled, ModelError, NodeError, RateLimited, TransientError
from .credentials import Credentials
from .events import Json, unwrapped

_QUOTED_CHARACTERS = 300
_OVERFLOW = re.compile(
    r"exceed.{0,40}context|context.{0,20}exceed|maximum context length|range of input length"
    r"|exceeded model token limit|(prompt|token length) (is )?too long|prompt exceeds max length",
    re.IGNORECASE,
)
_NO_SUCH_MODEL = re.compile(r"model.{0,200}(not found|not exist)|not found the model", re.IGNORECASE)
# Gemini and Anthropic report these two with status 400.
_BAD_KEY = re.compile(r"API key (not valid|expired)|valid API key", re.IGNORECASE)
_NO_CREDIT = re.compile(r"credit balance is too low", re.IGNORECASE)
# Kimi and Zhipu report an empty account as 429, though waiting does not help.
_NO_CREDIT_CODES = {"exceeded_current_quota_error", "1113", "Arrearage"}
_NO_MODEL_CODES = {"model_not_found", "1211", "DeploymentNotFound"}
_RETRY_DELAY = re.compile(r'"retryDelay":\s*"([0-9]+(?:\.[0-9]+)?)s"')


@dataclass(frozen=True)
class ServerError:
    """An error as the server sent it."""

    status: int
    said: str
    """The message for the user. It is short, and holds no key."""
    codes: set[str]
    retry_after: float | None
    text: str
    """The whole body. It may hold a key, so it is never shown."""


class Refused(ModelError):
    """The server does not accept something in the request."""

    def __init__(self, message: str, text: str) -> None:
        super().__init__(message)
        self.text = text


class Unauthorized(NodeError):
    """The server does not accept the credentials."""


class NoSuchPath(NodeError):
    """The server answered 404, and the error is not about a missing model."""


class Unreachable(TransientError):
    """No connection to the server could be made."""


class TimedOut(TransientError):
    """The request took longer than `timeout_secs`."""


@dataclass
class Failures:
    """Builds the errors of one node. It knows the common forms, and an adapter's subclass adds its own.

    All text from a server or from httpx passes through `quote`, so that no key is shown.
    """

    start_advice: ClassVar[str] = tr("Check that it runs")
    host_advice: ClassVar[str] = tr("Check that `host` is the API's base URL, which often ends in `/v1`.")
    context_advice: ClassVar[str] = tr("use a larger context")
    certificate_advice: ClassVar[str] = tr("for a private certificate, set SSL_CERT_FILE")

    node: Node
    credentials: Credentials
    uses_proxy: bool
    has_answered: bool = False
    """The node has given a reply in this run, so its address and its account are in order."""

    def quote(self, text: str) -> str:
        return edited(text, self._quoted)

    def _quoted(self, text: str) -> str:
        hidden = self.credentials.hide(text[: _QUOTED_CHARACTERS * 10])
        printable = "".join(filter(str.isprintable, hidden)).rstrip(".")
        return printable if len(printable) <= _QUOTED_CHARACTERS else printable[:_QUOTED_CHARACTERS] + "…"

    def of_response(self, status: int, headers: Mapping[str, str], body: bytes) -> ModelError:
        if 300 <= status < 400:
            location = headers.get("location", tr("another address"))
            target = edited(location, lambda url: re.sub(r"(?<=//)[^/]*@|[?#].*", "", url))
            return NodeError(
                tr(
                    "The server redirects to {target}. If you trust it, change `host` to match.",
                    target=self.quote(target),
                )
            )
        text = message = body.decode(errors="replace")
        codes = set[str]()
        with suppress(ValueError, RecursionError):
            message, codes = _details(unwrapped(json.loads(text)))
        said = f"HTTP {status}: {self.quote(message)}".removesuffix(": ")
        return self.classify(ServerError(status, said, codes, _wait_of(headers, text), text))

    def of_event(self, event: Json) -> ModelError:
        """Builds the error for an error event after status 200. Gateways put the real status into `code`."""
        message, codes = _details(event)
        status = next((int(code) for code in sorted(codes) if re.fullmatch(r"[45]\d\d", code)), 200)
        text = json.dumps(event)
        return self.classify(ServerError(status, self.quote(message), codes, _wait_of({}, text), text))

    def of_transport(self, error: Exception) -> ModelError:
        cause = self.quote(str(error)) or type(error).__name__
        if isinstance(error, httpx.ProxyError) or not isinstance(error, httpx.RequestError | OSError):
            return TransientError(
                tr("The proxy failed ({cause}). Check HTTPS_PROXY, ALL_PROXY and NO_PROXY.", cause=cause)
            )
        if _is_caused_by_tls(error):
            return TransientError(
                tr(
                    "The secure connection failed ({cause}). Check that the server speaks https; "
                    "{certificate_advice}.",
                    cause=cause,
                    certificate_advice=self.certificate_advice,
                )
            )
        if isinstance(error, httpx.ConnectError | httpx.ConnectTimeout):
            proxy = tr(" Check the proxy too.") if self.uses_proxy else ""
            return Unreachable(
                tr(
                    "The server is not reachable ({cause}). {start_advice}, or correct `host`.{proxy}",
                    cause=cause,
                    start_advice=self.start_advice,
                    proxy=proxy,
                )
            )
        return TransientError(
            tr("The connection broke ({cause}). Check that the server still runs.", cause=cause)
        )

    def timed_out(self) -> ModelError:
        return TimedOut(
            tr(
                "The request timed out after {seconds:g} s. Raise the node's `timeout_secs`."
                if self.node.is_configured
                else "The request timed out after {seconds:g} s. Call `ai.set_timeout`.",
                seconds=self.node.timeout_secs,
            )
        )

    def ended_early(self) -> ModelError:
        return TransientError(tr("The reply ended before the model had finished. Check the server's log."))

    def malformed(self, received: str) -> ModelError:
        if self.has_answered:
            return Garbled(
                tr(
                    "The reply is malformed ({received}). Check the server's log.",
                    received=self.quote(received),
                )
            )
        return NodeError(
            tr(
                "The reply is malformed ({received}). {host_advice}",
                received=self.quote(received),
                host_advice=self.host_advice,
            )
        )

    def overflow(self, said: str) -> ModelError:
        return ModelError(
            tr(
                "The prompt does not fit the model's context ({said}). Send less text, or {context_advice}.",
                said=said,
                context_advice=self.context_advice,
            )
        )

    def no_such_model(self, said: str) -> ModelError:
        return NodeError(tr("The server has no such model ({said}). Correct the node's `model`.", said=said))

    def is_out_of_credit(self, error: ServerError) -> bool:
        # OpenAI sends `insufficient_quota` for an empty account, and Qwen for too many tokens a minute.
        if "insufficient_quota" in error.codes:
            return not (error.status == 429 and self.has_answered)
        return error.status == 402 or bool(error.codes & _NO_CREDIT_CODES or _NO_CREDIT.search(error.said))

    def classify(self, error: ServerError) -> ModelError:
        status, said, codes = error.status, error.said, error.codes
        if self.is_out_of_credit(error):
            return NodeError(
                tr("The account has no credit or quota left ({said}). Add credit to it.", said=said)
            )
        if status == 403 and error.retry_after:
            return RateLimited(
                tr("The server limits the rate of requests ({said}).", said=said), error.retry_after
            )
        if status in (401, 403) or (status == 400 and _BAD_KEY.search(said)):
            if self.credentials.source is None:
                return NodeError(tr("The server wants a key ({said}). Add `api_key` to the node.", said=said))
            return Unauthorized(
                tr(
                    "The server refused the key ({said}). Check {source}.",
                    said=said,
                    source=self.credentials.source,
                )
            )
        if status == 429 and "tokens must be reduced" in said:
            # OpenAI refuses a request that alone is over the limit for a minute, so no wait helps.
            return ModelError(
                tr("The request is larger than the rate limit allows ({said}). Send less text.", said=said)
            )
        if status == 429:
            return RateLimited(
                tr("The server limits the rate of requests ({said}).", said=said), error.retry_after
            )
        if status == 413 or "context_length_exceeded" in codes or _OVERFLOW.search(said):
            return self.overflow(said)
        if status == 503 and error.retry_after:
            return RateLimited(tr("The server is busy ({said}).", said=said), error.retry_after)
        # llama.cpp reports a feature that it lacks as its own failure.
        if status > 500 or (status == 500 and "is not supported" not in said):
            message = tr("The server failed ({said}). Try again later, or check its log.", said=said)
            return TransientError(message, error.retry_after)
        if codes & _NO_MODEL_CODES or _NO_SUCH_MODEL.search(said):
            return self.no_such_model(said)
        if status in (404, 405):
            return NoSuchPath(
                tr(
                    "The server does not know this request ({said}). {host_advice}",
                    said=said,
                    host_advice=self.host_advice,
                )
            )
        if status == 200:
            return ModelError(tr("The server reported an error ({said}). Check its log.", said=said))
        message = tr(
            "The server refused the request ({said}). Check the node's model and options.", said=said
        )
        return Refused(message, error.text)


def is_error(event: Json) -> bool:
    """Whether the event is an error. Zhipu and vLLM may send its fields without an `error` object."""
    return bool(event.get("error")) or (isinstance(event.get("message"), str) and "choices" not in event)


def transport_errors() -> tuple[type[Exception], ...]:
    """httpx does not wrap the last two. socksio is imported late, because only a failure needs it."""
    from socksio import SOCKSError

    return httpx.RequestError, OSError, SOCKSError


def _wait_of(headers: Mapping[str, str], body: str) -> float | None:
    """OpenAI and Azure state a wait in milliseconds too, and Gemini states it in the body."""
    if milliseconds := _retry_after(headers.get("retry-after-ms", "")):
        return milliseconds / 1000
    delay = _RETRY_DELAY.search(body)
    return _retry_after(headers.get("retry-after", delay[1] if delay else ""))


def _retry_after(header: str) -> float | None:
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
