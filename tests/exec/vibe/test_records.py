"""`csv`, `get`, `where`, `format:csv` and `format:jsonl`."""

import pytest

from intently.analysis.errors import IntentlyError
from support.pipelines import pipeline, run, step, val


def through(mods, text):
    return run(pipeline(step("tag_a", "{x}", "value", val("x", "query_raw", mods))), text)


@pytest.mark.parametrize(
    ("mods", "text", "result"),
    [
        ("get:v", '{"v": 1.10}', "1.10"),
        ("get:v", '{"v": [1e3, -0, 1E400, {"w": 0.50}]}', '[1e3,-0,1E400,{"w":0.50}]'),
        ("csv|get:No.", "No.,a\n007,x", "007"),
        ("split|where:v:1.10|get:id", '{"id":1,"v":1.1}\n{"id":2,"v":1.10}', "2"),
        ("csv|where:at:{9:30}|get:id", "id,at\n1,9:30\n2,9", "1"),
        ("csv|where:a:|get:id", "id,a\n1,x\n2,", "2"),
        ("csv|where:a:z|size", "a\nx", "0"),
        ("csv|where:a:z|format:csv", "a\nx", ""),
        ("format:csv", '{"a":{"b":1.10},"c":[1],"d":null,"e":"=A1"}', "a.b,c,d,e\n1.10,[1],,'=A1\n"),
        ("format:csv|csv|get:a.b", '[{"a":{"b":"=A1"}}]', "=A1"),
        ("format:jsonl", '{"a": 1.10}\n{"a": "é\\n"}\n', '{"a":1.10}\n{"a":"é\\n"}\n'),
    ],
)
def test_records_keep_their_text(home, mods, text, result):
    assert through(mods, text) == result


@pytest.mark.parametrize(
    ("mods", "text", "cause"),
    [
        ("csv", "tickets.csv", "Put `text` before it"),
        ("csv", "a,b\n1,2,3", "line 2 has 3 cells"),
        ("csv|where:Id:1", "id,a\n1,2", "no field `Id`.* The fields are id, a"),
        ("format:csv", "[1]", "needs objects"),
        ("format:jsonl", '{"a": "C:\\dir"}', "needs JSON"),
        ("format:csv", '{"a.b":1,"a":{"b":2}}', "two columns named `a.b`"),
    ],
)
def test_bad_records_name_the_cause(home, mods, text, cause):
    with pytest.raises(IntentlyError, match=cause):
        through(mods, text)
