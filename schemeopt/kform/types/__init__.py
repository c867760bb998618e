"""Type inference over the whole program, on K-normal form.

It finds every kind of value that each variable can have, and uses that to remove checks, decided
tests and dead code, and to make calls known. The files, in reading order:

    annotate.py     the pass, which runs the analyses and applies what they found

    filling.py      the vectors that a loop fills before they are read
    bands.py        ranges of exact integers
    values.py       abstract values: kinds, ranges, objects and hints in one bit set
    arithmetic.py   arithmetic and comparison on abstract values
    signs.py        the numbers that cannot be negative
    graph.py        nodes that hold abstract values, and the edges that carry them
    heap.py         pairs, vectors, record types and literals in that graph
    records.py      records in it, by the place that makes them
    models.py       how values flow through a primitive
    conditions.py   what the outcome of a test says about its operands
    agenda.py       the analysis's deferred work
    irritants.py    the values that an error object may hold
    flow.py         the analysis: it builds the graph for the code that can run, and solves it

    hints.py        guesses for the numbers that the flow knows nothing about
    rewrite.py      removal of dead code and decided tests; known calls
    relations.py    the comparisons, definitions and calls that the proof of bounds starts from
    bounds.py       the proof that an index is in bounds
    storable.py     the vectors and record fields that hold only flonums

What the pass knows about a primitive comes from its row: see `primitives/row.py`.
"""
