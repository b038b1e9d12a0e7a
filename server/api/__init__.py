"""The Python API. Users reach these names through `import intently`."""

from ..analysis.errors import ConfigError, IntentlyError, UsageError
from ..exec.checking import Finding
from ..exec.models.budget import Usage
from ..exec.traces.records import Trace
from .errors import ApprovalError, RunError
from .functions import check, preview, run, run_async
from .results import Message, Preview, Result

__all__ = [
    "ApprovalError",
    "ConfigError",
    "Finding",
    "IntentlyError",
    "Message",
    "Preview",
    "Result",
    "RunError",
    "Trace",
    "Usage",
    "UsageError",
    "check",
    "preview",
    "run",
    "run_async",
]
