"""A preview without holes is the request, byte for byte."""

import asyncio

from hypothesis import given, settings
from hypothesis import strategies as st

from intently.analysis.config.model import Config
from intently.analysis.ibci.prompts.previews import Previewer
from support.programs import analysed
from support.running import run

HEAD = """\
str dish = "汤 🍜"
int top = 5
llm rate(str what) -> int:
__sys__
You review $dish.
__user__
Score "$what" up to $top.
llmend
"""
WORDS = st.sampled_from(
    ["be brief", "$dish", "up to $top", '"quoted $top"', "简短", "a  b", "- item", "100%"]
)
TEXT = st.lists(WORDS, min_size=1, max_size=3).map(" ".join)
CALL = st.one_of(
    st.builds("print(({})@~ {} ~)".format, st.sampled_from(["str", "int", "float", "bool"]), TEXT),
    st.builds("if @~ {} ~:\n    pass".format, TEXT),
    st.builds("print(@~ {}\n  {} ~)".format, TEXT, TEXT),
    st.sampled_from(['rate("rice")', "rate(dish)"]),
)
CHANGE = st.one_of(
    st.builds("{} {}".format, st.sampled_from(["@+", "@+#a", "@+#b", "@-"]), TEXT),
    st.sampled_from(["@-", "@-#a", 'ai.set_global_intent("be kind")', "ai.clear_global_intents()"]),
)
STEP = st.one_of(
    CALL, CHANGE, st.builds("{} {}\n{}".format, st.sampled_from(["@", "@!"]), TEXT, CALL | CHANGE)
)


def test_every_preview_equals_its_request(model):
    model.reply = lambda _: "1"
    compared = []

    @settings(max_examples=20)
    @given(st.lists(STEP, min_size=8, max_size=20))
    def check(steps):
        text = HEAD + "\n".join([*steps, 'rate("tea")']) + "\n"
        previews = Previewer(analysed(text).program.entry, Config()).all()
        model.requests.clear()
        asyncio.run(run(text))
        for preview, request in zip(previews, model.requests, strict=True):
            if not preview.holes:
                shown = {message.role: message.text for message in preview.messages}
                assert (shown["system"], shown["user"]) == (request.system, request.user)
                compared.append(preview)

    check()
    assert len(compared) > 100
