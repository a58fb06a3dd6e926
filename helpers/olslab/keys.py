"""Random numbers that depend only on a learner's key."""

import hashlib
import unicodedata

import numpy as np

from olslab.checking.values import leaves, plain

KEY_VARIABLE = "my_key"
KEY_CELL = "key"


def normal_key(key: object) -> str:
    """The key without differences of letter case, spacing or Unicode form."""
    # The grader sees only the key's plain value, so a number or a tuple must count as that.
    parts = [part for part in leaves(plain(key)) if part is not None]
    text = " ".join(part if isinstance(part, str) else f"{part:.17g}" for part in parts)
    folded = unicodedata.normalize("NFKC", unicodedata.normalize("NFKC", text).casefold())
    return " ".join(folded.split())[:200].strip()


def random_for(key: object, topic: str) -> np.random.RandomState:
    """A stream for one key and topic.

    NumPy has frozen `RandomState`, so the stream is the same on every platform and version.
    `default_rng` makes no such promise.
    """
    digest = hashlib.sha256(f"{topic}\n{normal_key(key)}".encode(errors="replace")).digest()
    return np.random.RandomState(np.frombuffer(digest, dtype="<u4"))
