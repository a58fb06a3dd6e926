"""Runs an instructor's ordinary test cells. These run in the sandbox, beside the learner's code."""

import math

from olslab.checking.answers import Reply
from olslab.checking.statements import statements
from olslab.checking.values import leaves
from olslab.checking.verdict import Status, Verdict
from olslab_teach.grading.execution import Execution
from olslab_teach.grading.judging import Result, stopped
from olslab_teach.grading.repair import Part


def run_asserts(
    parts: list[Part], execution: Execution
) -> tuple[dict[int, Result], dict[int, list[Reply]]]:
    """The result of each test that has no spec, and what each cell did, by place in `parts`."""
    slots = [part.slot for part in parts if part.slot]
    # Code that a person marks is run too, so that the marker sees what it prints.
    if all(slot.spec for slot in slots if slot.kind == "code" and slot.points is not None):
        return {}, {}
    results, replies = {}, {}
    execution.forget()
    for place, (slot, _) in enumerate(parts):
        if parts[place].kind != "code" or (slot and slot.spec):
            continue
        pieces = [statement.code for statement in statements(parts[place].text)]
        if slot and slot.is_test:
            # The id keeps two tests with the same text apart.
            pieces = ["\n".join([f"# {slot.grade_id!r}", *pieces])]
        execution.run(pieces)
        replies[place] = [execution.replies[code] for code in pieces]
        if slot and slot.is_test:
            results[place] = _result(replies[place][0], slot.points or 0)
    return results, replies


def _result(reply: Reply, points: float) -> Result:
    if reply.trouble == "halted":
        return Result(Verdict(Status.WRONG, reply.detail), 0.0, doubt=stopped(reply.detail))
    if reply.detail.startswith("NotImplementedError"):
        return Result(Verdict(Status.NOT_TRIED, "The answer is still the stub."), 0.0)
    if reply.trouble:
        # Only the error's type: its message can quote a hidden test.
        kind = reply.detail.partition(":")[0][:40]
        return Result(Verdict(Status.WRONG, f"The test stopped with `{kind}`."), 0.0)
    match leaves(reply.value):
        case [float(credit)] if points:
            share = 0.0 if math.isnan(credit) else min(max(credit / points, 0.0), 1.0)
        case _:
            share = 1.0
    if share == 1:
        return Result(Verdict(Status.RIGHT, "The test passes."), share)
    return Result(Verdict(Status.WRONG, f"The test gives {share * points:g} points."), share)
