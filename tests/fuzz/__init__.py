"""Differential testing on random programs. See docs/internals/fuzzing.md."""
