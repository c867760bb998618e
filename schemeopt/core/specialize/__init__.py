"""The `specialize` pass: rewrites of recursive procedures, which cp0 does not inline.

It removes calls of unknown closures from loops, and the lists, pairs and records that only pass
between loops. It follows the treatment of recursive calls in Dustin DeWeese's PoprC.

    driver       the order of the rewrites, and of cp0's rounds among them
    expose       brings each call together with the lambdas and calls that give its operands
    copies       copies a procedure for known arguments; `parameters` says for which
    fusion       merges a loop that builds a list with the loop that walks it; `list_loops`
                 recognizes the two, `behaviour` says if they may merge, and `weave` merges them
    unshare      rebuilds a loop's accumulator where it escapes, to prepare for `structures`
    structures   passes a structure's fields in place of it; `webs` says where, and `shapes` how
    unused       drops the arguments and results that `demands` finds no use for

They share `census`, `trees`, `budget` and `remarks`.

A *known procedure* is a variable that a `letrec` binds to a lambda. It is *private* if the program
does nothing with it but call it (see `Census.private_clauses`). All the rewrites take operands to
be evaluated from left to right.
"""
