import pytest

from intently.exec.ibci.child.stdlib.math_module import Math
from intently.exec.ibci.faults import Fault

math = Math()


@pytest.mark.parametrize(
    ("name", "arguments", "result"),
    [
        ("sqrt", (9,), 3.0),
        ("exp", (1,), math.e),
        ("log", (math.e,), 1.0),
        ("log2", (8,), 3.0),
        ("log10", (100,), 2.0),
        ("sin", (math.pi / 6,), 0.5),
        ("cos", (math.pi / 3,), 0.5),
        ("tan", (math.pi / 4,), 1.0),
        ("asin", (1,), math.pi / 2),
        ("acos", (-1,), math.pi),
        ("atan", (math.inf,), math.pi / 2),
        ("atan2", (1, 0), math.pi / 2),
        ("degrees", (math.pi,), 180.0),
        ("radians", (180,), math.pi),
        ("pow", (2, 3), 8.0),
        ("floor", (-1.5,), -2),
        ("ceil", (1.2,), 2),
        ("abs", (-2,), 2),
        ("abs", (-2.5,), 2.5),
        ("min", (1, 2.5), 1),
        ("max", (1, 2.5), 2.5),
        ("round", (2.567, 2), 2.57),
        ("round", (7, 2), 7),
        ("round", (7, -1), 10),
        ("round", (7, -(10**30)), 0),
        ("clamp", (9, 0, 5), 5),
        ("clamp", (-1, 0.5, 5), 0.5),
        ("randint", (4, 4), 4),
    ],
)
def test_result_and_its_type(name, arguments, result):
    got = getattr(math, name)(*arguments)
    assert (got, type(got)) == (pytest.approx(result), type(result))


def test_random_is_a_fraction_that_varies():
    drawn = {math.random() for _ in range(9)}
    assert 0 <= min(drawn) < max(drawn) < 1


@pytest.mark.parametrize(
    ("name", "arguments", "message"),
    [
        ("sqrt", (-1,), r"math.sqrt\(-1\) is not defined"),
        ("exp", (1000,), "too large"),
        ("floor", (math.inf,), "too large"),
        ("sin", ("1",), "must be a number, not a str"),
        ("randint", (2, 1), "Swap them"),
    ],
)
def test_fault(name, arguments, message):
    with pytest.raises(Fault, match=message):
        getattr(math, name)(*arguments)
