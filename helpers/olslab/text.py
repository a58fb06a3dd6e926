"""Users' text: decoded from bytes, and made safe to print."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

# With more of them, Western names are often taken for Central European or Asian ones.
_CODE_PAGES = {"cp1251": "Cyrillic (Windows-1251)", "cp1252": "Western (Windows-1252)"}


@dataclass(frozen=True)
class Decoded:
    _match: object
    marked: bool
    """Whether the bytes began with a byte order mark."""
    guess: str
    """The encoding's name if it was a guess, and otherwise empty."""

    @property
    def text(self) -> str:
        # On demand, since a large table that is UTF-8 already is parsed from its bytes.
        return str(self._match)


def decode(data: bytes) -> Decoded:
    """The text of a user's file. Raises UnicodeError if it is in no supported encoding."""
    from charset_normalizer import from_bytes  # Not at the top, to keep `--help` quick.

    matches = from_bytes(
        data,
        cp_isolation=["ascii", "utf_8", "utf_16", "utf_32", *_CODE_PAGES],
        steps=1,  # Samples of bare numbers would drown out the header's letters.
        threshold=math.inf,  # Tables and code are not prose, and must not be refused as noise.
        preemptive_behaviour=False,  # A "coding:" inside a cell says nothing about the file.
    )
    # The library can rank valid UTF-8 with symbols, such as "ŷ,β₀", below a code page.
    match = min(matches, key=lambda match: match.encoding in _CODE_PAGES, default=None)
    if match is None:
        raise UnicodeError("The encoding is unknown.")
    # Where both code pages give the same letters, the later one, Western, is named.
    guess = _CODE_PAGES.get(max(match.could_be_from_charset), "")
    return Decoded(match, match.bom, guess)


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def some_of(names: Sequence[object], most: int = 8) -> str:
    return ", ".join(map(str, names[:most])) + ", …" * (len(names) > most)


def one_line(text: str) -> str:
    """Names come from users' files, and must not steer a terminal or break a row."""
    return "".join(letter if letter.isprintable() else " " for letter in text)
