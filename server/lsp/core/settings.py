"""The editor's settings. A setting with the wrong type counts as not set."""

from dataclasses import dataclass

SECTION = "intently"


@dataclass(frozen=True)
class Settings:
    ignored: frozenset[str] = frozenset()
    hidden_hints: frozenset[str] = frozenset()
    shows_lenses: bool = True
    confirms_replace: bool = False
    keeps_traces: bool = True


def settings_from(given: object) -> Settings:
    if not isinstance(given, dict):
        return Settings()
    ignored, hints = given.get("ignore"), given.get("inlayHints")
    return Settings(
        frozenset(map(str, ignored if isinstance(ignored, list) else ())),
        frozenset(kind for kind in hints if hints[kind] is False) if isinstance(hints, dict) else frozenset(),
        given.get("codeLenses") is not False,
        given.get("confirmReplace") is True,
        given.get("traces") is not False,
    )
