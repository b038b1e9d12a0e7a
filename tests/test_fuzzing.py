import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from support.fuzzing import TARGETS

SIGNS = "'\"{}[]():|>-#&*!%?,.=@~$\\\n\r\t ax09😋文\ufeff\u2028"
FOUND = [
    ("program", "llm \n"),
    ("program", "any a = 1\nprint(@~ $a" + "[a" * 2000 + "]" * 2000 + " ~)"),
    ("program", "print(" + "(" * 2000 + "1" + ")" * 2001),
    ("pipeline", "a: " + "[" * 20_000),
    ("pipeline", "action: |-  \n"),
]


@st.composite
def splices(draw, seeds):
    text, other = (draw(st.sampled_from(seeds)) for _ in range(2))
    for _ in range(draw(st.integers(1, 3))):
        at, source = draw(st.integers(0, len(text))), draw(st.integers(0, len(other)))
        typed = draw(st.text(SIGNS, max_size=3) | st.just(other[source : source + 40]))
        text = text[:at] + typed + text[at + draw(st.sampled_from([0, 1, 20, len(text)])) :]
    return text


@pytest.mark.parametrize("name", TARGETS)
def test_any_splice_of_real_texts_leaves_every_feature_answering(name):
    check, seeds = TARGETS[name]

    # Each input of `handlers` makes about forty requests.
    @settings(max_examples=20 if name == "handlers" else 100)
    @given(splices(seeds))
    def holds(text):
        check(text)

    holds()


@pytest.mark.parametrize(("name", "text"), FOUND, ids=range(len(FOUND)))
def test_what_fuzzing_has_found(name, text):
    TARGETS[name][0](text)
