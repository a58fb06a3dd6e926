"""The statistics that several checks share. Arrays in, numbers out: no names and no prose."""
