import pytest

from intently.exec.ibci.child.runtime.mocks import BadMock, MockReply, Mocks

FAILURE = MockReply("MAYBE_YES_MAYBE_NO_this_is_ambiguous", fails=True)
REPAIR = MockReply("__MOCK_REPAIR__", fails=True)


def replies(*prompts):
    """Returns the replies. A successful reply is returned as its text."""
    mocks = Mocks(pytest.fail)
    return [reply if reply.fails else reply.text for reply in map(mocks.reply, prompts)]


@pytest.mark.parametrize(
    ("prompt", "reply"),
    [
        (" hello\n", "[MOCK] hello"),
        ("\n MOCK: TRUE is it?", "1"),
        ("MOCK:FALSE\r\nTRUE", "0"),
        ("MOCK:FAIL why", FAILURE),
        ("MOCK:true\nmore", "[MOCK] MOCK:true\nmore"),
        ("MOCK:TRUEISH", "[MOCK] MOCK:TRUEISH"),
        ("MOCK:\nTRUE", "[MOCK] MOCK:\nTRUE"),
        ("MOCK:INT:007 agents", "7"),
        ("MOCK:FLOAT:2", "2.0"),
        ("MOCK:BOOL:TRUE x", "1"),
        ("MOCK:BOOL:True", "0"),
        ("MOCK:STR:two words", "two"),
        ('MOCK:STR:"two words" more', "two words"),
        ("MOCK:STR:'not closed", "'not"),
        ("MOCK:STR:", ""),
        ("MOCK:LIST:[1, 2] more", "[1, 2]"),
        ("MOCK:LIST:[[1], [2]]", "[[1]"),
        ("MOCK:LIST:1,2 3", "[1,2]"),
        ('MOCK:DICT:{"a": 1} more', '{"a": 1}'),
        ('MOCK:DICT:"a":1', '{"a":1}'),
    ],
)
def test_directive(prompt, reply):
    assert replies(prompt) == [reply]


@pytest.mark.parametrize("prompt", ["MOCK:INT:3.5", "MOCK:INT:", "MOCK:FLOAT:many"])
def test_a_bad_number_fails_the_call(prompt):
    with pytest.raises(BadMock, match="needs a valid"):
        replies(prompt)


def test_repair_alternates_for_each_key():
    assert replies(*(f"MOCK:REPAIR {key}" for key in "abaab")) == [REPAIR, REPAIR, "1", REPAIR, "1"]


def test_repair_gives_the_reply_to_its_rest():
    prompts = ["MOCK:REPAIR:INT:4", "MOCK:REPAIR:"] * 2
    assert replies(*prompts) == [REPAIR, REPAIR, "4", "1"]


def test_a_sequence_repeats_its_last_item():
    assert replies(*["MOCK:SEQ:[FAIL, ,TRUE, a b ,FALSE]"] * 5) == [FAILURE, "1", "a b", "0", "0"]


def test_sequences_share_the_counter_of_their_key():
    assert replies("MOCK:SEQ:[a,b]", "MOCK:SEQ:[c,d] k", "MOCK:SEQ:[e,f]") == ["a", "c", "f"]


@pytest.mark.parametrize(
    ("prompt", "text", "advice"),
    [("say MOCK:TRUE", "[MOCK] say MOCK:TRUE", "at the start"), ("MOCK:SEQ:a,b", "", "in brackets")],
)
def test_a_misplaced_directive_warns(prompt, text, advice):
    warnings = []
    assert Mocks(warnings.append).reply(prompt).text == text
    assert [advice in warning for warning in warnings] == [True]
