"""Pass and return the fields of a structure that is built only to be taken apart.

    (define (loop state) ... (car state) ... (loop (cons a b)))
 => (define (loop state-0 state-1) ... state-0 ... (loop a b))

    (define (f) (cons a b))    (let ((both (f))) (car both))
 => (define (f) (values a b))  (call-with-values f (lambda (both-0 both-1) both-0))

The back end returns such values without an object to carry them.

webs.py finds the places to split, and shows that their values are never mutated or compared, and
that no reading of them can fail. So it cannot matter whether a structure is built once, or again
after re-entry by a continuation, or never. The fields are evaluated where the constructor was
called, in the same order. A call whose result is returned stays a tail call, and a field is kept
alive no longer than its structure was. The rewrite is a single walk over the program.
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from schemeopt.base.options import Build
from schemeopt.core.forms import NOWHERE, VOID, call_primitive, let_clause, make_let, map_children
from schemeopt.core.ir import Call, Clause, Const, Expr, If, Lambda, Letrec, Ref, Seq, Variable
from schemeopt.core.specialize.census import Census
from schemeopt.core.specialize.remarks import remark
from schemeopt.core.specialize.shapes import Shape, shape_built
from schemeopt.core.specialize.trees import never_returns, with_clause
from schemeopt.core.specialize.webs import Place, find_webs


def take_apart(program: Expr, build: Build) -> Expr:
    """Split every web that `find_webs` gives, with a remark for each allocation that goes."""
    census = Census(program)
    shapes: dict[Place, Shape] = {}
    for web, shape in find_webs(program, census):
        shapes.update(dict.fromkeys(web.places, shape))
        for construction in web.constructions:
            site = construction.site
            # A record is built in its constructor, but the user wrote the call of that.
            position = (site.caller if shape.record_type and site.caller else site).position
            text = f"this {shape} is only taken apart, so it is never allocated"
            remark(build, position, "taken-apart", text)
    return _Rewriter(census, shapes).rewrite(program) if shapes else program


def _lambda(params: Sequence[Variable], body: Expr) -> Lambda:
    return Lambda((Clause(tuple(params), None, body),), "", NOWHERE.position, inner=True)


def _new_fields(name: str, shape: Shape) -> list[Variable]:
    labels = shape.record_type.fields if shape.record_type else range(shape.width)
    return [Variable(f"{name}-{label}") for label in labels]


def _references(variables: Sequence[Variable]) -> list[Expr]:
    return [Ref(variable) for variable in variables]


class _Receiver(NamedTuple):
    """Where the fields of an expression's value go.

    They are the arguments of a call of `join`, a local procedure that holds the code which needs
    them. If there is no `join`, the procedure around the expression returns them as its values.
    """

    shape: Shape
    join: Variable | None

    def take_fields(self, fields: Sequence[Expr]) -> Expr:
        if self.join is None:
            return call_primitive("values", fields, NOWHERE)
        return Call(Ref(self.join), tuple(fields), NOWHERE)

    def take_results(self, call: Call) -> Expr:
        """Receive the fields from a call of a procedure that returns them as its values."""
        if self.join is None:
            return call
        results = _new_fields("result", self.shape)
        consumer = _lambda(results, self.take_fields(_references(results)))
        return call_primitive("call-with-values", [_lambda([], call), consumer], call.site)


class _Rewriter:
    def __init__(self, census: Census, shapes: dict[Place, Shape]) -> None:
        self.private = census.private_clauses()
        self.shapes = shapes
        # The variables that replace each variable that is split.
        self.fields: dict[Variable, list[Variable]] = {}
        for place, shape in list(shapes.items()):
            if type(place) is Variable:
                self.split(place, shape)

    def split(self, variable: Variable, shape: Shape) -> None:
        self.shapes[variable] = shape
        self.fields[variable] = _new_fields(variable.name, shape)

    def spread(self, variables: Sequence[Variable]) -> list[Variable]:
        """`variables`, with its fields in place of each one that is split."""
        return [field for each in variables for field in self.fields.get(each, [each])]

    def rewrite(self, expr: Expr, receiver: _Receiver | None = None) -> Expr:
        """`expr` without the structures that are taken apart.

        There is a `receiver` exactly if the value of `expr` is such a structure and is not ignored.
        Each tail of the new code then gives the fields to that receiver.
        """
        if type(expr) is Ref and expr.variable in self.fields:
            fields = _references(self.fields[expr.variable])
            return receiver.take_fields(fields) if receiver else VOID
        if type(expr) is Const and receiver:
            return receiver.take_fields(receiver.shape.fields_of(expr))
        if type(expr) is If:
            branches = [self.rewrite(branch, receiver) for branch in (expr.then, expr.otherwise)]
            return If(self.rewrite(expr.test), *branches)
        if type(expr) is Seq:
            return Seq(self.rewrite(expr.first), self.rewrite(expr.second, receiver))
        if type(expr) is Letrec:
            bindings = [(name, self.procedure(name, value)) for name, value in expr.bindings]
            return Letrec(tuple(bindings), self.rewrite(expr.body, receiver))
        if type(expr) is Call and not never_returns(expr):
            return self.call(expr, receiver)
        return map_children(self.rewrite, expr)

    def procedure(self, name: Variable, procedure: Expr) -> Expr:
        clause = self.private.get(name)
        if clause is None:
            return self.rewrite(procedure)
        assert type(procedure) is Lambda
        receiver = _Receiver(self.shapes[clause], None) if clause in self.shapes else None
        body = self.rewrite(clause.body, receiver)
        return with_clause(procedure, self.spread(clause.params), body)

    def call(self, call: Call, receiver: _Receiver | None) -> Expr:
        """Rewrite a reading, a `let`, a constructor call, or a call of a private procedure.

        A private procedure's operands are first bound to new variables, which are split as its
        parameters are, so that `bind` serves for both a call and a `let`.
        """
        if call in self.shapes:
            return self.reading(call, self.shapes[call])
        if clause := let_clause(call):
            return self.bind(clause.params, call.operands, self.rewrite(clause.body, receiver))
        if receiver and shape_built(call):
            fields = call.operands[-receiver.shape.width :]
            return receiver.take_fields([self.rewrite(field) for field in fields])
        clause = self.private.get(call.operator.variable) if type(call.operator) is Ref else None
        if clause is None or not (receiver or any(each in self.fields for each in clause.params)):
            return map_children(self.rewrite, call)

        arguments = [Variable(param.name) for param in clause.params]
        for argument, param in zip(arguments, clause.params, strict=True):
            if param in self.shapes:
                self.split(argument, self.shapes[param])
        new = Call(call.operator, tuple(_references(self.spread(arguments))), call.site)
        return self.bind(arguments, call.operands, receiver.take_results(new) if receiver else new)

    def reading(self, reading: Call, shape: Shape) -> Expr:
        """(car e) becomes (let ((structure e)) structure-0), with `structure` split."""
        structure = Variable("structure")
        self.split(structure, shape)
        answer = shape.answer(reading)
        assert answer is not None
        value = Ref(self.fields[structure][answer]) if isinstance(answer, int) else answer
        return self.bind([structure], reading.operands[:1], value)

    def bind(self, variables: Sequence[Variable], operands: Sequence[Expr], body: Expr) -> Expr:
        """A `let` of which some variables may be split. `body` has been rewritten already.

            (let ((a (f)) (p (cons x y))) body)
         => (let ((a2 (f))) (letrec ((join (lambda (p-0 p-1) (let ((a a2)) body)))) (join x y)))

        The operands keep their order. `a` is bound after all of them, as it was: if it is assigned,
        then re-entering a later operand by a continuation must give it a new location.
        """
        whole = [variable for variable in variables if variable not in self.fields]
        if len(whole) == len(variables):
            return make_let(whole, [self.rewrite(operand) for operand in operands], body)
        values = {variable: Variable(variable.name) for variable in whole}
        body = make_let(whole, _references(list(values.values())), body)
        for variable, operand in reversed(list(zip(variables, operands, strict=True))):
            if variable in values:
                body = make_let([values[variable]], [self.rewrite(operand)], body)
            else:
                # cp0 inlines the join, unless several branches meet in it.
                join = Variable("join")
                sent = self.rewrite(operand, _Receiver(self.shapes[variable], join))
                body = Letrec(((join, _lambda(self.fields[variable], body)),), sent)
        return body
