"""Continuation-passing style: each function is a graph of continuations, and control is explicit.

The language:
    ir        the grammar, and its invariants at each stage
    checker   asserts the invariants that all stages share
    printer   a program as text
    graph     what the passes use to traverse, analyse and copy a function
    calls     the call graph, while functions are still nested
    liveness  which variables may still be read
    inlining  the copy of a function that takes the place of a call
    reentry   which calls may return twice
    tidy      removes the dead code and needless jumps that a rewrite leaves

The passes, in order:
    convert   makes continuation-passing style from K-normal form
    contify   turns functions that return to one place into loops and joins
    escapes   turns a `call/cc` that only escapes into a jump
    closure/  its first pass, `environments`, closes every function
    unbox/    `variables` and `results` remove the boxes of variables and of multiple values
    lists     builds lists in loops
    leaves    tests a recursion's base case before the call
    closure_calls   inlines the calls through closures that have few callees
    loop_calls      inlines the calls of innermost loops
    unbox/    `numbers` makes fixnum and flonum versions of arithmetic
    loops/    makes the tests of a counted loop once
    large/    `pack`, `subdivide`, `effort` and `outline`, among those, keep a large build quick
    self_calls      has a function with one recursive call make it by a jump
    closure/  its last pass, `closure`, places polls and lays out frames
"""
