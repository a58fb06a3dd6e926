"""Chooses which of a notebook's statements an answer needs, so that the rest need never run."""

import builtins
from collections import defaultdict
from collections.abc import Sequence

from olslab.checking.statements import ANY_NAME, Statement, statements
from olslab.keys import KEY_VARIABLE
from olslab_teach.grading.repair import Part

_BUILT_IN = frozenset(vars(builtins))


class Program:
    """The statements of a repaired notebook, in order. A plan is a list of their positions."""

    def __init__(self, parts: Sequence[Part]) -> None:
        self.statements: list[Statement] = []
        self.part_of: list[int] = []
        self.learners: set[int] = set()
        """The statements that the learner wrote."""
        self._in_answers: set[int] = set()
        self._marked_as = [part.cell.grade_id if part.cell else "" for part in parts]
        stubs = {
            statement
            for part in parts
            if part.slot and part.slot.binds
            for statement in statements(part.slot.released)
            if statement.binds & part.slot.binds
        }
        for place, part in enumerate(parts):
            if part.kind != "code" or (part.slot and part.slot.is_test):
                continue
            for statement in statements(part.text):
                if part.cell and statement not in stubs:
                    self.learners.add(len(self.statements))
                if part.slot and part.slot.is_answer:
                    self._in_answers.add(len(self.statements))
                self.statements.append(statement)
                self.part_of.append(place)

        written = {name for line in self.learners for name in self.statements[line].binds}
        self._imported = {name for s in self.statements if s.is_import for name in s.binds}
        self._defined = {name for s in self.statements if s.is_definition for name in s.binds}
        self._sources: dict[str, list[int]] = defaultdict(list)
        for line, statement in enumerate(self.statements):
            if statement in stubs and statement.binds <= written:
                continue  # A stub that was left behind must not replace the answer.
            # `plt.plot(...)` changes nothing that an answer depends on.
            for name in statement.binds | (statement.changes - self._imported):
                self._sources[name].append(line)

    def as_written(self, name: str, test: int) -> list[int]:
        """What running the notebook from the top would bring to bear on the test in part `test`."""
        later = {line for line, part in enumerate(self.part_of) if part > test}
        return self._needed(name, without=later)

    def versions(self, name: str) -> list[int]:
        """Each cell's last word on `name`: the answer cell's first, then from the last cell up.

        A draft above the answer cell does not count, since the answer replaced it.
        """
        last = {self.part_of[line]: line for line in self.binders(name) if line in self.learners}
        first = min((part for part in last if self._marked_as[part] == name), default=0)
        lines = [line for part, line in last.items() if part >= first]
        return sorted(lines, key=lambda line: (line not in self._in_answers, -line))

    def binders(self, name: str) -> list[int]:
        return [line for line in self._sources[name] if name in self.statements[line].binds]

    def as_meant(self, name: str, version: int) -> list[int]:
        """One version of an answer with its helpers, wherever they are, and safe from scratch work.

        Scratch work such as `sse = sse(y, y_hat)` or `sum = 0` takes the name of a function, and
        a demonstration can take the name of a learner's variable.
        """
        functions = self._imported | self._defined | _BUILT_IN
        spoilers, theirs = set(), set[str]()
        for line, statement in enumerate(self.statements):
            fixed = statement.is_import or statement.is_definition or line in self._in_answers
            if not fixed and statement.binds & (functions if line in self.learners else theirs):
                spoilers.add(line)
            if line in self.learners:
                theirs |= statement.binds
        cell = self.part_of[version]
        elsewhere = {line for line in self.binders(name) if self.part_of[line] != cell}
        return self._needed(name, without=(spoilers | elsewhere) - {version})

    def widened(self, plan: list[int], everything: bool) -> list[int]:
        """`plan`, and what else the learner wrote that could change its data behind the scenes.

        That is whatever touches the data, as `fill(answer)` and a decorator do. With `everything`
        it is also all that binds no name, such as `%%writefile`.
        """
        chosen = [self.statements[line] for line in plan]
        touched = {name for s in chosen if s.makes_data for name in s.binds} - {KEY_VARIABLE}
        added = {n for n in self.learners if everything and not self.statements[n].binds}
        while more := {n for n in self.learners - added if self.statements[n].uses & touched}:
            added |= more
            touched.update(*(self.statements[line].binds for line in more))
        used = {name for line in added - set(plan) for name in self.statements[line].uses}
        bound = {name for statement in chosen for name in statement.binds}
        helpers = {line for name in used - bound for line in self._needed(name, without=set())}
        return sorted({*plan, *added, *helpers})

    def _needed(self, name: str, without: set[int]) -> list[int]:
        plan: set[int] = set()
        wanted = [name, KEY_VARIABLE, ANY_NAME]
        seen = set(wanted)
        while wanted:
            for line in self._sources[wanted.pop()]:
                if line not in without:
                    plan.add(line)
                    wanted += self.statements[line].uses - seen
                    seen |= self.statements[line].uses
        return sorted(plan)
