"""Runs a learner's code in another process, which holds nothing that decides a score."""
