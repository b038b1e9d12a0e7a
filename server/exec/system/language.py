"""Finds the user's language, and the catalogue that translates our messages into it."""

import locale
import os
import re
import sys
from functools import partial
from io import BytesIO
from pathlib import Path
from typing import TYPE_CHECKING

from ...analysis.messages import set_translations

if TYPE_CHECKING:
    from gettext import NullTranslations

CATALOGUES = Path(__file__).resolve().parents[2] / "locales"
_VARIABLES = ("LC_ALL", "LC_MESSAGES", "LANG")
_SAME_AS = {"zh": "zh_cn", "zh_sg": "zh_cn", "zh_hans": "zh_cn"}


def system_locale() -> str:
    """Returns a name such as `zh_CN.UTF-8`, or nothing. On Windows, the variables are seldom set."""
    named = next(filter(None, map(os.environ.get, _VARIABLES)), "")
    if named or sys.platform != "win32":
        return named
    import ctypes

    return locale.windows_locale.get(ctypes.windll.kernel32.GetUserDefaultUILanguage(), "")


def _catalogue_for(name: str) -> Path | None:
    language, region, *_ = [*re.split(r"[-_]", re.split(r"[.@]", name.lower())[0]), ""]
    full = f"{language}_{region}" if region else language
    known = {path.stem.lower(): path for path in CATALOGUES.glob("*.po")}
    return known.get(_SAME_AS.get(full, full)) or known.get(language)


def _translations_in(catalogue: Path) -> "NullTranslations":
    from gettext import GNUTranslations

    import polib

    return GNUTranslations(BytesIO(polib.pofile(catalogue, encoding="utf-8").to_binary()))


def use_language(editor_locale: str | None = None) -> None:
    """A language that we have no catalogue for gets English."""
    catalogue = _catalogue_for(os.environ.get("INTENTLY_LANGUAGE") or editor_locale or system_locale())
    set_translations(partial(_translations_in, catalogue) if catalogue else None)
