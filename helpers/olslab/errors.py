"""Errors that are the user's to fix. The commands print them without a traceback."""

from collections.abc import Sequence


class InputError(ValueError):
    """The input cannot be used; the message says why and what to do."""

    def _render_traceback_(self) -> list[str]:
        """What IPython shows in place of a traceback."""
        return [f"{type(self).__name__}: {self}"]


class DependentColumnsError(InputError):
    """Some columns are a combination of each other, so no single fit is the best."""

    def __init__(self, message: str, columns: Sequence[int] = ()) -> None:
        super().__init__(message)
        self.columns = list(columns)
        """Positions in `X` of the columns that take part."""
