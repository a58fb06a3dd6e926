"""Making a course folder, keeping it up to date, and handing it out."""
