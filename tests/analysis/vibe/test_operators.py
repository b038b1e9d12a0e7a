from importlib.resources import files

import pytest
from hypothesis import given
from hypothesis import strategies as st
from lark import Lark

from intently.analysis.replies.reasoning import answer_in
from intently.analysis.replies.texts import step_text
from intently.analysis.text import trim
from intently.analysis.vibe.operators import OPERATORS
from intently.analysis.vibe.operators.chain import parse_chain
from intently.analysis.vibe.operators.declaration import bind
from intently.analysis.vibe.operators.formats import reformat
from intently.analysis.vibe.regex import BadRegex, compile_regex
from intently.analysis.vibe.values import StepError, number_text


def apply(value, chain, **tags):
    for stage in parse_chain(chain):
        call = bind(OPERATORS[stage.name], stage.argument, tags)
        value = call.operator.apply(value, call.arguments([tags[name] for name in call.tags]))
    return value


@pytest.mark.parametrize("name", [name for name, operator in OPERATORS.items() if operator.apply])
def test_the_documented_example_holds(name):
    example = OPERATORS[name].example
    assert apply(example.data, example.chain) == example.result


@pytest.mark.parametrize(
    ("value", "chain", "expected"),
    [
        ("hello", "split|uniq", ("hello",)),
        ("", "split|size", "0"),
        ("a\r\nb\n", "split", ("a", "b", "")),
        ("a\x1fb", "size", "3"),
        ("a,b", r"split:,|join:\x1F|split:\x1F", ("a", "b")),
        ("a b", r" split : \s || join:{\t|} ", "a\t|b"),
        ("a", "item:-1", ""),
        (('{"a": [1, {"b": "文"}]}', '{"a": [2, null]}'), "get:a.1", ('{"b":"文"}', "null")),
        ('{"0": "\\"x\\""}', "get:0", '"x"'),
        ("a", "split|item:-1", "a"),
        ("a,b", "split:,|item:2", ""),
        ("文本😋", "size", "10"),
        ("文本😋", "tail:1", "😋"),
        ("abc", "tail:0", ""),
        ("abc", "tail:9", "abc"),
        ("hello", "uniq|sort:desc", "olhe"),
        (("a", "", "ab"), "filter:", ("a", "", "ab")),
        (("a", "", "ab"), "filter:eq:", ("a", "", "ab")),
        (("a", "ab"), "filter:not:", ()),
        (("a", "ab"), "filter:not:b", ("ab",)),
        ("a\nb", "grep:b", "a\nb"),
        (("xx", "x2"), "grep:x{{2}}", ("xx",)),
        (("xx", "x2"), "grep:x{2}", ("x2",)),
        (("a", "b"), "grep:a:not", ("b",)),
        ((" a ", " "), "trim", ("a",)),
        ((" a- ", "-"), "trim:-", ("a", "")),
        ("\x1ca", "trim", "\x1ca"),
        ("straße", "upper", "STRASSE"),
        ("ab", "replace::-", "-a-b-"),
        ("a", "replace:a:{b", "b"),
        ("a", "replace:a:b}", "b}"),
        ("a\nb", r"replace:\n:,", "a\nb"),
        ((), "default:none", "none"),
        (("", "a"), "default:x", ("x", "a")),
        (("a",), "base64:encode", "YQ=="),
        ("YQ==\n", "base64:decode", ""),
        ("YR==", "base64:decode", ""),
        ("/w==", "base64:decode", "\ufffd"),
        ("```py\n a \n```", "strip", "a"),
        ("~~~\r\na\r\n~~~", "strip", "a"),
        ('"""a"""', "strip", "a"),
        ("`a\nb`", "strip", "`a\nb`"),
        (("a", "b"), "equals:a", ("true", "false")),
        ((), "is:empty", "true"),
        ("not", "contains:not", "true"),
        ("", "equals::not", "false"),
        ("x", "compare:lt:1:not", "true"),
        (("+1", ".5", "1e3", "inf", "NaN", " 1", "1_0", "١"), "is:num", ("true",) * 5 + ("false",) * 3),
        (("-9223372036854775808", "9223372036854775808", "1.0"), "is:int", ("true", "false", "false")),
        (("todo:later", "example.com", "http://"), "is:url", ("true", "false", "false")),
        (("1", "NaN", "{a:1}", ""), "is:json", ("true", "false", "false", "false")),
        ("", "format", "[]"),
        (("{b:1,a:'é'}", "off: no", "words"), "format:json", '[{"b":1,"a":"é"},{"off":"no"},"words"]'),
        (("[1]", "2"), "format:json5", "[[1],\n2]"),
        (('{"b":[1]}', "x"), "format:yaml", "b:\n- 1\n\nx\n"),
        ('{"a":1,"t":{"b":"c"}}', "format:toml", 'a = 1\n\n[t]\nb = "c"\n'),
        ("a = 1", "format:toml", "a = 1\n"),
    ],
)
def test_an_operator(value, chain, expected):
    assert apply(value, chain) == expected


