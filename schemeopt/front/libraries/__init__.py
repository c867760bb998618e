"""Finding, expanding, importing and caching libraries.

library.py         an expanded library, and library names
catalog.py         which libraries ship with the compiler, and which need no import
imports.py         import sets
other_systems.py   our equivalents of other Scheme systems' names
files.py           finding and reading source files
stored.py          the cache of the libraries that ship with the compiler
hints.py           advice on a name or library that cannot be found
loader.py          loading the libraries of one program
reporting.py       gathering the faults of one build into one error
internal.py        the libraries that define primitives, for the linker
"""
