"""Finds the mistakes in a config. Messages never quote a key or a URL."""

import re
from urllib.parse import urlsplit

from ..config.model import RESERVED_NAMES
from ..config.providers import PROVIDERS, ProviderInfo
from ..diagnostics import Code, Diagnostic, Report, did_you_mean, listed
from ..keys import VARIABLE
from ..messages import tr
from ..yaml.codes import YamlCode
from ..yaml.nodes import Mapping, is_null
from ..yaml.parser import Document
from ..yaml.shape_check import check_shape
from ..yaml.versions import check_version
from .shape import CONFIG, KNOWN_VERSIONS, VERSION

_PROMPT_FIELDS = ("messages", "system")
_FRAMING_HEADERS = ("content-length", "transfer-encoding")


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
            report.add(
                YamlCode.MISSING_KEY,
                root.first_key,
                tr("Add `version: {version}`.", version=VERSION),
                "warning",
            )
        check_version(root.required("version"), KNOWN_VERSIONS, report)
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
    provider = node.required("provider")
    info = PROVIDERS.get(provider.value)
    if info is None and provider.value.strip():
        advice = did_you_mean(provider.value, PROVIDERS, tr("Use {providers}.", providers=listed(PROVIDERS)))
        report.add(
            ConfigCode.UNKNOWN_PROVIDER,
            provider.span_of(),
            tr("`{provider}` is not a provider.{advice}", provider=provider.value, advice=advice),
            write=advice.word,
        )
    elif info and info.needs_key and not (node.text("api_key") or node.mapping("headers")):
        message = tr(
            "`{provider}` needs a key. Add `api_key: ${{{prefix}_API_KEY}}`, and set that variable.",
            provider=info.name,
            prefix=info.name.upper(),
        )
        report.add(ConfigCode.MISSING_API_KEY, provider.span_of(), message)
    key = node.optional("api_key")
    if key and re.fullmatch(r"\$[A-Z_][A-Z0-9_]*", key.value):
        message = tr("This is sent as the key itself. To read a variable, put its name in braces: `${NAME}`.")
        report.add(ConfigCode.MISSING_API_KEY, key.span_of(), message)
    for name in ("host", "auth_url"):
        url = node.optional(name)
        # Only a run knows what a variable holds.
        if url and not (VARIABLE.search(url.value) or _is_http_url(url.value)):
            message = tr("`{name}` must be a URL that starts with `http://` or `https://`.", name=name)
            report.add(YamlCode.BAD_VALUE, url.span_of(), message)
    if info:
        _check_provider_keys(node, info, report)
    _check_request_parts(node, report)


def _check_provider_keys(node: Mapping, info: ProviderInfo, report: Report) -> None:
    for name in info.needs:
        if not node.text(name):
            message = tr(
                "`{provider}` needs `{key}`. {about}", provider=info.name, key=name, about=info.about
            )
            report.add(YamlCode.MISSING_KEY, node.key_span("provider"), message, "warning")
    for other in PROVIDERS.values():
        for name in sorted(node.names.intersection(other.own_keys).difference(info.own_keys)):
            message = tr("Only `{provider}` reads `{key}`. Remove it.", provider=other.name, key=name)
            report.add(YamlCode.UNKNOWN_KEY, node.key_span(name), message)


def _check_request_parts(node: Mapping, report: Report) -> None:
    headers, extra_body = node.mapping("headers"), node.mapping("extra_body")
    for entry in headers.entries if headers else ():
        if not re.fullmatch(r"[A-Za-z0-9_.-]+", entry.name):
            message = tr("A header's name may contain only ASCII letters, digits, `-`, `_` and `.`.")
            report.add(YamlCode.BAD_VALUE, entry.key.span, message)
        elif entry.name.lower() in _FRAMING_HEADERS:
            report.add(YamlCode.BAD_VALUE, entry.key.span, tr("intently sets this header itself. Remove it."))
    for entry in extra_body.entries if extra_body else ():
        if entry.name in _PROMPT_FIELDS:
            message = tr(
                "`{name}` would replace the prompt that the preview shows. Remove it.", name=entry.name
            )
            report.add(YamlCode.BAD_VALUE, entry.key.span, message)


def _check_groups(groups: list[Mapping], report: Report) -> None:
    seen = set()
    for group in groups:
        name, git, path = group.required("name"), group.optional("git"), group.optional("path")
        if name.origin and not re.fullmatch(r"[a-z0-9_-]+", name.value):
            message = tr("A group's name may contain only lower-case ASCII letters, digits, `_` and `-`.")
            report.add(ConfigCode.BAD_GROUP, name.span_of(), message)
        elif name.value in (*RESERVED_NAMES, "help"):
            report.add(
                ConfigCode.BAD_GROUP,
                name.span_of(),
                tr("`{name}` is a reserved name. Choose another.", name=name.value),
            )
        elif name.origin and name.value in seen:
            report.add(
                ConfigCode.BAD_GROUP,
                name.span_of(),
                tr("An earlier group is named `{name}`. Rename one of them.", name=name.value),
            )
        seen.add(name.value)
        if git is None and path is None:
            report.add(ConfigCode.BAD_GROUP, group.first_key, tr("This group needs `path` or `git`."))
        if git is None and group.optional("ref"):
            report.add(
                ConfigCode.BAD_GROUP,
                group.key_span("ref"),
                tr("`ref` needs `git`. Add `git`, or remove `ref`."),
            )
        if git and path and ".." in re.split(r"[/\\]", path.value):
            report.add(
                ConfigCode.BAD_GROUP,
                path.span_of(),
                tr("With `git`, `path` must stay inside the clone. Remove `..`."),
            )
