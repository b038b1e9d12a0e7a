"""A model reads the server's answers, so they stay in English."""

import os

from mcp import Client, StdioServerParameters

from support.home import COMMAND
from support.pipelines import echo


async def test_a_failure_is_in_english_on_a_chinese_system(home):
    home.own(echo("cmd", "exit 3"))
    environment = dict(os.environ, LANG="zh_CN.UTF-8")
    async with Client(
        StdioServerParameters(command=COMMAND[0], args=[*COMMAND[1:], "mcp"], env=environment)
    ) as client:
        result = await client.call_tool("demo", {"query": "a"})
    assert result.is_error and "3" in result.content[0].text and result.content[0].text.isascii()
