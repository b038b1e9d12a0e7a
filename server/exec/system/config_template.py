"""The config that a new user starts from."""

from pathlib import Path

from ...analysis.config.model import DEFAULT_SYSTEM
from ...analysis.config_file.shape import VERSION
from .files import write_file
from .settings import actions_folder

TEMPLATE = f"""\
# `intently doctor` tries what you write here.
version: {VERSION}

action:
  # The system message of every request.
  system: >-
    {DEFAULT_SYSTEM}
  # The total number of attempts on one node after network errors or 5xx.
  retries: 2

# The models. While there are none, a run picks a running Ollama, a model of VS Code, or the built-in model.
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
#
#  - provider: vscode       # the editor's models, such as Copilot's, for runs in VS Code
#    model: gpt-5-mini

# More sets of pipelines. Run one with `intently GROUP NAME`.
groups:
#  - name: team
#    about: The team's pipelines
#    git: https://example.com/team/pipelines.git
#    ref: main
#    path: pipelines        # without `git`, a local folder
"""


def create_config(path: Path) -> None:
    """Writes the template, and creates the folder for the user's pipelines."""
    path.parent.mkdir(parents=True, exist_ok=True)
    write_file(path, TEMPLATE)
    # The user may write API keys into this file.
    path.chmod(0o600)
    actions_folder().mkdir(parents=True, exist_ok=True)
