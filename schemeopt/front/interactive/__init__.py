"""Expanding and running code a form at a time, in the interpreter.

top_level.py   an environment that takes new definitions and imports
session.py     the top levels of one process, and the `eval` and `load` that reach them
"""
