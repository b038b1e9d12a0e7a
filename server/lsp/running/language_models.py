"""Reaches the editor's language models through our own requests."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any
from uuid import uuid4

from ...analysis.errors import IntentlyError
from ...analysis.text import well_formed
from ...exec.models.editor_models import EditorModel, EditorModelFailed
from ..core.messages import ChatParams, LanguageModelsParams
from ..core.outgoing import Exact
from ..core.protocol import text_of
from ..core.session import Session
from .editor_requests import ask_editor

CHAT_TEXT = "intently/chatText"


class LanguageModels:
    def __init__(self, session: Session) -> None:
        self._session = session

    async def _request(self, method: str, params: Mapping[str, object]) -> object:
        try:
            return await ask_editor(self._session, method, params)
        except IntentlyError as error:
            raise EditorModelFailed("Unknown", str(error)) from None

    async def available(self) -> list[EditorModel]:
        listed = getattr(await self._request("languageModels", LanguageModelsParams()), "models", None)
        return [
            EditorModel(*(text_of(model, field) or "" for field in ("vendor", "id", "family", "name")))
            for model in (listed if isinstance(listed, list) else ())
        ]

    async def chat(
        self,
        model: EditorModel,
        messages: Sequence[str],
        options: Mapping[str, object],
        on_text: Callable[[str], None],
    ) -> str:
        chat = str(uuid4())
        # A model gets the prompt as it is, as it does with any other provider.
        exact: list[str] = [Exact(text) for text in messages]
        params = ChatParams(
            chat=chat, vendor=model.vendor, model=model.id, messages=exact, options=dict(options)
        )
        self._session.chats[chat] = on_text
        try:
            result = await self._request("chat", params)
        finally:
            del self._session.chats[chat]
        if (text := text_of(result, "text")) is not None:
            return well_formed(text)
        error = getattr(result, "error", None)
        raise EditorModelFailed(text_of(error, "code") or "Unknown", text_of(error, "message") or "")


def register(session: Session) -> None:
    @session.server.feature(CHAT_TEXT)
    def chat_text(params: Any) -> None:
        # A piece may still arrive after its request was cancelled.
        if on_text := session.chats.get(text_of(params, "chat") or ""):
            on_text(text_of(params, "text") or "")
