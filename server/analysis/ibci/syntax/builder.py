"""Turns each rule of the grammar into its node, as the parser reduces it."""

from typing import Any

from . import nodes as n
from .lexer import Token

Children = list[Any]
_CONSTANTS = {"True": True, "False": False, "None": None}


def _span(children: Children) -> tuple[int, int]:
    placed = [child for child in children if isinstance(child, Token | n.Node)]
    return placed[0].start, placed[-1].end


def _all(children: Children, kind: type[n.T]) -> list[n.T]:
    return [child for child in children if isinstance(child, kind)]


def _first(children: Children, kind: type[n.T]) -> n.T | None:
    return next((child for child in children if isinstance(child, kind)), None)


def _keyword_type(token: Token) -> n.TypeName:
    return n.TypeName(token.start, token.end, [n.Name(token.start, token.end, token.kind)], [])


class Builder:
    """These rules only collect their children, and return them as a list."""

    def dots(self, children: Children) -> int:
        return len(children)

    def dotted(self, children: Children) -> list[n.Name]:
        return _all(children, n.Name)

    def name(self, children: Children) -> n.Name:
        return n.Name(children[0].start, children[0].end, children[0].value)

    def embedded(self, children: Children) -> object:
        return children[0].value

    def alias(self, children: Children) -> n.Alias:
        path, rename = children[0], _first(children, n.Name)
        return n.Alias(path[0].start, (rename or path[-1]).end, path, rename)

    def import_modules(self, children: Children) -> n.Import:
        return n.Import(*_span(children), _all(children, n.Alias))

    def import_names(self, children: Children) -> n.FromImport:
        return n.FromImport(
            *_span(children), children[1], _first(children, list) or [], _all(children, n.Alias)
        )

    def targets(self, children: Children) -> Children:
        return children

    def declared_targets(self, children: Children) -> Any:
        return children[1]

    def declare(self, children: Children) -> n.Declare:
        targets, value = children[1], _first(children, n.Expression)
        return n.Declare(
            children[0].start, (value or targets[-1]).end, _all(targets, n.Typed), len(targets) > 1, value
        )

    def declare_annotated(self, children: Children) -> n.Declare:
        target = n.Typed(*_span(children[:5]), children[4], children[2])
        return n.Declare(*_span(children), [target], False, _first(children[5:], n.Expression))

    def evaluate(self, children: Children) -> n.Evaluate:
        return n.Evaluate(*_span(children), children[0])

    def assign(self, children: Children) -> n.Assign:
        return n.Assign(*_span(children), children[0], children[2])

    def update(self, children: Children) -> n.Update:
        return n.Update(*_span(children), children[0], children[1].value[:-1], children[2])

    def return_(self, children: Children) -> n.Return:
        return n.Return(*_span(children), _first(children, n.Expression))

    def raise_(self, children: Children) -> n.Raise:
        return n.Raise(*_span(children), _first(children, n.Expression))

    def jump(self, children: Children) -> n.Jump:
        return n.Jump(*_span(children), children[0].kind)

    def global_(self, children: Children) -> n.Global:
        return n.Global(*_span(children), _all(children, n.Name))

    def retry(self, children: Children) -> n.Retry:
        return n.Retry(*_span(children), _first(children, n.Expression))

    def handler(self, children: Children) -> n.Clause:
        return n.Clause(*_span(children), children[0].kind, None, None, [self.retry(children)])

    def typed(self, children: Children) -> n.Typed:
        return n.Typed(*_span(children), children[0], children[1])

    def typed_auto(self, children: Children) -> n.Typed:
        return n.Typed(*_span(children), _keyword_type(children[0]), children[1])

    def with_default(self, children: Children) -> n.Typed:
        return n.Typed(*_span(children), children[0].type, children[0].name, children[2])

    def auto(self, children: Children) -> n.TypeName:
        return _keyword_type(children[0])

    def types(self, children: Children) -> list[n.TypeName]:
        return _all(children, n.TypeName)

    def type(self, children: Children) -> n.TypeName:
        path = _keyword_type(children[0]).path if isinstance(children[0], Token) else children[0]
        end = children[-1].end if len(children) > 1 else path[-1].end
        return n.TypeName(path[0].start, end, path, children[2] if len(children) > 1 else [])

    def signature(self, children: Children) -> n.TypeName:
        return n.TypeName(
            *_span(children), _keyword_type(children[0]).path, _first(children, list) or [], children[-2]
        )

    def parameters(self, children: Children) -> list[n.Typed]:
        return _all(children, n.Typed)

    def result(self, children: Children) -> Any:
        return children[1]

    def func(self, children: Children) -> n.Func:
        return n.Func(*_span(children), children[1], children[2], _first(children, n.TypeName), [])

    def llm(self, children: Children) -> n.Llm:
        name, parameters = _all(children, n.Name)[0], _all(children, list)[0]
        return n.Llm(
            *_span(children), name, parameters, _first(children, n.TypeName), children[-1].value or []
        )

    def class_(self, children: Children) -> n.Class:
        return n.Class(*_span(children), children[1], _first(children[2:], n.Name), [])

    def for_(self, children: Children) -> n.For:
        has_target = isinstance(children[2], Token) and children[2].kind == "FOR_IN"
        target = children[1] if has_target else []
        targets = [n.Typed(target.start, target.end, None, target)] if isinstance(target, n.Name) else target
        subject, *filters = _all(children[2:] if has_target else children, n.Expression)
        return n.For(
            *_span(children),
            _all(targets, n.Typed),
            len(targets) > 1,
            subject,
            _first(filters, n.Expression),
            [],
        )

    def clause(self, children: Children) -> n.Clause:
        return n.Clause(
            *_span(children),
            children[0].kind,
            _first(children, n.Expression),
            _first(children[2:], n.Name),
            [],
        )

    def conditional(self, children: Children) -> n.Conditional:
        return n.Conditional(*_span(children), children[0], children[2], children[4])

    def conditional_if(self, children: Children) -> n.Conditional:
        return n.Conditional(*_span(children), children[2], children[0], children[4])

    def tuple_(self, children: Children) -> n.TupleOf:
        return n.TupleOf(*_span(children), _all(children, n.Expression))

    def logical(self, children: Children) -> n.Logical:
        return n.Logical(children[0].start, children[2].end, children[0], children[1].kind, children[2])

    def binary(self, children: Children) -> n.Binary:
        return n.Binary(children[0].start, children[2].end, children[0], children[1].kind, children[2])

    def compare(self, children: Children) -> n.Expression:
        """`<` and similar operators chain. `in` and `is` take the comparison so far as their left operand."""
        left, chain = children[0], None
        for token, right in zip(children[1::2], children[2::2], strict=True):
            is_ordering = token.value[0] in "=!<>"
            if chain and is_ordering:
                chain.operators.append(token.value)
                chain.operands.append(right)
                chain.end = right.end
            else:
                left = n.Compare(left.start, right.end, [left, right], [token.value])
                chain = left if is_ordering else None
        result: n.Expression = left
        return result

    def prefixed(self, children: Children) -> n.Unary:
        return n.Unary(*_span(children), "not" if children[0].kind == "!" else children[0].kind, children[1])

    def cast(self, children: Children) -> n.Cast:
        return n.Cast(*_span(children), children[1], children[3])

    def items(self, children: Children) -> Children:
        return children

    def call(self, children: Children) -> n.Call:
        callee, opener, items, closer = children
        separators = [token.start for token in _all(items, Token)]
        arguments, named = _all(items, n.Expression), _all(items, n.NamedArgument)
        return n.Call(callee.start, closer.end, callee, arguments, named, opener.start, separators)

    def named_argument(self, children: Children) -> n.NamedArgument:
        return n.NamedArgument(*_span(children), children[0], children[2])

    def attribute(self, children: Children) -> n.Attribute:
        return n.Attribute(children[0].start, children[2].end, children[0], children[2])

    def subscript(self, children: Children) -> n.Subscript:
        return n.Subscript(*_span(children), children[0], children[2])

    def slice(self, children: Children) -> n.Slice:
        bounds: list[n.Expression | None] = [None, None, None]
        position = 0
        for child in children[2:-1]:
            if isinstance(child, Token):
                position += 1
            else:
                bounds[position] = child
        return n.Slice(*_span(children), children[0], bounds)

    def literal(self, children: Children) -> n.Constant:
        token = children[0]
        return n.Constant(token.start, token.end, _CONSTANTS.get(token.kind, token.value))

    def uncertain(self, children: Children) -> n.Uncertain:
        return n.Uncertain(*_span(children))

    def missing(self, children: Children) -> n.Missing:
        return n.Missing(*_span(children))

    def group(self, children: Children) -> n.Expression:
        inner: n.Expression = children[1]
        if not isinstance(inner, n.Name | n.Behaviour | n.Constant):
            inner.start, inner.end = _span(children)
        return inner

    def list_(self, children: Children) -> n.ListOf:
        return n.ListOf(*_span(children), _all(children[1], n.Expression))

    def pair(self, children: Children) -> Children:
        return children

    def dict_(self, children: Children) -> n.DictOf:
        pairs = _all(children, list)
        return n.DictOf(*_span(children), [pair[0] for pair in pairs], [pair[2] for pair in pairs])

    def lambda_(self, children: Children) -> n.Lambda:
        is_snapshot, parameters = children[0].kind == "snapshot", _first(children, list) or []
        return n.Lambda(*_span(children), is_snapshot, parameters, _first(children, n.TypeName), children[-1])
