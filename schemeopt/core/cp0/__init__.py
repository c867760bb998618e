"""cp0, Chez Scheme's source optimizer: inlining, folding and copy propagation in one pass.

    (let ((twice (lambda (f x) (f (f x))))) (twice cdr y))  =>  (cdr (cdr y))

After Waddell and Dybvig, "Fast and Effective Procedure Inlining" (1997). One walk *simplifies* each
expression of the input into an expression of the output. Five ideas make it work:

- An expression is simplified for a *context*, which says what the surrounding code wants: its
  value, its truth, its effects, or the result of applying it to some operands.
- An *operand* is not simplified until its value is needed, and that value is then cached. So the
  body of a `let` comes first, and decides which of the bindings survive.
- Each variable gets a fresh name in the output, with *flags* that say whether it is referenced or
  assigned. They tell which bindings can be dropped, and which procedures have only one use.
- Inlining is an *attempt*: cp0 simplifies a copy of the body for the operands at hand, and gives up
  as soon as the copy is too big or has taken too long. The call then stays as it was.
- A *folder* rewrites the calls of one primitive, such as (car (cons a b)).

The rewrites rely on two freedoms that R7RS gives. The operands of a call, and so the values of a
`let`, may be evaluated in any order. And passing several values where one is expected has an
unspecified effect, so (let ((x e)) x) may become `e`.

The files, in reading order:

    state.py     contexts, operands, variable flags and scopes
    meters.py    attempts, and the counters of size and effort that abandon them
    results.py   the shape of simplified code: effects, and then a result
    effects.py   which expressions can be dropped or moved
    optimize.py  the entry points
    simplify.py  the rule for each form
    operands.py  visiting operands, and finishing a call
    bindings.py  `let` and `letrec`
    inlining.py  references: copy propagation and inlining
    residual.py  constructors for the output, with the local rewrites
    folding.py   calls of primitives
    folders/     the rewrites for particular primitives
    failures.py  a memo of the attempts that failed
    journal.py   remarks for `explain`
"""
