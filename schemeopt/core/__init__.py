"""The core tree, which is Scheme reduced to nine forms, and the passes that rewrite it.

Read the IR first, and then the passes in the order in which they first run:

    ir.py        the grammar
    forms.py     functions that make, recognize and walk the forms
    checker.py   the invariants
    printer/     prints a tree as a Scheme program
    warn.py      warns of calls that must fail
    prune.py     drops unused top-level definitions
    validate.py  guards the uses of `letrec` variables that may come too early
    redefine.py  turns the definitions that may run again into assignments
    cp0/         inlines procedures, folds constants and propagates copies
    letrec.py    splits each `letrec` into `let`s and groups of recursive procedures
    promotion.py says which local variables those two may make top-level
    link.py      adds the Scheme definitions of the primitives that the program uses
    specialize/  copies recursive procedures for known arguments
"""
