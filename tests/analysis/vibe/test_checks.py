import pytest

from intently.analysis.vibe.codes import VibeCode
from intently.exec.system.settings import STARTERS
from support.marks import HEAD, analysed, check_diagnostics, one_step, source


def steps(*flow_items):
    return source("actions:\n" + "".join(f"  - {{{item}}}\n" for item in flow_items))


def asking(keys):
    return steps(f"tag: tag_a, run: small, action: Hi, {keys}")


def candidate(*lines, **keys):
    return source(one_step(*lines, **keys))


def after_command(*lines, command="git branch", **keys):
    return candidate("data: tag_c", *lines, **keys) + f"  - {{tag: tag_c, run: cmd, action: {command}}}\n"


def command(action, extra=""):
    return candidate(
        "data: query_raw", run="cmd", action=f"|\n      {action}".replace("⏎", "\n      ") + extra
    )


def default(text):
    return f"{HEAD}args:\n  - {{name: arg_a, input: string, default: '{text}'}}\n"


ARG = "args:\n  - {name: arg_a, input: path}\n"

CASES = [
    ("«»", "error missing-key: `version`, `name` and `about`"),
    ("«version»: 0.0.2\nname: demo\n", "error missing-key: `about`"),
    ("«-» a\n", "error wrong-type"),
    (HEAD + "«name»: again\n", "error duplicate-key"),
    (HEAD + "«notfy»: true\n", "warning unknown-key: Did you mean `notify`?"),
    (HEAD + "notify: «yes»\n", "error wrong-type: `true` or `false`"),
    (HEAD + "---\n«a»: 1\n", "error yaml-syntax: second YAML document"),
    (HEAD + "api:\n  «outpt»: dialog\n", "error unknown-key: Did you mean `output`?"),
    (HEAD + "api:\n  output: «dialogue»\n", "error bad-value: Did you mean `dialog`?"),
    (HEAD + "api:\n  args: {«arg_x»: query_raw}\n", "error unknown-arg"),
    (HEAD + ARG + "api:\n  args: {arg_a: «query_file»}\n", "error bad-value: Did you mean"),
    (HEAD + "api:\n  input: «query_raw»\n", "warning unused-input"),
    (HEAD.replace("0.0.2", "«0.2»"), "error bad-value: `0.0.2`"),
    (HEAD.replace("demo", "«clean»"), "error bad-name: reserved"),
    (HEAD.replace("demo", "«' '»"), "error bad-value: blank"),
    (HEAD + "args: [{name: «dry-run», input: bool}]", "error bad-name: `dry_run`"),
    (HEAD + "args: [{name: «query_x», input: bool}]", "error bad-name: reserved"),
    (HEAD + "args: [{name: 目标语言, input: bool, short: «ab»}]", "error bad-value: one ASCII letter"),
    (
        HEAD + "args: [{name: a, input: bool, short: a}, {name: b, input: bool, short: «a»}]",
        "error flag-clash",
    ),
    (HEAD + ARG + "actions: [{tag: «arg_a», run: value, action: x}]", "error duplicate-name"),
    (steps("tag: «''», run: value, action: x"), "error bad-name: empty"),
    (steps("tag: a, run: «smal», action: x"), "error bad-value: Did you mean `small`?"),
    (steps("tag: a, run: value, action: «{x}»"), "error wrong-type: in quotes"),
    (steps("tag: a, run: value, action: x, reg: '«(?=a)»'"), "error bad-regex: look-around"),
    (steps("tag: a, run: value, action: x, off: {data: «nope», when: 'is:empty'}"), "error unknown-tag"),
    (steps("tag: a, run: small, action: 'Say «{name}»'"), "warning literal-placeholder: {{name}}"),
    (steps('tag: a, run: small, action: \'{"a": {"b": 1«}}»\''), "warning collapsed-braces"),
    (steps("tag: a, run: cmd, action: date, reg: '^\\w+«$»'"), "warning final-newline"),
    (
        steps("tag: a, run: value, action: x", "tag: «b», run: value, action: y"),
        "warning unread-step: runs before `a`",
    ),
    (
        steps(
            "tag: a, run: value, action: '{x}', val: [{name: x, data: «b»}]",
            "tag: b, run: value, action: '{x}', val: [{name: x, mods: 'default:{«a»}'}]",
        ),
        "error cycle: a → b → a",
        "error cycle: b → a → b",
    ),
    (candidate("data: «tag_a»"), "error cycle: its own result"),
    (candidate("data: «query_rw»"), "warning literal-data: Did you mean `query_raw`?"),
    (candidate("data: '«{system_os}»'"), "warning literal-data: Write just `system_os`"),
    (candidate("mods: 'trim | «uppr»'"), "error unknown-operator: Did you mean `upper`?"),
    (candidate("mods: >-", "  trim |", "  «take 3»"), "error unknown-operator: take:4"),
    (candidate("when: 'matches:^(yes|«no)$»'"), "error unknown-operator: matches:{^(yes|no)$}"),
    (candidate("when: '«trim»|is:empty'"), "error not-a-guard"),
    (candidate("mods: 'take:«many»'"), "error bad-argument: whole number"),
    (candidate("mods: '«take»'"), "error bad-argument"),
    (candidate("mods: 'replace:«a:b:c»'"), "error bad-argument: 2 parts"),
    (candidate("when: 'is:«emty»:not'"), "error bad-argument: Did you mean `empty`?"),
    (candidate("when: 'compare:gt:«ten»'"), "error bad-argument: a number"),
    (candidate("mods: 'grep:«a(»'"), "error bad-regex: unclosed group"),
    (candidate("mods: 'grep:x«{2}»'"), "warning unbraced-regex: `{{2}}`"),
    (candidate("mods: 'grep:«\\p{L}»'"), "warning unbraced-regex"),
    (candidate("mods: 'replace:«\\n»:,'"), "warning literal-escape"),
    (candidate("mods: 'upper:«first»'"), "warning ignored-argument"),
    (candidate("mods: 'filter:«a:not»'"), "warning ignored-argument: filter:not:a"),
    (candidate("mods: '«filter:a»'"), "hint filter-drops"),
    (candidate("fail: '«is:empty»'"), "warning inverted-fail"),
    (after_command("fail: '«is:empty»'", command="printf a"), "warning inverted-fail"),
    (asking("reply: «boolean»"), "error bad-reply: `bool`"),
    (asking("reply: «[]»"), "error bad-reply: empty list"),
    (asking("reply: [a, «{b: c}», «a»]"), "error bad-reply: a word", "warning bad-reply: twice"),
    (asking("reply: {«name»: string}"), "error bad-reply: under `properties`"),
    (asking("reply: {type: array, items: {«minimun»: 1}}"), "error bad-reply: Did you mean `minimum`?"),
    (asking("reply: {type: «list»}"), "error bad-reply: one of object"),
    (asking("reply: {properties: {a: «string»}}"), "error bad-reply: {type: string}"),
    (asking("reply: {required: «a»}"), "error bad-reply: `required`"),
    (asking("reply: {pattern: «'('»}"), "error bad-reply: regular expression"),
    (asking("reply: {$ref: «'http://127.0.0.1:1/a'»}"), "error bad-reply: another part of this schema"),
    (asking("reply: {$ref: «'#'»}"), "error bad-reply: another part of this schema"),
    (asking("reply: bool, reg: '«^(yes|no)$»'"), "error bad-reply: matches none"),
    (asking("«attempts»: 2"), "warning idle-attempts"),
    (asking("reg: a, attempts: «0»"), "error bad-value"),
    (asking("system: 'Be «{tone}»', val: [{name: tones, data: a}]"), "error unknown-placeholder: `tones`"),
    (steps("tag: tag_a, run: cmd, action: ls, «reply»: bool"), "warning unknown-key: Only a model step"),
    (candidate("when: 'contains:a|«contains»:b'"), "warning chained-guard"),
    (candidate("mods: split", "fail: '«contains:a»'"), "warning guard-on-list"),
    (candidate("mods: 'split|«split»'"), "warning needs-text"),
    (candidate("mods: split", "«each»: true"), "warning each-on-list: `each: items`"),
    (candidate("each: {«split»: '', merge: ','}"), "error bad-value: empty"),
    (candidate("each: true") + "      - {name: y, «each»: true}\n", "warning each-product: `zip: true`"),
    (candidate("each: items") + "    «zip»: true\n", "warning idle-zip"),
    (asking("«on_error»: skip"), "warning idle-skip"),
    (asking("save: «out/»"), "error bad-save-path: no file name"),
    (asking("on_error: «skp»"), "error bad-value: Did you mean `skip`?"),
    (candidate("each: «item»"), "error wrong-type: `items`"),
    (candidate("mods: '«format:json»'"), "info format-wraps"),
    (candidate("mods: 'fetch|«ast:py»'"), "warning ast-on-path"),
    (candidate("data: system_os", "mods: 'default:{«x»}'"), "warning unknown-tag: Write `{system_os}`"),
    (candidate("data: «query_raw»", "mods: 'default:a'"), "warning blank-query: `default`"),
    (
        candidate("data: «query_raw»") + "      - {name: «x», data: b}\n",
        "warning blank-query",
        "warning unreachable-candidate",
    ),
    (
        candidate("data: «query_image»", "when: 'is:empty:not'")
        + "      - {name: x, data: query_raw, when: ''}\n",
        "warning image-query",
    ),
    (candidate("data: a") + "      - {name: «y», data: b}\n", "hint unused-candidate"),
    (
        candidate("data: a", action="|\n      {x} {{x}}\n      «{xx}»"),
        "error unknown-placeholder: Did you mean `x`?",
    ),
    (candidate("data: query_raw", action="'«{query_raw}»'"), "error unknown-placeholder: is `{x}`"),
    (after_command("when: '«equals:main»'"), "warning final-newline"),
    (after_command("mods: '«compare:gt:1»'"), "warning final-newline: `trim`"),
    (after_command(run="cmd", action="cd «{x}» && ls"), "warning final-newline: path"),
    (command("echo {x} $«{HOME}»"), "error unknown-placeholder: `$HOME`"),
    (command("cat <<'END'⏎«{x}»⏎END"), "error unsafe-placeholder: here-document"),
    (command("sh <<END⏎echo «{x}»⏎END"), "error unsafe-placeholder: second shell"),
    (command("bash -lc 'echo «{x}»'"), "error unsafe-placeholder: second shell"),
    *(
        (command(script), "error unsafe-placeholder: second shell")
        for script in (
            "sh -ce 'echo «{x}»'",
            "sh -c -- 'echo «{x}»'",
            "bash -c -o pipefail 'echo «{x}»'",
            "\"$SHELL\" -c 'echo «{x}»'",
            "env A=1 sh <<END⏎echo «{x}»⏎END",
            "sh -s one <<END⏎echo «{x}»⏎END",
            'bash <<< "echo «{x}»"',
        )
    ),
    (command("trap 'rm «{x}»' EXIT"), "error unsafe-placeholder: value={x}; trap"),
    (command('alias a="echo «{x}»"'), "error unsafe-placeholder: later"),
    (
        HEAD + "«api»: {output: replace}\n" + one_step("data: query_raw"),
        "warning missing-input: `input: query_raw`",
    ),
    (candidate("data: a", "mods: trim", action="Fix «{{x}}»"), "warning literal-placeholder: write `{x}`"),
    (candidate("data: a", action="Fix «{ x }»"), "warning literal-placeholder: write `{x}`"),
    (default("{«system_dir_hom»}"), "warning literal-data: Did you mean `system_dir_home`?"),
    (default("{«system_dir_home»}/notes"), "warning literal-data: only as the whole default"),
    (default("«query_raw»"), "warning literal-data: only a system tag or an earlier arg"),
    (candidate("when: 'is:«not:empty»'"), "error bad-argument: write `is:empty:not`"),
    (candidate("when: 'contains:«not:a»'"), "warning ignored-argument: write `contains:a:not`"),
    (candidate() + "    «when»: is:empty\n", "warning unknown-key: It belongs under `val` or `off`."),
    (HEAD + "«output»: dialog\n", "warning unknown-key: It belongs under `api`."),
    (HEAD.replace(": 0", ":«\xa0»0"), "error yaml-syntax: U+00A0"),
    (HEAD.replace(": demo", ":«\u3000»demo"), "error yaml-syntax: U+3000"),
    (f"«```yaml»\n{HEAD}«```»\n", "error yaml-syntax: code fence", "error yaml-syntax: code fence"),
    (command("eval echo «{x}»"), "error unsafe-placeholder: second shell"),
    (command("echo ${a:-«{x}»}"), "error unsafe-placeholder: value={x}"),
    (
        command("echo $«{x}» \\«{x}»"),
        "error unsafe-placeholder: variable",
        "error unsafe-placeholder: backslash",
    ),
    (command("sh -c «{x}»"), "warning shell-runs-value"),
    (HEAD.replace("0.0.2", "«0.0.1»"), "error old-format: Write `0.0.2`"),
    (HEAD + "api: {input: '«query|file_path»'}", "error old-format: `query_file_path`"),
    (steps("tag: a, run: «llm_small», action: x"), "error old-format: `small`"),
    (steps("tag: a, run: cmd, action: x, «confirm»: true"), "warning old-format: `ask`"),
    (steps("tag: a, run: value, «action»: [{when: a, then: b}]"), "error old-format: candidates"),
    (candidate("data: «query»"), "error old-format: `query_raw`"),
    (candidate("mods: «load»"), "error old-format: `fetch`"),
    (
        steps("tag: a, run: value, action: '«{query|trim}»'").replace("0.0.2", "«0.0.1»"),
        "error old-format",
        "error old-format: `data: query_raw` and `mods: 'trim'`",
    ),
]

