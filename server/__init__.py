"""A language server and runtime for workflows with a language model inside.

`run`, `run_async`, `check` and `preview` are its Python API. Its modules are private.
"""

__version__ = "0.1.0"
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

# Every command imports this file, so it loads nothing until a name is used, not even `typing`.
TYPE_CHECKING = False
if TYPE_CHECKING:
    from .api import (
        ApprovalError,
        ConfigError,
        Finding,
        IntentlyError,
        Message,
        Preview,
        Result,
        RunError,
        Trace,
        Usage,
        UsageError,
        check,
        preview,
        run,
        run_async,
    )
else:

    def __getattr__(name: str) -> object:
        if name not in __all__:
            raise AttributeError(f"module 'intently' has no attribute {name!r}")
        from . import api

        return getattr(api, name)

    def __dir__() -> list[str]:
        return [*__all__, "__version__"]
