"""The analysis of `config.yaml`, for editors and for `intently check`."""

from ..features import LanguageFeatures
from ..interface import Completion, Hover
from ..yaml.cursor import complete_from_shape, cursor_at, hover_from_shape, locate, starts_a_value
from ..yaml.features import YamlFeatures
from ..yaml.layout import Layout
from ..yaml.parser import Document
from .checks import check_config
from .shape import CONFIG


class ConfigAnalysis:
    title = None

    def __init__(self, document: Document) -> None:
        self._document = document
        self.diagnostics = check_config(document)

    @property
    def features(self) -> LanguageFeatures:
        return YamlFeatures(Layout(self._document))

    def depends_on(self, key: str) -> bool:
        return False

    def opens_completion(self, offset: int) -> bool:
        return starts_a_value(self._document.text, offset)

    def complete(self, offset: int) -> list[Completion]:
        cursor = cursor_at(self._document.text, offset, CONFIG)
        return complete_from_shape(cursor) if cursor else []

    def hover(self, offset: int) -> Hover | None:
        place = locate(self._document.root, CONFIG, offset)
        return hover_from_shape(place) if place else None

    def signature(self, offset: int) -> None:
        """A config has no function calls, so it has no signature help."""
