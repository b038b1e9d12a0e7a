"""Writes the reference pages and JSON Schemas from the catalogues. A test fails if they are out of date."""

import json
import re
from collections.abc import Iterable, Iterator
from pathlib import Path

from intently.analysis.config.providers import PROVIDERS, ProviderInfo
from intently.analysis.config_file.checks import ConfigCode
from intently.analysis.config_file.shape import CONFIG
from intently.analysis.diagnostics import Code, FileCode
from intently.analysis.ibci.catalogue.builtins import CLASSES, FUNCTIONS, METHODS, PROTOCOLS
from intently.analysis.ibci.catalogue.modules import MODULE_MEMBERS, MODULES
from intently.analysis.ibci.codes import IbciCode
from intently.analysis.ibci.ide.descriptions import signature_text
from intently.analysis.ibci.types import Function, Symbol
from intently.analysis.vibe.codes import VibeCode
from intently.analysis.vibe.ide.descriptions import describe_operator
from intently.analysis.vibe.operators import OPERATORS
from intently.analysis.vibe.syntax.shape import PIPELINE
from intently.analysis.vibe.tags import TAGS
from intently.analysis.yaml.codes import YamlCode
from intently.analysis.yaml.json_schema import json_schema
from intently.analysis.yaml.shape_check import describe
from intently.analysis.yaml.shapes import Field, FlagOr, ListOf, Record, Text

ROOT = Path(__file__).resolve().parent.parent
NOTICE = "<!-- Written by scripts/generate.py from the catalogues in server/analysis. Edit those. -->"
KINDS = {
    "inspect": (
        "These give `true` or `false`, for each item of a list. Only they may be used in `when` and `fail`."
    ),
    "transform": "These change a value and nothing else, so hover shows their result.",
    "read": "See also [reading files](reading-files.md).",
    "write": "These pass their input on.",
}


def page(title: str, *blocks: str) -> str:
    return "\n\n".join([NOTICE, f"# {title}", *blocks]) + "\n"


def table(heads: list[str], rows: Iterable[list[str]]) -> str:
    lines = [heads, ["---"] * len(heads), *rows]
    return "\n".join("| " + " | ".join(cell.replace("|", "\\|") for cell in line) + " |" for line in lines)


def key_row(field: Field) -> list[str]:
    name = f"**`{field.name}`**" if field.is_required else f"`{field.name}`"
    has_choices = isinstance(field.shape, Text) and field.shape.choices
    kind = (
        ", ".join(f"`{word}`" for word in field.shape.choices)
        if isinstance(field.shape, Text) and has_choices
        else describe(field.shape)
    )
    return [name + " †" * field.is_ours, kind, field.doc]


def key_tables(record: Record, path: str = "") -> Iterator[str]:
    yield f"### `{path}`" if path else "### Top level"
    yield table(["Key", "Value", "Meaning"], map(key_row, record.fields))
    for field in record.fields:
        name = f"{path}.{field.name}".lstrip(".")
        match field.shape:
            case ListOf(item):
                yield from key_tables(item, f"{name}[]")
            case (Record() as inner) | FlagOr(inner):
                yield from key_tables(inner, name)


def operator_blocks() -> Iterator[str]:
    for kind, introduction in KINDS.items():
        yield f"## {kind.capitalize()}\n\n{introduction}"
        for operator in (operator for operator in OPERATORS.values() if operator.kind == kind):
            yield f"### {operator.name}\n\n{describe_operator(operator)}"


def symbol_row(symbol: Symbol) -> list[str]:
    if isinstance(symbol.type, Function):
        return [f"`{signature_text(symbol.name, symbol.type)}`", symbol.doc]
    return [f"`{symbol.type} {symbol.name}`", symbol.doc]


def library_blocks() -> Iterator[str]:
    sections: list[tuple[str, Iterable[Symbol]]] = [
        ("## Functions", FUNCTIONS.values()),
        *((f"## Methods of `{name}`", members.values()) for name, members in METHODS.items()),
        *((f"## Class `{name}`", info.members) for name, info in CLASSES.items() if info.members),
        ("## Methods that a class may define", PROTOCOLS.values()),
        *(
            (f"## Module `{name}`\n\n{MODULES[name].doc}", members.values())
            for name, members in MODULE_MEMBERS.items()
        ),
    ]
    for heading, symbols in sections:
        yield heading
        yield table(["Name", "Meaning"], map(symbol_row, symbols))


def code_blocks(codes: list[Code]) -> Iterator[str]:
    text = (ROOT / "scripts" / "diagnostic-examples.txt").read_text(encoding="utf-8")
    examples = {code: rest for code, _, rest in (one.partition(" ") for one in re.split("(?m)^== ", text))}
    for code in codes:
        yield f"## {code.id}\n\n{code.severity.capitalize()}. {code.summary}"
        yield f"```diff {examples[code.id]}```"


def provider_row(provider: ProviderInfo) -> list[str]:
    needs = [*["api_key"] * provider.needs_key, *provider.needs]
    host = f"`{provider.default_host}`" if provider.default_host else ""
    return [f"`{provider.name}`", provider.about, host, ", ".join(f"`{key}`" for key in needs)]


def generated() -> dict[Path, str]:
    tags = ([f"`{tag.name}`", tag.doc, tag.from_editor] for tag in TAGS.values())
    codes = [code for group in (YamlCode, FileCode, VibeCode, ConfigCode, IbciCode) for code in group]
    codes.sort(key=lambda code: (["error", "warning", "info", "hint"].index(code.severity), code.id))
    files = {
        "docs/keys.md": page(
            "Keys and tags",
            "Required keys are bold. The original Vibe Action ignores the keys marked †, "
            "and `intently check --portable` "
            "reports them.",
            "## Pipeline",
            *key_tables(PIPELINE),
            "## Built-in tags",
            table(["Tag", "Value", "Under `api`, the editor supplies the"], tags),
            "## Config",
            "`~/.vibe-action/config.yaml`, or the file that `VIBE_CONFIG` names. "
            "See also [models](models.md).",
            *key_tables(CONFIG),
        ),
        "docs/providers.md": page(
            "Providers",
            "These are the values of a node's `provider`. [Models](models.md) explains how to use them.",
            table(
                ["Provider", "What it is", "Default `host`", "Needs"], map(provider_row, PROVIDERS.values())
            ),
        ),
        "docs/operators.md": page(
            "Operators",
            "[Pipelines](pipelines.md#operator-chains) explains how chains are written.",
            *operator_blocks(),
        ),
        "docs/ibci-library.md": page(
            "IBC-Inter's library",
            "Parameters in brackets are optional. `T`, `K` and `V` are a container's own types. "
            "Standard modules need no `import`.",
            *library_blocks(),
        ),
        "docs/diagnostics.md": page(
            "Diagnostics",
            "Codes are stable. A file with an error does not run; no other severity stops it. "
            "While a file "
            "has a syntax error, only errors are reported, because that error would cause most of the rest.",
            "Warnings and hints can be [silenced](language-features.md#silencing). "
            "In each example, a `-` line is "
            "wrong and a `+` line is right. A pipeline's or config's example leaves out what surrounds it.",
            *code_blocks(codes),
        ),
        "grammars/pipeline.schema.json": json.dumps(json_schema(PIPELINE, "Vibe Action pipeline"), indent=2)
        + "\n",
        "grammars/config.schema.json": json.dumps(json_schema(CONFIG, "Vibe Action config"), indent=2) + "\n",
    }
    return {ROOT / name: text for name, text in files.items()}


if __name__ == "__main__":
    for path, text in generated().items():
        path.write_text(text, encoding="utf-8")
