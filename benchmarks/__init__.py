"""Measurements of compiled programs, builds and Python modules; see `make bench ARGS=--help`."""
