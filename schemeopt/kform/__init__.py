"""K-normal form: every intermediate value has a name and a type, and every check is explicit.

The language:
    ir         the grammar and its invariants
    checker    asserts the invariants
    notation   how atoms and operations are printed, here and in continuation-passing style
    printer    a program as text
    walk       the default traversals, which the passes override

The passes, in order:
    normalize  makes K-normal form from the core tree
    usage      for normalize: which variables need a box or a static slot
    lower      for normalize: a primitive's call as checks and unchecked operations
    types/     infers types, and removes the checks and tests that they decide
    storage    stores raw doubles in the vectors and fields that hold only flonums
    lift/      reshapes procedures, so that fewer of them need closures
    sweep      removes the dead code that types/ and lift/ leave
"""
