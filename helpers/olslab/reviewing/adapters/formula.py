"""A formula, such as `log(price) ~ log(area) + age + I(age**2) + C(zone)`."""

import ast
import re
import warnings
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from typing import Any

import numpy as np
import pandas as pd
from formulaic import Formula
from formulaic.errors import FormulaicError

from olslab.arrays import Array
from olslab.errors import InputError
from olslab.reviewing.adapters.source import Design, Roles, Source
from olslab.reviewing.columns import Column, as_groups
from olslab.reviewing.formulas import (
    ALIAS,
    FUNCTIONS,
    ModelFormula,
    alias,
    name_of,
    portable,
    quoted,
    with_aliases,
    without_aliases,
)
from olslab.reviewing.subject import Subject
from olslab.reviewing.wording import rows_named
from olslab.tables import find_column

_FUNCTIONS = {name: getattr(np, name) for name in FUNCTIONS}
_CATEGORY = re.compile(r"C\(\s*([^(),]+)\s*\)")


def from_formula(
    frame: pd.DataFrame, text: str, roles: Roles, intercept: bool
) -> tuple[Source, Subject, Design]:
    with _as_input_error():
        formula: Any = Formula(with_aliases(text))
    left, right = getattr(formula, "lhs", None), getattr(formula, "rhs", None)
    if not left or len(left) != 1 or isinstance(right, tuple) or right is None:
        raise InputError("A formula has one target, then ~ and its terms, as in `y ~ x + C(zone)`.")
    intercept &= "1" in map(str, right)
    uses = {str(term): _columns_in(term, frame) for term in [*left, *right]}
    target, used = plain_name(str(left[0])), uses[str(left[0])]
    if not used:
        raise InputError(f"The formula's target, {target}, uses no column of the table.")
    source = Source(frame, used[0], roles)
    labels = dict.fromkeys(name for own in uses.values() for name in own)
    source.keep_complete_rows([name for name in labels if name != source.target])

    terms = [term for term in right if str(term) != "1"]
    categories = {
        str(t): source.variables[uses[str(t)][0]] for t in terms if _is_category(t, uses, source)
    }
    counts = {own.name: len(np.unique(own.values)) for own in categories.values()}
    absorbed = source.category_to_absorb(counts)
    terms = [
        term for term in terms if not (str(term) in categories and uses[str(term)] == [absorbed])
    ]
    if absorbed:
        source.variables[absorbed] = as_groups(source.variables[absorbed])
    fitted = {**source.variables, str(source.target): Column(source.target, source.y)}

    def evaluate(spec: Any, values: Mapping[str, Array]) -> Any:
        table = {name: _as_series(fitted[name], own) for name, own in values.items()}
        with _as_input_error():
            return spec.get_model_matrix(
                _aliased(pd.DataFrame(table)),
                context=_FUNCTIONS,
                na_action="ignore",
                output="numpy",
            )

    values = {name: own.values for name, own in fitted.items()}
    has_ones = intercept or bool(absorbed)
    source.refuse_if_unfit(_width(terms, uses, source), counts.get(absorbed, intercept))
    matrix, response = (
        evaluate(Formula([*["1"] * has_ones, *terms], _ordering="none"), values),
        evaluate(left, values),
    )
    X, spec = np.asarray(matrix, dtype=float)[:, has_ones:], matrix.model_spec
    names = [plain_name(name) for name in spec.column_names[has_ones:]]
    sources = [
        frozenset(uses.get(str(row.term), ())) for row in spec.structure for _ in row.columns
    ]
    if response.shape[1] != 1:
        raise InputError(f"The formula's target, {target}, must give one column of numbers.")
    y = np.asarray(response, dtype=float)[:, 0]
    _refuse_unless_finite([target, *names], [y, *X.T], frame.index[source.kept])
    source.refuse_if_unfit(len(names), counts.get(absorbed, intercept))

    def predict(_: pd.DataFrame, new: dict[str, Array]) -> Array:
        encoded = np.asarray(evaluate(spec, new), dtype=float)[:, has_ones:]
        return subject.proposed.predict(encoded, new.get(absorbed))

    def transform(rows: pd.DataFrame) -> Array:
        return evaluate_target(target, rows)

    is_plain = target == str(source.target)
    design = Design(
        target,
        y,
        np.asfortranarray(X),
        names,
        sources[has_ones:],
        intercept,
        predict,
        None if is_plain else transform,
        absorbed,
    )
    subject = source.subject(design, formula=read_formula(text, frame, intercept))
    return source, subject, design


