"""Parses the text of a case and checks its shape. An error says where the case is damaged."""

from typing import Any

import yaml
from pydantic_core import SchemaValidator, ValidationError
from pydantic_core import core_schema as schema

from ...analysis.errors import IntentlyError
from ...analysis.messages import tr
from ...analysis.yaml.tabs import without_idle_tabs

VERSION = 2
MAX_DEPTH = 200
MAX_EXPANDED_CHARACTERS = 100_000_000


def _fields(required: tuple[str, ...] = (), **fields: schema.CoreSchema) -> schema.CoreSchema:
    return schema.typed_dict_schema(
        {name: schema.typed_dict_field(kind, required=name in required) for name, kind in fields.items()},
        extra_behavior="forbid",
    )


_TEXT = schema.str_schema(strict=True)
_TEXTS, _TABLE = schema.list_schema(_TEXT), schema.dict_schema(_TEXT, _TEXT)
_VALUE = schema.union_schema([_TEXT, _TEXTS], custom_error_type="string_type")
_PATH = schema.str_schema(strict=True, pattern=r"^[^\x00]*$")
_COMMON = {"step": _TEXT, "child": _TEXT, "kind": _TEXT, "error": _TEXT}
_READ_OR_EFFECT = schema.tagged_union_schema(
    {
        "program": _fields(
            **_COMMON,
            call=_TEXT,
            arguments=schema.list_schema(),
            answer=schema.any_schema(),
            required=("call",),
        ),
        "pipeline": _fields(**_COMMON, operator=_TEXT, input=_VALUE, answer=_VALUE, required=("input",)),
    },
    lambda record: "program" if "call" in record else "pipeline",
)
_AUTHORED = _fields(
    system=_TEXT,
    format=_TEXT,
    hint=_TEXT,
    retry=_TEXT,
    choices=_TEXTS,
    schema=schema.dict_schema(_TEXT),
    attempt=schema.int_schema(strict=True),
    intents=_TEXTS,
    probe=schema.bool_schema(strict=True),
)
_RECORD = schema.tagged_union_schema(
    {
        "model": _fields(
            ("system", "user"),
            **_COMMON,
            **dict.fromkeys(("model", "system", "user", "reasoning", "answer", "expect"), _TEXT),
            images=_TEXTS,
            error_code=schema.literal_schema(["cut_short"]),
            authored=_AUTHORED,
            is_version1=schema.bool_schema(strict=True),
        ),
        "command": _fields(("command",), **_COMMON, command=_TEXT, answer=_TEXT),
        "read": _READ_OR_EFFECT,
        "effect": _READ_OR_EFFECT,
    },
    "kind",
)
_CASE = SchemaValidator(
    _fields(
        ("version", "records", "result"),
        version=schema.literal_schema(list(range(1, VERSION + 1))),
        pipeline=_TEXT,
        file=_PATH,
        directory=_PATH,
        up_to=_TEXT,
        limit=schema.int_schema(strict=True, ge=1),
        query=_TEXT,
        args=_TABLE,
        samples=_TABLE,
        has_version1_samples=schema.bool_schema(strict=True),
        editor=_fields(file=_PATH, project=_PATH),
        setup=_fields(
            root=_PATH, auto=_TABLE, plugins=schema.list_schema(_PATH), no_sniff=schema.bool_schema()
        ),
        records=schema.list_schema(_RECORD),
        exit_code=schema.int_schema(strict=True, ge=0),
        result=_TEXT,
    )
)


def _check_size(text: str) -> None:
    """Aliases can multiply a small file, and nesting can exhaust the stack, so we check both first."""
    total, sizes = 0, dict[str | None, int]()
    open_: list[tuple[str | None, int]] = []
    for event in yaml.parse(text, yaml.CSafeLoader):
        if isinstance(event, yaml.CollectionStartEvent):
            open_.append((event.anchor, total))
            sizes[event.anchor] = MAX_EXPANDED_CHARACTERS  # Until it ends, an alias of it would be endless.
        elif isinstance(event, yaml.CollectionEndEvent):
            anchor, start = open_.pop()
            sizes[anchor] = total - start
        elif isinstance(event, yaml.ScalarEvent):
            sizes[event.anchor] = len(event.value)
        if isinstance(event, yaml.ScalarEvent | yaml.AliasEvent):
            total += sizes.get(event.anchor, 0)
        total += 20
        if total > MAX_EXPANDED_CHARACTERS or len(open_) > MAX_DEPTH:
            raise IntentlyError(tr("It nests too deep, or its aliases make it too large. Record it afresh."))


def damaged(reason: str) -> IntentlyError:
    return IntentlyError(tr("The case is damaged: {reason}. Restore it, or record it afresh.", reason=reason))


def validated(text: str) -> dict[str, Any]:
    text = without_idle_tabs(text)
    try:
        _check_size(text)
        data = yaml.load(text, yaml.CSafeLoader)
    except yaml.MarkedYAMLError as error:
        reason = str(error.problem)
        if error.problem_mark:
            reason = tr("{problem} on line {line}", problem=reason, line=error.problem_mark.line + 1)
        raise damaged(reason) from None
    except (yaml.YAMLError, ValueError) as error:
        raise damaged(" ".join(str(error).split())) from None
    version = data.get("version") if isinstance(data, dict) else None
    if isinstance(version, int) and version > VERSION:
        raise IntentlyError(
            tr(
                "The case has version {version}, and this intently reads {newest}. Upgrade it.",
                version=version,
                newest=VERSION,
            )
        )
    try:
        valid: dict[str, Any] = _CASE.validate_python(data)
    except ValidationError as error:
        first = error.errors()[0]
        place, message = first["loc"], first["msg"][0].lower() + first["msg"][1:]
        if first["type"].startswith("union_tag"):
            place += ("kind",)
        reason = f"`{place[-1]}`: {message}" if place else tr("it holds no recorded run")
        if len(place) > 1 and isinstance(place[1], int):
            reason = tr("record {number}, {problem}", number=place[1] + 1, problem=reason)
        raise damaged(reason) from None
    if ("pipeline" in valid) == ("file" in valid):
        raise damaged(tr("it needs either `pipeline` or `file`"))
    return valid
