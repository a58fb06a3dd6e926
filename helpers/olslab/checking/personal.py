"""What a check asks about the key before it judges an exercise with personal data."""

import hashlib
import json
from contextlib import suppress
from pathlib import Path

from IPython import get_ipython

from olslab.checking.answers import Answers
from olslab.checking.forms import read_key
from olslab.checking.kernel import RUN_AGAIN, SET_KEY, Cells
from olslab.checking.values import leaves
from olslab.checking.verdict import Status, Verdict
from olslab.files import replacing
from olslab.keys import KEY_VARIABLE

_NOT_RUN = (
    f"The cell with `{KEY_VARIABLE}` has not run, so the check does not know your data. "
    "Choose Run → Run All Above Selected Cell."
)
_STILL_COUNTS = (
    "If you worked out this answer from data that was shown with an empty key, it is graded on "
    "that data as long as the key stays empty."
)


def with_key_in_mind(name: str, verdict: Verdict, answers: Answers, cells: Cells) -> Verdict:
    """`verdict`, unless the learner may have been looking at other data than it was judged on."""
    if answers.read(KEY_VARIABLE).trouble or KEY_VARIABLE in cells.failures:
        return Verdict(Status.NOT_TRIED, _NOT_RUN)
    key, form = read_key(answers), answers.read(name).value
    filled = isinstance(form, dict) and any(leaf is not None for leaf in leaves(form))
    answer = hashlib.sha256(repr(form).encode()).hexdigest()[:16] if filled else ""
    earlier_key, earlier_answer = _recall(name) or (key, "")
    if not key:
        _remember(name, key, answer)
        message = f"This exercise has personal data, and your key is empty. {SET_KEY} {RUN_AGAIN}"
        if filled:
            return Verdict(Status.UNFINISHED, f"{message}\n{_STILL_COUNTS}")
        return Verdict(Status.NOT_TRIED, message)

    # After a restart, the outputs on the screen can still be those of the earlier key.
    if cells.is_outdated(name, key) or (earlier_key != key and not cells.shown):
        message = f"Your key has changed since your data was shown. {RUN_AGAIN}"
        return Verdict(Status.UNFINISHED, f"{message} Then answer from the new data.")
    left_over = answer and answer == earlier_answer and earlier_key != key
    if left_over and verdict.status is not Status.RIGHT:
        was = f'`"{earlier_key}"`' if earlier_key else "empty"
        message = (
            f"You gave this answer when your key was {was}. Your key has changed, and so has "
            "your data. Answer again from the new data, or change the key back."
        )
        return Verdict(Status.UNFINISHED, message)
    _remember(name, key, answer)
    return verdict


def _memory(name: str) -> Path | None:
    """A file that outlasts the kernel. It is not beside the notebook, which may be handed on."""
    if (shell := get_ipython()) is None:
        return None
    digest = hashlib.sha256(bytes(Path(name).resolve())).hexdigest()[:16]
    return Path(shell.profile_dir.location, "olslab", f"{digest}.json")


def _recall(name: str) -> list[str] | None:
    """The key, and a digest of the answer, when this exercise was last checked in this folder."""
    with suppress(OSError, ValueError):
        if path := _memory(name):
            return list(json.loads(path.read_bytes()))
    return None


def _remember(name: str, key: str, answer: str) -> None:
    if path := _memory(name):
        with suppress(OSError), replacing(path) as partial:
            partial.write_text(json.dumps([key, answer]), encoding="utf-8")
