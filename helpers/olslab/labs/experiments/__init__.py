"""One module for each lab. Its `State` holds what the learner has set, and draws the scene."""
