"""The keys of `config.yaml`."""

from ..config.model import ROLES
from ..config.providers import PROVIDERS
from ..messages import tr
from ..yaml.shapes import Field, Flag, JsonObject, ListOf, MapOf, Number, Record, Text, as_list

VERSION = "0.0.4"
KNOWN_VERSIONS = ("0.0.3", VERSION)

_NODE_TEMPLATE = f"provider: ${{1|{','.join(PROVIDERS)}|}}\nmodel: $2\nrole: ${{3|{','.join(ROLES)}|}}"
_GROUP_TEMPLATE = "name: $1\nabout: $2\npath: $3"
_NOT_BLANK = Text(needs_content=True)

_AMOUNT = Number(False, 0)

PRICE = Record(
    tr("price"),
    (
        Field(
            "input", _AMOUNT, tr("The price of a million tokens of prompts."), "input: 0.3", is_required=True
        ),
        Field(
            "output",
            _AMOUNT,
            tr("The price of a million tokens of replies."),
            "output: 1.2",
            is_required=True,
        ),
    ),
)

NODE = Record(
    tr("node"),
    (
        Field(
            "provider",
            Text(
                {name: provider.about for name, provider in PROVIDERS.items()},
                is_open=True,
                needs_content=True,
            ),
            tr("Which kind of server this is."),
            "provider: ollama",
            is_required=True,
        ),
        Field(
            "model",
            _NOT_BLANK,
            tr("The model's name at that provider. `${NAME}` reads a variable."),
            "model: qwen2.5:3b",
            is_required=True,
        ),
        Field(
            "host",
            Text(),
            tr("The server's URL. The default is the provider's usual URL. `${NAME}` reads a variable."),
            "host: http://gpu-box:11434",
        ),
        Field(
            "role",
            Text({role: tr("Serves the steps with `run: {role}`.", role=role) for role in ROLES}),
            tr("Which steps the node serves. A role with no node is served by all nodes."),
            "role: small",
        ),
        Field(
            "api_key",
            Text(),
            tr("The key, or `${NAME}` to read it from the environment."),
            "api_key: ${DEEPSEEK_API_KEY}",
        ),
        Field(
            "parallel",
            Number(minimum=1),
            tr("How many requests the node gets at a time; 1 if not given."),
            "parallel: 4",
        ),
        Field(
            "timeout_secs",
            Number(minimum=0),
            tr("How long to wait for the model; 300 if not given."),
            "timeout_secs: 120",
        ),
        Field(
            "temperature", Number(False, 0, 2), tr("0 always takes the likeliest word."), "temperature: 0.2"
        ),
        Field("seed", Number(), tr("Makes sampling repeatable, where the provider supports it."), "seed: 7"),
        Field(
            "num_ctx",
            Number(minimum=1),
            tr("The context window in tokens. A longer prompt is an error."),
            "num_ctx: 8192",
        ),
        Field(
            "num_predict",
            Number(minimum=1),
            tr("The maximum number of tokens in a reply. A reply that reaches it is an error."),
            "num_predict: 2048",
        ),
        Field(
            "think",
            Flag(),
            tr("Switches a reasoning model's thinking on or off. If not given, the server decides."),
            "think: false",
        ),
        Field(
            "vision",
            Flag(),
            tr(
                "Whether the model reads images. If not given, Ollama is asked, and other servers get the "
                "image."
            ),
            "vision: false",
        ),
        Field(
            "constrain",
            Flag(),
            tr(
                "With `false`, the schema of a typed reply is not sent for the server to enforce. "
                "It is still checked."
            ),
            "constrain: false",
        ),
        Field(
            "rate_limit_secs",
            Number(minimum=0),
            tr(
                "How long to keep trying while the server's rate limit lets no request pass; 120 if not "
                "given."
            ),
            "rate_limit_secs: 600",
        ),
        Field(
            "price",
            PRICE,
            tr("What the model costs, in one currency for all nodes. The plan and `--max-cost` use it."),
            "price: {input: 0.3, output: 1.2}",
            snippet=" {input: $1, output: $2}",
        ),
        Field(
            "headers",
            MapOf(Text()),
            tr("More HTTP headers for every request. `${NAME}` reads a variable."),
            "headers:\n  X-Team: ${TEAM_ID}",
            snippet="\n  $0",
        ),
        Field(
            "extra_body",
            JsonObject(),
            tr(
                "More fields for the body of every request. They win over ours, and `null` removes one of "
                "ours."
            ),
            "extra_body:\n  top_p: 0.9",
            snippet="\n  $0",
        ),
        Field(
            "project",
            Text(),
            tr("For `yandex`, the id of the folder in Yandex Cloud."),
            "project: b1g0example",
        ),
        Field(
            "scope",
            Text(
                {
                    "GIGACHAT_API_PERS": tr("For a person. This is the default."),
                    "GIGACHAT_API_B2B": tr("For a company that pays in advance."),
                    "GIGACHAT_API_CORP": tr("For a company that pays as it goes."),
                },
                is_open=True,
            ),
            tr("For `gigachat`, the kind of account."),
            "scope: GIGACHAT_API_CORP",
        ),
        Field(
            "auth_url",
            Text(),
            tr("For `gigachat`, the URL that gives access tokens. The default is Sber's."),
            "auth_url: https://auth.example.com/oauth",
        ),
    ),
    templates={tr("new node"): _NODE_TEMPLATE},
)

