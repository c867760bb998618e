"""What evaluated code can see of the compiled program. docs/internals/evaluation.md explains it.

values.py   the primitives that can be values
"""
