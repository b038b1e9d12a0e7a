"""Default and named arguments, sequence functions, `re`, `csv`, and the additions to `file` and `isys`."""

import pytest

from support.running import error_of, printed, run

VALUES = {
    'enumerate("ab", start=1)': "[(1, a), (2, b)]",
    'zip([1, 2, 3], {"a": 0, "b": 0})': "[(1, a), (2, b)]",
    "sorted([1, 3, 2], reverse=True)": "[3, 2, 1]",
    'sorted(["bb", "c", "a"], key=len)': "[c, a, bb]",
    "reversed((1, 2))": "[2, 1]",
    "sum([1, 2]), sum([]), all([]), all([1, 0])": "3 0 True False",
    'min(3, 1, 2), max(["a", "b"])': "1 b",
    '"a,b".split(separator=","), math.pow(y=3, x=2)': "[a, b] 8.0",
    're.search("(a)(x)?", "ba"), re.search("^a$", "a\\n")': "[a, a, ] []",
    're.fullmatch("a|ab", "ab"), re.findall("[a-z&&[^b]]", "abc")': "[ab] [a, c]",
    r're.search(r"\p{L}(?i)B\z", "éb")': "[éb]",
    r're.sub(r"(\d+)", r"<\1>", "a12"), re.split(", *", "a, b,c")': "a<12> [a, b, c]",
    're.findall(re.escape("<a.b>"), "<a.b> <axb>")': "[<a.b>]",
    're.search("^(a+)+$", "a" * 10000 + "!")': "[]",
}
FAULTS = {
    "min([])": "got no items",
    'sorted([1, "a"])': "cannot order",
    'sum(["1"])': "adds numbers",
    "zip(1)": "cannot go over",
    're.search("(?=a)", "a")': "look-around",
    r're.sub("a", r"\2", "a")': "replacement is not valid",
    "math.pow(y=1)": "needs the argument `float x`",
    "untyped(count=1)": "no parameter named `count`",
    "untyped(1, value=1)": "already given",
    "isys.exit(256)": "from 0 to 255",
    'file.append("../a.txt", "x")': "outside the project",
    'file.make_dirs("plugins/new")': "plugin folder",
    'file.make_dirs("main.ibci")': "a file is in its place",
    'csv.read("../a.csv")': "outside the project",
    'csv.write("a.csv", [1])': "row at index 0 must be a dict",
}


async def test_values():
    assert await printed("\n".join(f"print({code})" for code in VALUES)) == [*VALUES.values()]


async def test_faults_say_what_is_wrong():
    tries = (f"try:\n    {code}\nexcept Exception as error:\n    print(error.message)" for code in FAULTS)
    messages = await printed("\n".join(["any untyped = len", *tries]))
    for message, expected in zip(messages, FAULTS.values(), strict=True):
        assert expected in message


async def test_defaults_and_names_work_for_every_kind_of_callable():
    text = """
        func collect(int item, list into = [], int again = item) -> list:
            into.append(item + again)
            return into
        class Point:
            int x
            int y
            func moved(self, int dx = 0, int dy = 0) -> list:
                return [self.x + dx, self.y + dy]
        class Far(Point):
            func __init__(self, int at = 9):
                super().__init__(y=at, x=0)
            func __call__(self, int a = 1, int b_c = 2) -> int:
                return a * b_c
        fn scale = lambda(int n, int by = 2): n * by
        any far = Far(at=5)
        print(collect(1), collect(again=5, item=2))
        print(Point(y=2, x=1).moved(dy=1), far.moved(dx=1), far(b_c=7), scale(4), scale(by=3, n=1))
        for n in range(1, stop=3):
            print(n)
    """
    assert await printed(text) == ["[2] [7]", "[1, 3] [1, 5] 7 8 3", "1", "2"]


async def test_a_loop_goes_over_an_enum_and_an_empty_sum_of_floats_is_a_float():
    text = """
        class Size(Enum):
            str SMALL = "small"
            str LARGE = "large"
        for Size size in Size:
            print(size, size == Size.LARGE)
        list[float] prices = []
        float total = sum(prices)
        print(sorted(Size), total)
    """
    assert await printed(text) == ["small False", "large True", "[large, small] 0.0"]


async def test_own_names_modules_and_plugins_win(home):
    home.file("re.ibci", 'str search = "own"')
    home.file(
        "plugins/csv/_spec.py",
        "__ibcext_metadata__ = dict\ndef __ibcext_vtable__():\n    return {'variables': {'read': 'int'}}",
    )
    home.file("plugins/csv/__init__.py", "class implementation:\n    read = 7")
    text = """
        import re, csv
        int sum = 1
        func max(int a) -> int:
            return -a
        print(re.search, csv.read, max(sum))
    """
    assert await printed(text) == ["own 7 -1"]


async def test_a_folder_of_data_does_not_hide_csv(home):
    home.file("csv/2030/a.csv", "id\n1\n")
    assert await printed('import csv\nprint(csv.read("csv/2030/a.csv"))') == ['[{"id": 1}]']


async def test_csv_reads_a_saved_table_and_writes_dicts_and_objects(home):
    (home.project / "in.csv").write_bytes('\ufeffid;text\r\n\r\n1;"a\r\nb"\r\n'.encode())
    text = """
        class Row:
            int id
            str text
        list rows = csv.read("in.csv")
        rows.append(Row(2, "=1+1"))
        file.make_dirs("out/deep")
        file.make_dirs("out/deep")
        csv.write("out/deep/out.csv", rows)
    """
    await run(text)
    assert (home.project / "out/deep/out.csv").read_bytes() == b'id,text\n1,"a\nb"\n2,\'=1+1\n'


async def test_append_keeps_the_line_ends_of_the_file(home):
    (home.project / "old.txt").write_bytes(b"a\r\n")
    await run('file.append("old.txt", "b\\n")\nfile.append("new.txt", "a\\n")\nfile.append("new.txt", "b")')
    assert (home.project / "old.txt").read_bytes() == b"a\r\nb\r\n"
    assert (home.project / "new.txt").read_bytes() == b"a\nb"


def test_exit_sets_the_code_and_a_replay_writes_nothing(home):
    home.file(
        "main.ibci",
        'file.make_dirs("out")\nfile.append("log.txt", "x")\ncsv.write("t.csv", [{"a": 1}])\n'
        'try:\n    isys.exit(4)\nexcept Exception:\n    print("caught")\n'
        'finally:\n    print(csv.read("t.csv"))\n'
        'print("after")\n',
    )
    done = home.run("run", "--yes", "--record", "main.case.yaml", "main.ibci")
    assert (done.returncode, done.stdout) == (4, '[{"a": 1}]\n'), done.stderr
    (home.project / "out").rmdir()
    for name in ("log.txt", "t.csv"):
        (home.project / name).unlink()
    assert home.run("test", "main.case.yaml").returncode == 0
    assert not any((home.project / name).exists() for name in ("out", "log.txt", "t.csv"))


@pytest.mark.parametrize("code", [0, 5])
async def test_the_exit_of_a_child_fails_unless_its_code_is_zero(home, code):
    home.file("child.ibci", f"int kept = 1\nisys.exit({code})\nkept = 2\n")
    text = 'print(ihost.collect(ihost.spawn_isolated("child.ibci", {})))'
    if code:
        assert "child.ibci ended with exit code 5" in await error_of(text)
    else:
        assert await printed(text) == ['{"kept": 1}']
