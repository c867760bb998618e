"""Differential testing on random programs. See docs/fuzzing.md."""
