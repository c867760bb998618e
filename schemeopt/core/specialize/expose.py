"""Bring each call of a known procedure together with what is known of its operands.

    1. (let ((g (lambda ...))) e)       =>  (letrec ((g (lambda ...))) e)
    2. ((letrec (b) loop) x)            =>  (letrec (b) (loop x))
    3. (f (lambda ...) x)               =>  (letrec ((g (lambda ...))) (f g x))
    4. (f x (let (b) (g y)))            =>  (let (b) (f x (g y)))
    5. (let ((items (g y))) (f items))  =>  (f (g y))

Copying then only has to look for operands that name known procedures, and fusion for operands that
call them.

Each variable is bound once, so widening a scope captures nothing. Rules 1 to 3 move only lambdas,
whose evaluation has no effect. Rules 4 and 5 move other code, but only past lambdas and atoms (see
`Census.is_atom`). So effects and errors keep their order. A lambda may come to be evaluated once
where re-entry by a continuation would have evaluated it twice, but the two closures would behave
alike, and R7RS allows such procedures to be `eqv?`.

One bottom-up walk applies the rules. It tries again on a call only after taking a lambda, `let`,
`letrec` or `begin` out of it, so it ends.
"""

from __future__ import annotations

from schemeopt.core.forms import called_primitive, let_clause, make_let, map_children
from schemeopt.core.ir import Call, Expr, Lambda, Letrec, Ref, Variable
from schemeopt.core.specialize.census import Census
from schemeopt.core.specialize.trees import last_part, refers_to, with_last_part


def expose_calls(program: Expr) -> Expr:
    return _Exposer(Census(program)).rewrite(program)


class _Exposer:
    def __init__(self, census: Census) -> None:
        self.census = census

    def rewrite(self, expr: Expr) -> Expr:
        expr = map_children(self.rewrite, self.name_procedures(expr))
        if type(expr) is not Call:
            return expr
        clause = let_clause(expr)
        if clause is None:
            return self.lift_from(expr)
        if len(clause.params) != 1:
            return expr
        [variable], [value] = clause.params, expr.operands
        if self.census.references[variable] != 1 or variable in self.census.assigned:
            return expr
        return self.sink(variable, value, clause.body) or expr

    def name_procedures(self, let: Expr) -> Expr:
        """Rule 1, for the variables of a `let` that hold lambdas and are never assigned."""
        clause = let_clause(let)
        if clause is None or type(let) is not Call:
            return let
        values = dict(zip(clause.params, let.operands, strict=True))
        procedures = {
            variable: value
            for variable, value in values.items()
            if type(value) is Lambda and variable not in self.census.assigned
        }
        if not procedures:
            return let
        self.census.procedures.update(procedures)
        others = {variable: values[variable] for variable in values if variable not in procedures}
        body = make_let(list(others), list(others.values()), clause.body, let.site)
        return Letrec(tuple(procedures.items()), body)

    def is_of_interest(self, call: Call) -> bool:
        """Could copying or fusion use this call? Fusion takes `length` for a loop."""
        return self.census.callee(call) is not None or called_primitive(call) == "length"

    def lift_from(self, call: Call) -> Expr:
        """Rules 2 to 4: move the lambdas and the binding forms out of `call`, to surround it.

        A `letrec` only makes procedures, so it may leave any operand. A `let` or `begin` runs code,
        so it may leave an operand only if all the earlier operands are atoms.
        """
        if type(call.operator) is Letrec:
            inner = Call(call.operator.body, call.operands, call.site)
            return with_last_part(call.operator, self.lift_from(inner))
        if not self.is_of_interest(call):
            return call
        follows_atoms = True
        for index, operand in enumerate(call.operands):
            if type(operand) is Lambda:
                name = Variable(operand.name or "procedure")
                return Letrec(
                    ((name, operand),), self.lift_from(_with_operand(call, index, Ref(name)))
                )
            last = last_part(operand)
            if last and (follows_atoms or type(operand) is Letrec):
                return with_last_part(operand, self.lift_from(_with_operand(call, index, last)))
            follows_atoms &= self.census.is_atom(operand)
        return call

    def sink(self, variable: Variable, value: Expr, body: Expr) -> Expr | None:
        """Rule 5: `body` with `value` in place of the only use of `variable`, or None.

        The body must be a call of atoms, perhaps inside `letrec`s. Then `value` is still evaluated
        exactly once, and before anything else that could have or see an effect.
        """
        if type(body) is Letrec:
            inner = self.sink(variable, value, body.body)
            return inner and with_last_part(body, inner)
        if type(body) is not Call or not self.is_of_interest(body):
            return None
        if all(self.census.is_atom(operand) for operand in body.operands):
            for index, operand in enumerate(body.operands):
                if refers_to(operand, variable):
                    return self.lift_from(_with_operand(body, index, value))
        return None


def _with_operand(call: Call, index: int, operand: Expr) -> Call:
    operands = (*call.operands[:index], operand, *call.operands[index + 1 :])
    return Call(call.operator, operands, call.site)
