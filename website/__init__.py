"""Builds the course as a static site (`make site`), and the README's pictures (`make pictures`)."""
