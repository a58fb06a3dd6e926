"""Plain values: all that the judge ever sees of an answer.

An object of the learner's own never takes part in a comparison, so none can claim to be equal.
"""

import math
import numbers
import re
from collections.abc import Mapping
from decimal import Decimal
from typing import Any, TypeAlias

import numpy as np

from olslab.checking.labels import Labelled, in_order, label_text, with_labels

Plain: TypeAlias = "float | str | list[Plain] | dict[str, Plain] | None"

MOST_VALUES = 100_000
_DEEPEST = 8
LONGEST_TEXT = 500
SPARSE = "<a sparse matrix>"


class _TooLargeError(Exception):
    pass


def plain(value: object) -> Plain:
    """Numbers as floats and any sequence as a list; anything else becomes a description."""
    room = MOST_VALUES

    def convert(item: object, depth: int) -> Plain:
        nonlocal room
        if type(item) is list and set(map(type, item)) == {float} and len(item) <= room:
            room -= len(item)
            return item.copy()
        if hasattr(item, "to_numpy"):
            return with_labels(convert(np.asarray(item), depth), item)
        room -= item.size if isinstance(item, np.ndarray) else 1
        if room < 0 or depth > _DEEPEST:
            raise _TooLargeError
        if item is None or item is ...:
            return None
        if isinstance(item, str):
            return str(item)[:LONGEST_TEXT]
        if isinstance(item, float | numbers.Real | Decimal | np.bool_):
            return float(item)
        if isinstance(item, np.ndarray):
            if item.dtype.kind in "biuf":
                return item.astype(float).tolist()
            return convert(item.tolist(), depth + 1)
        if isinstance(item, Mapping):
            return {label_text(key): convert(entry, depth + 1) for key, entry in item.items()}
        if type(item) is Labelled:
            return Labelled((convert(entry, depth + 1) for entry in item), item.labels)
        if isinstance(item, set | frozenset):
            item = sorted(item)
        if isinstance(item, list | tuple | range):
            return [convert(entry, depth + 1) for entry in item]
        return SPARSE if hasattr(item, "toarray") else f"<{type(item).__name__} object>"

    try:
        return convert(value, 0)
    except (_TooLargeError, OverflowError):
        return "<a result that is far too large>"
    except (TypeError, ValueError):
        return f"<{type(value).__name__} object>"


def same(got: Plain, expected: Plain, rtol: float, atol: float) -> bool:
    """Whether the shapes agree and every number is within `atol + rtol * |expected|`.

    Where both sides have labels, the values are matched by label, and otherwise by position.
    """
    if isinstance(expected, float):
        while isinstance(got, list) and len(got) == 1:
            got = got[0]
        if not isinstance(got, float):
            return False
        if math.isfinite(expected):
            return abs(got - expected) <= atol + rtol * abs(expected)
        return str(got) == str(expected)
    labels, wanted = labels_of(got), labels_of(expected)
    if labels is not None and wanted is not None:
        got, expected = in_order(labels, _entries(got), wanted), _entries(expected)
        return got is not None and same(got, expected, rtol, atol)
    if isinstance(expected, list):
        if not isinstance(got, list) or len(got) != len(expected):
            return False
        # A lone number may come wrapped, but a column of shape (n, 1) is not shape (n,).
        if shape(got)[1:] != shape(expected)[1:] and not any(map(labels_of, expected)):
            return False
        return all(same(a, b, rtol, atol) for a, b in zip(got, expected, strict=True))
    return got == expected


def labels_of(value: Plain) -> list[str] | None:
    return list(value) if isinstance(value, dict) else getattr(value, "labels", None)


def _entries(value: Any) -> list[Plain]:
    return list(value.values() if isinstance(value, dict) else value)


def kind_of(value: Plain) -> str:
    """What a learner would call it."""
    if isinstance(value, list):
        return f"an array of shape {shape(value)}"
    if isinstance(value, str):
        described = re.fullmatch(r"<(?:(\w+) object|(a [\w ]+))>", value)
        return (described[2] or f"a `{described[1]}` object") if described else "text"
    return {float: "one number", dict: "a dictionary"}.get(type(value), "nothing")


def shape(value: Plain) -> tuple[int, ...]:
    """As NumPy's shape, as far down as the entries agree."""
    if not isinstance(value, list):
        return ()
    inner = {shape(entry) if isinstance(entry, list) else () for entry in value}
    return (len(value), *inner.pop()) if len(inner) == 1 else (len(value),)


def leaves(value: Plain) -> list[float | str | None]:
    """The entries, flattened."""
    if isinstance(value, dict):
        value = list(value.values())
    if isinstance(value, list):
        return [leaf for entry in value for leaf in leaves(entry)]
    return [value]


def show(value: Plain, digits: int = 6) -> str:
    """A short text for a value; long lists lose their middle."""
    if isinstance(value, float):
        return f"{value + 0.0:.{digits}g}"
    if (labels := labels_of(value)) is not None:
        entries = list(zip(labels, _entries(value), strict=True))[:12]
        comma = ",\n " if any(isinstance(entry, list | dict) for _, entry in entries) else ", "
        return "{" + comma.join(f"{key!r}: {show(entry, digits)}" for key, entry in entries) + "}"
    if isinstance(value, list):
        cut = len(value) > 12
        parts = [show(entry, digits) for entry in (value[:4] + value[-2:] if cut else value)]
        if cut:
            parts.insert(4, "…")
        return "[" + (",\n " if len(shape(value)) > 1 else ", ").join(parts) + "]"
    return repr(value)
