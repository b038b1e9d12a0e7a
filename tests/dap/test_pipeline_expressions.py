"""Expressions in a stopped pipeline."""

import pytest

from support.debug_client import Refused
from support.pipelines import pipeline, step, val


def test_a_tag_that_has_no_value_yet_is_not_taken_for_text(client, home):
    steps = (
        step("tag_a", "{x}", "value", val("x", "query_raw")),
        step("tag_b", "{y}", "value", val("y", "tag_a")),
    )
    client.launch(home.file("demo.yaml", pipeline(*steps)), query="hi", stopOnEntry=True)
    with pytest.raises(Refused, match="has not computed `tag_a` yet"):
        client.evaluate("x|replace:i:{tag_a}")
    client.go("next")
    assert client.evaluate("y|replace:i:{tag_a}") == '"hhi"'
