"""What a platform's roster said of its assignments, kept in the gradebook until the export."""

import json
from typing import Any

import sqlalchemy as sql
from nbgrader.api import Gradebook

_NOTES = sql.Table(
    "olslab_note",
    sql.MetaData(),
    sql.Column("subject", sql.String(256), primary_key=True),
    sql.Column("note", sql.Text, nullable=False),
)


def recall(gradebook: Gradebook, subject: str) -> Any:
    """None, if nothing has been noted."""
    if not sql.inspect(gradebook.db.connection()).has_table(_NOTES.name):
        return None
    stored = gradebook.db.scalar(sql.select(_NOTES.c.note).where(_NOTES.c.subject == subject))
    return json.loads(stored) if stored else None


def keep(gradebook: Gradebook, subject: str, note: Any) -> None:
    if note != recall(gradebook, subject):
        _NOTES.create(gradebook.db.connection(), checkfirst=True)
        gradebook.db.execute(_NOTES.delete().where(_NOTES.c.subject == subject))
        gradebook.db.execute(_NOTES.insert(), {"subject": subject, "note": json.dumps(note)})
        gradebook.db.commit()
