"""Sends one of our own requests to the editor."""

import asyncio
from collections.abc import Mapping
from uuid import uuid4

from lsprotocol import types
from pygls.exceptions import JsonRpcException

from ...analysis.errors import IntentlyError
from ...analysis.messages import tr
from ..core.session import Session


async def ask_editor(session: Session, method: str, params: Mapping[str, object]) -> object:
    protocol, number = session.server.protocol, str(uuid4())
    try:
        # The editor answers a cancelled request too, often with an error. Neither may reach the log.
        answer = protocol.send_request_async(f"intently/{method}", params, number)
        answer.add_done_callback(lambda done: done.cancelled() or done.exception())
        return await asyncio.shield(answer)
    except asyncio.CancelledError:
        # The editor closes the question, or stops the model, of a run that has ended.
        protocol.notify(types.CANCEL_REQUEST, types.CancelParams(number))
        raise
    except JsonRpcException as error:
        raise IntentlyError(
            tr("The editor failed at `intently/{method}`: {message}", method=method, message=error.message)
        ) from None
