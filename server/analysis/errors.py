"""The exceptions that reach users as a message, never as a traceback."""

from typing import NamedTuple


class Explanation(NamedTuple):
    """The parts of an error's message, so that an editor can show the cause before the place."""

    cause: str
    places: tuple[str, ...] = ()
    """Where it happened, the outermost place first, such as a step and then an item."""
    details: str = ""
    blames_config: bool = False
    """A change to the config or to one of its nodes may correct it."""
    source_lines: tuple[tuple[str, str, int], ...] = ()
    """The lines of a program that the message names: the text that names each, its file and its number."""

    def within(self, *places: str) -> "Explanation":
        return self._replace(places=(*places, *self.places))


class IntentlyError(Exception):
    """A failure whose message names the cause and what to do."""

    blames_config = False

    @property
    def explanation(self) -> Explanation:
        return Explanation(str(self), blames_config=self.blames_config)


class LocatedError(IntentlyError):
    """Its message starts with the place, as is usual on a command line."""

    def __init__(self, message: str, explanation: Explanation | None = None) -> None:
        super().__init__(message)
        self._explanation = explanation or Explanation(message)

    @property
    def explanation(self) -> Explanation:
        return self._explanation


class ConfigError(IntentlyError):
    """The config file cannot be used."""

    blames_config = True


class UsageError(IntentlyError):
    """The command line, or what an editor supplied, does not fit the target."""


class Declined(IntentlyError):
    """The user said no or gave no input. The run ends with no result, and this is not an error."""
