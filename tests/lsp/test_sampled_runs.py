"""For any samples, Run sends what the live preview shows."""

import random

import pytest
from lsprotocol import types

from support.editor import until
from support.pipelines import arg, pipeline, step, val

TEXTS = ["soup", " two\nlines ", "{x} $who ~ \\n", "苹果 😋", 'it\'s "so"']
CHAIN = pipeline(
    step("tag_a", "touch ran.txt; echo {t}", "cmd", val("t", "arg_topic")),
    step("tag_b", "Second {x} {q}", "small", val("x", "tag_a"), val("q", "query_raw")),
    step("tag_c", "Third {x}", "small", val("x", "tag_b")),
    args=[arg("arg_topic")],
)
PROGRAM = """\
class Dish:
    str name
Dish dish = Dish("real soup")
dict menu = {"a=b": "real price"}
str who = "real guest"
str hint = "real hint"
ai.set_global_intent(hint)
llm greet(str name) -> str:
__sys__
Serve $who
__user__
Greet $name.
llmend
@+ Speak to $who
print(@~ Cook $dish.name for $menu["a=b"] with $hint ~)
print(greet("Ada"))
print(greet(dish.name))
"""


@pytest.fixture
async def editor(start_editor):
    return await start_editor("extended")


async def command(editor, uri, name, /, **arguments):
    await editor.execute(types.Command("", f"intently.{name}", arguments=[{"uri": uri, **arguments}]))
    await editor.idle(uri)


async def previewed(editor, uri, start):
    position = {"line": start.line, "character": start.character}
    return await editor.request("preview", uri=uri, position=position)


async def preview_at(editor, uri, part):
    return await previewed(editor, uri, editor.range_of(uri, part).start)


def texts(current):
    found = {one.role: "".join(piece.text for piece in one.pieces) for one in current.messages}
    return found["system"], found["user"]


def random_pipeline(chance):
    steps, tags = [], ["query_raw", "arg_n"]
    for number in range(chance.randint(3, 6)):
        read = chance.sample(tags[-4:], chance.randint(1, 2))
        values = [val(f"v{index}", tag) for index, tag in enumerate(read)]
        action = f"Step {number}: " + " and ".join(f"{{{value['name']}}}" for value in values)
        steps.append(step(f"tag_{number}", action, chance.choice(["small", "small", "value"]), *values))
        tags.append(f"tag_{number}")
    chance.shuffle(steps)
    return pipeline(*steps, args=[arg("arg_n", "number")]), [one["tag"] for one in steps]


async def test_a_pipeline_sends_what_its_preview_shows(editor, home, model):
    model.reply, skips = lambda request: "a reply", set()
    for seed in range(12):
        chance = random.Random(seed)
        text, tags = random_pipeline(chance)
        uri = editor.open(home.own(text), language="yaml")
        samples = {tag: chance.choice(TEXTS) if chance.random() < 0.4 else "" for tag in tags}
        for name, sample in {"": chance.choice(TEXTS), "arg_n": "2.50", **samples}.items():
            await command(editor, uri, "setSample", name=name, text=sample)
        steps, expected = (await preview_at(editor, uri, "actions")).steps, []
        for one in steps:
            current = (await previewed(editor, uri, one.range.start)).current
            assert any("will not be" in note for note in current.notes) == bool(one.skip)
            skips.add(one.skip)
            if one.run == "small" and not one.skip:
                system, user = texts(current)
                for tag in tags:
                    user = user.replace(f"‹reply of {tag}›", "a reply")
                expected.append((system, user))
        model.requests.clear()
        await command(editor, uri, "runFile")
        assert [(one.system, one.user) for one in model.requests] == expected, text
        assert (await editor.request("trace")).entries[-1].name == steps[-1].name
        editor.close(uri)
    assert skips == {None, "sample", "unneeded"}


async def test_a_program_sends_what_its_preview_shows(editor, home, model):
    uri = editor.open(home.file("a.ibci", PROGRAM), language="ibci")
    assert "dish.name" in [one.name for one in (await preview_at(editor, uri, "Cook")).samples]
    for seed in range(4):
        chance = random.Random(seed)
        # These two are holes, so they always need a sample.
        samples = {"dish.name": chance.choice(TEXTS), "name": chance.choice(TEXTS)}
        samples |= {name: chance.choice([*TEXTS, "", ""]) for name in ("who", "hint")}
        for name, sample in {**samples, 'menu["a=b"]': chance.choice(TEXTS)}.items():
            await command(editor, uri, "setSample", name=name, text=sample)
        places = ("Cook", 'greet("Ada', "greet(dish")
        expected = [texts((await preview_at(editor, uri, place)).current) for place in places]
        model.requests.clear()
        await command(editor, uri, "runFile")
        assert [(one.system, one.user) for one in model.requests] == expected
    await editor.finish("write the sample into this file", uri, "Cook")
    assert '# intently: sample menu["a=b"] = ' in editor.texts[uri]
    assert texts((await preview_at(editor, uri, "Cook")).current) == expected[0]


