"""Users' text, made safe to print."""

from collections.abc import Sequence


def some_of(names: Sequence[object], most: int = 8) -> str:
    return ", ".join(map(str, names[:most])) + ", …" * (len(names) > most)


def one_line(text: str) -> str:
    """Names come from users' files, and must not steer a terminal or break a row."""
    return "".join(letter if letter.isprintable() else " " for letter in text)
