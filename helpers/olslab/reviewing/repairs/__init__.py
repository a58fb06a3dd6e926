"""Proposes a better model, as a formula."""
