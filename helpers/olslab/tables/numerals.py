"""How numbers are written: decimal marks, thousands separators, signs and symbols."""

import re
from contextlib import suppress
from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from olslab.tables.cells import Cells, matching, present

_SPACES = " \u00a0\u202f\u2009"
_CURRENCY = "[$€£¥₹]"


def _numeral(mark: str, group: str) -> str:
    grouped = "|".join(rf"(?:{sign}\d{{3}})+" for sign in (group, f"[{_SPACES}]", "['’]"))
    whole = rf"\d+|[1-9]\d{{0,2}}(?:{grouped})|[1-9]\d?(?:{group}\d\d)+{group}\d{{3}}"
    return rf"(?:(?:{whole})(?:{mark}\d*)?|{mark}\d+)"


def _dressed(numeral: str) -> str:
    """With a sign or an accountant's brackets, and a currency or per cent sign."""
    gap = f"[{_SPACES}]?"
    amount = rf"(?:{_CURRENCY}{gap})?{numeral}(?:[eE][-+−]?\d+|{gap}(?:{_CURRENCY}|%))?"
    negative = rf"{_CURRENCY}{gap}[-−]{numeral}|\({amount}\)|{amount}-"
    return f"[-+−–]?{amount}|{negative}|[-+]?(?i:inf|infinity)"


NUMBER = {".": _dressed(_numeral(r"\.", ",")), ",": _dressed(_numeral(",", r"\."))}
"""The pattern of a number, by its decimal mark."""
_ANY_NUMBER = re.compile("|".join(NUMBER.values()), re.ASCII)

AMBIGUITY = (
    "where the mark could be a decimal mark or a thousands separator. Write the column without "
    "thousands separators, and with one decimal more if it is a decimal mark"
)


def is_number(text: str) -> bool:
    return _ANY_NUMBER.fullmatch(text) is not None


def plain_numbers(cells: Cells) -> pa.ChunkedArray | None:
    """The numbers, if every cell is written as a program would write it. TRUE is 1."""
    if (numbers := _cast(cells, pa.float64())) is None:
        truths = _cast(cells, pa.bool_())
        return None if truths is None else truths.cast(pa.int64())
    whole = pc.all(pc.equal(numbers, pc.floor(numbers))).as_py()
    return (whole and _cast(cells, pa.int64())) or numbers


def _cast(cells: Cells, kind: pa.DataType) -> pa.ChunkedArray | None:
    with suppress(pa.ArrowInvalid):
        cells[:100].cast(kind)  # Arrow does not stop at a cell that fails, so a few go first.
        return cells.cast(kind)
    return None


@dataclass
class Numerals:
    """A column of trimmed cells, and which of them read as numbers under each decimal mark."""

    cells: Cells
    fits: dict[str, np.ndarray]

    @classmethod
    def of(cls, cells: Cells) -> "Numerals":
        return cls(cells, {mark: matching(cells, number) for mark, number in NUMBER.items()})

    @property
    def mark(self) -> str | None:
        """The decimal mark that the column itself shows, if it shows one."""
        points, commas = self.fits["."].sum(), self.fits[","].sum()
        if np.array_equal(self.fits["."], self.fits[","]):
            return None
        return "." if points >= commas else ","

    def first_ambiguous(self) -> int | None:
        """The position of a cell such as 1,234, if no other cell settles its meaning."""
        if self.mark:
            return None
        return first(self.fits["."] & matching(self.cells, ".*[.,].*"))

    def first_stray(self) -> int | None:
        """The position of a cell that is not a number, or not in the unit of the others."""
        stray = first(present(self.cells) & ~self.fits[self.mark or "."])
        if stray is not None:
            return stray
        if not matching(self.cells, f".*(?:%|{_CURRENCY}).*").any():
            return None
        percent = matching(self.cells, ".*%.*")
        others = present(self.cells) & ~percent
        if percent.any() and others.any():
            return first(min(percent, others, key=np.sum))
        symbols = pc.struct_field(pc.extract_regex(self.cells, f"(?P<sign>{_CURRENCY})"), "sign")
        currencies = pc.unique(symbols.drop_null())
        return pc.index(symbols, currencies[1]).as_py() if len(currencies) > 1 else None

    def mostly_numbers(self) -> bool:
        """Whether numbers prevail, by their count or by their variety."""
        is_numeral = self.fits["."] | self.fits[","]
        numbers = self.cells.filter(is_numeral)
        words = self.cells.filter(~is_numeral).drop_null()
        return len(numbers) >= len(words) or len(numbers.unique()) > 3 * len(words.unique())

    def numbers(self, mark: str) -> pa.ChunkedArray:
        """The values of a column that has no stray cell."""
        cells = pc.replace_substring(self.cells, "," if mark == "." else ".", "")
        cells = pc.replace_substring(cells, ",", ".")
        if (numbers := plain_numbers(cells)) is not None:
            return numbers
        for pattern, replacement in (
            (f"[{_SPACES}'’)]|{_CURRENCY}", ""),
            ("[(−–]", "-"),
            ("^(.+)-$", r"-\1"),
            ("%", "e-2"),
        ):
            cells = pc.replace_substring_regex(cells, pattern, replacement)
        return plain_numbers(cells)


def without_unit(cells: Cells) -> Cells:
    """12 for "12 kg", if most cells have that unit. A few values, like "2 door", are a category."""
    unit = pc.extract_regex(cells, r"^[-−]?[\d.,]+ ?(?P<unit>[\pL°][\pL/²³]{0,5})$")
    counts = pc.value_counts(pc.struct_field(unit, "unit").drop_null()).to_pylist()
    usual = max(counts, key=lambda count: count["counts"], default=None)
    if usual is None or usual["values"] == "th" or 2 * usual["counts"] < len(cells.drop_null()):
        return cells
    if len(cells.filter(pc.ends_with(cells, usual["values"])).unique()) < 5:
        return cells
    return pc.replace_substring_regex(cells, rf"(\d) ?{usual['values']}$", r"\1")


def first(where: np.ndarray) -> int | None:
    return int(where.argmax()) if where.any() else None
