"""What the `olslab` and `olslab-teach` commands share."""

from typing import Any

import click

from olslab.errors import InputError


class _Refusal(click.ClickException):
    exit_code = 2


class Commands(click.Group):
    """A group whose commands report bad input and file trouble in a line, and exit with 2."""

    def invoke(self, context: click.Context) -> Any:
        try:
            return super().invoke(context)
        except InputError as error:
            raise _Refusal(str(error)) from None
        except BrokenPipeError:
            raise
        except OSError as error:
            cause = f"{error.filename}: {error.strerror}" if error.filename else str(error)
            raise _Refusal(cause) from None
