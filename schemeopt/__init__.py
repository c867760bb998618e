"""A whole-program optimizing compiler from R7RS-small Scheme to C."""

__version__ = "0.1.0"
