"""A rename keeps what a file does, or is refused."""

import random
import re
from pathlib import Path

import pytest

from intently.analysis import navigation
from intently.analysis.features import edited
from intently.analysis.interface import AnalysisInputs
from intently.analysis.languages import analyse
from intently.exec.ibci.project import project_of
from intently.exec.workflow import Setup
from support import pipelines, running
from support.home import write
from support.marks import source

PROGRAM = """\
ai.set_config("TESTONLY", "", "")
class Dish:
    str name
    int price = 2
    func cost(self, int count) -> int:
        return self.price * count
class Soup(Dish):
    func cost(self, int count) -> int:
        return super().cost(count) + 1
str 城市 = "北京"
int total = 0
llm rate(str dish, int top):
__user__
Rate $dish.name in $城市 up to $top[0], for $__cash
llmend
func counter(int step) -> fn:
    global total
    total = total + step
    print(城市)
    城市 = "local"
    fn next = lambda(int count) -> int: count + step + total
    return next
list dishes = [Soup("leek"), Dish("rice")]
dishes[0].name = "miso"
for item in dishes if item.price > 0:
    @+ Be in $城市
    print(@~ $item.name, $dishes[total].price 去$城市 旅行 "$total" ~, item.cost(2))
    print(ai.get_last_call_info()["sys_prompt"])
try:
    raise Exception(rate("tea", counter(1)(3)))
except Exception as error:
    print(error.message)
"""
PIPELINE = source("""
    args:
      - {name: arg_sign, input: string, default: '!'}
      - {name: arg_twice, input: string, default: '{arg_sign}'}
    actions:
      - tag: first
        run: value
        val:
          - {name: text, data: query_raw, mods: 'replace:a:{arg_twice}|replace:b:{word}'}
          - {name: other, data: literal}
        action: '{text} {other}'
      - tag: 第二
        run: cmd
        off: {data: first, when: 'is:empty'}
        val:
          - {name: text, data: first, when: 'contains:zzz'}
          - {name: text, data: first, mods: upper}
        action: >
          echo {text} "{text}"
      - {tag: last, run: value, val: [{name: first, data: 第二}], action: '{first}.'}
""")
NEW_NAMES = re.findall(
    r"\S+",
    """
    fresh 新名 name price count total item step dish len print self if __x __cash json message upper text
    other first word literal arg_sign query query_raw system_x null true 1e3 a-b
    """,
)


class Texts:
    def __init__(self, texts):
        self.texts = texts

    def keys_with(self, word):
        return [key for key, text in self.texts.items() if word in text]

    def text(self, key):
        return self.texts[key]

    def analysis(self, key):
        is_program = key.endswith(".ibci")
        project = project_of(Path(key), Setup(lambda path: self.texts.get(str(path)))) if is_program else None
        return analyse(
            self.texts[key], AnalysisInputs("actions", key=key, is_program=is_program, project=project)
        )

    def with_texts(self, texts):
        return Texts(self.texts | texts)

    def renamed(self, key, offset, new_name):
        mention = navigation.mention_at(self.analysis(key), offset)
        edits = navigation.rename(self, key, mention.referent, new_name)
        return self.texts | {file: edited(self.texts[file], ones) for file, ones in edits.items()}


def renamings(key, text, tries):
    """Each name gets a fresh one, and some that are likely to clash."""
    files, chance = Texts({key: text}), random.Random(1)
    own = {
        one.referent: one
        for one in files.analysis(key).features.mentions
        if one.referent.home and not one.referent.why_fixed
    }
    for mention in own.values():
        yield files.renamed(key, mention.span.start, "fresh")[key]
        for name in chance.sample(NEW_NAMES, tries):
            try:
                yield files.renamed(key, mention.span.start, name)[key]
            except navigation.Refused:
                continue


async def test_renaming_anything_keeps_a_programs_output(home):
    expected = await running.printed(PROGRAM)
    texts = set(renamings(str(home.project / "main.ibci"), PROGRAM, 2))
    assert len(texts) > 30
    for text in texts:
        assert await running.printed(text) == expected, text


def test_renaming_anything_keeps_a_pipelines_result(home):
    expected, texts = pipelines.run(PIPELINE, "abc"), set(renamings("a.yaml", PIPELINE, len(NEW_NAMES)))
    assert len(texts) > 100
    for text in texts:
        assert pipelines.run(text, "abc") == expected, text


@pytest.mark.parametrize(
    ("text", "old", "new", "reason"),
    [
        (PIPELINE, "arg_twice", "literal", "line 12 of main.yaml, `literal` is text"),
        (PIPELINE, "other", "text", "clash"),
        (PIPELINE, "query_raw", "input", "built in"),
        (PROGRAM, "top", "__top", "would no longer be read as a name"),
        (PROGRAM, "step", "count", "clash"),
        (PROGRAM, "self.", "this", "keep its name"),
        (
            PROGRAM + "class Bill:\n    int price\n",
            "price",
            "euros",
            "line 25 of main.ibci, `price` is read from",
        ),
        (PROGRAM + "print(total\n", "total", "amount", "syntax error"),
        ('class Size(Enum):\n    str BIG = "b"\n', "BIG", "LARGE", "prompts would change"),
    ],
)
def test_a_refusal_says_why(tmp_path, text, old, new, reason):
    key = str(tmp_path / ("main.yaml" if text is PIPELINE else "main.ibci"))
    with pytest.raises(navigation.Refused, match=reason):
        Texts({key: text}).renamed(key, text.index(old), new)


def test_imports_of_every_form_follow(tmp_path):
    texts = {
        "base.ibci": "int size = 1\n",
        "again.ibci": "from base import size\n",
        "aliased.ibci": "from base import size as extent\nprint(extent)\n",
        "starred.ibci": "from again import *\nprint(@~ $size ~)\n",
        "dotted.ibci": "import base as b\nimport again\nprint(b.size, again.size)\n",
        "unrelated.ibci": "int size = 2\n",
        "quiet.ibci": "from base import *\nfunc f():\n    pass\nint taken = 2\n",
    }
    files = Texts({str(write(tmp_path / name, text)): text for name, text in texts.items()})
    after = files.renamed(str(tmp_path / "base.ibci"), 5, "length")
    assert list(after.values()) == [
        text if name == "unrelated.ibci" else text.replace("size", "length") for name, text in texts.items()
    ]