GROUP = Record(
    tr("group"),
    (
        Field(
            "name",
            Text(),
            tr("The word before a pipeline's name: `intently NAME PIPELINE`."),
            "name: team",
            is_required=True,
        ),
        Field(
            "about",
            _NOT_BLANK,
            tr("A one-line description, shown in lists."),
            "about: The team's pipelines",
            is_required=True,
        ),
        Field(
            "path",
            _NOT_BLANK,
            tr("A local folder; with `git`, a folder inside the clone."),
            "path: ~/work/pipelines",
        ),
        Field(
            "git",
            _NOT_BLANK,
            tr("A repository. It is cloned at the first run of the group."),
            "git: https://example.com/team/pipelines.git",
        ),
        Field("ref", _NOT_BLANK, tr("The branch, tag or commit to clone."), "ref: main"),
    ),
    templates={tr("new group"): _GROUP_TEMPLATE},
)

ACTION = Record(
    tr("`action` block"),
    (
        Field(
            "system",
            Text(),
            tr("The system message of every request."),
            "system: Reply with the result only.",
        ),
        Field(
            "retries",
            Number(minimum=0),
            tr("The total number of attempts on one node after network errors or 5xx; 2 if not given."),
            "retries: 3",
        ),
    ),
)

CONFIG = Record(
    tr("config"),
    (
        Field(
            "version",
            Text({VERSION: tr("The current format.")}, is_open=True),
            tr("The file's format. 0.0.3 is read too."),
            f"version: {VERSION}",
            snippet=f" {VERSION}",
        ),
        Field(
            "action", ACTION, tr("Settings for every model step."), "action:\n  retries: 3", snippet="\n  $0"
        ),
        Field(
            "cluster",
            ListOf(NODE),
            tr(
                "The models. Without any, a run picks a running Ollama, a model of VS Code, "
                "or the built-in model."
            ),
            "cluster:\n  - provider: ollama\n    model: qwen2.5:3b",
            snippet=as_list(_NODE_TEMPLATE),
        ),
        Field(
            "groups",
            ListOf(GROUP),
            tr("Further folders or repositories of pipelines, each under a name."),
            "groups:\n  - name: team\n    about: The team's pipelines\n    path: ~/work/pipelines",
            snippet=as_list(_GROUP_TEMPLATE),
        ),
    ),
)
