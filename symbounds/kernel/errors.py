"""The library's errors. They live here because the kernel imports nothing from outside itself."""


class SymboundsError(Exception):
    """The base of every error that symbounds raises.

    >>> issubclass(InputError, SymboundsError)
    True
    """


class InputError(SymboundsError, ValueError):
    """Input that can't be read, or lies outside what is allowed. The message names the cause.

    >>> issubclass(InputError, ValueError)
    True
    """


class LimitError(InputError):
    """Input beyond one of the stated limits on size.

    >>> issubclass(LimitError, InputError)
    True
    """


class ProofError(SymboundsError):
    """A step of a proof, or a counterexample, that doesn't check.

    >>> issubclass(ProofError, InputError)
    False
    """


class UndefinedError(InputError):
    """A term certainly has no real value at a point. ``term`` is the part at fault, where that is known."""

    def __init__(self, message: str, term: object = None) -> None:
        super().__init__(message)
        self.term = term


class UndecidedError(SymboundsError):
    """The working precision doesn't settle a sign, a floor or a domain; more of it might."""
