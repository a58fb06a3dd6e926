"""The single changes to a model. Each changes its design and its formula alike."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from itertools import product

import numpy as np

from olslab.arrays import Array
from olslab.reviewing.columns import Column, as_groups
from olslab.reviewing.formulas import ModelFormula, plain_formula, portable, quoted, term_of
from olslab.reviewing.methods.curves import Candidate, natural_spline
from olslab.reviewing.regression import side_by_side
from olslab.reviewing.subject import Subject
from olslab.reviewing.terms import Term, find_terms
from olslab.reviewing.wording import listed, named
from olslab.text import counted

_LOG = "take the logarithm of "
_SPLINE_SIZES, _ROWS_A_KNOT = (4, 6, 9, 14), 8


@dataclass(frozen=True)
class Step:
    words: str
    apply: Callable[[Subject], Subject]
    """It works on any rows of the table, so that a step chosen on some can be scored on others."""


def in_words(taken: list[Step]) -> list[str]:
    """All of the logarithms share one phrase."""
    logged = [own.words.removeprefix(_LOG) for own in taken if own.words.startswith(_LOG)]
    together = _LOG + listed(logged, len(logged))
    return list(dict.fromkeys(together if s.words.startswith(_LOG) else s.words for s in taken))


def formula_of(subject: Subject) -> ModelFormula:
    assert subject.formula
    return subject.formula


def as_plain_columns(subject: Subject) -> Subject | None:
    """Least squares on the columns that an estimator uses, if they allow it."""
    parts = [
        (own, code)
        for own in subject.variables.values()
        for code in (own.codes[1:] if own.levels else [None])
    ]
    if not 0 < len(parts) < len(subject) / 3:
        return None
    X = np.column_stack([c.values if code is None else c.values == code for c, code in parts])
    if not all(np.isfinite(own.values).all() for own in subject.variables.values()):
        return None
    names = [own.name if code is None else f"{own.name}[{code}]" for own, code in parts]
    sources = [frozenset([own.name]) for own, _ in parts]
    return subject.changed(
        target=subject.response.name,
        y=subject.response.values,
        X=X.astype(float, order="F"),
        names=names,
        terms=find_terms(X.astype(float), names, sources, subject.variables),
        intercept=True,
        formula=plain_formula(subject.response, subject.variables.values(), True),
    )


def add_intercept() -> Step:
    def apply(subject: Subject) -> Subject:
        return subject.changed(intercept=True, formula=replace(formula_of(subject), intercept=True))

    return Step("add an intercept", apply)


def leave_out(variables: list[str]) -> Step:
    return Step(f"leave out {named(variables)}", lambda own: _without(own, set(variables)))


def add_effects(name: str) -> Step:
    def apply(subject: Subject) -> Subject:
        group = subject.group if subject.group and subject.group.name == name else None
        column = as_groups(group or subject.unused[name])
        return subject.changed(
            absorbed=column,
            variables=subject.variables | {name: column},
            unused={other: own for other, own in subject.unused.items() if other != name},
            formula=_with_terms(subject, {term_of(column): frozenset([name])}),
        )

    return Step(f"give each '{name}' its own intercept", apply)


def log_target(name: str) -> Step:
    def apply(subject: Subject) -> Subject:
        text = f"np.log({formula_of(subject).target})"
        formula = replace(formula_of(subject), target=text)
        return subject.changed(y=np.log(subject.y), target=text, formula=formula)

    return Step(f"{_LOG}'{name}'", apply)


def log_feature(name: str) -> Step:
    def apply(subject: Subject) -> Subject:
        plain, X, j = quoted(name), subject.X.copy(order="F"), subject.names.index(name)
        text, formula = f"np.log({plain})", formula_of(subject)
        X[:, j] = np.log(X[:, j])
        texts = {text if own == plain else own: uses for own, uses in formula.terms.items()}
        return subject.changed(
            X=X,
            names=[text if own == name else own for own in subject.names],
            terms=[replace(t, name=text) if t.name == name else t for t in subject.terms],
            formula=replace(formula, terms=texts),
        )

    return Step(f"{_LOG}'{name}'", apply)


def ways_to_add(subject: Subject, candidate: Candidate) -> list[Step]:
    """The steps that can supply a missing curve, of those that a formula can say."""
    terms = {term.name: term for term in subject.terms}
    if not terms.keys() >= set(candidate.names):
        return []
    first = terms[candidate.names[0]]
    if candidate.kind == "product":
        found = [_product(subject, first, terms[candidate.names[1]])]
    elif len(_factors(subject, first)) != 1:
        return []
    else:
        found = [_simple(subject, first, kind) for kind in ("square", "logarithm")]
        found += _splines(subject, first)
    return [own for own in found if own]


def _simple(subject: Subject, first: Term, kind: str) -> Step | None:
    (text,), is_square = _factors(subject, first), kind == "square"
    if text not in formula_of(subject).terms or text.startswith("I("):
        return None
    if not is_square and (first.name not in subject.variables or subject.axis(first).min() <= 0):
        return None

    def apply(own: Subject) -> Subject:
        x = own.axis(_term(own, first.name))
        made = f"I({text}**2)" if is_square else f"np.log({text})"
        grown = own.with_columns(made, (x**2 if is_square else np.log(x))[:, None], first.name)
        return grown.changed(formula=_with_terms(own, {made: first.variables}))

    return Step(f"add the {kind} of '{first.name}'", apply)


def _hinges(subject: Subject, term: Term) -> Step:
    """A spline of straight pieces, which can stand beside any other term."""
    (text,), x = _factors(subject, term), subject.axis(term)
    digits = 1 - int(np.floor(np.log10(x.std())))
    knots = np.unique(np.quantile(np.unique(x), [0.25, 0.5, 0.75]).round(digits))
    made = [f"np.maximum({text} {'-+'[int(knot < 0)]} {abs(knot):.15g}, 0)" for knot in knots]

    def apply(own: Subject) -> Subject:
        columns = np.maximum(own.axis(_term(own, term.name))[:, None] - knots, 0)
        grown = own.with_columns(f"hinge of {term.name}", columns, term.name)
        return grown.changed(formula=_with_terms(own, dict.fromkeys(made, term.variables)))

    return Step(f"let the slope of '{term.name}' change at {counted(len(knots), 'point')}", apply)


def _splines(subject: Subject, term: Term) -> list[Step]:
    uses = [own for own in formula_of(subject).terms.values() if own & term.variables]
    # In statsmodels, `cr` fails on a missing value, and takes its knots from rows that are dropped.
    has_gaps = any(map(len, subject.dropped.values()))
    distinct = len(np.unique(subject.axis(term)))
    if has_gaps or any(own - term.variables for own in uses):
        return [_hinges(subject, term)]
    most = min(distinct - 2, len(subject) // _ROWS_A_KNOT)
    return [_spline(subject, term, df) for df in _SPLINE_SIZES if df <= most]


def _spline(subject: Subject, term: Term, df: int) -> Step:
    """It holds the straight line too, so it replaces every other term of its column."""
    (text,) = _factors(subject, term)

    def apply(own: Subject) -> Subject:
        x = own.axis(_term(own, term.name))
        # These are the knots that `cr` chooses.
        knots = np.quantile(np.unique(x), np.linspace(0, 1, df + 1))
        rest, made = (
            _without(own, set(term.variables)),
            f"cr({text}, df={df}, constraints='center')",
        )
        columns = list(range(len(rest.names), len(rest.names) + df))
        return rest.changed(
            X=side_by_side(rest.X, x, natural_spline(x, knots)),
            names=[*rest.names, *(f"{made}[{at}]" for at in range(df))],
            terms=[*rest.terms, Term(term.name, columns, "curve", term.variables)],
            variables=own.variables,
            formula=_with_terms(rest, {made: term.variables}),
        )

    return Step(f"use a spline of '{term.name}'", apply)


def _product(subject: Subject, first: Term, second: Term) -> Step | None:
    factors, present = (
        [_factors(subject, own) for own in (first, second)],
        formula_of(subject).terms,
    )
    # A number that stands only in a spline would give a category's product every one of its levels.
    is_in_spline = any(text not in present for own in factors for text in own)
    if not all(factors) or (is_in_spline and "category" in (first.kind, second.kind)):
        return None
    uses = first.variables | second.variables
    texts = dict.fromkeys(map(":".join, product(*factors)), uses)

    def apply(own: Subject) -> Subject:
        a, b = (_columns(own, _term(own, term.name)) for term in (first, second))
        columns = (a[:, :, None] * b[:, None, :]).reshape(len(own), -1)
        grown = own.with_columns(f"{first.name}:{second.name}", columns)
        return grown.changed(formula=_with_terms(own, texts))

    return Step(f"add the interaction of {named([first.name, second.name])}", apply)


def _factors(subject: Subject, term: Term) -> list[str]:
    """How a formula writes the columns that `_columns` gives."""
    source: Column | None = subject.variables.get(term.name)
    if term.kind == "category":
        return [text for text, own in formula_of(subject).terms.items() if own <= term.variables]
    if source and (term.kind == "curve" or subject.names[term.columns[0]] == term.name):
        return [quoted(term.name)]
    text = portable(subject.names[term.columns[0]])
    text = portable(term.name) if text.startswith("cr(") else text
    return [text] if any(text in own for own in formula_of(subject).terms) else []


def _columns(subject: Subject, term: Term) -> Array:
    return subject.X[:, term.columns] if term.kind == "category" else subject.axis(term)[:, None]


def _term(subject: Subject, name: str) -> Term:
    return next(term for term in subject.terms if term.name == name)


def _with_terms(subject: Subject, terms: dict[str, frozenset[str]]) -> ModelFormula:
    return replace(formula_of(subject), terms=formula_of(subject).terms | terms)


def _without(subject: Subject, variables: set[str]) -> Subject:
    gone = variables.union(*(t.variables for t in subject.terms if _is_tied(t, variables)))
    kept = {text: own for text, own in formula_of(subject).terms.items() if own.isdisjoint(gone)}
    return subject.without(gone).changed(formula=replace(formula_of(subject), terms=kept))


def _is_tied(term: Term, variables: set[str]) -> bool:
    """A curve or a category that arrived as several plain columns leaves whole."""
    return term.kind != "product" and not term.variables.isdisjoint(variables)
