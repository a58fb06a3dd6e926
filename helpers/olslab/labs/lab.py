"""What a lesson's cell returns. Nothing is imported or computed until it is displayed."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Lab:
    """An interactive lab."""

    name: str
