"""The `format` operator: reads data in any of several formats and writes it in one."""

import json
import re
import tomllib
from collections.abc import Callable, Iterator
from contextlib import suppress
from math import isfinite

import yaml

from ...messages import tr
from ...text import Span, quoted, trim
from ...yaml.nodes import Mapping, Node, Scalar, Sequence
from ...yaml.parser import parse_data
from ...yaml.shapes import number_in
from ..values import StepError, Value, items_of
from .records import as_csv, as_json_lines

FORMATS = {
    "json": tr("Compact JSON. The items are always wrapped in an array, even a single one."),
    "json5": tr("JSON5, wrapped in an array, an item a line."),
    "yaml": tr("A YAML document for each item."),
    "toml": tr("TOML. Each item must be a table."),
    "csv": tr(
        "(intently only) CSV with a header, and a row for each JSON object. An object inside a field "
        "gives columns such as `user.name`."
    ),
    "jsonl": tr("(intently only) A line for each JSON object."),
}
OUR_FORMATS = {"csv": as_csv, "jsonl": as_json_lines}
# The JSON5 reader is slow, so it gets only text that starts like this. YAML reads other text the same way.
_JSON5_START = re.compile(r"""[\[{'"]|/[/*]""")


def _from_node(node: Node) -> object:
    if isinstance(node, Mapping):
        return {entry.name: _from_node(entry.value) for entry in node.entries}
    if isinstance(node, Sequence):
        return [_from_node(item) for item in node.items]
    if node.is_null or node.boolean is not None:
        return node.boolean
    number = number_in(node)
    # `007` is a code, not a number.
    return node.value if number is None or re.fullmatch(r"[-+]?0[0-9]+", node.value) else number


def _from_yaml(text: str) -> object:
    node = parse_data(text)
    if node is None:
        raise ValueError(text)
    return _from_node(node)


def _from_json5(text: str) -> object:
    import json5

    return json5.loads(text)


def _readings(text: str, target: str) -> Iterator[Callable[[str], object]]:
    yield json.loads
    if _JSON5_START.match(text):
        yield _from_json5
    # Many TOML texts are also valid as one YAML string, and a string cannot be written as TOML.
    yield from (tomllib.loads, _from_yaml) if target == "toml" else (_from_yaml, tomllib.loads)


def _plain(data: object) -> object:
    """Converts the data to the types that JSON can hold."""
    if isinstance(data, dict):
        return {key: _plain(value) for key, value in data.items()}
    if isinstance(data, list):
        return [_plain(item) for item in data]
    if isinstance(data, float):
        return data if isfinite(data) else None
    if isinstance(data, str):
        return data.encode(errors="replace").decode()
    return data if data is None or isinstance(data, int) else str(data)


def _read(text: str, target: str) -> object:
    for reading in _readings(text, target):
        with suppress(ValueError, RecursionError):
            return _plain(reading(text))
    raise StepError(tr("`format` cannot read this as JSON, JSON5, YAML or TOML: {text}", text=quoted(text)))


def _to_toml(data: object) -> str:
    import tomli_w

    if not isinstance(data, dict):
        raise StepError(
            tr("`format:toml` needs a table of keys and values, not {data}.", data=quoted(json.dumps(data)))
        )
    try:
        return tomli_w.dumps(data)
    except TypeError:
        raise StepError(tr("TOML has no null. Remove the empty values, or use `format:yaml`.")) from None


class _Dumper(yaml.SafeDumper):
    """A YAML dumper that quotes the texts that YAML 1.2 reads as numbers.

    PyYAML follows YAML 1.1, and would leave some of them unquoted.
    """

    def represent_text(self, text: str) -> yaml.ScalarNode:
        is_like_number = number_in(Scalar(text, Span(0, 0))) is not None
        return self.represent_scalar("tag:yaml.org,2002:str", text, "'" if is_like_number else None)


_Dumper.add_representer(str, _Dumper.represent_text)


def _to_yaml(data: object) -> str:
    text: str = yaml.dump(data, Dumper=_Dumper, allow_unicode=True, sort_keys=False, width=2**30)
    return text.removesuffix("...\n") if text.endswith("\n...\n") else text


def reformat(value: Value, target: str) -> str:
    if target in OUR_FORMATS:
        return OUR_FORMATS[target](value)
    documents = [_read(trim(item), target) for item in items_of(value) if item]
    if target == "json":
        return json.dumps(documents, ensure_ascii=False, separators=(",", ":"))
    if target == "json5":
        import json5

        return "[" + ",\n".join(json5.dumps(data, ensure_ascii=False) for data in documents) + "]"
    return "\n".join(map(_to_toml if target == "toml" else _to_yaml, documents))
