"""Adapts the pygls protocol. We keep the documents, decide when to exit, and answer every request."""

from collections.abc import Generator
from concurrent.futures import Future
from typing import Any

from lsprotocol import types
from pygls.exceptions import JsonRpcException, JsonRpcInternalError
from pygls.protocol import LanguageServerProtocol, lsp_method

from ...analysis.messages import tr
from .documents import Outdated
from .outgoing import for_display

PROTOCOL_VERSION = 1


class Protocol(LanguageServerProtocol):
    has_failed = False

    # Without pygls' handlers for these, the features that we register get the messages.
    lsp_exit = None  # type: ignore[assignment]
    lsp_text_document__did_open = None  # type: ignore[assignment]
    lsp_text_document__did_change = None  # type: ignore[assignment]
    lsp_text_document__did_close = None  # type: ignore[assignment]

    @lsp_method(types.INITIALIZE)
    def lsp_initialize(self, params: types.InitializeParams) -> Generator[Any, Any, types.InitializeResult]:
        result = yield from super().lsp_initialize(params)
        result.capabilities.experimental = {"intently": {"version": PROTOCOL_VERSION, "debug": True}}
        return result

    def _serialize_message(self, data: Any) -> Any:
        """Every message that we send passes here."""
        return for_display(super()._serialize_message(data))

    def _send_response(
        self, msg_id: Any, result: Any = None, error: types.ResponseError | None = None
    ) -> None:
        """Sends an error if the result cannot be serialised. pygls would send nothing at all."""
        self.has_failed = False
        super()._send_response(msg_id, result, error)
        if self.has_failed and error is None:
            failure = JsonRpcInternalError(tr("The result could not be sent."))
            super()._send_response(msg_id, None, failure.to_response_error())

    def _send_handler_result(self, future: Future[Any], *, msg_id: Any) -> None:
        """Answers a request whose document has changed. That is normal, so it is not logged as a failure."""
        if future.cancelled() or not isinstance(future.exception(), Outdated):
            super()._send_handler_result(future, msg_id=msg_id)
            return
        self._request_futures.pop(msg_id, None)
        self._result_types.pop(msg_id, None)
        error = types.ResponseError(
            types.LSPErrorCodes.ContentModified.value, tr("The document has changed.")
        )
        self._send_response(msg_id, error=error)

    def structure_message(self, data: dict[str, Any]) -> Any:
        """The JSON parser calls this for every object of a message, the innermost first."""
        is_message = data.get("jsonrpc") == self.VERSION and ("method" in data or "id" in data)
        if not is_message:
            return data
        if "method" in data and self.get_message_type(data["method"]) is None:
            data.setdefault("params", {})
        try:
            return super().structure_message(data)
        except JsonRpcException as error:
            if "id" in data and "method" in data:
                self._send_response(data["id"], error=error.to_response_error())
            elif "id" in data:
                self._handle_response(data["id"], error=error.to_response_error())
            raise


def text_of(params: object, name: str) -> str | None:
    """Returns a text field of a custom request, whose params have not been validated."""
    value = getattr(params, name, None)
    return value if isinstance(value, str) else None


def index_of(params: object, name: str) -> int:
    """Returns a field that counts from 0. A missing or invalid one is 0."""
    value = getattr(params, name, None)
    return max(value, 0) if isinstance(value, int) else 0


def fields_of(arguments: tuple[Any, ...]) -> dict[str, Any]:
    """Returns the object that is a command's first argument, or an empty one if there is none."""
    return arguments[0] if arguments and isinstance(arguments[0], dict) else {}
