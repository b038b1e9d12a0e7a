"""Quick fixes that change more than the text under a diagnostic. Offsets are the module's own."""

import re
from collections.abc import Iterator

from ...diagnostics import Diagnostic
from ...features import Edit, Fix
from ...messages import tr
from ...text import Span, line_around
from ..catalogue.builtins import PROTOCOLS
from ..codes import IbciCode
from ..modules.module import Module
from ..modules.placed import Placed
from ..syntax import nodes as n
from ..syntax.lexer import CURLY_STRING, plain_form
from ..syntax.prompt_text import QUOTED
from ..types import ANY, VOID, Function, Instance

_PROTECTABLE = n.Declare | n.Assign | n.Update | n.Evaluate | n.Return | n.If | n.Switch | n.For
# Strings, comments and prompts are skipped.
_CODE = re.compile(rf"{QUOTED.pattern}|#.*|@\w*~[^~]*~?|(?P<sign>{CURLY_STRING.pattern}|\W)")
_INDENT = re.compile(r"[ \t]*")


def _indent_at(text: str, offset: int) -> str:
    found = _INDENT.match(text, text.rfind("\n", 0, offset) + 1)
    return found[0] if found else ""


def _lines_after(module: Module, placed: Placed, node: n.Node, indent: str, lines: list[str]) -> Edit:
    text = placed.chunk.text
    end = line_around(module.text, placed.end_of(node)).end
    step = "\t" if indent.startswith("\t") or re.search(r"^\t", text, re.MULTILINE) else "    "
    return Edit(Span(end, end), "".join(f"\n{line and indent}{line}".replace("→", step) for line in lines))


def _plain_punctuation(module: Module, span: Span) -> Iterator[Fix]:
    """Replaces all such punctuation on the line, because there is usually more than one character."""
    edits = []
    for found in _CODE.finditer(module.text, span.start, _whole_line(module, span).end):
        for at in {found.start(), found.end() - 1} if found.lastgroup else ():
            plain = plain_form(module.text[at])
            if plain != module.text[at] and len(plain) == 1 and plain.isascii():
                edits.append(Edit(Span(at, at + 1), plain))
    yield Fix(tr("Use ASCII punctuation on this line"), tuple(edits))


def _target_at(placed: Placed, path: list[n.Node]) -> object:
    for node in reversed(path):
        if isinstance(node, n.Behaviour):
            return placed.facts.targets.get(node)
        if isinstance(node, n.Llm) and isinstance(function := placed.facts.types.get(node), Function):
            return function.result
    return None


def _parser_skeleton(module: Module, target: object) -> Iterator[Fix]:
    found = (
        module.definition(target.path)
        if isinstance(target, Instance) and target.module == module.key
        else None
    )
    if not (found and isinstance(found.node, n.Class)):
        return
    first, members = found.placed.body_of(found.node)[0]
    if members:
        lines = [
            "",
            "func __from_prompt__(self, str raw) -> tuple:",
            f'→# Return (True, {target}(…)) for a reply that parses, or (False, "what was wrong").',
            '→return (False, "Not parsed yet.")',
        ]
        indent = _indent_at(first.chunk.text, members[0].start)
        yield Fix(
            tr("Add `__from_prompt__` to `{target}`", target=target),
            (_lines_after(module, found.placed, found.node, indent, lines),),
        )


def _protocol_header(placed: Placed, method: n.Func) -> Iterator[Fix]:
    protocol = PROTOCOLS.get(method.name.text)
    header = re.compile(r"\([^()\n]*\)[^:\n]*").match(placed.chunk.text, method.name.end)
    if protocol and header and isinstance(wanted := protocol.type, Function):
        # The parameters keep their names, because the body uses them.
        names = [typed.name.text for typed in method.parameters if typed.name.text != "self"]
        names += [parameter.name for parameter in wanted.parameters[len(names) :]]
        parameters = [f"{one.type} {name}" for one, name in zip(wanted.parameters, names, strict=False)]
        result = "" if wanted.result in (VOID, ANY) else f" -> {wanted.result}"
        text = f"({', '.join(['self', *parameters])}){result}"
        span = Span(*header.span()).shifted(placed.offset)
        yield Fix(tr("Write `{replacement}`", replacement=method.name.text + text), (Edit(span, text),))


def _whole_line(module: Module, span: Span) -> Span:
    end = module.text.find("\n", span.start) + 1 or len(module.text)
    return Span(module.text.rfind("\n", 0, span.start) + 1, end)


