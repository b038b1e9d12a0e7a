"""Reads the environment variables that a node names as `${NAME}`."""

import os
import re
from dataclasses import replace

from ...analysis.config.model import Node
from ...analysis.keys import VARIABLE
from ...analysis.messages import tr
from .provider import NodeError


def expanded(text: str, key: str) -> str:
    """Returns the text with its variables replaced. `key` names the node's key in an error."""

    def value_of(found: re.Match[str]) -> str:
        if value := os.environ.get(found[1], "").strip():
            return value
        raise NodeError(
            tr(
                "`{key}` names the environment variable {name}, which is not set. "
                "Set it where intently starts.",
                key=key,
                name=found[1],
            )
        )

    return VARIABLE.sub(value_of, text)


def with_variables_read(node: Node) -> Node:
    """`api_key` and `headers` stay as they are written, because they are read only for a request."""
    if not node.is_configured:
        return node
    return replace(
        node,
        model=expanded(node.model, "model"),
        host=node.host and expanded(node.host, "host"),
        project=node.project and expanded(node.project, "project"),
    )
