"""Builds a config from a YAML tree that has passed its checks."""

import json

from ..config.model import DEFAULT_SYSTEM, Config, Group, Node, Price
from ..yaml import nodes
from ..yaml.json_values import json_of
from ..yaml.shapes import number_in
from .shape import CONFIG, KNOWN_VERSIONS


def looks_like_config(root: nodes.Node | None) -> bool:
    if not isinstance(root, nodes.Mapping) or not root.names <= {field.name for field in CONFIG.fields}:
        return False
    has_nodes = any({"provider", "model"} <= node.names for node in root.mappings("cluster"))
    return has_nodes or (root.text("version") in KNOWN_VERSIONS and bool(root.names & {"action", "cluster"}))


def _number(mapping: nodes.Mapping | None, key: str) -> float | None:
    scalar = mapping.optional(key) if mapping else None
    return number_in(scalar) if scalar else None


def _integer(mapping: nodes.Mapping | None, key: str) -> int | None:
    number = _number(mapping, key)
    return None if number is None else int(number)


def _switch(mapping: nodes.Mapping, key: str) -> bool | None:
    scalar = mapping.optional(key)
    return scalar.boolean if scalar else None


def _node(mapping: nodes.Mapping) -> Node:
    headers, extra_body = mapping.mapping("headers"), mapping.mapping("extra_body")
    patience = _number(mapping, "rate_limit_secs")
    price = mapping.mapping("price")
    return Node(
        provider=mapping.required("provider").value,
        model=mapping.required("model").value,
        host=mapping.text("host"),
        role=mapping.text("role"),
        api_key=mapping.text("api_key"),
        timeout_secs=_number(mapping, "timeout_secs") or Node.timeout_secs,
        temperature=_number(mapping, "temperature"),
        seed=_integer(mapping, "seed"),
        num_ctx=_integer(mapping, "num_ctx"),
        num_predict=_integer(mapping, "num_predict"),
        parallel=_integer(mapping, "parallel") or Node.parallel,
        rate_limit_secs=Node.rate_limit_secs if patience is None else patience,
        think=_switch(mapping, "think"),
        vision=_switch(mapping, "vision"),
        constrain=_switch(mapping, "constrain") is not False,
        headers=tuple((one.name, headers.text(one.name) or "") for one in headers.entries) if headers else (),
        extra_body=json.dumps(json_of(extra_body) if extra_body else {}),
        project=mapping.text("project"),
        scope=mapping.text("scope"),
        auth_url=mapping.text("auth_url"),
        price=Price(_number(price, "input") or 0, _number(price, "output") or 0) if price else None,
    )


def _group(mapping: nodes.Mapping) -> Group:
    name, about = mapping.required("name").value, mapping.required("about").value
    return Group(name, about, mapping.text("git"), mapping.text("ref"), mapping.text("path"))


def read_config(root: nodes.Node | None) -> Config:
    if not isinstance(root, nodes.Mapping):
        return Config()
    action = root.mapping("action")
    system = action.text("system") if action else None
    attempts = _integer(action, "retries")
    return Config(
        system=DEFAULT_SYSTEM if system is None else system,
        attempts=Config.attempts if attempts is None else max(attempts, 1),
        nodes=tuple(map(_node, root.mappings("cluster"))),
        groups=tuple(map(_group, root.mappings("groups"))),
    )
