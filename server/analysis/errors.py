"""The exceptions that reach users as a message, never as a traceback."""


class IntentlyError(Exception):
    """A failure whose message names the cause and what to do."""


class UsageError(IntentlyError):
    """The command line, or what an editor supplied, does not fit the target."""


class Declined(IntentlyError):
    """The user said no or gave no input. The run ends with no result, and this is not an error."""
