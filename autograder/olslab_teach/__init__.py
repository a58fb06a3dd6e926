"""The instructor's side: exercise specs, the build, the grader and the cohort tools."""
