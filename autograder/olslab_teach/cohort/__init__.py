"""What comes back from a cohort: collecting it, exporting grades, and the report."""