async def test_a_sample_replaces_all_that_only_its_step_needed(editor, home, model):
    uri = editor.open(home.in_workspace("# intently: sample tag_b = given\n" + CHAIN), language="yaml")
    found = await preview_at(editor, uri, "Second")
    assert [one.skip for one in found.steps] == ["unneeded", "sample", None]
    assert "will not be sent" in found.current.notes[0] and found.samples[-1].text == "given"
    await command(editor, uri, "preview")
    assert "Third given" in editor.results[0] and "Second" not in editor.results[0]
    await command(editor, uri, "runFile")
    assert [one.user for one in model.requests] == ["Third given"] and editor.results[1] == "THIRD GIVEN"
    assert not editor.questions and not (home.project / "ran.txt").exists()
    await editor.execute(types.Command("", "intently.saveCase", arguments=[]))
    await editor.idle(uri)
    (case,) = (await editor.request("cases")).cases
    assert (await editor.request("test", uri=case.uri)).status == "passed"


async def test_running_up_to_a_step_ignores_its_own_sample(editor, home, model):
    comments = "# intently: sample tag_a = one\n# intently: sample tag_b = two\n# intently: sample = q\n"
    uri = editor.open(home.own(comments + CHAIN), language="yaml")
    await command(editor, uri, "runFile", step="tag_b")
    assert editor.results == ["SECOND ONE Q"] and not (home.project / "ran.txt").exists()


async def test_a_copy_with_holes_has_a_warning(editor, home):
    uri = editor.open(home.own(CHAIN), language="yaml")
    assert "‹reply of tag_b›" in (await preview_at(editor, uri, "Third")).current.copyWarning
    await command(editor, uri, "setSample", name="tag_b", text="given")
    assert (await preview_at(editor, uri, "Third")).current.copyWarning is None


async def test_a_renamed_arg_keeps_its_sample(editor, home):
    uri = editor.open(home.own(CHAIN), language="yaml")
    await command(editor, uri, "setSample", name="arg_topic", text="soup")
    await editor.rename(uri, "arg_topic", "arg_dish")
    (field,) = (await preview_at(editor, uri, "touch")).samples
    assert (field.name, field.text) == ("arg_dish", "soup")
    await editor.finish("write the sample into this file", uri, "demo")
    assert "sample arg_dish = soup" in editor.texts[uri] and "arg_topic" not in editor.texts[uri]


@pytest.mark.parametrize("is_shared", [False, True])
async def test_a_renamed_variable_keeps_its_sample(editor, home, is_shared):
    uri = editor.open(home.file("a.ibci", PROGRAM), language="ibci")
    await command(editor, uri, "setSample", name="dish.name", text="stew")
    if is_shared:
        await editor.finish("write the sample into this file", uri, "Cook")
    await editor.rename(uri, "dish = Dish", "meal")
    assert "$meal.name" in editor.texts[uri]
    assert "Cook stew" in (await preview_at(editor, uri, "Cook")).current.text


async def test_an_imported_variable_shows_its_value_if_it_never_changes(editor, home, model):
    home.file("words.ibci", 'str tone = "dry"\nint size = 3\nstr mood = "a"\nstr own = "b"\n')
    text = (
        "import words\nfrom words import tone as style, own\n"
        "func change():\n    words.mood = input()\nown = input()\n"
        "print(@~ Be $style $words.size $words.mood $own ~)\n"
    )
    uri = editor.open(home.file("a.ibci", text), language="ibci")
    assert texts((await preview_at(editor, uri, "Be $")).current)[1] == "Be dry 3 ‹words.mood› ‹own›"


async def test_an_imported_key_stays_a_hole(editor, home, model):
    home.file("words.ibci", 'str word = "not-for-the-preview"\n')
    text = f'from words import word\nai.set_config("{model.url}", word, "m")\nprint(@~ Say $word ~)\n'
    uri = editor.open(home.file("a.ibci", text), language="ibci")
    assert texts((await preview_at(editor, uri, "Say")).current)[1] == "Say ‹word›"


async def test_a_sample_file_is_watched_while_a_comment_names_it(start_editor, home):
    editor = await start_editor("lsp4ij")
    uri = editor.open(home.own("# intently: sample-file = in/new.txt\n" + CHAIN), language="yaml")
    await until(lambda: ["**/new.txt"] in editor.watched.values())
    await until(lambda: any("not used" in one.message for one in editor.diagnostics[uri].diagnostics))
    event = types.FileEvent(home.file("in/new.txt", "hello").as_uri(), types.FileChangeType.Created)
    editor.client.workspace_did_change_watched_files(types.DidChangeWatchedFilesParams([event]))
    await until(lambda: not any("not used" in one.message for one in editor.diagnostics[uri].diagnostics))
    editor.close(uri)
    await until(lambda: ["**/new.txt"] not in editor.watched.values())
