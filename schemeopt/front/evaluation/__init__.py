"""What evaluated code can see of the compiled program. docs/internals/evaluation.md explains it.

loads.py     a top-level (load "file"), which is compiled in
late.py      names that only evaluated code defines
demands.py   which environments a program can ask for
link.py      the code that hands those to `eval`
tables.py    the data that describe them
sources.py   the text of the libraries that are not compiled in
part.py      `eval` itself, as a part that is compiled once
"""
