import pytest
from jsonschema import Draft202012Validator

from intently.analysis.config.model import Config
from intently.analysis.ibci.prompts.previews import Previewer
from support.model_server import Said
from support.programs import analysed, program
from support.running import error_of, printed

CLASSES = """\
class Size(Enum):
    str SMALL = "s"
    str VERY_LARGE = "xl"

class Colour:
    str name
    func __from_prompt__(self, str raw) -> tuple:
        if raw.startswith("#"):
            return (True, Colour(raw.upper()))
        return (False, "Start it with #.")

class Named:
    str name  # as it is on the label

class Item(Named):
    float price
    Size size = Size.SMALL
    Optional[Colour] colour = None
    fn format = lambda: "kept"
    func __init__(self):
        print("never")

class Tree:
    int value
    list[Tree] children = []

class Options:
    bool is_on = True

"""


def asking(type_, shown="json.stringify(value)"):
    return f"{CLASSES}{type_} value = @~ Ask ~\nprint({shown})\n"


def says(model, *replies):
    remaining = iter(replies)
    model.reply = lambda _: next(remaining)


@pytest.mark.parametrize(
    ("type_", "said", "value"),
    [
        ("list[Size]", '["small", "Very large", "XL"]', '["s", "xl", "xl"]'),
        ("list[Colour]", '["#fff"]', '[{"name": "#FFF"}]'),
        ("dict[str, list[float]]", "{a: [1, 2.5]}", '{"a": [1.0, 2.5]}'),
        ("Optional[int]", "null", "null"),
        ("Optional[Size]", "**xl**", '"xl"'),
        ("Optional[str]", '"a"', '"a"'),
        (
            "Tree",
            '{"value": 1, "children": [{"value": 2}]}',
            '{"value": 1, "children": [{"value": 2, "children": []}]}',
        ),
        ("Options", "{}", '{"is_on": true}'),
    ],
)
async def test_a_type_is_filled_and_the_preview_shows_its_request(home, model, type_, said, value):
    says(model, said)
    assert await printed(asking(type_)) == [value]
    (shown,), (request,) = Previewer(analysed(asking(type_)).program.entry, Config()).all(), model.requests
    assert (shown.messages[0].text, shown.schema) == (request.system, request.body["format"])
    Draft202012Validator.check_schema(shown.schema)


async def test_an_object_is_real_and_its_constructor_is_not_called(home, model):
    says(model, '{"price": 2, "name": "tea", "other": 1, "colour": "#abc", "format": 1}')
    shown = "value.name, value.price, value.size, value.colour.unwrap().name, value.format()"
    assert await printed(asking("Item", shown)) == ["tea 2.0 s #ABC kept"]
    schema = model.requests[0].body["format"]
    assert list(schema["properties"]) == ["name", "price", "size", "colour"]
    assert (schema["required"], schema["properties"]["name"]["description"]) == (
        ["name", "price"],
        "as it is on the label",
    )


async def test_a_dict_may_have_whole_numbers_as_keys(home, model):
    says(model, '{"7": "a"}')
    assert await printed(asking("dict[int, str]", "value[7]")) == ["a"]


@pytest.mark.parametrize(
    ("type_", "said", "fault"),
    [
        ("list[int]", '[1, "two"]', '`[1]` is "two", not an integer'),
        ("list[int]", "[1, true]", "`[1]` is true, not an integer"),
        ("list[int]", "[1.5]", "`[0]` is 1.5, not an integer"),
        ("list[Item]", '[{"name": "a"}]', "`[0].price` is missing"),
        (
            "Item",
            '{"name": "a", "price": 1, "size": "huge"}',
            '`size` is "huge", which is not one of SMALL, VERY_LARGE',
        ),
        ("Item", '{"name": "a", "price": 1, "colour": "red"}', "not a `Colour`: Start it with #."),
        ("Tree", '{"value": 1, "children": [{"value": null}]}', "`children[0].value` is null"),
        ("Options", '{"error": "I cannot"}', "has none of the keys is_on"),
        ("str", Said("", reasoning="Hm."), "reasoning, but no answer"),
    ],
)
async def test_a_mismatch_is_a_parse_failure_with_its_path(home, model, type_, said, fault):
    says(model, said)
    message = await error_of(asking(type_))
    assert "LLMParseError" in message and fault in message


