"""A model written as a formula that both `review` and statsmodels can read."""

import ast
import keyword
import re
import unicodedata
from collections.abc import Iterable
from dataclasses import dataclass

from olslab.reviewing.columns import Column

FUNCTIONS = "log", "log2", "log10", "log1p", "exp", "sqrt", "sin", "cos", "abs"
ALIAS = re.compile(r"_q([0-9a-f]*)q_")
_QUOTED = re.compile(r"""`([^`]*)`|\bQ\(\s*("(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*')\s*\)""")
_BARE_CALL = re.compile(rf"(?<![\w.])(?=(?:{'|'.join(FUNCTIONS)})\()")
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


def alias(name: str) -> str:
    """formulaic misreads quotes and brackets in a quoted name, so it is given this in its place."""
    return f"_q{name.encode().hex()}q_"


def with_aliases(text: str) -> str:
    return _QUOTED.sub(lambda own: alias(ast.literal_eval(own[2]) if own[2] else own[1]), text)


def name_of(word: str) -> str:
    found = ALIAS.fullmatch(word)
    return bytes.fromhex(found[1]).decode() if found else word


def without_aliases(text: str) -> str:
    return ALIAS.sub(lambda own: quoted(name_of(own[0])), text)


def portable(expression: str) -> str:
    """With `np.log` for `log`, and `Q('a b')` for a name in backticks."""
    return without_aliases(_BARE_CALL.sub("np.", with_aliases(expression)))
