"""Four passes that take values out of their boxes. All need closed functions.

    variables.py    the `variables` pass: assigned variables that need no box
    families.py     finds the functions whose way of returning may be changed
    results.py      the `results` pass: multiple values that need no object
    complexes.py    the `complexes` pass: complex numbers that a loop keeps as their parts

The `numbers` pass specializes arithmetic:

    numbers.py      runs the steps below
    guess.py        guesses whether each operation works on fixnums or on flonums
    versions.py     makes a fast version for the guesses, and a generic one to fall back on
    out_of_line.py  makes the generic arithmetic small where it is rarely run
    refine.py       removes the tests whose outcome each version knows
    flonums.py      keeps flonums as raw doubles between the operations on them
"""
