"""The front end: from source text to the core tree of the whole program.

In reading order, each importing only those before it:

    reader/      text to syntax objects
    expander/    syntax objects to the core tree: scopes, macros and the special forms
    libraries/   finding, expanding, importing and caching libraries
    exports.py   the end of a Python module, which hands its exports to the host
    program.py   the `expand` pass, which puts a program and its libraries together
    interactive/ top levels that run their forms one at a time, for the REPL and the interpreter
"""
