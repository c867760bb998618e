"""What every stage uses. This folder imports no other.

plain.py        classes of plain data
source.py       places in the source, and the error that names one
datum.py        Scheme values at compile time
notation.py     writing those values as text
remarks.py      what the passes tell `explain`
interface.py    what a Python module tells of its procedures and records
options.py      the options of a build, and the state that its passes share
deep_stack.py   room for the passes to recurse
files.py        the compiler's own files, and writing a file safely
cache.py        the store of build products
fingerprint.py  a digest of the whole compiler, for the keys of that store
"""
