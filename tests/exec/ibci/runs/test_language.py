import pytest

from support.running import error_of, printed, run

VALUES = {
    "-7 / 2": "-4",
    "7.0 / 2": "3.5",
    "-2 ** 2": "4",
    "1 < 2 < 2": "False",
    '"" or "other"': "other",
    "(1, 2)[2:] and 5": "5",
    "not (1, 2)[2:]": "False",
    '1 > 0 ? "a" : "b"': "a",
    '[1, "a", {"k": None}]': '[1, a, {"k": None}]',
    '"héllo"[1:3]': "él",
    '(int)"12" + (int)2.9': "14",
    '(bool)"no"': "False",
    "2 not in [1, 2]": "False",
    "None is None": "True",
    "print": "<function>",
}


async def test_expressions():
    assert await printed("\n".join(f"print({expression})" for expression in VALUES)) == [*VALUES.values()]


async def test_a_bare_assignment_makes_a_local_from_there_on_and_an_update_does_not():
    text = """
        int total = 1
        func change():
            total += 1
            total = total * 10
            print(total)
        func reset():
            global total
            total = 0
        change()
        print(total)
        reset()
        print(total)
        """
    assert await printed(text) == ["20", "2", "0"]


async def test_a_closure_shares_its_variables_and_a_snapshot_copies_them():
    text = """
        func counter() -> fn:
            int count = 0
            func step() -> int:
                count += 1
                return count
            return step
        fn step = counter()
        step()
        list items = [1]
        fn live = lambda: items.len()
        fn frozen = snapshot: items.len()
        items.append(2)
        print(step(), live(), frozen())
        """
    assert await printed(text) == ["2 2 1"]


async def test_loops_filters_and_switch():
    text = """
        dict ages = {"a": 1, "b": 2}
        for name in ages:
            ages[name + "!"] = 0
        for int n in range(9) if n % 2 == 0:
            switch n:
                case 2:
                    continue
                case 6:
                    break
                default:
                    print(n)
        int i = 0
        for i < 9 if i < 2:
            i += 1
        print(n, i, ages.len())
        """
    assert await printed(text) == ["0", "4", "6 2 4"]


async def test_classes_inherit_and_each_object_has_its_own_defaults():
    text = """
        class Pet:
            str name
            list tricks = []
            func __to_prompt__(self) -> str:
                return self.name
            func __add__(self, Pet other) -> str:
                return self.name + other.name
        class Dog(Pet):
            func __to_prompt__(self) -> str:
                return "dog " + super().__to_prompt__()
        class Size(Enum):
            str BIG = "big"
        Pet a = Pet("a")
        Pet b = Dog("b")
        a.tricks.append(1)
        print(b, b.tricks, a + b, Size.BIG, 1 == a)
        """
    assert await printed(text) == ["dog b [] ab big False"]


async def test_exceptions_and_faults_are_caught_alike():
    text = """
        class Late(Exception):
            pass
        for kind in range(3):
            try:
                if kind == 0:
                    raise Late("late")
                print([1][kind * kind - 1])
            except Late as error:
                print(error.message)
            except Exception:
                print("fault")
            else:
                print("fine")
            finally:
                print("end")
        """
    assert await printed(text) == ["late", "end", "1", "fine", "end", "fault", "end"]


async def test_an_update_evaluates_its_place_once_and_makes_a_new_list():
    text = """
        func key() -> int:
            print("key")
            return 0
        list inner = [1]
        list outer = [inner]
        outer[key()] += [2]
        print(outer, inner)
        """
    assert await printed(text) == ["key", "[[1, 2]] [1]"]


async def test_modules_run_once_and_a_project_may_have_its_own_editor(home):
    home.file("tools/text.ibci", 'print("loaded")\nint width = 3\n')
    home.file("editor.ibci", "from tools.text import *\nint double = width * 2\n")
    text = """
        import tools.text
        import editor
        from tools.text import width as w
        print(tools.text.width, editor.double, w)
        """
    assert await printed(text) == ["loaded", "3 6 3"]


@pytest.mark.parametrize(
    ("text", "part"),
    [
        ('func f(int a):\n    int n = a\nf("1")', "RUN_002"),
        ("func f(int a):\n    print(a)\nf()", "`a` has no value"),
        ("fn f = lambda(int a): a\nf()", "`a` has no value"),
        ("for i in range(2):\n    int x\n    if i == 0:\n        x = 1\n    print(x)", "`x` has no value"),
        ("break", "is not inside a loop"),
        ("func f():\n    f()\nf()", "nested too deeply"),
        ('any text = "%s"\nprint(text % 1)', "`%` does not work"),
        ("print(nothing)", "main.ibci:1:7"),
        (
            "".join(" " * depth + "for i in [1]:\n" for depth in range(30)) + " " * 30 + "pass",
            "nested too deeply",
        ),
    ],
)
async def test_a_fault_says_what_is_wrong(text, part):
    assert part in await error_of(text)


async def test_an_error_shows_the_call_chain_across_files(home):
    home.file("lib.ibci", "class Box:\n    func open(self):\n        print(1 / 0)\n")
    report = await error_of("import lib\nfunc go():\n    lib.Box().open()\n\ngo()\n")
    places = [report.index(part) for part in ("lib.ibci:3", "main.ibci:3", "main.ibci:5")]
    assert places == sorted(places)
    assert "Division by zero" in report and "Box.open" in report and ".py" not in report


@pytest.mark.parametrize(
    "owner", ["1", '"a"', "[]", "print", "f", "C", "C()", "C().m", "math", "math.sqrt", "Exception()"]
)
async def test_no_member_of_pythons_can_be_reached(owner):
    names = [
        "__class__",
        "__dict__",
        "__globals__",
        "__self__",
        "__subclasses__",
        "its_class",
        "instances",
        "keywords",
        "encode",
    ]
    head = f"class C:\n    func m(self):\n        pass\nfunc f():\n    pass\nany it = {owner}\n"
    tries = "".join(f"try:\n    print(it.{name})\nexcept Exception:\n    print(None)\n" for name in names)
    assert set(await printed(head + tries)) == {"None"}


async def test_names_of_python_and_of_the_runtime_are_ordinary_names():
    text = "".join(
        f"int {name} = 1\n" for name in ("type", "machine", "live", "t0", "__builtins__", "main", "名字")
    )
    assert (await run(text + "print(type + main + 名字, [1].len())")).printed == "3 1\n"
