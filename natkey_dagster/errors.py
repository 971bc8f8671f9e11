"""The errors that natkey raises on purpose. Each message names the input and the cause."""


class NatkeyError(Exception):
    """Something that the user can put right; the command line prints it without a traceback."""


class InputError(NatkeyError):
    """A file or value that cannot be read, or is ambiguous."""


class LimitError(InputError):
    """Input past a stated limit. In a dump, that table or revision is set aside."""


class UnconfirmedError(InputError):
    """Input that may be right, but would do much harm if it were not."""

    def __init__(self, question: str) -> None:
        super().__init__(question)
        self.question = question

    def __str__(self) -> str:
        return f"{self.question} Nothing was changed. If that is right, run it again with --yes."


class HomeError(NatkeyError):
    """A home lacks what was asked for, or holds something that contradicts the request."""


class DamageError(HomeError):
    """A stored file is missing, or is not as it was written."""

    def __init__(self, file: str, problem: str) -> None:
        super().__init__(file, problem)
        self.file, self.problem = file, problem

    def __str__(self) -> str:
        return f"{self.file} is {self.problem}. Run `natkey check`."
