"""The errors that natkey raises on purpose. Each message names the input and the cause."""


class NatkeyError(Exception):
    """Something that the user can put right; the command line prints it without a traceback."""


class InputError(NatkeyError):
    """A file or value that cannot be read, or is ambiguous."""


class LimitError(InputError):
    """Input past a stated limit. In a dump, that table or revision is set aside."""


class HomeError(NatkeyError):
    """A home lacks what was asked for, or holds something that contradicts the request."""
