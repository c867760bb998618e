"""What a program declares of C. Only a build that meets `c-declare` imports this.

text.py          cutting the declarations into pieces, and having cffi parse each
types.py         the table of C types that one `c-declare` needs
declaration.py   one `c-declare`: its functions, constants and clauses
interface.py     all those of a program, and the rows that they become

The special forms are in front/expander/foreign.py. emit/foreign.py writes the C, and
toolchain/foreign.py compiles what meets the user's headers.
"""