CLEAN = [
    after_command("fail: 'is:empty'", command="printf a", run="value"),
    candidate("data: query_raw", "mods: 'split|grep:TODO|join'", "fail: 'is:empty'", run="value"),
    asking("reply: {type: [string, null]}, attempts: 2, temperature: 0"),
    asking("system: 'Be {tone}', val: [{name: tone, data: a}]"),
    candidate("when: 'contains:{not:a}'"),
    default("{system_dir_home}"),
    default("Dear {name}"),
    candidate("data: a", action="Keep {{x}} in {x}"),
    HEAD + "api: {output: replace}\n" + one_step("data: query_clipboard"),
    HEAD + "api: {output: replace}\n" + one_step("data: query_prompt"),
    command("sh -c cat sh <<END⏎{x}⏎END"),
    command("sh script.sh -c {x} <<END⏎{x}⏎END"),
    command("grep sh <<< {x}; sh -c 'cat \"$1\"' sh {x} <<< {x}"),
    command("value={x}; trap 'rm \"$value\"' EXIT"),
    HEAD + "args:\napi: ~\nactions: []",
    HEAD.replace("demo", "query_tool").replace("A test", "''"),
    steps("tag: a, run: cmd, action: 'echo ${HOME} | awk ''{print}'''"),
    steps('tag: a, run: small, action: \'{{word}} {{"a": {{"b": 1}}}}\''),
    candidate("data: plain words", "mods: 'grep:x{{2}}|join:{ | }|replace:a:{{system_os}}'", "each: false"),
    candidate("mods: 'take:{system_cpu_cores}|grep:{a|b}'"),
    candidate("mods: 'split|join'", "each: true"),
    after_command("mods: 'trim'", "fail: 'equals:main'", run="cmd", action="cd {x}"),
    after_command("when: 'equals:main'", command="printf main"),
    command("sh -c 'echo \"$1\"' sh {x} # {x}"),
    command("sh -c {x}", "\n    ask: true"),
    *(path.read_text() for path in sorted(STARTERS.glob("*.yaml"))),
]


