"""Passes that keep the cost of a build in proportion to the program. A small one needs none.

pack.py       the `pack` pass: bounds how many variables are live at once
subdivide.py  the `subdivide` pass: bounds the size of every function
effort.py     the `effort` pass: chooses the functions that are worth large, fast code
outline.py    the `outline` pass: cuts what has grown since, where that costs nothing
pieces.py     makes parts of a function into functions, for both of those
"""
