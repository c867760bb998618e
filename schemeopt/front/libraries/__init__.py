"""Finding, expanding, importing and caching libraries.

library.py    an expanded library, and library names
imports.py    import sets
files.py      finding and reading source files
stored.py     the cache of the libraries that ship with the compiler
loader.py     loading the libraries of one program
internal.py   the libraries that define primitives, for the linker
"""
