"""The `lift` pass: reshapes procedures so that more calls are direct and fewer values are held.

    lambdas      the order of the rewrites
    census       where each variable is bound and used, and which procedures are closed
    uncurry      calls a curried procedure with all its arguments at once
    closed       calls a closed procedure by its name, even where it arrived as a value
    constants    turns a list or vector of constants into static data
    parameters   drops the parameters that are at most handed on
    wrappers     splits a procedure that is both called and used as a value
    workers      moves a procedure's body into a new one, for `uncurry` and `wrappers`

A *known call* is one whose callee, a clause, has been determined. A procedure is *used as a value*
wherever its variable appears other than as the operator of a known call.
"""
