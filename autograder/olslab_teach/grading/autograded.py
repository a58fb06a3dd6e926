"""Writes the notebook that formgrader shows and that feedback is made from."""

from collections.abc import Iterator
from typing import Any

from olslab.checking.answers import Reply
from olslab_teach.grading.judging import Result
from olslab_teach.grading.markup import inert_markdown
from olslab_teach.grading.repair import Part
from olslab_teach.grading.template import Template

Json = dict[str, Any]


def autograded_notebook(
    template: Template,
    parts: list[Part],
    results: dict[int, Result],
    replies: dict[int, list[Reply]],
) -> Json:
    """Of the learner's file it keeps only text and PNG figures, so nothing in it can run."""
    cells = [
        _cell(part, results.get(place), replies.get(place, [])) | {"id": f"cell-{place}"}
        for place, part in enumerate(parts)
    ]
    return {"cells": cells, "metadata": dict(template.metadata), "nbformat": 4, "nbformat_minor": 5}


def _cell(part: Part, result: Result | None, replies: list[Reply]) -> Json:
    metadata: Json = (
        {"nbgrader": dict(part.slot.nbgrader)} if part.slot and part.slot.nbgrader else {}
    )
    if part.cell:
        metadata["olslab"] = {"by_learner": True}
    if part.kind != "code":
        kind, source = part.kind, part.text
        if part.cell:
            kind, source = "markdown", inert_markdown(part.text)
            metadata["olslab"]["text"] = part.text
        return {"cell_type": kind, "metadata": metadata, "source": source}

    outputs = [_stream(text) for reply in replies for text in (reply.printed, reply.detail) if text]
    outputs += [_shown({"image/png": png}) for png in (part.cell.figures if part.cell else ())]
    if result and part.slot:
        metadata["olslab"] = {"verdict": dict(vars(result.verdict)), "code": result.code}
        outputs += _verdict_outputs(result, part.slot.points or 0)
    return {
        "cell_type": "code",
        "execution_count": None,
        "metadata": metadata,
        "outputs": outputs,
        "source": part.text,
    }


def _verdict_outputs(result: Result, points: float) -> Iterator[Json]:
    """The verdict, and the outputs from which nbgrader itself would read the same score."""
    yield _shown({"text/html": result.verdict.html(), "text/plain": result.verdict.text()})
    if result.share == 0:
        yield {"output_type": "error", "ename": "AssertionError", "evalue": "", "traceback": []}
    elif result.share < 1:
        credit = _shown({"text/plain": str(round(result.share * points, 10))})
        yield credit | {"output_type": "execute_result", "execution_count": None}


def _shown(data: Json) -> Json:
    return {"output_type": "display_data", "data": data, "metadata": {}}


def _stream(text: str) -> Json:
    return {"output_type": "stream", "name": "stdout", "text": text.rstrip("\n") + "\n"}
