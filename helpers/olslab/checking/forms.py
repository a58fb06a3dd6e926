"""Answers that are a dictionary with blanks to fill in: numbers by hand, and choices."""

from collections.abc import Callable, Iterable
from functools import lru_cache
from typing import Any

from olslab.checking.answers import Answers
from olslab.checking.values import Plain
from olslab.checking.verdict import Status, Verdict, not_defined
from olslab.keys import KEY_VARIABLE, normal_key


def read_form(name: str, labels: Iterable[str], answers: Answers) -> dict[str, Plain] | Verdict:
    """The learner's entry for each label, or the verdict on a form that cannot be read."""
    reply = answers.read(name)
    if reply.trouble == "missing":
        return not_defined(name)
    if reply.trouble:
        return Verdict(Status.WRONG, reply.detail)
    if not isinstance(reply.value, dict):
        listed = ", ".join(f'"{label}": ...' for label in labels)
        return Verdict(Status.WRONG, f"`{name}` should be a dictionary: `{{{listed}}}`.")
    form = {label: reply.value.get(label) for label in labels}
    strange = [label for label in reply.value if label not in form]
    if strange and (lost := [label for label in form if label not in reply.value]):
        message = f'`{name}` has `"{strange[0]}"`, and lacks `"{lost[0]}"`. Keep the given labels.'
        if all(entry is None for entry in form.values()):
            return Verdict(Status.WRONG, message)
    return form


@lru_cache(maxsize=8)
def for_key(make: Callable[[str], Any], key: str) -> Any:
    """An exercise's personal data. It can take several fits, and partial credit needs it again."""
    return make(key)


def read_key(answers: Answers) -> str:
    """The learner's key. A blank key is a key too: the one that everyone who skips it shares."""
    return normal_key(answers.read(KEY_VARIABLE).value)
