import pytest

from intently.analysis.config.model import Config, Node
from intently.analysis.config_file.reader import read_config
from intently.analysis.yaml.parser import parse
from support.marks import analysed, check_diagnostics, completions, hover

HEAD = "version: 0.0.3\n"


def node(keys):
    return f"{HEAD}cluster:\n  - {{provider: ollama, model: m, {keys}}}\n"


def group(keys):
    return f"{HEAD}groups:\n  - {{{keys}}}\n"


@pytest.mark.parametrize(
    ("marked", "expected"),
    [
        ("version: «0.0.2»\n", "error bad-value: `0.0.4`"),
        ("«cluster»: []\n", "warning missing-key"),
        (HEAD + "cluster: [{«provider»: ollama}]", "error missing-key: `model`"),
        (
            HEAD + "cluster: [{provider: «olama», model: m}]",
            "warning unknown-provider: Did you mean `ollama`?",
        ),
        (HEAD + "cluster: [{provider: «kimi», model: m}]", "warning missing-api-key: ${KIMI_API_KEY}"),
        (node("host: «localhost»"), "error bad-value: http://"),
        (node("temperature: «2.5»"), "error bad-value: from 0 to 2"),
        (node("parallel: «0»"), "error bad-value: from 1"),
        (node("num_ctx: «'8k'»"), "error wrong-type"),
        (node("role: «smal»"), "error bad-value: Did you mean `small`?"),
        (node("api_key: «$MY_KEY»"), "warning missing-api-key: `${NAME}`"),
        (node("«paralel»: 2"), "warning unknown-key: `parallel`"),
        (group("name: «Team», about: a, path: p"), "error bad-group: lower-case"),
        (group("name: «help», about: a, path: p"), "error bad-group: reserved"),
        (group("«name»: a, about: a"), "error bad-group: `path` or `git`"),
        (group("name: a, about: a, path: p, «ref»: main"), "error bad-group: needs `git`"),
        (group("name: a, about: a, git: g, path: «a/../..»"), "error bad-group: `..`"),
    ],
)
def test_a_mistake_is_marked(marked, expected):
    check_diagnostics(marked, expected, location="config")


def test_only_provider_and_model_are_required():
    check_diagnostics("# nothing yet\n", location="config")
    assert read_config(parse(node("")).root) == Config(nodes=(Node("ollama", "m"),))


def test_every_key_is_read():
    keys = (
        "host: 'http://h', role: tiny, api_key: k, timeout_secs: 9, temperature: 0, seed: 0, num_ctx: 8, "
        "num_predict: 7, parallel: 3"
    )
    config = read_config(parse(node(keys) + "action: {system: '', retries: 0}").root)
    assert config == Config("", 1, (Node("ollama", "m", "http://h", "tiny", "k", 9, 0, 0, 8, 7, 3),))


def test_completion_and_hover():
    assert "deepseek" in completions(HEAD + "cluster:\n  - provider: <CURSOR>", "config")
    assert "num_ctx" in completions(HEAD + "cluster:\n  - provider: ollama\n    <CURSOR>", "config")
    assert "${NAME}" in hover(node("api_<CURSOR>key: sk-1"), "config")
    assert hover(node("api_key: sk<CURSOR>-1"), "config") is None


@pytest.mark.parametrize("slip", ["api_key:sk-secret", "api_key=sk-secret", "api_key sk-secret"])
def test_an_api_key_with_no_space_after_the_colon_is_not_quoted(slip):
    (found,) = analysed(node(slip), "config").diagnostics
    assert (
        found.message == "Write `api_key: ` with a colon and a space. As it is, the value is part of the key."
    )