@pytest.mark.parametrize("case", CASES, ids=[case[1].partition(":")[0] for case in CASES])
def test_a_mistake_is_marked(case):
    check_diagnostics(*case)


@pytest.mark.parametrize("text", CLEAN, ids=range(len(CLEAN)))
def test_valid_pipelines_get_no_diagnostic(text):
    check_diagnostics(text)


def test_every_code_has_a_case():
    covered = {expected.split()[1].rstrip(":") for case in CASES for expected in case[1:]}
    assert {code.id for code in VibeCode} - covered == {"not-portable"}


def test_a_long_chain_of_steps_needs_no_recursion():
    links = [
        f"tag: t{n + 1}, run: value, action: '{{x}}', val: [{{name: x, data: t{n}}}]" for n in range(1500)
    ]
    text = steps("tag: t0, run: value, action: seed", *links)
    assert analysed(text).diagnostics == []
    assert "seed" in analysed(text).hover(text.index("t1500")).markdown


def test_a_step_is_never_told_to_read_itself():
    text = candidate("data: a", "mods: 'default:{tag_x}'") + "    off: {data: tag_b, when: 'is:empty'}\n"
    assert [found.message for found in analysed(text).diagnostics] == [
        "No arg, step or tag is named `tag_x`, so this is just the word.",
        "No arg, step or tag is named `tag_b`.",
    ]
