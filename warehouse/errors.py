"""Errors whose message is written for the user."""


class NameAtlasError(Exception):
    """Something the user can put right. The command line prints the message without a traceback."""


class MissingInputError(NameAtlasError):
    """An input was never obtained. The build leaves out what depends on it alone, unless it is strict."""


class ExcludedInputError(MissingInputError):
    """The settings leave an input out, which even a strict build accepts."""
