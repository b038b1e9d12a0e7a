"""One entry for each programming language that `ast` reads."""

from __future__ import annotations

from dataclasses import replace
from typing import TYPE_CHECKING

from .arkts import as_typescript
from .language import Language, is_comment

if TYPE_CHECKING:
    from tree_sitter import Node

_SCRIPT_FUNCTION_VALUES = ("arrow_function", "function_expression", "generator_function")


def _has_child(node: Node, *types: str) -> bool:
    return any(child.type in types for child in node.children)


def _python_docstring(body: Node) -> Node | None:
    first = next((child for child in body.named_children if not is_comment(child)), None)
    if first is not None and first.type == "expression_statement":
        first = first.named_children[0]
    return first if first is not None and first.type == "string" else None


def _script_field(node: Node, usual: str) -> str | None:
    """Chooses the output field for a JavaScript or TypeScript node.

    `const f = () => …` and `exports.f = () => …` are functions, and `const m = require(…)` is an import.
    """
    if node.type == "assignment_expression":
        return usual if _has_child(node, *_SCRIPT_FUNCTION_VALUES) else None
    if usual != "variables":
        return usual
    declarator = next((child for child in node.children if child.type == "variable_declarator"), node)
    value = declarator.child_by_field_name("value")
    if value is None:
        return usual
    if value.type in _SCRIPT_FUNCTION_VALUES:
        return "functions"
    callee = value.child_by_field_name("function")
    return "imports" if callee is not None and callee.text == b"require" else usual


def _arkts_field(node: Node, usual: str) -> str | None:
    """Chooses the output field for an ArkTS node. The grammar sees `struct` as `class` and a form feed."""
    return (
        "structs" if usual == "classes" and b"class\f" in (node.text or b"") else _script_field(node, usual)
    )


def _kotlin_field(node: Node, usual: str) -> str:
    if _has_child(node, "interface"):
        return "interfaces"
    modifiers = [word.text for child in node.children if child.type == "modifiers" for word in child.children]
    return "enums" if b"enum" in modifiers else usual


def _swift_field(node: Node, usual: str) -> str:
    if usual == "classes" and _has_child(node, "struct"):
        return "structs"
    return "enums" if usual == "classes" and _has_child(node, "enum") else usual


def _dart_body(node: Node) -> list[Node]:
    after = node.next_sibling
    while after is not None and is_comment(after):
        after = after.next_sibling
    return [after] if after is not None and after.type == "function_body" else []


def _dart_field(node: Node, usual: str) -> str:
    if node.type == "declaration" and any(child.type.endswith("signature") for child in node.children):
        return "functions"
    return "interfaces" if _has_child(node, "interface") else usual


def _shell_field(node: Node, usual: str) -> str | None:
    if node.type != "command":
        return usual
    name = node.child_by_field_name("name")
    return usual if name is not None and name.text in (b"source", b".") else None


def _batch_body(node: Node) -> list[Node]:
    """Returns the commands up to the next label, without the comments that introduce that label."""
    commands = []
    after = node.next_named_sibling if node.type == "label" else None
    while after is not None and after.type != "label":
        commands.append(after)
        after = after.next_named_sibling
    while commands and is_comment(commands[-1]):
        commands.pop()
    return commands


_JAVASCRIPT = Language(
    "tree_sitter_javascript",
    {
        "imports": "import_statement",
        "variables": "lexical_declaration variable_declaration field_definition",
        "functions": "function_declaration generator_function_declaration method_definition "
        "function_expression arrow_function assignment_expression",
        "classes": "class_declaration class",
    },
    refine=_script_field,
    wrappers=("export_statement", "expression_statement"),
)
_TYPESCRIPT = Language(
    "tree_sitter_typescript",
    {
        "imports": "import_statement import_alias",
        "variables": "lexical_declaration variable_declaration public_field_definition property_signature",
        "functions": f"{_JAVASCRIPT.fields['functions']} function_signature method_signature "
        "abstract_method_signature",
        "classes": "class_declaration abstract_class_declaration class",
        "structs": "type_alias_declaration",
        "enums": "enum_declaration",
        "interfaces": "interface_declaration",
    },
    entry="language_typescript",
    refine=_script_field,
    wrappers=("export_statement", "ambient_declaration", "expression_statement"),
    prefixes=("decorator",),
    containers=("internal_module", "module", "statement_block"),
)

