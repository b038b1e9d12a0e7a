"""A request of ours that is cancelled while the editor works on it."""

import asyncio
import gc
from types import SimpleNamespace

from pygls.exceptions import JsonRpcRequestCancelled

from intently.lsp.running.editor_requests import ask_editor


async def test_the_editors_error_for_a_cancelled_question_is_not_logged(caplog):
    answers, notified = [asyncio.Future()], []
    protocol = SimpleNamespace(
        send_request_async=lambda *_: answers[0], notify=lambda method, _: notified.append(method)
    )
    session = SimpleNamespace(server=SimpleNamespace(protocol=protocol))
    question = asyncio.create_task(ask_editor(session, "input", {}))
    await asyncio.sleep(0)
    question.cancel()
    await asyncio.wait([question])
    answers.pop().set_exception(JsonRpcRequestCancelled())
    await asyncio.sleep(0)
    # asyncio reports an exception that nobody has seen when its future is collected.
    del question
    gc.collect()
    assert (notified, caplog.text) == (["$/cancelRequest"], "")
