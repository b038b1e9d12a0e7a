"""Shows why a run failed. The cause comes first, because an editor shows only the start of a message."""

from collections.abc import Awaitable, Callable
from functools import partial

from lsprotocol import types
from pygls.exceptions import JsonRpcException

from ...analysis.errors import Explanation, IntentlyError
from ...analysis.messages import joined, localized, tr
from ...exec.system.paths import exists
from ...exec.system.settings import config_path
from ...exec.system.threads import in_thread
from ..core.messages import OpenTraceParams
from ..core.scratch import open_in_editor
from ..core.session import Session, as_notification

Buttons = dict[str, Callable[[], Awaitable[None]]]
GO_ON = tr("Go on with the kept replies")
RETRY_SKIPPED = tr("Try the skipped items again")
_WITHOUT_BUTTON = tr("\nTo go on, open the workflow's file and choose the code action that reuses replies.")


def show_failure(
    session: Session,
    title: str,
    error: IntentlyError | OSError,
    trace_id: str | None = None,
    go_on: Callable[[], Awaitable[None]] | None = None,
) -> None:
    """Returns at once. The buttons wait in a task of their own, so they do not keep the run open."""
    explanation = error.explanation if isinstance(error, IntentlyError) else Explanation(str(error))
    places = joined(tr(", "), explanation.within(title).places)
    headline = tr("{cause} (in {places})", cause=localized(explanation.cause).rstrip(), places=places)
    message = localized(headline + "\n" + explanation.details).rstrip()
    buttons: Buttons = {GO_ON: go_on} if go_on else {}
    if explanation.blames_config:
        buttons[tr("Open config")] = partial(_open_config, session)
    if trace_id:
        buttons[tr("Show trace")] = partial(_tell_of_run, session, "intently/openTrace", trace_id)
    if trace_id and "debug" in session.capabilities.extensions:
        buttons[tr("Debug")] = partial(_tell_of_run, session, "intently/debugTrace", trace_id)
    show_with_buttons(session, message, types.MessageType.Error, buttons)


def has_buttons(session: Session) -> bool:
    """LSP does not say whether a message with buttons is modal, as it is in Neovim. So the client opts in."""
    return "errorButtons" in session.capabilities.extensions


def show_with_buttons(session: Session, message: str, kind: types.MessageType, buttons: Buttons) -> None:
    if buttons and has_buttons(session):
        session.spawn(_offer(session, message, kind, buttons))
    else:
        can_go_on = GO_ON in buttons or RETRY_SKIPPED in buttons
        session.tell(message + _WITHOUT_BUTTON if can_go_on else message, kind)


async def _offer(session: Session, message: str, kind: types.MessageType, buttons: Buttons) -> None:
    # The editor answers with the title that it has shown.
    buttons = {localized(title): press for title, press in buttons.items()}
    actions = [types.MessageActionItem(title=title) for title in buttons]
    params = types.ShowMessageRequestParams(type=kind, message=as_notification(message), actions=actions)
    try:
        choice = await session.server.window_show_message_request_async(params)
    except JsonRpcException as error:
        if error.code != types.LSPErrorCodes.RequestCancelled:
            session.tell(message, kind)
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
        session.tell(tr("The config is {path}.", path=path))


async def _tell_of_run(session: Session, method: str, trace_id: str) -> None:
    session.server.protocol.notify(method, OpenTraceParams(id=trace_id))
