"""A whole-program optimizing compiler from R7RS-small Scheme to C."""
