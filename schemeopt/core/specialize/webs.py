"""Find the structures that are built only to be taken apart.

A web joins the variables and results through which one value may flow. It can be taken apart if
all that flows into it is built in one shape, and all that is done with it is to read its fields.
Then nothing can mutate such a value or ask for its identity.
"""

from __future__ import annotations

from collections import defaultdict
from dataclasses import dataclass, field

from schemeopt.core.forms import children, clause_variables, let_clause
from schemeopt.core.ir import Call, Clause, Const, Expr, If, Lambda, Letrec, Ref, Seq, Variable
from schemeopt.core.specialize.census import Census
from schemeopt.core.specialize.parameters import Parameters
from schemeopt.core.specialize.shapes import Shape, is_reading, shape_built
from schemeopt.core.specialize.trees import never_returns

# Where a value can be: in a variable, on its way out of a clause, or under a call that reads it.
Place = Variable | Clause | Call


@dataclass(slots=True, eq=False)
class Web:
    places: list[Place] = field(default_factory=list)
    constructions: list[Call] = field(default_factory=list)
    constants: list[Const] = field(default_factory=list)


def find_webs(program: Expr, census: Census) -> list[tuple[Web, Shape]]:
    flow = _Flow(census)
    flow.visit(program, flow.outside)
    webs = [(web, shape) for web in flow.closed_webs() if (shape := _shape_of(web))]
    if not webs:
        return []
    # A wide structure that a recursion only hands on is cheaper to pass whole.
    parameters = Parameters(program, census)
    handed_on = parameters.recursive - parameters.varying
    return [
        (web, shape) for web, shape in webs if shape.width <= 2 or not handed_on & {*web.places}
    ]


def _shape_of(web: Web) -> Shape | None:
    shapes = {shape_built(construction) for construction in web.constructions}
    shape = shapes.pop() if len(shapes) == 1 else None
    if shape is None or not all(shape.fields_of(constant) for constant in web.constants):
        return None
    readings = [place for place in web.places if type(place) is Call]
    return shape if all(shape.answer(reading) is not None for reading in readings) else None


class _Flow:
    def __init__(self, census: Census) -> None:
        self.private = census.private_clauses()
        self.assigned = census.assigned
        # Stands for every place that we cannot follow.
        self.outside = Variable("outside")
        self.neighbours: dict[Place, list[Place]] = defaultdict(list)
        self.constructions: dict[Place, list[Call]] = defaultdict(list)
        self.constants: dict[Place, list[Const]] = defaultdict(list)

    def join(self, source: Place, destination: Place | None) -> None:
        if destination is not None:
            self.neighbours[source].append(destination)
            self.neighbours[destination].append(source)

    def visit(self, expr: Expr, destination: Place | None) -> None:
        """No destination means that the value is ignored."""
        if type(expr) is Ref:
            self.join(expr.variable, destination)
        elif type(expr) is Const:
            self.constants[destination or self.outside].append(expr)
        elif type(expr) is If:
            self.visit(expr.test, self.outside)
            self.visit(expr.then, destination)
            self.visit(expr.otherwise, destination)
        elif type(expr) is Seq:
            self.visit(expr.first, None)
            self.visit(expr.second, destination)
        elif type(expr) is Letrec:
            for variable, value in expr.bindings:
                self.join(variable, self.outside)
                if clause := self.private.get(variable):
                    self.visit(clause.body, clause)
                else:
                    self.visit(value, None)
            self.visit(expr.body, destination)
        elif type(expr) is Call:
            self.call(expr, destination)
        else:
            self.join(self.outside, destination)
            for clause in expr.clauses if type(expr) is Lambda else ():
                for variable in clause_variables(clause):
                    self.join(variable, self.outside)
            for child in children(expr):
                self.visit(child, self.outside)

    def call(self, call: Call, destination: Place | None) -> None:
        if clause := let_clause(call):
            self.bind(clause, call)
            self.visit(clause.body, destination)
        elif type(call.operator) is Ref and (clause := self.private.get(call.operator.variable)):
            self.bind(clause, call)
            self.join(clause, destination)
        elif is_reading(call):
            self.visit(call.operands[0], call)
            self.join(self.outside, destination)
        else:
            if shape_built(call):
                self.constructions[destination or self.outside].append(call)
            elif not never_returns(call):
                self.join(self.outside, destination)
            for child in children(call):
                self.visit(child, self.outside)

    def bind(self, clause: Clause, call: Call) -> None:
        for param, operand in zip(clause.params, call.operands, strict=True):
            # A top-level variable's scope is the rest of the program, which must not move.
            if param in self.assigned or param.top_level:
                self.join(param, self.outside)
            self.visit(operand, param)

    def closed_webs(self) -> list[Web]:
        seen: set[Place] = set()
        webs = [self.web_of(first, seen) for first in (self.outside, *self.constructions)]
        return [web for web in webs[1:] if web.places]

    def web_of(self, first: Place, seen: set[Place]) -> Web:
        web = Web()
        pending = [first]
        while pending:
            place = pending.pop()
            if place not in seen:
                seen.add(place)
                web.places.append(place)
                web.constructions += self.constructions.get(place, ())
                web.constants += self.constants.get(place, ())
                pending += self.neighbours.get(place, ())
        return web
