"""Reduces a learner's own code, comments and prose to hashes of overlapping runs (k-grams).

The hashes are stored when a notebook is graded. If their definition changes, old and new ones
stop matching, so give the kinds new names then.
"""

import base64
import builtins
import keyword
import re
import unicodedata
import zlib
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache

import numpy as np

from olslab.keys import KEY_CELL
from olslab_teach.grading.repair import Part
from olslab_teach.grading.template import Template

CODE, COMMENTS, PROSE = "code", "comments", "prose"
OWN_CELLS = "own cells"
_RUN = {CODE: 10, COMMENTS: 4, PROSE: 4}
"""Tokens or words in a run. Shorter runs are alike by chance, and an edit spoils longer ones."""
_MOST_CHARACTERS = 20_000
_MOST_HASHES = 250
"""For one answer. The smallest are kept, so two copies keep the same ones."""

_TOKEN = re.compile(
    r"""(?P<comment>\#.*|\"{3}(?s:.*?)(?:\"{3}|\Z)|'{3}(?s:.*?)(?:'{3}|\Z))"""
    r"""|(?P<literal>"[^"\n]*"?|'[^'\n]*'?|\d[\w.]*)|(?P<name>\w+)|\S"""
)
# Chinese and Japanese have no spaces, so two of their characters count as a word.
_WORD = re.compile(r"[\u3040-\u9fff]{1,2}|\d+(?:[.,]\d+)?|[^\W\u3040-\u9fff]+")
_FIXED_NAMES = frozenset([*keyword.kwlist, *dir(builtins), "np", "pd", "plt"])


def fingerprints(template: Template, parts: Iterable[Part]) -> dict[str, str]:
    """By "kind:answer", the packed hashes of what the learner wrote and the course did not."""
    given = _given(template)
    cells = [
        (slot.grade_id if slot else OWN_CELLS, slot.kind if slot else cell.kind, cell.text)
        for slot, cell in parts
        if cell and not (slot and slot.grade_id == KEY_CELL)
    ]
    return packed(hashes_of(cells), given)


def hashes_of(cells: Iterable[tuple[str, str, str]]) -> dict[str, set[int]]:
    """Each cell is the name of its answer, its cell type and its text."""
    found: dict[str, set[int]] = defaultdict(set)
    for name, kind, whole in cells:
        text = whole[:_MOST_CHARACTERS]
        if kind != "code":
            found[f"{PROSE}:{name}"].update(_word_runs(text, PROSE))
            continue
        tokens = list(_TOKEN.finditer(text))
        found[f"{CODE}:{name}"].update(_code_runs([one for one in tokens if not one["comment"]]))
        for comment in filter(None, (token["comment"] for token in tokens)):
            found[f"{COMMENTS}:{name}"].update(_word_runs(comment, COMMENTS))
    return found


def packed(hashes: dict[str, set[int]], given: frozenset[int]) -> dict[str, str]:
    kept = {part: sorted(own - given)[:_MOST_HASHES] for part, own in hashes.items()}
    return {
        part: base64.b64encode(np.array(own, "<u4").tobytes()).decode()
        for part, own in kept.items()
        if own
    }


def unpacked(text: str) -> np.ndarray:
    return np.frombuffer(base64.b64decode(text), "<u4")


def _given(template: Template) -> frozenset[int]:
    """Anyone may repeat the lesson's text and code, and what its hints and checks say."""
    cells = [(slot.kind, slot.released) for slot in template.slots]
    for exercise in (template.exercise(slot) for slot in template.slots if slot.spec):
        cells += [("markdown", text) for text in exercise.advice()]
    return _hashes_of_course(tuple(cells))


@lru_cache(maxsize=4)
def _hashes_of_course(cells: tuple[tuple[str, str], ...]) -> frozenset[int]:
    quoted = [("code", code) for _, text in cells for code in re.findall("`([^`]+)`", text)]
    found = hashes_of(("", kind, text) for kind, text in (*cells, *quoted))
    return frozenset().union(*found.values())


def _word_runs(text: str, kind: str) -> Iterator[int]:
    words = _WORD.findall(unicodedata.normalize("NFKC", text).casefold())
    return (_hash(run) for run in _runs(words, _RUN[kind]))


def _code_runs(tokens: Sequence[re.Match[str]]) -> Iterator[int]:
    """Variables are numbered within each run, so renaming them changes nothing."""
    texts = ["0" if token["literal"] else token[0] for token in tokens]
    variables = [
        place
        for place, token in enumerate(tokens)
        if token["name"] and token[0] not in _FIXED_NAMES and texts[place - 1 : place] != ["."]
    ]
    for start, run in enumerate(_runs(texts, _RUN[CODE])):
        inside = variables[bisect_left(variables, start) : bisect_left(variables, start + len(run))]
        # A list of numbers or choices is the answer itself, and the same for all who are right.
        if len(inside) > 1:
            numbers: dict[str, str] = {}
            for place in inside:
                run[place - start] = numbers.setdefault(texts[place], f"${len(numbers)}")
            yield _hash(run)


def _runs(items: list[str], length: int) -> Iterator[list[str]]:
    return (items[start : start + length] for start in range(len(items) - length + 1))


def _hash(run: Iterable[str]) -> int:
    return zlib.crc32(" ".join(run).encode(errors="replace"))
