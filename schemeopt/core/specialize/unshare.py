"""Let a loop's accumulator be taken apart although the last one escapes.

    (define (loop sums) (if (done?) (show sums) (loop (cons (+ (car sums) 1) ...))))
 => (define (loop sums) (if (done?) (let ((sums (cons (car sums) (cdr sums)))) (show sums)) ...))

The loop then only reads `sums`, so structures.py can take it apart, and one pair is built in all.
Making the copy cannot fail and has no effect. It cannot be told from the original provided that:

- Nothing else holds the original. So every call of the loop must build the argument anew, or be a
  tail call that passes the parameter on; and until its exit the loop must only read the parameter.
- The original is copied only once. So if the program captures continuations, the loop must call
  nothing before its exit that could return twice. Nor may the operands that follow the structure
  in any call of the loop.

The rewrite is a single walk. It assumes that no Ref node occurs twice in the tree.
"""

from __future__ import annotations

from schemeopt.core.forms import (
    NOWHERE,
    children,
    let_clause,
    make_let,
    map_children,
    subexpressions,
)
from schemeopt.core.ir import Call, Clause, Expr, If, Lambda, PrimRef, Ref, Variable
from schemeopt.core.specialize.census import Census
from schemeopt.core.specialize.shapes import Shape, is_reading, shape_built
from schemeopt.core.specialize.trees import Cloner, last_part, mentions, refers_to, tails
from schemeopt.primitives.row import Flag


def unshare_accumulators(program: Expr) -> Expr:
    """Find the exits at which a parameter escapes, and make each start by copying it."""
    census = Census(program)
    copied: dict[Expr, list[tuple[Variable, Shape]]] = {}
    for name, clause in census.private_clauses().items():
        for index, param in enumerate(clause.params):
            shape = _fresh_shape(census.calls[name], index, param)
            later = [each for call in census.calls[name] for each in call.operands[index + 1 :]]
            if not shape or (census.captures and any(map(_may_return_twice, later))):
                continue
            if param not in census.assigned:
                for exit in _Loop(name, clause, index, shape, census.captures).escapes():
                    copied.setdefault(exit, []).append((param, shape))

    def rewrite(expr: Expr) -> Expr:
        result = map_children(rewrite, expr)
        for param, shape in copied.get(expr, ()):
            fields = [shape.field(Ref(param), index, NOWHERE) for index in range(shape.width)]
            copy = Variable(param.name)
            body = Cloner({param: Ref(copy)}).copy(result)
            result = make_let([copy], [shape.build(fields, NOWHERE)], body)
        return result

    return rewrite(program) if copied else program


def _fresh_shape(calls: list[Call], index: int, param: Variable) -> Shape | None:
    """The one shape in which all the calls build this argument, where they do not pass `param`."""
    sources = [tail for call in calls for tail in tails(call.operands[index])]
    shapes = {shape_built(source) for source in sources if not refers_to(source, param)}
    return shapes.pop() if len(shapes) == 1 else None


def _may_return_twice(expr: Expr) -> bool:
    """Does `expr` contain a call that could capture its continuation? It errs towards True."""
    return any(
        type(node) is Call and not let_clause(node) and not _is_plain_primitive(node.operator)
        for node in subexpressions(expr)
    )


def _is_plain_primitive(operator: Expr) -> bool:
    """Is it a primitive that runs no Scheme code?"""
    if type(operator) is not PrimRef:
        return False
    row = operator.primitive
    return not row.has(Flag.CONTROL) and not row.has(Flag.CALLS_ARGUMENT)


class _Loop:
    """A private procedure, and its parameter at `index`, which always holds a `shape`."""

    def __init__(
        self, name: Variable, clause: Clause, index: int, shape: Shape, captures: bool
    ) -> None:
        self.name = name
        self.body = clause.body
        self.param = clause.params[index]
        self.shape = shape
        self.captures = captures
        tail_calls = [tail for tail in tails(clause.body) if self.is_recursive_call(tail)]
        arguments = [children(call)[1 + index] for call in tail_calls]
        # The expressions whose values the next iteration gets for the parameter.
        self.passed_on = {tail for argument in arguments for tail in tails(argument)}

    def is_recursive_call(self, expr: Expr) -> bool:
        return type(expr) is Call and refers_to(expr.operator, self.name)

    def escapes(self) -> list[Expr]:
        """The exits that use the parameter, and so need a copy of it.

        There are none if the rewrite would be wrong, or if no iteration builds a new structure.
        """
        if not any(shape_built(argument) for argument in self.passed_on):
            return []
        exits = self.exits(self.body)
        if not self.only_reads(self.body, set(exits)):
            return []
        return [exit for exit in exits if mentions(exit, self.param)]

    def exits(self, expr: Expr) -> list[Expr]:
        """The largest parts in tail position that do not mention the loop."""
        if not mentions(expr, self.name):
            return [expr]
        if type(expr) is If:
            return self.exits(expr.then) + self.exits(expr.otherwise)
        last = last_part(expr)
        return self.exits(last) if last else []

    def only_reads(self, expr: Expr, exits: set[Expr]) -> bool:
        """Outside `exits`, does `expr` only read the parameter or pass it to the next iteration?

        A closure that held it could outlive the exit, so it counts as another use. If the program
        captures continuations, the answer is also no when a call might return twice.
        """
        if expr in exits:
            return True
        if type(expr) is Ref:
            return expr.variable is not self.param or expr in self.passed_on
        if type(expr) is Lambda:
            return not mentions(expr, self.param)
        parts = children(expr)
        if type(expr) is Call:
            if clause := let_clause(expr):
                parts = (*expr.operands, clause.body)
            elif is_reading(expr) and refers_to(expr.operands[0], self.param):
                return self.shape.answer(expr) is not None
            elif self.captures and not self.returns_once(expr):
                return False
        return all([self.only_reads(part, exits) for part in parts])

    def returns_once(self, call: Call) -> bool:
        """Can `call` return into the loop's body at most once? A tail call never does."""
        return _is_plain_primitive(call.operator) or call in tails(self.body)