async def test_a_type_that_no_reply_can_fill_fails_before_it_is_paid_for(home, model):
    assert "`Odd.show`" in await error_of("class Odd:\n    fn show\n\nOdd odd = @~ Ask ~\n")
    assert model.requests == []


async def test_a_class_of_another_module_is_filled(home, model):
    home.file("shop.ibci", "class Part:\n    int n\n\nclass Order:\n    list[Part] parts\n")
    says(model, '{"parts": [{"n": 3}]}')
    assert await printed("from shop import Order\nOrder order = @~ Ask ~\nprint(order.parts[0].n)\n") == ["3"]


async def test_only_the_call_that_failed_is_shown_its_reply(home, model):
    says(model, "1", "plenty", "1", "2")
    source = """
        func both() -> list:
            list found = []
            for str word in ["a", "b"]:
                found.append((int) @~ Count $word ~)
            return found
        list counts = both()
        llmretry "Again."
        print(counts)
        """
    assert await printed(program(source)) == ["[1, 2]"]
    assert ["plenty" in request.system for request in model.requests] == [False, False, False, True]


@pytest.mark.parametrize(("probed", "asks"), [("<think>Hm.</think>Yes", True), ("Yes", False)])
async def test_the_marker_is_asked_for_only_after_a_probe_has_found_reasoning(home, model, probed, asks):
    says(model, probed, "2 and 2. ANSWER: 4" if asks else "4")
    assert await printed("ai.probe_model()\nint sum = @~ Add ~\nprint(sum)\n") == ["4"]
    request = model.requests[1]
    assert ("ANSWER:" in request.system, "format" in request.body) == (asks, not asks)


async def test_strict_parsing_gives_any_value_or_raises(home):
    assert await printed('print(json.parse_strict("[1]"))') == ["[1]"]
    assert "not JSON" in await error_of('json.parse_strict("[1")')


async def test_an_object_that_contains_itself_is_a_clear_error(home):
    source = f"{CLASSES}Tree tree = Tree(1)\ntree.children.append(tree)\njson.stringify(tree)\n"
    assert "contains itself" in await error_of(source)


@pytest.mark.parametrize(
    ("rule", "good", "bad"),
    [
        ('{"minimum": 1}', "1", "0"),
        ('{"pattern": "^a"}', '"ab"', '"ba"'),
        ('{"items": {"type": "int", "max": 2}, "minItems": 1}', "[2]", "[1, 3]"),
        ('{"type": ["str", "null"]}', "None", "1"),
        ('{"properties": {"a": {}}, "additionalProperties": False}', '{"a": 1}', '{"b": 1}'),
    ],
)
async def test_schema_honours_the_rules_of_json_schema(home, rule, good, bad):
    checks = (
        f'print(schema.validate({{"x": {data}}}, {{"properties": {{"x": {rule}}}}}))' for data in (good, bad)
    )
    assert await printed("\n".join(checks)) == ["True", "False"]


async def test_schema_refuses_a_rule_that_it_does_not_know(home):
    assert "Did you mean `minimum`?" in await error_of(
        'schema.validate({}, {"properties": {"x": {"minimun": 1}}})'
    )


@pytest.mark.parametrize(
    ("type_", "said", "fault"),
    [
        ("dict[int, str]", '{"1": "a", "01": "b"}', "one key twice"),
        ("list[int]", "[12345678901234567890.0]", "not an integer"),
    ],
)
async def test_a_value_that_would_lose_a_part_is_a_failure(home, model, type_, said, fault):
    says(model, said)
    assert fault in str(await error_of(asking(type_)))


async def test_a_mock_s_echo_gives_its_first_number(home):
    mocked = 'import ai\nai.set_config("TESTONLY", "", "")\n'
    assert await printed(f"{mocked}int n = @~ Add 10 and 20 ~\nprint(n)\n") == ["10"]
    assert "two different" in str(await error_of(f'{mocked}int n = @~ MOCK:STR:"10 or 20" ~\nprint(n)\n'))
