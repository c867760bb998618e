"""Bring each call of a known procedure together with what is known of its operands.

    ((letrec (b) loop) x)            =>  (letrec (b) (loop x))
    (let ((g (lambda ...))) e)       =>  (letrec ((g (lambda ...))) e)
    (f (lambda ...) x)               =>  (letrec ((g (lambda ...))) (f g x))
    (f x (let (b) (g y)))            =>  (let (b) (f x (g y)))
    (let ((items (g y))) (f items))  =>  (f (g y))

Nothing that has or sees an effect changes its order.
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
        return self.census.callee(call) is not None or called_primitive(call) == "length"

    def lift_from(self, call: Call) -> Expr:
        if type(call.operator) is Letrec:
            inner = Call(call.operator.body, call.operands, call.site)
            return with_last_part(call.operator, self.lift_from(inner))
        if not self.is_of_interest(call):
            return call
        comes_first = True
        for index, operand in enumerate(call.operands):
            if type(operand) is Lambda:
                name = Variable(operand.name or "procedure")
                return Letrec(((name, operand),), self.lift_from(_with(call, index, Ref(name))))
            last = last_part(operand)
            if last and (comes_first or type(operand) is Letrec):
                return with_last_part(operand, self.lift_from(_with(call, index, last)))
            comes_first &= self.census.is_atom(operand)
        return call

    def sink(self, variable: Variable, value: Expr, body: Expr) -> Expr | None:
        if type(body) is Letrec:
            inner = self.sink(variable, value, body.body)
            return inner and with_last_part(body, inner)
        if type(body) is not Call or not self.is_of_interest(body):
            return None
        if all(self.census.is_atom(operand) for operand in body.operands):
            for index, operand in enumerate(body.operands):
                if refers_to(operand, variable):
                    return self.lift_from(_with(body, index, value))
        return None


def _with(call: Call, index: int, operand: Expr) -> Call:
    operands = (*call.operands[:index], operand, *call.operands[index + 1 :])
    return Call(call.operator, operands, call.site)
