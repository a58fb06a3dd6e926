"""Ranges of numbers in a form that can be tested, but not read.

The practice data holds the answers of by-hand exercises in this form. The number line is cut into
cells as wide as the last decimal place that is asked for. A range is stored as salted digests of
the cells that it touches, each with the part of the cell that it covers.
"""

import hashlib
import math
from typing import TypedDict

# Moves the cells' edges off the round numbers, where rounding errors would choose the cell.
_SHIFT = 1 / math.pi


class Sealed(TypedDict):
    width: float
    cells: dict[str, list[float]]


def seal(low: float, high: float, unit: float, salt: str) -> Sealed:
    """The numbers from `low` to `high`. A range that is not finite holds none."""
    if not math.isfinite(high / unit - low / unit):
        return {"width": unit, "cells": {}}
    width = unit * 10 ** math.ceil(math.log10(max(1.0, (high - low) / unit / 4)))
    start, end = low / width + _SHIFT, high / width + _SHIFT
    cells = {
        _digest(cell, salt): [round(max(start - cell, 0.0), 6), round(min(end - cell, 1.0), 6)]
        for cell in range(math.floor(start), math.floor(end) + 1)
    }
    return {"width": width, "cells": cells}


def holds(sealed: Sealed, number: object, salt: str) -> bool:
    if not isinstance(number, float) or not math.isfinite(number / sealed["width"]):
        return False
    cell, within = divmod(number / sealed["width"] + _SHIFT, 1)
    part = sealed["cells"].get(_digest(int(cell), salt))
    return part is not None and part[0] <= within <= part[1]


def _digest(cell: int, salt: str) -> str:
    return hashlib.sha256(f"{salt} {cell}".encode()).hexdigest()[:12]
