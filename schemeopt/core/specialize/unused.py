"""Drop the arguments and results that nothing uses, and the work that only made them.

    (define (count items seen) (if (null? items) 0 (+ 1 (count (cdr items) (cons 1 seen)))))
 => (define (count items) (if (null? items) 0 (+ 1 (count (cdr items)))))

demands.py finds what is unused. Only a private procedure loses a parameter or its result, so all
the calls are changed to match. Of several values an unused one becomes #f, which keeps their count.

The only code that goes is references, constants, and calls of primitives that have no effect and
cannot fail. All else still runs, in its order, so effects, errors and captured continuations are as
they were. Tail calls stay tail calls, and no value lives longer. The rewrite is a single walk.
"""

from __future__ import annotations

from collections.abc import Sequence

from schemeopt.base.options import Build
from schemeopt.base.source import Position
from schemeopt.core.forms import FALSE, VOID, has_inert_operator, let_clause, make_let, map_children
from schemeopt.core.ir import Call, Clause, Const, Expr, If, Lambda, Letrec, Ref, Seq, Variable
from schemeopt.core.specialize.census import Census
from schemeopt.core.specialize.demands import (
    Demands,
    LetValues,
    OneOfValues,
    as_let_values,
    gives_several_values,
)
from schemeopt.core.specialize.remarks import remark
from schemeopt.core.specialize.trees import bind_in_order, tails, with_clause


def drop_unused(program: Expr, build: Build) -> Expr:
    dropper = _Dropper(Demands(program, Census(program)), build)
    result = dropper.rewrite(program, wanted=True)
    return result if dropper.has_dropped else program


class _Dropper:
    def __init__(self, demands: Demands, build: Build) -> None:
        self.private = demands.private
        self.is_used = demands.is_used
        self.build = build
        self.has_dropped = False

    def used(self, expr: Expr) -> Expr:
        return self.rewrite(expr, wanted=True)

    def rewrite(self, expr: Expr, wanted: bool) -> Expr:
        """If its value is not `wanted`, the new code keeps only what else `expr` does."""
        if type(expr) is Ref or type(expr) is Const:
            return expr if wanted else VOID
        if type(expr) is If:
            branches = [self.rewrite(branch, wanted) for branch in (expr.then, expr.otherwise)]
            return If(self.used(expr.test), *branches)
        if type(expr) is Seq:
            return Seq(self.rewrite(expr.first, wanted=False), self.rewrite(expr.second, wanted))
        if type(expr) is Letrec:
            bindings = [(name, self.procedure(name, value)) for name, value in expr.bindings]
            return Letrec(tuple(bindings), self.rewrite(expr.body, wanted))
        if type(expr) is Call:
            return self.call(expr, wanted)
        return map_children(self.used, expr)

    def procedure(self, name: Variable, procedure: Expr) -> Expr:
        """A private procedure without its unused parameters, and without its result if unused.

        An unused result counts as dropped only if a harmless call, which then goes, computes it.
        """
        clause = self.private.get(name)
        if clause is None:
            return self.used(procedure)
        assert type(procedure) is Lambda
        for param in clause.params:
            if not self.is_used(param):
                self.note(procedure.position, f"the argument {param.name} of {name.name}")
        builds = any(type(tail) is Call and has_inert_operator(tail) for tail in tails(clause.body))
        if builds and not self.is_used(clause):
            self.note(procedure.position, f"the result of {name.name}")
        params = [param for param in clause.params if self.is_used(param)]
        return with_clause(procedure, params, self.rewrite(clause.body, self.is_used(clause)))

    def note(self, position: Position, what: str) -> None:
        self.has_dropped = True
        remark(self.build, position, "dropped", f"dropped {what}: it is never used")

    def call(self, call: Call, wanted: bool) -> Expr:
        """Like `rewrite`. There is a case for each kind of call that `Demands` follows."""
        if clause := let_clause(call):
            values = self.operands(call, clause.params)
            return make_let(clause.params, values, self.rewrite(clause.body, wanted), call.site)
        if type(call.operator) is Ref and (clause := self.private.get(call.operator.variable)):
            return self.private_call(call, clause)
        if clauses := as_let_values(call):
            return self.let_values(call, clauses, wanted)
        if not wanted and has_inert_operator(call):
            return _in_sequence([self.rewrite(operand, wanted=False) for operand in call.operands])
        if gives_several_values(call):
            return self.values(call)
        return map_children(self.used, call)

    def let_values(self, call: Call, clauses: LetValues, wanted: bool) -> Expr:
        producer, consumer = call.operands
        assert type(producer) is Lambda and type(consumer) is Lambda
        producer = with_clause(producer, (), self.used(clauses.producer.body))
        body = self.rewrite(clauses.consumer.body, wanted)
        consumer = with_clause(consumer, clauses.consumer.params, body)
        return Call(call.operator, (producer, consumer), call.site)

    def operands(self, call: Call, params: Sequence[Variable]) -> list[Expr]:
        pairs = zip(call.operands, params, strict=True)
        return [self.rewrite(operand, self.is_used(param)) for operand, param in pairs]

    def private_call(self, call: Call, clause: Clause) -> Expr:
        """If `f` ignores its first parameter, (f a b) becomes (let* ((x a) (y b)) (f y))."""
        operands = self.operands(call, clause.params)
        if all(self.is_used(param) for param in clause.params):
            return Call(call.operator, tuple(operands), call.site)
        values = {param: Variable(param.name) for param in clause.params}
        kept = [Ref(value) for param, value in values.items() if self.is_used(param)]
        bindings = list(zip(values.values(), operands, strict=True))
        return bind_in_order(bindings, Call(call.operator, tuple(kept), call.site))

    def values(self, call: Call) -> Expr:
        operands = []
        for index, operand in enumerate(call.operands):
            if type(operand) is Const or self.is_used(OneOfValues(call, index)):
                operands.append(self.used(operand))
            else:
                self.note(call.site.position, f"value {index + 1} of {len(call.operands)}")
                operands.append(Seq(self.rewrite(operand, wanted=False), FALSE))
        return Call(call.operator, tuple(operands), call.site)


def _in_sequence(effects: list[Expr]) -> Expr:
    """(begin effect ...) without the void ones, so that the last real one is in tail position."""
    effects = [effect for effect in effects if effect is not VOID] or [VOID]
    result = effects.pop()
    for effect in reversed(effects):
        result = Seq(effect, result)
    return result
