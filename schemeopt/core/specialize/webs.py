"""Find the structures that are built only to be taken apart.

Two places are joined if a value can flow from one to the other, and a *web* is a connected set of
places. Every flow that is not followed joins its place to one called `outside`: storing a value,
passing it to a procedure that is not private, and so on. So a web without `outside` is *closed*.
Each value in it comes from one of the web's own constructor calls or constants, and is only ever
used by the web's own readings. Joining too much only loses a chance to optimize.

A closed web can be taken apart if all its values have one shape, which answers all its readings.
Nothing can then mutate such a value or ask for its identity.

One walk builds the graph, and the search for webs visits each place once.
"""

from __future__ import annotations

from collections import defaultdict
from dataclasses import field

from schemeopt.base.plain import plain
from schemeopt.core.forms import children, clause_variables, let_clause
from schemeopt.core.ir import Call, Clause, Const, Expr, If, Lambda, Letrec, Ref, Seq, Variable
from schemeopt.core.specialize.census import Census
from schemeopt.core.specialize.parameters import classify_parameters
from schemeopt.core.specialize.shapes import Shape, is_reading, shape_built
from schemeopt.core.specialize.trees import never_returns

# Where a value can be: in a variable, in the result of a clause, or in the operand of a reading.
Place = Variable | Clause | Call

# A wider structure that a recursion only hands on is cheaper to pass whole.
_MOST_FIELDS_HANDED_ON = 2


@plain
class Web:
    """Connected places, and the constructor calls and constants whose values flow into them."""

    places: list[Place] = field(default_factory=list)
    constructions: list[Call] = field(default_factory=list)
    constants: list[Const] = field(default_factory=list)


def find_webs(program: Expr, census: Census) -> list[tuple[Web, Shape]]:
    """The webs that can be taken apart and are worth it, each with its shape."""
    flow = _Flow(census)
    flow.visit(program, flow.outside)
    webs = [(web, shape) for web in flow.closed_webs() if (shape := _shape_of(web))]
    if not webs:
        return []
    parameters = classify_parameters(program, census)
    handed_on = parameters.recursive - parameters.varying
    return [
        (web, shape)
        for web, shape in webs
        if shape.width <= _MOST_FIELDS_HANDED_ON or handed_on.isdisjoint(web.places)
    ]


def _shape_of(web: Web) -> Shape | None:
    """The shape of all the web's values, if they have just one and it answers every reading."""
    shapes = {shape_built(construction) for construction in web.constructions}
    shape = shapes.pop() if len(shapes) == 1 else None
    if shape is None or not all(shape.fields_of(constant) for constant in web.constants):
        return None
    readings = [place for place in web.places if type(place) is Call]
    return shape if all(shape.answer(reading) is not None for reading in readings) else None


class _Flow:
    """The undirected graph of places."""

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
        """Record the flows within `expr`, and that its value goes to `destination`.

        There is no destination if the value is ignored.
        """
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
            # A primitive, an assignment, or a lambda whose callers are unknown.
            self.join(self.outside, destination)
            for clause in expr.clauses if type(expr) is Lambda else ():
                for variable in clause_variables(clause):
                    self.join(variable, self.outside)
            for child in children(expr):
                self.visit(child, self.outside)

    def call(self, call: Call, destination: Place | None) -> None:
        """A value is followed through a `let`, a call of a private procedure, and into a reading.

        It is not followed into a structure: what goes into a field, or comes out, is outside.
        """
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
            # Splitting a variable moves its scope into a procedure that takes the fields. The scope
            # of a top-level variable is the rest of the program, which must stay at top level.
            if param in self.assigned or param.top_level:
                self.join(param, self.outside)
            self.visit(operand, param)

    def closed_webs(self) -> list[Web]:
        """The closed webs in which some structure is built."""
        seen: set[Place] = set()
        # Once the web of `outside` has been seen, only closed ones are left.
        self.web_of(self.outside, seen)
        return [self.web_of(first, seen) for first in self.constructions if first not in seen]

    def web_of(self, first: Place, seen: set[Place]) -> Web:
        """The web that contains `first`. Its places are added to `seen`."""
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
