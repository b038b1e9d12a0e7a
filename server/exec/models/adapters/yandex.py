"""Yandex AI Studio. The node's `project` is the id of a folder in Yandex Cloud."""

import re

from ....analysis.messages import tr
from ..http.credentials import KeyHeader
from ..provider import NodeError
from .openai import OpenAIStyleAdapter

_SCHEME = "gpt://"


class YandexAdapter(OpenAIStyleAdapter):
    key_header = KeyHeader(prefix="Api-Key ")
    always_lists_models = False

    @property
    def _project(self) -> str:
        model = self.node.model
        named = model.removeprefix(_SCHEME).partition("/")[0] if model.startswith(_SCHEME) else ""
        if not re.fullmatch(r"[!-~]+", project := self.node.project or named):
            raise NodeError(tr("`yandex` needs the id of your folder in Yandex Cloud. Add it as `project`."))
        return project

    @property
    def model_name(self) -> str:
        model = self.node.model
        return model if model.startswith(_SCHEME) else f"{_SCHEME}{self._project}/{model}"

    def own_headers(self) -> dict[str, str]:
        return super().own_headers() | {"OpenAI-Project": self._project}

    def require_listed(self, names: list[str]) -> str:
        is_listed = self.model_name in names or f"{self.model_name}/latest" in names
        return super().require_listed([self.node.model] if is_listed else names)


ADAPTER = YandexAdapter
