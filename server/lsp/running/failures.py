"""Shows why a run failed. The cause comes first, because an editor shows only the start of a message."""

from collections.abc import Awaitable, Callable
from functools import partial

from lsprotocol import types
from pygls.exceptions import JsonRpcException

from ...analysis.errors import Explanation, IntentlyError
from ...exec.system.paths import exists
from ...exec.system.settings import config_path
from ...exec.system.threads import in_thread
from ..core.messages import OpenTraceParams
from ..core.scratch import open_in_editor
from ..core.session import Session, as_notification

Buttons = dict[str, Callable[[], Awaitable[None]]]


def show_failure(
    session: Session, title: str, error: IntentlyError | OSError, trace_id: str | None = None
) -> None:
    """Returns at once. The buttons wait in a task of their own, so they do not keep the run open."""
    explanation = error.explanation if isinstance(error, IntentlyError) else Explanation(str(error))
    places = ", ".join(explanation.within(title).places)
    message = f"{explanation.cause.rstrip()} (in {places})\n{explanation.details}".rstrip()
    buttons: Buttons = {}
    if explanation.blames_config:
        buttons["Open config"] = partial(_open_config, session)
    if trace_id:
        buttons["Show trace"] = partial(_open_trace, session, trace_id)
    # LSP does not say whether a message with buttons is modal, as it is in Neovim. So the client opts in.
    if buttons and "errorButtons" in session.capabilities.extensions:
        session.spawn(_offer(session, message, buttons))
    else:
        session.tell(message, types.MessageType.Error)


async def _offer(session: Session, message: str, buttons: Buttons) -> None:
    actions = [types.MessageActionItem(title=title) for title in buttons]
    params = types.ShowMessageRequestParams(
        type=types.MessageType.Error, message=as_notification(message), actions=actions
    )
    try:
        choice = await session.server.window_show_message_request_async(params)
    except JsonRpcException as error:
        if error.code != types.LSPErrorCodes.RequestCancelled:
            session.tell(message, types.MessageType.Error)
        return
    if choice and choice.title in buttons:
        try:
            await buttons[choice.title]()
        except (IntentlyError, OSError) as error:
            show_failure(session, choice.title, error)


async def _open_config(session: Session) -> None:
    from ...exec.system.config_template import create_config

    path = config_path().absolute()
    if not exists(path):
        await in_thread(lambda: create_config(path))
    if not await open_in_editor(session, path):
        session.tell(f"The config is {path}.")


async def _open_trace(session: Session, trace_id: str) -> None:
    session.server.protocol.notify("intently/openTrace", OpenTraceParams(id=trace_id))
