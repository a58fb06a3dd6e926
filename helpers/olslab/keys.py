"""Random numbers that depend only on a learner's key."""

import hashlib
import unicodedata

import numpy as np

KEY_VARIABLE = "my_key"
KEY_CELL = "key"


def normal_key(key: object) -> str:
    """The key without differences of letter case, spacing or Unicode form."""
    text = "" if key is None or key is ... else str(key)
    return " ".join(unicodedata.normalize("NFKC", text).casefold().split())


def random_for(key: object, topic: str) -> np.random.RandomState:
    """A stream for one key and topic.

    NumPy has frozen `RandomState`, so the stream is the same on every platform and version.
    `default_rng` makes no such promise.
    """
    digest = hashlib.sha256(f"{topic}\n{normal_key(key)}".encode(errors="replace")).digest()
    return np.random.RandomState(np.frombuffer(digest, dtype="<u4"))
