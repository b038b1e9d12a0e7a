"""The debugger follows the language that `initialize` names."""

import pytest

from support.debug_client import DebugClient, Refused


def test_our_words_are_translated_and_the_programs_are_not(home):
    with DebugClient(locale="zh-cn") as client:
        first = client.capabilities["exceptionBreakpointFilters"][0]
        assert (first["filter"], first["label"]) == ("modelCall", "模型调用")
        with pytest.raises(Refused, match="启动配置"):
            client.request("launch")
        stop = client.launch(home.file("a.ibci", "print(@~ hi ~)\n"), ["modelCall"])
        assert (stop["reason"], stop["description"]) == ("exception", "已在模型调用前暂停")
        assert client.evaluate("reply = Failures") == "已设置回复。"
        assert client.go() is None and client.output() == "Failures\n"
