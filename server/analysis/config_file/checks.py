"""Finds the mistakes in a config. Messages never quote a key or a URL."""

import re
from urllib.parse import urlsplit

from ..config.model import RESERVED_NAMES
from ..config.providers import PROVIDERS
from ..diagnostics import Code, Diagnostic, Report, did_you_mean, listed
from ..yaml.codes import YamlCode
from ..yaml.nodes import Mapping, is_null
from ..yaml.parser import Document
from ..yaml.shape_check import check_shape
from .shape import CONFIG, VERSION


class ConfigCode(Code):
    UNKNOWN_PROVIDER = "warning", "A node's provider is not known, so the node fails when it is used."
    MISSING_API_KEY = "warning", "A hosted provider has no `api_key`, or the key is written as `$NAME`."
    BAD_GROUP = "error", "A group's name is not allowed or is repeated, or it has no usable source."


def check_config(document: Document) -> list[Diagnostic]:
    report = Report()
    root = document.root
    if root is not None and not is_null(root):
        check_shape(document, CONFIG, report)
    if isinstance(root, Mapping):
        if "version" not in root.names:
            report.add(YamlCode.MISSING_KEY, root.first_key, f"Add `version: {VERSION}`.", "warning")
        for node in root.mappings("cluster"):
            _check_node(node, report)
        _check_groups(root.mappings("groups"), report)
    return document.without_echoes(report.in_order())


def _is_http_url(text: str) -> bool:
    try:
        parts = urlsplit(text)
        return parts.scheme in ("http", "https") and bool(parts.hostname) and parts.port != 0
    except ValueError:
        return False


def _check_node(node: Mapping, report: Report) -> None:
    provider, host = node.required("provider"), node.optional("host")
    info = PROVIDERS.get(provider.value)
    if info is None and provider.value.strip():
        advice = did_you_mean(provider.value, PROVIDERS, f"Use {listed(PROVIDERS)}.")
        report.add(
            ConfigCode.UNKNOWN_PROVIDER,
            provider.span_of(),
            f"`{provider.value}` is not a provider.{advice}",
            write=advice.word,
        )
    elif info and info.needs_key and not node.text("api_key"):
        message = (
            f"`{info.name}` needs a key. Add `api_key: ${{{info.name.upper()}_API_KEY}}`, "
            "and set that variable."
        )
        report.add(ConfigCode.MISSING_API_KEY, provider.span_of(), message)
    key = node.optional("api_key")
    if key and re.fullmatch(r"\$[A-Z_][A-Z0-9_]*", key.value):
        message = "This is sent as the key itself. To read a variable, put its name in braces: `${NAME}`."
        report.add(ConfigCode.MISSING_API_KEY, key.span_of(), message)
    if host and not _is_http_url(host.value):
        report.add(
            YamlCode.BAD_VALUE,
            host.span_of(),
            "`host` must be a URL that starts with `http://` or `https://`.",
        )


def _check_groups(groups: list[Mapping], report: Report) -> None:
    seen = set()
    for group in groups:
        name, git, path = group.required("name"), group.optional("git"), group.optional("path")
        if name.origin and not re.fullmatch(r"[a-z0-9_-]+", name.value):
            message = "A group's name may contain only lower-case ASCII letters, digits, `_` and `-`."
            report.add(ConfigCode.BAD_GROUP, name.span_of(), message)
        elif name.value in (*RESERVED_NAMES, "help"):
            report.add(
                ConfigCode.BAD_GROUP, name.span_of(), f"`{name.value}` is a reserved name. Choose another."
            )
        elif name.origin and name.value in seen:
            report.add(
                ConfigCode.BAD_GROUP,
                name.span_of(),
                f"An earlier group is named `{name.value}`. Rename one of them.",
            )
        seen.add(name.value)
        if git is None and path is None:
            report.add(ConfigCode.BAD_GROUP, group.first_key, "This group needs `path` or `git`.")
        if git is None and group.optional("ref"):
            report.add(
                ConfigCode.BAD_GROUP, group.key_span("ref"), "`ref` needs `git`. Add `git`, or remove `ref`."
            )
        if git and path and ".." in re.split(r"[/\\]", path.value):
            report.add(
                ConfigCode.BAD_GROUP,
                path.span_of(),
                "With `git`, `path` must stay inside the clone. Remove `..`.",
            )