def read_formula(text: str, frame: pd.DataFrame, intercept: bool) -> ModelFormula:
    def written(term: Any) -> str:
        return ":".join(
            quoted(name_of(own.expr)) if own.eval_method.value == "lookup" else portable(own.expr)
            for own in term.factors
        )

    with _as_input_error():
        formula: Any = Formula(with_aliases(text))
    terms = {written(t): frozenset(_columns_in(t, frame)) for t in formula.rhs if str(t) != "1"}
    return ModelFormula(written(formula.lhs[0]), terms, intercept)


def evaluate_target(expression: str, rows: pd.DataFrame) -> Array:
    with _as_input_error():
        made = Formula(with_aliases(f"0 + {expression}")).get_model_matrix(
            _aliased(rows), context=_FUNCTIONS, na_action="ignore"
        )
    return np.asarray(made, dtype=float)[:, 0]


def plain_name(name: str) -> str:
    """`C(zone)[T.north]` as `zone[north]`, which is its name when `zone` is a plain column."""
    name = _CATEGORY.sub(r"\1", with_aliases(name)).replace("[T.", "[")
    column, bracket, level = name.partition("[")
    return name_of(column) + bracket + level if ALIAS.fullmatch(column) else without_aliases(name)


def names_in(expression: str) -> list[str]:
    """The names that an expression reads, without those of its functions. It may be no Python."""
    try:
        nodes = list(ast.walk(ast.parse(with_aliases(expression).strip())))
    except SyntaxError:
        return [expression]
    skipped = [node.func for node in nodes if isinstance(node, ast.Call)]
    skipped += [
        node.value
        for node in nodes
        if isinstance(node, ast.Attribute) and getattr(node.value, "id", "") == "np"
    ]
    found = [node for node in nodes if isinstance(node, ast.Name) and node not in skipped]
    return [name_of(node.id) for node in sorted(found, key=lambda node: node.col_offset)]


def _columns_in(term: Any, frame: pd.DataFrame) -> list[str]:
    found = []
    for factor in term.factors:
        is_lookup = factor.eval_method.value == "lookup"
        for name in [name_of(factor.expr)] if is_lookup else names_in(factor.expr):
            if name not in frame.columns and name not in ("Treatment", "Sum", "contr"):
                label = find_column(frame, name)
                raise InputError(f"A formula needs a column's exact name: {label!r}, not {name!r}.")
            found += [name] * (name in frame.columns)
    return list(dict.fromkeys(found))


def _is_category(term: Any, uses: dict[str, list[str]], source: Source) -> bool:
    """Whether the term is one column's levels, and no other term has that column."""
    own = uses[str(term)]
    if len(own) != 1 or sum(own[0] in other for other in uses.values()) > 1:
        return False
    return bool(
        _CATEGORY.fullmatch(str(term))
        or (name_of(str(term)) == own[0] and source.variables[own[0]].levels)
    )


def _width(terms: Iterable[Any], uses: dict[str, list[str]], source: Source) -> int:
    """At least how many columns the terms make. It is known before they take any memory."""
    width = 0
    for term in terms:
        columns = [source.variables[name] for name in uses[str(term)] if name in source.variables]
        sizes = [
            len(np.unique(c.values)) - 1
            for c in columns
            if c.levels or f"C({quoted(c.name)})" in without_aliases(str(term))
        ]
        width += (
            int(np.prod(sizes, dtype=float)) if "C(" in str(term) or "(" not in str(term) else 1
        )
    return width


def _aliased(table: pd.DataFrame) -> pd.DataFrame:
    return pd.concat([table, table.rename(columns=lambda label: alias(str(label)))], axis=1)


def _as_series(fitted: Column, values: Array) -> Any:
    if not fitted.levels:
        return values
    codes = np.searchsorted(fitted.codes, np.maximum(values, fitted.codes[0]))
    return pd.Categorical.from_codes(codes, [fitted.levels[code] for code in fitted.codes])


def _refuse_unless_finite(names: list[str], columns: list[Array], labels: pd.Index) -> None:
    for name, column in zip(names, columns, strict=True):
        if len(bad := labels[~np.isfinite(column)]):
            raise InputError(
                f"{name} cannot be worked out for {rows_named(bad[:11].tolist(), len(bad))}. "
                "A logarithm, for example, needs values above 0."
            )


@contextmanager
def _as_input_error() -> Iterator[None]:
    with warnings.catch_warnings(), np.errstate(all="ignore"):
        warnings.simplefilter("ignore")
        try:
            yield
        except (FormulaicError, SyntaxError, ValueError, TypeError) as error:
            cause = without_aliases(str(error).partition("\n")[0])
            raise InputError(f"The formula cannot be worked out. {cause}") from None
