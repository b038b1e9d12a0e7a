"""Decides whether execution can reach the end of a block."""

from ..syntax import nodes as n


def ends_every_path(block: list[n.Statement]) -> bool:
    return any(map(_leaves, block))


def _leaves(statement: n.Statement) -> bool:
    match statement:
        case n.Return() | n.Raise() | n.Broken():
            return True
        case n.Protected():
            return _leaves(statement.statement)
        case n.If() | n.Switch():
            is_total = any(clause.keyword in ("else", "default") for clause in statement.clauses)
            return is_total and all(ends_every_path(clause.body) for clause in statement.clauses)
        case n.Try():
            ends = {
                keyword: [
                    ends_every_path(clause.body) for clause in statement.clauses if clause.keyword == keyword
                ]
                for keyword in ("try", "except", "else", "finally")
            }
            return any(ends["finally"]) or (any(ends["try"] + ends["else"]) and all(ends["except"]))
        case (
            n.Clause(keyword="while", value=n.Constant(value=True))
            | n.For(targets=[], subject=n.Constant(value=True), filter=None)
        ):
            return not any(map(_breaks_out, statement.body))
    return False


def _breaks_out(statement: n.Statement) -> bool:
    """A `break` in an inner loop does not count, because it ends only the inner loop."""
    match statement:
        case n.Jump(keyword="break"):
            return True
        case n.For() | n.Clause(keyword="while"):
            return False
    return any(_breaks_out(inner) for block in n.blocks_of(statement) for inner in block)