LANGUAGES = {
    "rs": Language(
        "tree_sitter_rust",
        {
            "imports": "use_declaration extern_crate_declaration",
            "variables": "const_item static_item field_declaration",
            "functions": "function_item function_signature_item",
            "structs": "struct_item union_item type_item",
            "enums": "enum_item",
            "interfaces": "trait_item",
        },
        prefixes=("attribute_item",),
        containers=("declaration_list", "foreign_mod_item"),
        owners=("impl_item", "mod_item"),
    ),
    "py": Language(
        "tree_sitter_python",
        {
            "imports": "import_statement import_from_statement future_import_statement",
            "variables": "assignment type_alias_statement",
            "functions": "function_definition",
            "classes": "class_definition",
        },
        wrappers=("decorated_definition", "expression_statement"),
        containers=("if_statement", "elif_clause", "else_clause", "try_statement", "except_clause", "block"),
        docstring=_python_docstring,
    ),
    "ts": _TYPESCRIPT,
    "js": _JAVASCRIPT,
    "java": Language(
        "tree_sitter_java",
        {
            "imports": "import_declaration",
            "variables": "field_declaration constant_declaration local_variable_declaration",
            "functions": "method_declaration constructor_declaration compact_constructor_declaration "
            "annotation_type_element_declaration",
            "classes": "class_declaration",
            "structs": "record_declaration",
            "enums": "enum_declaration",
            "interfaces": "interface_declaration annotation_type_declaration",
        },
        containers=("enum_body_declarations",),
    ),
    "go": Language(
        "tree_sitter_go",
        {
            "imports": "import_spec",
            "variables": "var_spec const_spec field_declaration",
            "functions": "function_declaration method_declaration method_elem",
            "structs": "type_spec type_alias",
            "enums": "",
        },
        bodies=("struct_type", "interface_type"),
        keywords=("import", "var", "const", "type"),
        containers=(
            "import_declaration",
            "import_spec_list",
            "var_declaration",
            "var_spec_list",
            "const_declaration",
            "type_declaration",
            "field_declaration_list",
        ),
    ),
    "cs": Language(
        "tree_sitter_c_sharp",
        {
            "imports": "using_directive",
            "variables": "field_declaration property_declaration event_field_declaration event_declaration",
            "functions": "method_declaration constructor_declaration destructor_declaration "
            "operator_declaration conversion_operator_declaration indexer_declaration "
            "delegate_declaration local_function_statement",
            "classes": "class_declaration record_declaration",
            "structs": "struct_declaration",
            "enums": "enum_declaration",
            "interfaces": "interface_declaration",
        },
        refine=lambda node, usual: "structs" if _has_child(node, "struct") else usual,
        bodies=("accessor_list", "arrow_expression_clause"),
        wrappers=("global_statement",),
        containers=(
            "namespace_declaration",
            "file_scoped_namespace_declaration",
            "declaration_list",
            "preproc_if",
            "preproc_elif",
            "preproc_else",
        ),
    ),
    "kt": Language(
        "tree_sitter_kotlin",
        {
            "imports": "import",
            "variables": "property_declaration",
            "functions": "function_declaration secondary_constructor",
            "classes": "class_declaration object_declaration companion_object",
            "enums": "",
            "interfaces": "",
        },
        refine=_kotlin_field,
        bodies=("function_body", "class_body", "enum_class_body", "block", "getter", "property_delegate"),
    ),
    "swift": Language(
        "tree_sitter_swift",
        {
            "imports": "import_declaration",
            "variables": "property_declaration protocol_property_declaration",
            "functions": "function_declaration init_declaration deinit_declaration subscript_declaration "
            "protocol_function_declaration",
            "classes": "class_declaration",
            "structs": "",
            "enums": "",
            "interfaces": "protocol_declaration",
        },
        refine=_swift_field,
        bodies=("computed_property",),
    ),
    "dart": Language(
        "tree_sitter_dart",
        {
            "imports": "import_or_export part_directive",
            "variables": "static_final_declaration_list initialized_identifier_list declaration",
            "functions": "function_signature getter_signature setter_signature method_signature",
            "classes": "class_definition mixin_declaration extension_declaration extension_type_declaration",
            "enums": "enum_declaration",
            "interfaces": "",
        },
        refine=_dart_field,
        bodies=("class_body",),
        # The grammar has no node for a whole top-level variable.
        prefixes=(
            "annotation",
            "external",
            "late",
            "const_builtin",
            "final_builtin",
            "inferred_type",
            "type_identifier",
            "type_arguments",
            "nullable_type",
            "function_type",
            "record_type",
            ".",
        ),
        trailing_body=_dart_body,
    ),
    "ets": replace(_TYPESCRIPT, mask=as_typescript, refine=_arkts_field),
    "sh": Language(
        "tree_sitter_bash",
        {
            "imports": "command",
            "variables": "variable_assignment declaration_command",
            "functions": "function_definition",
        },
        refine=_shell_field,
    ),
    "bat": Language(
        "tree_sitter_batch",
        {"imports": "call_stmt", "variables": "variable_assignment", "functions": "label"},
        refine=lambda node, usual: usual if usual != "imports" or _has_child(node, "command_name") else None,
        trailing_body=_batch_body,
    ),
}
