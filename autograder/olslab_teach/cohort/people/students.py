"""Keeps one student in nbgrader's table for each person, whatever a file calls them."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Sequence
from itertools import count

import sqlalchemy as sql
from nbgrader.api import Gradebook, Student

from olslab_teach.cohort import platforms
from olslab_teach.cohort.collecting.unpacking import portable
from olslab_teach.cohort.people.decisions import Decisions, Kind
from olslab_teach.cohort.people.names import name_key, slug, spellings, split_name
from olslab_teach.cohort.people.roster import RosterRow
from olslab_teach.cohort.platforms.base import Sender

_ALIASES = sql.Table(
    "olslab_alias",
    sql.MetaData(),
    sql.Column("alias", sql.String(512), primary_key=True),
    sql.Column("student", sql.String(128), nullable=False),
)
_USABLE_ID = re.compile(r"[A-Za-z0-9][A-Za-z0-9_.@-]{0,99}")


def full_name(student: Student) -> str:
    return f"{student.first_name or ''} {student.last_name or ''}".strip()


def _senders_of(row: RosterRow) -> list[Sender]:
    return [sender for platform in platforms.every() if (sender := platform.sender_of(row))]


class People:
    """Changes last once `save` is called."""

    def __init__(self, gradebook: Gradebook) -> None:
        self._db = gradebook.db
        _ALIASES.create(gradebook.engine, checkfirst=True)
        self.decisions = Decisions(gradebook)
        self._saved = {row.alias: row.student for row in self._db.execute(sql.select(_ALIASES))}
        self._aliases: dict[str, str] = dict(self._saved)
        self.students: dict[str, Student] = {}
        self._by_identifier: dict[str, str] = {}
        self._by_user_id: dict[str, str] = {}
        self._by_name: dict[str, set[str]] = defaultdict(set)
        for student in gradebook.students:
            self._index(student)
        self.reassigned: dict[str, tuple[str, str]] = {}
        """By alias, whom it was taken for and who a roster now shows it to be."""

    def save(self) -> None:
        if changed := self._aliases.items() - self._saved.items():
            rows = [{"alias": alias, "student": student} for alias, student in changed]
            earlier = _ALIASES.delete().where(_ALIASES.c.alias == sql.bindparam("alias"))
            self._db.execute(earlier, rows)
            self._db.execute(_ALIASES.insert(), rows)
        self._db.commit()
        self._saved = dict(self._aliases)

    @property
    def have_roster(self) -> bool:
        return any(alias.startswith("listed ") for alias in self._aliases)

    def is_listed(self, student: str) -> bool:
        return f"listed {student}" in self._aliases or any(
            f"listed {own}" in self._aliases for own in self.decisions.merged_into(student)
        )

    def label(self, student: str) -> str:
        name = full_name(self.students[student]) if student in self.students else ""
        return f"{student} ({name})" if name not in ("", student) else student

    def include(self, ids: Iterable[str]) -> None:
        """Add those who so far have only a folder in `submitted/`."""
        for student in (Student(id=own) for own in ids if own not in self.students):
            self._db.add(student)
            self._index(student)

    def matching(self, text: str) -> list[str]:
        """The student with this id or email address, or else those with this name."""
        found = self._with_identifier(text)
        return [found] if found in self.students else self._named(text)

    def on_roster(self, text: str) -> list[str]:
        """Everyone on the roster who has this as an id, an email address or a name."""
        found = self._each_once({self._with_identifier(text), *self._named(text)})
        return [own for own in found if self.is_listed(self.decisions.owner(own))]

    def knows(self, sender: Sender) -> bool:
        return bool(self._known(sender.alias) or self.matching(sender.name))

    def came_from(self, alias: str, student: str) -> bool:
        """Whether the alias is the student's, or belongs to someone merged into them."""
        own, merged = self._known(alias), self.decisions.of(Kind.MERGED)
        while own != student and own in merged:
            own = merged[own]
        return own == student

    def enrol(self, roster: Sequence[RosterRow]) -> dict[str, RosterRow]:
        """Return each row under its student's id."""
        enrolled = {}
        sure = [self._by_identifiers(row) for row in roster]
        claimed = set(sure)
        numbered = {own for alias, own in self._aliases.items() if alias.startswith("id ")}
        sharing = Counter(name_key(row.name) for row in roster)
        for row, found in zip(roster, sure, strict=True):
            if not found:
                namesakes = [
                    own
                    for own in self._named(row.name)
                    if own not in claimed
                    and self._may_be(own, row)
                    and not (row.ids and own in numbered)
                ]
                nothing_else = not (row.ids or row.email or row.lms_user_id or row.participant)
                if namesakes and (
                    nothing_else or len(namesakes) == sharing[name_key(row.name)] == 1
                ):
                    found = namesakes[0]
            wish = row.ids[0] if row.ids else row.email.partition("@")[0] or row.name
            student = self.students[found] if found else self._add(wish)
            claimed.add(student.id)
            self._describe(student, row)
            enrolled[student.id] = row
        return enrolled

    def identify(self, sender: Sender, alone: bool, is_free: Callable[[str], bool]) -> str:
        """The sender's student, made if need be. After a merge, it is the one who remains.

        A name is enough only if the sender is `alone` in having it, and its one owner `is_free`,
        which means that they did not hand this lesson in as someone else.
        """
        found = self._known(sender.alias)
        if sender.by_key:
            found = sender.name
        elif sender.platform.has_user_ids:
            found = self._by_user_id.get(sender.number) or found
        elif not sender.platform.has_assignments and not found:
            owner = self._with_identifier(sender.name)
            if alone or (owner == sender.name and not self._has_alias(owner, sender)):
                found = owner
        if not found:
            namesakes = self.namesakes(sender)
            numbered = self._with_identifier(sender.number) if sender.platform.has_user_ids else ""
            if numbered in namesakes:
                found = numbered
            elif alone and len(namesakes) == 1 and is_free(self.decisions.owner(namesakes[0])):
                found = namesakes[0]
            else:
                plain_name = not sender.platform.has_user_ids and alone and not namesakes
                found = self._add_sender(sender, "" if plain_name else sender.number)
        self._aliases[sender.alias] = found
        student = self.students[found]
        if sender.platform.has_user_ids and sender.number.isdecimal() and not student.lms_user_id:
            student.lms_user_id = sender.number
            self._index(student)
        return self.decisions.owner(found)

    def namesakes(self, sender: Sender) -> list[str]:
        """The students who could be the sender, going by name."""
        named = self._named(sender.name)
        if sender.platform.has_user_ids:
            return [own for own in named if not self.students[own].lms_user_id]
        return named

    def forget(self, student: str) -> None:
        """Drop a student who was made for a sender that turned out to be someone else."""
        if student not in self._aliases.values() and not self.decisions.merged_into(student):
            self._db.execute(sql.delete(Student).where(Student.id == student))
            del self.students[student]

    def _has_alias(self, student: str, sender: Sender) -> bool:
        """Whether the sender's platform already knows the student under some name."""
        prefix = f"{sender.platform.name} "
        return any(own == student and a.startswith(prefix) for a, own in self._aliases.items())

    def _by_identifiers(self, row: RosterRow) -> str:
        """The student who has one of the row's ids or addresses."""
        found = [self._by_user_id.get(row.lms_user_id, ""), self._with_identifier(row.email)]
        found += map(self._with_identifier, row.ids[:1])
        found += [
            own for own in map(self._with_identifier, row.ids[1:]) if own in self._named(row.name)
        ]
        for sender in (one for one in _senders_of(row) if one.platform.has_participant_numbers):
            guess = self._known(sender.alias)
            found.append(guess if guess and self._may_be(guess, row) else "")
        return next(filter(None, found), "")

    def _may_be(self, own: str, row: RosterRow) -> bool:
        student = self.students[own]
        pairs = (student.email, row.email), (student.lms_user_id, row.lms_user_id)
        return all(not had or not new or had.casefold() == new.casefold() for had, new in pairs)

    def _describe(self, student: Student, row: RosterRow) -> None:
        if row.name:
            student.first_name, student.last_name = row.first_name, row.last_name
        student.email = row.email or student.email
        student.lms_user_id = row.lms_user_id or student.lms_user_id
        self._index(student)
        aliases = [f"listed {student.id}", *(f"id {own.casefold()}" for own in row.ids)]
        aliases += [sender.alias for sender in _senders_of(row)]
        for alias in aliases:
            if (before := self._known(alias)) not in ("", student.id):
                self.reassigned[alias] = before, student.id
            self._aliases[alias] = student.id

    def _add_sender(self, sender: Sender, number: str) -> str:
        name = slug(sender.name) if sender.platform.has_assignments else sender.name
        student = self._add(f"{name}_{number}".strip("_") if number else name)
        student.first_name, student.last_name = split_name(sender.name)
        self._index(student)
        return str(student.id)

    def _add(self, wish: str) -> Student:
        """The id names a folder, and nbgrader puts it into patterns and addresses."""
        stem = portable(wish if _USABLE_ID.fullmatch(wish) else slug(wish) or "student")
        ids = (stem if number == 1 else f"{stem}_{number}" for number in count(1))
        student = Student(id=next(own for own in ids if own.casefold() not in self._by_identifier))
        self._db.add(student)
        self._index(student)
        return student

    def _index(self, student: Student) -> None:
        self.students[student.id] = student
        self._by_identifier[student.id.casefold()] = student.id
        if student.email:
            self._by_identifier[student.email.casefold()] = student.id
        if student.lms_user_id:
            self._by_user_id[student.lms_user_id] = student.id
        for spelling in spellings(full_name(student) or student.id):
            self._by_name[spelling].add(student.id)

    def _known(self, alias: str) -> str:
        student = self._aliases.get(alias, "")
        return student if student in self.students else ""

    def _with_identifier(self, identifier: str) -> str:
        folded = identifier.casefold()
        return self._known(f"id {folded}") or self._by_identifier.get(folded, "")

    def _named(self, name: str) -> list[str]:
        found = {own for spelling in spellings(name) for own in self._by_name.get(spelling, ())}
        return self._each_once(found)

    def _each_once(self, ids: set[str]) -> list[str]:
        """Merged students are one person, for whom the remaining id stands if it is among them."""
        people: dict[str, str] = {}
        for own in sorted(own for own in ids if own in self.students):
            owner = self.decisions.owner(own)
            people.setdefault(owner, owner if owner in ids else own)
        return list(people.values())
