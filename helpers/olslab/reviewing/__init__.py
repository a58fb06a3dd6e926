"""The design review: can this regression be trusted? `api.review` is the way in."""
