"""What Canvas and Moodle take back: a table of grades, and feedback files."""
