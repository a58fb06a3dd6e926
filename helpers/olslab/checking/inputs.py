"""A case's inputs as JSON, so that they can be shipped and made afresh for each call."""

import base64
import pickle
from typing import Any

import numpy as np

from olslab.checking.values import plain, show


def pack(argument: Any) -> Any:
    """JSON for an array, a DataFrame, a number, a text, or a list or dict of those."""
    if hasattr(argument, "columns"):
        return {"frame": {name: pack(argument[name].to_numpy()) for name in argument.columns}}
    if isinstance(argument, np.ndarray):
        dtype = "str" if argument.dtype.kind == "U" else argument.dtype.name
        return {"array": argument.tolist(), "dtype": dtype}
    if isinstance(argument, dict):
        return {"dict": {key: pack(entry) for key, entry in argument.items()}}
    if isinstance(argument, list | tuple):
        return [pack(entry) for entry in argument]
    return argument.item() if isinstance(argument, np.generic) else argument


def unpack(packed: Any) -> Any:
    """A new copy of what `pack` was given."""
    if isinstance(packed, list):
        return [unpack(entry) for entry in packed]
    if not isinstance(packed, dict):
        return packed
    if "array" in packed:
        return np.array(packed["array"], dtype=packed["dtype"])
    if "dict" in packed:
        return {key: unpack(entry) for key, entry in packed["dict"].items()}
    import pandas as pd

    return pd.DataFrame({name: unpack(column) for name, column in packed["frame"].items()})


def pack_large(tables: Any) -> str:
    """Much quicker than `pack`, and never stored. Only the judge writes it, so a pickle is safe."""
    return base64.b64encode(pickle.dumps(tables, protocol=4)).decode()


def unpack_large(text: str) -> Any:
    return pickle.loads(base64.b64decode(text))


def was_changed(argument: Any, packed: Any) -> bool:
    """Whether `argument` no longer is what `unpack(packed)` gave."""
    now = pack(argument)
    # NaN never equals itself, but its text does.
    return now != packed and repr(now) != repr(packed)


def describe(packed: Any) -> str:
    """An input as a learner should read it."""
    argument = unpack(packed)
    if hasattr(argument, "columns"):
        return str(argument.to_string(max_rows=8))
    text = show(plain(argument), digits=10)
    if isinstance(argument, np.ndarray) and argument.dtype.kind in "iub":
        return f"{text}  ({argument.dtype})"
    return text
