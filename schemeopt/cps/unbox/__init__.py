"""Passes on closed CPS that take values out of their boxes: variables, results and numbers."""
