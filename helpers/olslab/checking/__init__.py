"""The check in the notebook: it calls an answer, judges the reply and names the mistake."""
