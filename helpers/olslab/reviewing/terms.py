"""Sorts the columns of a design into terms: a curve or a category is one, however it arrives."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import combinations
from typing import Literal

import numpy as np

from olslab.arrays import Array
from olslab.reviewing.columns import Column
from olslab.reviewing.regression import standardised

_ROWS = 400
_MOST_FACTORS = 40
# A column that was worked out from others misses only by its rounding: this share of what a
# straight line would leave.
_WORKED_OUT = 0.02
_LINEAR = 1e-7


@dataclass(frozen=True)
class Term:
    name: str
    columns: list[int]
    kind: Literal["number", "curve", "category", "product"]
    variables: frozenset[str]
    """The table's columns that it is made from."""


def find_terms(
    X: Array, names: Sequence[str], sources: Sequence[frozenset[str]], table: Mapping[str, Column]
) -> list[Term]:
    """`sources` has, for each column of `X`, the columns of `table` that it is made from."""
    by_source: dict[object, list[int]] = defaultdict(list)
    for j, own in enumerate(sources):
        is_block = len(own) == 1 or any(table[name].levels for name in own)
        by_source[own if is_block else j].append(j)
    terms = []
    for columns in by_source.values():
        own, name = sources[columns[0]], names[columns[0]]
        if len(own) > 1 and (len(columns) > 1 or ":" in name):
            terms.append(Term(":".join(sorted(own)), columns, "product", own))
        elif len(own) == 1 and (table[min(own)].levels or _is_one_hot(X, columns, least=2)):
            terms.append(Term(min(own), columns, "category", own))
        elif len(columns) > 1:
            terms.append(Term(min(own), columns, "curve", own))
        else:
            terms.append(Term(name, columns, "number", own))
    rows = np.unique(np.linspace(0, len(X) - 1, _ROWS).astype(int))
    return _with_products(X[rows], _with_curves(X[rows], _with_categories(X, rows, terms)))


def _is_one_hot(X: Array, columns: list[int], least: int) -> bool:
    if len(columns) < least or not np.isin(X[:_ROWS, columns], (0, 1)).all():
        return False
    return bool(np.isin(X[:, columns], (0, 1)).all() and X[:, columns].sum(axis=1).max() <= 1)


def _joined(first: Term, second: Term, kind: Literal["curve", "category"]) -> Term:
    return Term(
        first.name, first.columns + second.columns, kind, first.variables | second.variables
    )


def _with_categories(X: Array, rows: Array, terms: list[Term]) -> list[Term]:
    """Neighbouring 0/1 columns, of which no row has two, are the levels of one category."""
    found: list[Term] = []
    taken = None
    for term in terms:
        is_flag = term.kind == "number" and np.isin(X[rows, term.columns[0]], (0, 1)).all()
        own = X[:, term.columns[0]] if is_flag else None
        if own is not None and taken is not None and np.isin(taken + own, (0, 1)).all():
            found[-1], taken = _joined(found[-1], term, "category"), taken + own
        else:
            found.append(term)
            taken = own
    return found


def _with_curves(X: Array, terms: list[Term]) -> list[Term]:
    """A column that is a curved function of another, such as its square, joins that one."""
    numbers = [term for term in terms if term.kind == "number"]
    Z = standardised(X[:, [term.columns[0] for term in numbers]])
    joined: dict[int, Term | None] = {}
    for i, base in enumerate(numbers):
        if base.columns[0] in joined:
            continue
        for j in _functions_of(Z[:, i], Z):
            if j != i and (column := numbers[j].columns[0]) not in joined:
                joined[column] = None
                base = joined[base.columns[0]] = _joined(base, numbers[j], "curve")
    return [own for term in terms if (own := joined.get(term.columns[0], term))]


def _functions_of(x: Array, Z: Array) -> Array:
    """The columns of `Z` that a curve in `x` gives exactly, and a line does not."""
    values, first = np.unique(x, return_index=True)
    if len(values) < 3 or len(x) < 8:
        return np.empty(0, int)
    straight = np.linalg.norm(Z - np.outer(x, x @ Z / (x @ x)), axis=0)
    powers = np.linalg.qr(np.vander(x, min(len(values), 5, len(x) - 4))).Q
    left = np.linalg.norm(Z - powers @ (powers.T @ Z), axis=0)
    if len(x) >= 50:
        # Any other smooth curve: between two neighbours in x, it is nearly their straight line.
        share = ((values[1:-1] - values[:-2]) / (values[2:] - values[:-2]))[:, None]
        between = (1 - share) * Z[first[:-2]] + share * Z[first[2:]]
        rough = np.quantile(np.abs(Z[first[1:-1]] - between), 0.8, axis=0) * np.sqrt(len(x))
        ties = np.linalg.norm(Z - Z[first[np.searchsorted(values, x)]], axis=0)
        # A column that is nearly always one value would look smooth against anything.
        varied = np.mean(np.median(Z, axis=0) != Z, axis=0) > 0.4
        steps = np.abs(np.diff(Z[first], axis=0)).sum(axis=0) < 6 * np.ptp(Z, axis=0)
        left = np.where(varied & steps, np.minimum(left, rough + ties), left)
    return np.flatnonzero((left < _WORKED_OUT * straight) & (straight > _LINEAR * np.sqrt(len(x))))


def _with_products(X: Array, terms: list[Term]) -> list[Term]:
    """A column that is the product of two others, centred or not, is their interaction."""
    owners = {j: term for term in terms if term.kind != "product" for j in term.columns}
    columns = list(owners)[:_MOST_FACTORS]
    if len(columns) < 3 or len(X) < 12:
        return terms
    pairs = np.array(list(combinations(range(len(columns)), 2)))
    Z = standardised(X[:, columns])
    products: dict[int, frozenset[str]] = {}
    for pair, j in _products(Z[:: max(1, len(Z) // 40)], pairs):
        first, second, term = (owners[columns[own]] for own in (*pair, j))
        is_new = term.kind == "number" and first is not second
        if is_new and any(j == own for _, own in _products(Z, pair[None])):
            products[columns[j]] = first.variables | second.variables | term.variables
    return [
        replace(term, kind="product", variables=products[term.columns[0]])
        if term.columns[0] in products
        else term
        for term in terms
    ]


def _products(Z: Array, pairs: Array) -> list[tuple[Array, int]]:
    a, b = Z.T[pairs[:, 0]], Z.T[pairs[:, 1]]
    basis, R = np.linalg.qr(np.stack([np.ones_like(a), a, b, a * b], axis=2))
    shares = (basis.transpose(0, 2, 1) @ Z) ** 2
    straight = np.sum(Z**2, axis=0) - shares[:, :3].sum(axis=1)
    found = (straight - shares[:, 3] < _WORKED_OUT**2 * straight) & (straight > _LINEAR * len(Z))
    found &= np.abs(R[:, 3, 3:]) > _LINEAR
    return [(pairs[at], int(j)) for at, j in np.argwhere(found)]
