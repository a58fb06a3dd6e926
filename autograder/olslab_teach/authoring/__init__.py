"""From a lesson's text and specs to its notebooks and practice data."""
