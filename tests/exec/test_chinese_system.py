"""The texts of files, the config, the terminal and the local model's worker arrive in Chinese."""

import os
import pty
import re

import pytest

from intently.analysis.messages import localized, set_translations, tr
from intently.exec.models.local.messages import Failure, decode, encode
from intently.exec.system.language import use_language
from support.home import write
from support.pipelines import echo


def english_in(text):
    return re.findall(r"\b[A-Za-z]+ [a-z]+ [a-z]+\b", re.sub(r"`[^`]*`", "", text))


@pytest.fixture
def chinese(home, monkeypatch):
    monkeypatch.setenv("LANG", "zh_CN.UTF-8")
    use_language()
    yield
    set_translations(None)


def test_the_errors_of_a_config_are_listed_in_chinese(home, chinese):
    write(home.config, "version: 0.0.4\ncluster: 3\n")
    said = home.run("run", home.own(echo()), "a").stderr
    assert "配置文件有错误" in said and "config.yaml:2:" in said and not english_in(said)


def test_the_terminal_asks_for_approval_in_chinese(home, chinese):
    home.in_workspace(echo("cmd", "true {text}"))
    keyboard, terminal = pty.openpty()
    with home.start("demo", "a", stdin=terminal) as process:
        os.write(keyboard, b"n\n")
        said = process.communicate()[1].decode()
    os.close(keyboard)
    os.close(terminal)
    assert "[y/N]" in said and not english_in(said)


def test_a_message_of_the_worker_is_translated_by_its_parent(chinese):
    sent = tr(
        "Cannot read {model}: {error}. Check its files and their permissions.", model="{m}", error=tr("none")
    )
    received = decode(encode(Failure(sent))).message
    assert received == sent and localized(received).startswith("无法读取 {m}：无。")
