"""The statistical methods that more than one check uses."""
