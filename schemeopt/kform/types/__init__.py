"""Whole-program type inference on K-normal form."""
