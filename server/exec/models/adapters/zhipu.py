"""Zhipu AI, which does not document a list of models."""

from .deepseek import DeepSeekAdapter


class ZhipuAdapter(DeepSeekAdapter):
    always_lists_models = False


ADAPTER = ZhipuAdapter
