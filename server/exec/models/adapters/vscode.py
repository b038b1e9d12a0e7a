"""The language models of VS Code, such as Copilot's."""

import asyncio
import json
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from ....analysis.config.model import Node
from ....analysis.messages import joined, tr
from ....analysis.text import shorten
from ..draft import Draft
from ..editor_models import EditorModel, EditorModelFailed, EditorModels
from ..provider import (
    Adapter,
    ImagesRefused,
    ModelError,
    ModelHost,
    NodeError,
    RateLimited,
    Reply,
    Request,
    TransientError,
)

_LONGEST_QUOTE = 500


def _error_for(failure: EditorModelFailed) -> ModelError:
    text = shorten(" ".join(str(failure).split()), _LONGEST_QUOTE).rstrip(".")
    said = tr(" VS Code said: {text}.", text=text) if text else ""
    match failure.code:
        case "NoPermissions":
            return NodeError(
                tr(
                    "intently is not allowed to use this model. Run again and allow it when VS Code asks, "
                    "or allow it in VS Code's Accounts menu.{said}",
                    said=said,
                )
            )
        case "Blocked":
            return RateLimited(
                tr("The model is blocked for now, by a rate limit or a used-up quota.{said}", said=said)
            )
        case "NotFound":
            return NodeError(
                tr("VS Code no longer has this model. Sign in again, or change `model`.{said}", said=said)
            )
    return ModelError(tr("The model failed: {text}.", text=text or tr("VS Code gave no reason")))


def _named(name: str, models: list[EditorModel]) -> EditorModel:
    if not models:
        raise NodeError(
            tr(
                "VS Code has no language models. Sign in to Copilot, or install an extension that supplies "
                "one."
            )
        )
    for field in ("full_id", "id", "family", "name"):
        for model in models:
            if getattr(model, field).casefold() == name.casefold():
                return model
    names = joined(tr(", "), (f"`{model.full_id}`" for model in models))
    raise NodeError(
        tr("VS Code has no model `{name}`. Set `model` to one of: {names}.", name=name, names=names)
    )


class VsCodeAdapter(Adapter):
    def __init__(self, node: Node, host: ModelHost) -> None:
        super().__init__(node, host)
        self._model: EditorModel | None = None

    @asynccontextmanager
    async def _editor(self) -> AsyncIterator[EditorModels]:
        """Limits the time of the requests inside it, and turns their failures into our errors."""
        if self.host.editor_models is None:
            raise NodeError(
                tr(
                    "The `vscode` provider works only in VS Code, with the intently extension. "
                    "Run it there, or add a node of another provider to the config."
                )
            )
        try:
            async with asyncio.timeout(self.node.timeout_secs):
                yield self.host.editor_models
        except TimeoutError:
            raise TransientError(
                tr(
                    "The model did not finish in {seconds:g} s. Check whether VS Code is waiting for "
                    "your permission, or raise the node's `timeout_secs`.",
                    seconds=self.node.timeout_secs,
                )
            ) from None
        except EditorModelFailed as failure:
            self._model = None
            raise _error_for(failure) from None

    async def _found_in(self, editor: EditorModels) -> EditorModel:
        self._model = self._model or _named(self.node.model, await editor.available())
        return self._model

    async def chat(self, request: Request) -> Reply:
        if request.images:
            raise ImagesRefused(tr("The `vscode` provider sends only text."))
        # The API has no system role. The preview says so, because of `has_system_role` in our table.
        messages = [request.system, request.user] if request.system else [request.user]
        temperature = self.temperature_of(request)
        options = {} if temperature is None else {"temperature": temperature}
        draft = Draft(self.node.model, self.host.report, watcher=request.watcher)
        async with self._editor() as editor:
            text = await editor.chat(
                await self._found_in(editor),
                messages,
                options | json.loads(self.node.extra_body),
                lambda piece: draft.add(piece, None),
            )
        return Reply(text)

    async def reads_images(self) -> bool:
        return False

    async def probe(self) -> str:
        async with self._editor() as editor:
            return tr("VS Code has the model `{name}`.", name=(await self._found_in(editor)).full_id)


ADAPTER = VsCodeAdapter
