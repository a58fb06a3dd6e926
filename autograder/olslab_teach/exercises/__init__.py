"""The specs of the course's exercises: `lesson_<stem>.py` for each lesson, with its `EXERCISES`."""
