"""`intently init`."""

from ..analysis.config.model import DEFAULT_SYSTEM
from ..analysis.config_file.shape import VERSION
from ..analysis.errors import IntentlyError
from ..exec.system.files import write_file
from ..exec.system.paths import exists
from ..exec.system.settings import actions_folder, config_path
from . import streams
from .commands import CommandParser
from .output import Output

TEMPLATE = f"""\
# `intently doctor` tries what you write here.
version: {VERSION}

action:
  # The system message of every request.
  system: >-
    {DEFAULT_SYSTEM}
  # The total number of attempts on one node after network errors or 5xx.
  retries: 2

# The models. While there are none, a run picks a running Ollama, or else the embedded model.
# Only `provider` and `model` are required. A step's `run` picks the nodes of that `role`.
cluster:
#  - provider: ollama
#    model: qwen2.5:3b
#    host: http://127.0.0.1:11434
#    role: small            # tiny, small, medium, large or vision
#    parallel: 2            # requests at a time
#    num_ctx: 8192          # a longer prompt is an error, never cut
#    num_predict: 2048
#    temperature: 0.2
#    timeout_secs: 300
#
#  - provider: deepseek     # or anthropic, gemini, qwen and more; openai for any compatible server
#    model: deepseek-chat
#    api_key: ${{DEEPSEEK_API_KEY}}
#    role: large

# More sets of pipelines. Run one with `intently GROUP NAME`.
groups:
#  - name: team
#    about: The team's pipelines
#    git: https://example.com/team/pipelines.git
#    ref: main
#    path: pipelines        # without `git`, a local folder
"""


def command_line() -> CommandParser:
    return CommandParser("init", epilog="VIBE_CONFIG names another file. An existing file is never changed.")


def main(words: list[str], output: Output) -> int:
    command_line().parse_args(words)
    path = config_path()
    if exists(path):
        raise IntentlyError(f"{path} exists, and was not changed. `intently doctor` tests it.")
    path.parent.mkdir(parents=True, exist_ok=True)
    write_file(path, TEMPLATE)
    # The user may write API keys into this file.
    path.chmod(0o600)
    actions_folder().mkdir(parents=True, exist_ok=True)
    streams.write(f"Wrote {path}\nYour pipelines go in {actions_folder()}")
    return 0
