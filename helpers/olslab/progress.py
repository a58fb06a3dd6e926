"""What is solved, as the checks last showed it in the saved notebooks."""

import json
import re
from pathlib import Path
from typing import Any

from olslab.checking.verdict import SIGNS, Status
from olslab.errors import InputError

_CHECK = re.compile(r"""^olslab\.check\(["'](\w+)["']\)""", re.MULTILINE)


def statuses(notebook: Path) -> dict[str, Status]:
    """Each exercise of a notebook, in order, with what its check said the last time it ran."""
    cells: list[dict[str, Any]] = json.loads(notebook.read_bytes())["cells"]
    code = [cell for cell in cells if cell["cell_type"] == "code"]
    found = {
        name: Status.NOT_TRIED for cell in code for name in _CHECK.findall("".join(cell["source"]))
    }
    for cell in sorted(code, key=lambda cell: cell.get("execution_count") or 0):
        for output in cell.get("outputs", []):
            if record := output.get("metadata", {}).get("olslab"):
                found[record["exercise"]] = Status[record["status"].upper()]
    return found


def report(folder: Path) -> str:
    """A line for each lesson in `folder`, and for each exercise of the lessons begun."""
    lines: list[str] = []
    everything: list[Status] = []
    for notebook in sorted(folder.glob("*.ipynb")):
        try:
            found = statuses(notebook)
        except (ValueError, LookupError, TypeError, AttributeError, OSError) as error:
            lines.append(f"{notebook.stem:<26} cannot be read as a notebook: {error}")
            continue
        if found:
            everything += found.values()
            lines.append(f"{notebook.stem:<26} {_tally(list(found.values()))}")
        if set(found.values()) - {Status.NOT_TRIED}:
            lines += [f"  {SIGNS[status]} {name:<28} {status}" for name, status in found.items()]
    if not lines:
        raise InputError(
            f"There are no lessons in {folder}. Name your working folder, "
            "or make one with `olslab start`."
        )
    total = f"{'In all':<26} {_tally(everything)}"
    return "\n".join([*lines, "", total, "This is what the checks showed when you last saved."])


def _tally(found: list[Status]) -> str:
    recorded = found.count(Status.RECORDED)
    solved = f"{found.count(Status.RIGHT)} of {len(found)} solved"
    return f"{solved}; {recorded} {Status.RECORDED}" if recorded else solved
