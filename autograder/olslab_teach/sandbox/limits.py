"""What a submission may use."""

from collections.abc import Mapping
from dataclasses import dataclass, fields
from typing import Any, Self

from olslab.errors import InputError

MEGABYTE = 2**20
CLOCK_FACTOR = 30
"""Code that sleeps is stopped by the clock, after this many times its limit of processor time."""


@dataclass(frozen=True)
class Limits:
    """Each can be set in `nbgrader_config.py`, as in `c.Sandbox.seconds = 20`."""

    seconds: float = 10
    """Of processor time, for one exercise or one statement of the notebook."""
    memory_mb: float = 2048
    processes: int = 32
    """Threads count too."""
    disk_mb: float = 100
    output_characters: int = 2000
    """How much is kept of what a call prints. The rest is dropped, at no cost in marks."""
    notebook_mb: float = 50
    """For the file, saved figures included."""
    code_mb: float = 1
    """For the text of all of its cells."""
    isolate: bool = True

    def amounts(self) -> dict[str, float]:
        return {name: value for name, value in vars(self).items() if name != "isolate"}

    def allow_more_than(self, earlier: Mapping[str, float]) -> bool:
        return any(value > earlier.get(name, 0) for name, value in self.amounts().items())

    @classmethod
    def from_settings(cls, settings: Mapping[str, Any]) -> Self:
        known = [field.name for field in fields(cls)]
        for name, value in settings.items():
            if name not in known:
                raise InputError(f"c.Sandbox has no {name!r}. Choose from {', '.join(known)}.")
            if name == "isolate" and not isinstance(value, bool):
                raise InputError(f"c.Sandbox.isolate must be True or False, not {value!r}.")
            if name != "isolate" and not (isinstance(value, int | float) and 0 < value < 1e9):
                raise InputError(f"The limit {name} must be a number above 0, not {value!r}.")
        return cls(**settings)
