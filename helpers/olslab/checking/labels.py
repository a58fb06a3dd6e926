"""The labels of a Series, a DataFrame or a dictionary, by which their values are compared."""

import numbers
from collections.abc import Iterable, Sequence
from typing import Any

TAG = "__labelled__"
"""The one key of the JSON object that stands for a `Labelled`."""


class Labelled(list[Any]):
    """The values of a Series, or the rows of a DataFrame. Without its labels it is a plain list."""

    def __init__(self, values: Iterable[Any], labels: Iterable[object]) -> None:
        super().__init__(values)
        self.labels = [label_text(label) for label in labels]
        if len(self.labels) != len(self):
            raise ValueError("Each value needs one label.")


def with_labels(values: Any, table: object) -> Any:
    """`values`, which are those of a pandas object, with the labels of its rows and columns."""
    index, *columns = getattr(table, "axes", None) or [None]
    if columns and _has_labels(columns[0]):
        names = list(columns[0])
        values = [Labelled(row, names) for row in values]
    return Labelled(values, index) if _has_labels(index) else values


def label_text(label: object) -> str:
    """The same text for 1, 1.0 and NumPy's 1, also inside the tuples of a MultiIndex."""
    if isinstance(label, tuple):
        return f"({', '.join(map(label_text, label))})"
    if isinstance(label, numbers.Real) and not isinstance(label, numbers.Integral):
        return str(float(label)).removesuffix(".0")
    return str(label)


def in_order(labels: Sequence[str], values: Iterable[Any], wanted: Sequence[str]) -> Any:
    """`values` in the order of the labels `wanted`, or None if those are other labels."""
    if sorted(labels) != sorted(wanted):
        return None
    # Both sorts are stable, so rows that share a label keep their order.
    places = sorted(range(len(wanted)), key=wanted.__getitem__)
    pairs = sorted(zip(labels, values, strict=True), key=lambda pair: pair[0])
    by_place = {place: value for place, (_, value) in zip(places, pairs, strict=True)}
    return [by_place[place] for place in range(len(wanted))]


def to_json(value: Any) -> Any:
    """`value` for a JSON encoder, which would drop the labels. `from_json` is its object hook."""
    if isinstance(value, dict):
        return {key: to_json(entry) for key, entry in value.items()}
    if not isinstance(value, list):
        return value
    entries = [to_json(entry) if isinstance(entry, list | dict) else entry for entry in value]
    return {TAG: [entries, value.labels]} if isinstance(value, Labelled) else entries


def from_json(entries: dict[str, Any]) -> Any:
    return Labelled(*entries[TAG]) if entries.keys() == {TAG} else entries


def _has_labels(axis: Any) -> bool:
    """pandas numbers an axis 0, 1, 2 when it is given no labels. Those are only positions."""
    if not hasattr(axis, "names"):
        return False
    return any(name is not None for name in axis.names) or list(axis) != list(range(len(axis)))
