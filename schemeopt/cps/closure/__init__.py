"""Closure conversion: where a function's free variables live, and where a continuation's do.

It follows Shao and Appel's closure pass for SML/NJ ("Space-efficient closure representations"),
but keeps the closures of continuations on a stack, as frames. Their rule is that the result be
*safe for space*: no closure or frame keeps a variable's value alive beyond its last use.

The `environments` pass closes every function:

    free.py          finds each procedure's free variables
    layout.py        chooses extra arguments, closures and shared records to supply them
    environments.py  rewrites the program to make, pass and open those

The passes that need closed functions come next. Then the `closure` pass prepares each function
for C:

    convert.py       runs the steps below
    fields.py        moves the loads of a closure's fields to their uses
    polls.py         places the tests of the heap limit and of the C stack
    clobbers.py      finds which callee-save registers a call may change
    targeting.py     chooses what the callee-save registers hold
    slots.py         gives each variable that outlives a call a slot in the frame
    frames.py        adds the stores and loads, and describes each frame for the collector
    checker.py       checks that every read then finds the right value
"""
