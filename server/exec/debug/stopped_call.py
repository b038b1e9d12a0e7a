"""A model call while the user looks at it, and may answer it."""

import json
from collections.abc import Sequence
from dataclasses import dataclass

from ...analysis.errors import IntentlyError
from ...analysis.messages import tr
from ..models.provider import Request
from .views import Activation, Variable


@dataclass
class StoppedCall:
    request: Request
    node: str
    activation: Activation
    is_replay: bool
    reply: str | None = None
    is_typed: bool = False
    is_asked_again: bool = False

    def set_reply(self, text: str) -> Variable:
        self.reply, self.is_typed = text, True
        return self._reply()

    async def ask_again(self) -> None:
        if self.is_replay:
            raise IntentlyError(
                tr("A recorded run asks no model. Set `reply`, or debug the workflow itself.")
            )
        self.request = await self.activation.rebuilt(self.request)
        self.reply, self.is_typed, self.is_asked_again = None, False, True

    def _reply(self) -> Variable:
        return Variable("reply", self.reply or "", "text", set=self.set_reply)

    async def members(self, part: slice = slice(None)) -> Sequence[Variable]:
        """The texts have no quotes or escapes, so that they read and are typed as the model has them."""
        request = self.request
        schema = "" if request.schema is None else json.dumps(request.schema, ensure_ascii=False)
        texts = {"system": request.system, "user": request.user, "schema": schema, "node": self.node}
        return [*(Variable(name, text, "text") for name, text in texts.items()), self._reply()][part]

    async def scopes(self) -> list[Variable]:
        return [Variable("Prompt", children=self.members), *await self.activation.call_scopes(self.request)]