@pytest.mark.parametrize(
    ("value", "chain", "message"),
    [
        (("a", "b"), "split", "needs text"),
        (("a", "b"), "base64:encode", "needs text"),
        ("[1]", "format:toml", "needs a table"),
        ('{"a":null}', "format:toml", "no null"),
        ("{a: [", "format", "cannot read"),
        ("a", "take:-1", "from 0"),
        ("Sure!", "get:a", "needs JSON"),
        ('{"a": [1]}', "get:a.1", "no field `a.1`"),
        ("a" * 1000, f"replace:a:{'a' * 1000}|replace:a:{'a' * 1000}", "would grow past"),
    ],
    ids=range(9),
)
def test_an_operator_refuses(value, chain, message):
    with pytest.raises(StepError, match=message):
        apply(value, chain)


@given(st.text("{}:|\\nateq ", min_size=1))
def test_a_tags_value_is_never_read_as_syntax(value):
    assert apply("a", "replace:a:{tag}", tag=value) == value
    assert apply("a", "replace:a:{{tag}}", tag=value) == value
    assert apply(value, "equals:{tag}", tag=value) == "true"


def test_regular_expressions_are_rusts():
    assert not compile_regex("^a$")("a\n")
    assert compile_regex(r"^\p{L}[[:digit:]][a-z&&[^x]](?i)B\z")("é1ab")
    assert not compile_regex("^(a+)+$")("a" * 10_000 + "!")
    with pytest.raises(BadRegex, match="backreferences"):
        compile_regex(r"(a)\1")


@pytest.mark.parametrize(
    ("number", "text"), [(4.0, "4"), (2e3, "2000"), (1e-7, "0.0000001"), (1e22, "1" + "0" * 22)]
)
def test_numbers_are_printed_shortest_without_an_exponent(number, text):
    assert number_text(number) == text


@pytest.mark.parametrize(
    ("reply", "expected"),
    [
        (" <think>\nhm\n</think>\n yes ", "yes"),
        ("a <think>b</think>", "a <think>b</think>"),
        ("```markdown\n# A\n```", "# A"),
        ("```md\n# A", "# A"),
        ('```json\n{"a": 1}\n```', '{"a": 1}'),
        ("```json\n{a: 1,}\n```", "```json\n{a: 1,}\n```"),
        ("```py\nx\n```", "```py\nx\n```"),
        ("[WARN] low disk", "[WARN] low disk"),
    ],
)
def test_a_reply_is_cleaned_but_never_cut(reply, expected):
    assert step_text(answer_in(reply, "", "")) == expected


GRAMMAR = Lark((files("intently.grammars") / "chain.lark").read_text(), start="chain", parser="lalr")


@given(st.text("ab :|{}\\"))
def test_the_scanner_agrees_with_the_grammar(text):
    depth = 0
    for character in text:
        depth = max(depth + (character == "{") - (character == "}"), 0)
    stages = [
        [trim("".join(part.scan_values(lambda token: token != "\0"))) for part in stage.children]
        for stage in GRAMMAR.parse(text + "\0" * bool(depth)).children
    ]
    expected = [(stage[0], "".join(stage[1:])) for stage in stages if stage != [""]]
    assert [(stage.name, stage.argument) for stage in parse_chain(text)] == expected


def test_text_that_looks_like_a_number_stays_text_in_yaml():
    data = '{"commit":"12e4567","mode":"0o7","zip":"089","size":1000}'
    assert reformat(data, "yaml") == "commit: '12e4567'\nmode: '0o7'\nzip: '089'\nsize: 1000\n"
