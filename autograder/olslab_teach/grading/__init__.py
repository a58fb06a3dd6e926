"""From a submitted file to marks in nbgrader's gradebook, and a feedback page."""
