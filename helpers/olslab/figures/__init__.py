"""The lessons' figures, one module for each lesson."""
