"""Judges a statsmodels formula by the model that it makes, so `a*b` equals `a + b + a:b`."""

import re
from collections.abc import Iterator
from typing import Any, NotRequired, TypedDict

import numpy as np

from olslab.checking.answers import Answers, Reply
from olslab.checking.inputs import unpack
from olslab.checking.values import Plain, kind_of, same
from olslab.checking.verdict import Status, Verdict, not_defined

PROBE = "olslab.checking.formulas:probe"
_MOST_EDITS = 40


class FormulaCase(TypedDict):
    table: Any
    model: Plain
    """What `probe` gives for the right formula."""
    hidden: NotRequired[bool]


class FormulaQuestion(TypedDict):
    name: str
    cases: list[FormulaCase]
    mistakes: list[tuple[str, Plain]]
    """What to say, and what `probe` gives for that wrong formula on the first case."""


def probe(formula: str, variables: dict[str, Any], table: Any, edited: str = "") -> Any:
    """The target, and a fingerprint of the design's column space: what it can fit of fixed noise.

    A formula can run any code, so this runs where the learner's code runs.
    """
    import statsmodels.formula.api as smf

    # statsmodels looks names up in the frame that calls it.
    scope = {"np": np} | variables | {"_ols": smf.ols, "_given": (edited or formula, table)}
    model = eval("_ols(*_given)", scope)
    design = model.exog / np.maximum(np.linalg.norm(model.exog, axis=0), 1e-300)
    basis, sizes, _ = np.linalg.svd(design, full_matrices=False)
    basis = basis[:, sizes > 1e-10 * sizes[0]]
    noise = np.random.RandomState(0).normal(size=len(basis))
    return {"target": model.endog, "rank": basis.shape[1], "fitted": basis @ (basis.T @ noise)}


def judge(question: FormulaQuestion, answers: Answers) -> Verdict:
    name, cases = question["name"], question["cases"]
    read = answers.read(name)
    if read.trouble == "missing":
        return not_defined(name)
    if read.trouble:
        return Verdict(Status.WRONG, read.detail)
    if read.value in (None, "", "..."):
        return Verdict(Status.NOT_TRIED, "Replace the `...` with your formula, and run the cell.")
    formula = read.value
    if not isinstance(formula, str) or "~" not in formula:
        mistake = 'A formula is a text in quotes, with the target before a `~`: `"y ~ x"`.'
        found = "a text with no `~`" if kind_of(formula) == "text" else kind_of(formula)
        return Verdict(Status.WRONG, f"{mistake} `{name}` is {found}.", mistake=mistake)

    replies = answers.probe(PROBE, name, [[case["table"]] for case in cases])
    if all(map(_agrees, replies, [case["model"] for case in cases])):
        return Verdict(Status.RIGHT, "Your formula makes the right model.")
    reply, evidence = replies[0], [("formula", formula)]
    if reply.trouble == "halted":
        return Verdict(Status.WRONG, reply.detail)
    if _agrees(reply, cases[0]["model"]):
        return Verdict(Status.WRONG, "It is right for the practice rows, but not for other rows.")
    known = (says for says, model in question["mistakes"] if _agrees(reply, model))
    mistake = next(known, "") or _slip(name, formula, cases[0], answers)
    mistake, more = (mistake, "") if mistake else _symptom(reply, cases[0]["model"])
    evidence += [("raised", reply.detail.partition("\n")[0])] * bool(reply.trouble)
    return Verdict(Status.WRONG, f"{mistake} {more}".strip(), evidence, mistake)


def _agrees(reply: Reply, model: Plain) -> bool:
    return not reply.trouble and same(reply.value, model, rtol=1e-6, atol=1e-6)


def _slip(name: str, formula: str, case: FormulaCase, answers: Answers) -> str:
    """The usual slip whose undoing makes the right model."""
    edits = {edited: says for says, edited in reversed(list(_edits(formula, case)))}
    for edited, says in list(reversed(edits.items()))[:_MOST_EDITS]:
        (reply,) = answers.probe(PROBE, name, [[case["table"], edited]])
        if _agrees(reply, case["model"]):
            return says
    return ""


def _edits(formula: str, case: FormulaCase) -> Iterator[tuple[str, str]]:
    target, _, terms = formula.partition("~")
    columns = list(unpack(case["table"]).columns)

    def each(says: str, finds: str, *edits: str) -> Iterator[tuple[str, str]]:
        for edit in edits if re.search(finds, terms) else ():
            yield says, f"{target}~{re.sub(finds, edit, terms)}"
            for match in re.finditer(finds, terms):
                edited = terms[: match.start()] + match.expand(edit) + terms[match.end() :]
                yield says, f"{target}~{edited}"

    yield from each(
        "In a formula, `x**2` does not square `x`. Write `I(x**2)`, because `I` means “calculate "
        "this as Python does”.",
        r"(\w+(?:\(\w+\))?)\s*(?:\*\*|\^)\s*(\d)",
        r"I(\1**\2)",
        r"\1 + I(\1**\2)",
    )
    yield from each(
        "Your formula removes the intercept. Leave out the `- 1` or the `0`.",
        r"-\s*1\b(?!\.)|\+\s*0\b(?!\.)|^\s*0\s*\+",
        "",
    )
    yield from each(
        "A main effect is missing. `a:b` is only the product, and `a*b` means `a + b + a:b`.",
        ":",
        "*",
    )
    yield from each("The interaction is missing. `a*b` adds it to `a + b`.", r"\+", "*")
    yield from each("Your model has an interaction that is not needed.", r"(?<!\*)\*(?!\*)", "+")
    used = [column for column in columns if re.search(rf"\b{re.escape(column)}\b", terms)]
    for column in used:
        word = re.escape(column)
        yield from each(
            f"`{column}` is a category, but your formula fits it as a number, with one slope. "
            f"Write `C({column})`.",
            rf"(?<!C\()\b{word}\b",
            f"C({column})",
        )
        yield from each(f"`{column}` should be a number, not a category.", rf"C\({word}\)", column)
        yield from each(
            f"The model needs the logarithm of `{column}`.",
            rf"(?<!log\()\b{word}\b",
            f"np.log({column})",
        )
    yield "The target should be the logarithm.", f"np.log({target}) ~{terms}"
    yield "The target and the feature are swapped. The target goes first.", f"{terms} ~ {target}"
    for term in re.split(r"\+(?![^(]*\))", terms):
        yield f"`{term.strip()[:60]}` should not be in this model.", f"{formula} - ({term})"
    for column in columns:
        if column not in target:
            yield f"`{column}` is missing from your formula.", f"{formula} + {column}"


def _symptom(reply: Reply, right: Any) -> tuple[str, str]:
    if reply.trouble or not isinstance(reply.value, dict):
        if "NameError" in reply.detail or "not defined" in reply.detail:
            return "Your formula uses a name that is not a column.", "Check its spelling."
        return "", "statsmodels cannot read your formula."
    if not same(reply.value.get("target"), right["target"], rtol=1e-6, atol=1e-6):
        return "The target, which stands before the `~`, is wrong.", ""
    if (rank := reply.value.get("rank")) != right["rank"] and isinstance(rank, float):
        return "", f"Your model has {rank:g} coefficients, and should have {right['rank']:g}."
    return "", "Your model has the right number of coefficients, but one of its terms is wrong."
