"""The debugger's expressions are checked as if they stood in the program."""

import pytest

from intently.analysis.errors import IntentlyError
from intently.analysis.ibci.modules.fragments import checked_expression
from intently.analysis.ibci.types import STR, Symbol
from support.programs import analysed

PROGRAM = "class Order:\n    int count\n\nint total = 1\nchanging = 1\nchanging = 'a'\n"
LOCALS = {"word": Symbol("word", "variable", STR)}


def checked(text):
    return checked_expression(analysed(PROGRAM).program.entry, text, LOCALS)


@pytest.mark.parametrize(
    ("text", "type_"),
    [(" total + 1\r\n", "int"), ("Order(2)", "Order"), ("(str)total", "str"), ("len(word) > 0", "bool")],
)
def test_an_expression_sees_the_modules_names_and_the_local_ones(text, type_):
    fragment = checked(text)
    assert (str(fragment.placed.facts.types[fragment.node]), fragment.local_names) == (type_, ["word"])


def test_a_variable_without_a_declaration_may_still_have_an_earlier_type():
    fragment = checked("changing")
    assert str(fragment.placed.facts.types[fragment.node]) == "any"


@pytest.mark.parametrize(
    ("text", "problem"),
    [
        ("totl", "Did you mean `total`"),
        ("total = 2", "only looks"),
        ("total\ntotal", "only looks"),
        ("", "only looks"),
        ("'open", "not closed"),
    ],
)
def test_anything_but_one_valid_expression_is_refused(text, problem):
    with pytest.raises(IntentlyError, match=problem):
        checked(text)