def _moved_to_next_call(module: Module, line: Span) -> Iterator[Fix]:
    """Moves the line to the next model call, if there is one in the same block."""
    indent = _indent_at(module.text, line.start)
    block = re.compile(rf"(?:(?:{indent}[^\n]*)?\n)*?(?={indent}(?![@#\s])[^\n]*@\w*~)")
    if found := block.match(module.text, line.end):
        inserted = Edit(Span(found.end(), found.end()), line.of(module.text))
        if found[0]:
            yield Fix(tr("Move it to the next behaviour"), (Edit(line, ""), inserted))


def fixes_for(module: Module, diagnostic: Diagnostic, span: Span) -> Iterator[Fix]:
    placed = module.placed_at(span.start)
    path = placed.nodes_at(span.start - placed.offset) if placed else []
    parent = path[-2] if len(path) > 1 else None
    match diagnostic.code:
        case IbciCode.FULL_WIDTH:
            yield from _plain_punctuation(module, span)
        case IbciCode.PAR_001 if placed and span.end - placed.offset in placed.chunk.missing_colons:
            yield Fix(tr("Add `:`"), (Edit(Span(span.end, span.end), ":"),))
        case IbciCode.LEX_001 if span.of(module.text) == ";":
            yield Fix(tr("Remove `;`"), (Edit(span, ""),))
        case IbciCode.NO_PARSER if placed:
            yield from _parser_skeleton(module, _target_at(placed, path))
        case IbciCode.BAD_PROTOCOL if placed and isinstance(parent, n.Func):
            yield from _protocol_header(placed, parent)
        case IbciCode.UNUSED_INTENT | IbciCode.NOTHING_TO_REMOVE:
            line = _whole_line(module, span)
            yield from _moved_to_next_call(module, line) if diagnostic.code is IbciCode.UNUSED_INTENT else ()
            yield Fix(tr("Remove this line"), (Edit(line, ""),), is_drastic=True)
        case IbciCode.DEP_003 if not _indent_at(module.text, span.start):
            first = next(
                one.offset + one.chunk.statements[0].start for one in module.placed if one.chunk.statements
            )
            moved = Span(_whole_line(module, span).start, _whole_line(module, Span(span.end, span.end)).end)
            inserted = Edit(Span(first, first), moved.of(module.text).rstrip("\n") + "\n")
            yield Fix(tr("Move the import to the top"), (inserted, Edit(moved, "")))
        case IbciCode.SEM_002 if isinstance(parent, n.Typed) and parent.type and placed:
            declaration = path[-3] if len(path) > 2 else None
            if isinstance(declaration, n.Declare) and declaration.value and len(declaration.targets) == 1:
                yield Fix(
                    tr("Assign instead of declaring"),
                    (Edit(Span(placed.offset + parent.start, span.start), ""),),
                )


def handler_for(module: Module, offset: int) -> Iterator[Fix]:
    """Offers a handler on the first line of a statement that has none, if its reply may fail to parse."""
    placed = module.placed_at(offset)
    path = placed.nodes_at(offset - placed.offset) if placed else []
    statements = [node for node in path if isinstance(node, n.Statement)]
    is_branch = statements and isinstance(statements[-1], n.Clause) and statements[-1].keyword != "while"
    if placed is None or len(statements) <= bool(is_branch):
        return
    *outer, statement = statements[:-1] if is_branch else statements
    is_loop = isinstance(statement, n.Clause) and statement.keyword == "while"
    if not (is_loop or isinstance(statement, _PROTECTABLE)):
        return
    if outer and isinstance(outer[-1], n.Protected | n.Class):
        return
    inner = {node for block in n.blocks_of(statement) for one in block for node in one.walk()}
    header = statement.clauses[0].value if isinstance(statement, n.If) else None
    calls = [*header.walk()] if header else [node for node in statement.walk() if node not in inner]
    if any(_may_not_parse(placed, node) for node in calls):
        lines = ["llmexcept:", '→retry "Reply in exactly the format that is asked for."']
        indent = _indent_at(placed.chunk.text, statement.start)
        yield Fix(
            tr("Add an `llmexcept` that retries"), (_lines_after(module, placed, statement, indent, lines),)
        )


def _may_not_parse(placed: Placed, node: n.Node) -> bool:
    callee = placed.facts.types.get(node.callee) if isinstance(node, n.Call) else None
    if isinstance(callee, Function) and callee.kind == "llm":
        return str(callee.result) != "str"
    return isinstance(node, n.Behaviour) and str(placed.facts.targets.get(node) or "str") != "str"
