"""A model written as a formula that both `review` and statsmodels can read."""

import keyword
import re
import unicodedata
from collections.abc import Iterable
from dataclasses import dataclass

from olslab.reviewing.columns import Column

QUOTED = re.compile(r"""`([^`]*)`|\bQ\(\s*(["'])(.*?)\2\s*\)""")
FUNCTIONS = "log", "log2", "log10", "log1p", "exp", "sqrt", "sin", "cos", "abs"
_BARE_CALL = re.compile(rf"{QUOTED.pattern}|(?<![\w.])({'|'.join(FUNCTIONS)})\(")
# A column with such a name would hide the function.
_TAKEN = {"C", "I", "Q", "np", "cr", "Intercept"}


@dataclass(frozen=True)
class ModelFormula:
    target: str
    terms: dict[str, frozenset[str]]
    """By its text, the table's columns that each term is made from."""
    intercept: bool

    def __str__(self) -> str:
        terms = [*["0"] * (not self.intercept), *self.terms]
        return f"{self.target} ~ {' + '.join(terms) or 1}"


def plain_formula(target: Column, variables: Iterable[Column], intercept: bool) -> ModelFormula:
    terms = {term_of(own): frozenset([own.name]) for own in variables}
    return ModelFormula(quoted(target.name), terms, intercept)


def term_of(column: Column) -> str:
    return f"C({quoted(column.name)})" if column.levels else quoted(column.name)


def quoted(name: str) -> str:
    is_plain = name.isidentifier() and not keyword.iskeyword(name) and name not in _TAKEN
    # Python would read a full-width letter as the plain one.
    return name if is_plain and unicodedata.is_normalized("NFKC", name) else f"Q({name!r})"


def portable(expression: str) -> str:
    """With `np.log` for `log`, and `Q('a b')` for a name in backticks."""

    def replaced(found: re.Match[str]) -> str:
        if found[4]:
            return f"np.{found[0]}"
        return found[0] if found[1] is None else quoted(found[1])

    return _BARE_CALL.sub(replaced, expression)
