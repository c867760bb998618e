"""Copy a procedure for the known procedures and constants that a call passes it.

    (letrec ((fold (lambda (f sum items) ... (fold f (f (car items) sum) (cdr items)))))
      (letrec ((g ...)) (fold g 0 items)))
 => (letrec ((g ...)
             (fold-g (lambda (sum items) ... (fold-g (g (car items) sum) (cdr items)))))
      (fold-g 0 items))

Copies are remembered by procedure and arguments. So the recursive call in a copy, which passes
the same arguments, finds the copy itself; so does any other such call; and a wrapper's copy leads
to copies of what it wraps. A copy joins the innermost `letrec` of those that bind the procedure
and its arguments, where the free variables of them all are in scope.

A call of the copy does what the call of the original did: each parameter that is replaced is never
assigned, and the operand that is dropped is a constant or a variable, which has no effect. The copy
refers to that same constant or procedure, so the argument keeps its identity. The original stays
for its other uses. Only static parameters are replaced (see parameters.py), since otherwise the
copy would soon call the original again.

Copying ends, because no clause is copied while a copy of it is being rewritten, and because every
copy is paid for from the budget.

Assumes that calls have been exposed. The `letrec`s that it leaves must be split again.
"""

from __future__ import annotations

import struct
from collections.abc import Hashable
from dataclasses import field

from schemeopt.base.datum import Char, Special, Symbol
from schemeopt.base.notation import write_datum
from schemeopt.base.options import Build
from schemeopt.base.plain import plain
from schemeopt.core.forms import map_children
from schemeopt.core.ir import Call, Clause, Const, Expr, Lambda, Letrec, Ref, Variable
from schemeopt.core.once import is_called_once
from schemeopt.core.specialize.budget import Budget
from schemeopt.core.specialize.census import Census
from schemeopt.core.specialize.parameters import classify_parameters
from schemeopt.core.specialize.remarks import called_name, remark
from schemeopt.core.specialize.trees import Cloner, size_of

# The largest procedure worth a copy, in nodes, by what the copy saves.
_LIMIT_FOR_CALLS_IN_LOOPS = 600
_LIMIT_FOR_CONSTANTS = 120
_LIMIT_FOR_ONE_CALL = 80
# A procedure that would need more copies than this gets none for the sake of constants.
_MOST_CONSTANT_CHOICES = 3
_LONGEST_CONSTANT_SHOWN = 30


def copy_procedures(program: Expr, build: Build, budget: Budget) -> Expr:
    copier = _Copier(program, build, budget)
    result = copier.rewrite(program)
    return result if copier.copies else program


@plain
class _Home:
    """A `letrec` that is being rewritten, and the copies that are to join it.

    Of two that are in scope together, the inner one has the higher rank.
    """

    rank: int
    added: list[tuple[Variable, Expr]] = field(default_factory=list)


# The static parameters to which a call passes a constant or a known procedure, with those operands.
_Known = dict[Variable, Expr]


class _Copier:
    def __init__(self, program: Expr, build: Build, budget: Budget) -> None:
        self.build = build
        self.budget = budget
        self.census = Census(program)
        self.parameters = classify_parameters(program, self.census)
        self.homes: dict[Variable, _Home] = {}
        # The name of each copy, by `_key`.
        self.copies: dict[Hashable, Variable] = {}
        # For each variable of a copy, the variable of the program that `parameters` describes.
        self.originals: dict[Variable, Variable] = {}
        # The clauses whose copies are being rewritten. Each goes by its original first parameter.
        self.under_way: set[Variable] = set()
        # Caches for `size` and `variety`.
        self.sizes: dict[Clause, int] = {}
        self.varieties: dict[Clause, int] = {}

    def original(self, variable: Variable) -> Variable:
        return self.originals.get(variable, variable)

    def rewrite(self, expr: Expr) -> Expr:
        if type(expr) is Letrec:
            return self.letrec(expr)
        expr = map_children(self.rewrite, expr)
        if type(expr) is Call and (callee := self.census.callee(expr)):
            return self.call(expr, *callee)
        return expr

    def letrec(self, letrec: Letrec) -> Expr:
        home = _Home(rank=len(self.homes))
        for variable, value in letrec.bindings:
            assert type(value) is Lambda
            self.homes[variable] = home
            self.census.procedures[variable] = value
        bindings = [(variable, self.rewrite(value)) for variable, value in letrec.bindings]
        body = self.rewrite(letrec.body)
        return Letrec((*bindings, *home.added), body)

    def call(self, call: Call, callee: Variable, clause: Clause) -> Expr:
        """A call of the copy for the known arguments of `call`, or `call` itself if there is none.

        The first call that needs a copy makes it. Within a copy of the same clause a call gets no
        remark of success, since the call that made the copy has one.
        """
        known = self.known_arguments(call, clause)
        if self.size_limit(known) == 0 or self.saves_too_little(call, known):
            return call
        key = _key(clause, known)
        name = called_name(call, callee.name)
        if key not in self.copies:
            if obstacle := self.obstacle(callee, clause, known):
                text = f"did not specialize {name}: {obstacle}"
                remark(self.build, call.site.user_position, "not-specialized", text)
                return call
            self.make_copy(key, callee, clause, known)
        if self.build.remarks.wanted and self.original(clause.params[0]) not in self.under_way:
            text = f"specialized {name} for {self.describe(known)}"
            remark(self.build, call.site.user_position, "specialized", text)

        fixed = zip(clause.params, call.operands, strict=False)
        operands = [operand for param, operand in fixed if param not in known]
        extras = call.operands[len(clause.params) :]
        return Call(Ref(self.copies[key]), (*operands, *extras), call.site)

    def saves_too_little(self, call: Call, known: _Known) -> bool:
        """A call that runs once gets a copy only to save calls in a loop, and never for a thunk."""
        if call.site not in self.budget.run_once:
            return False
        passed = [self.census.procedures[v.variable] for v in known.values() if type(v) is Ref]
        return self.size_limit(known) < _LIMIT_FOR_CALLS_IN_LOOPS or any(
            map(is_called_once, passed)
        )

    def known_arguments(self, call: Call, clause: Clause) -> _Known:
        """Also remarks on each known procedure that is of no use because its parameter varies."""
        known: _Known = {}
        for param, operand in zip(clause.params, call.operands, strict=False):
            is_procedure = type(operand) is Ref and operand.variable in self.homes
            if self.original(param) not in self.parameters.varying:
                if is_procedure or type(operand) is Const:
                    known[param] = operand
            elif is_procedure and self.original(param) in self.parameters.called:
                assert type(call.operator) is Ref
                name = called_name(call, call.operator.variable.name)
                text = f"did not specialize {name}: its argument {param.name} changes"
                remark(self.build, call.site.user_position, "not-specialized", text)
        return known

    def size_limit(self, known: _Known) -> int:
        """The size of the largest clause worth copying for `known`; zero if nothing is gained."""
        limit = 0
        for param, value in known.items():
            param = self.original(param)
            if type(value) is Const:
                if param in self.parameters.examined_repeatedly:
                    limit = max(limit, _LIMIT_FOR_CONSTANTS)
            elif param in self.parameters.called_repeatedly:
                return _LIMIT_FOR_CALLS_IN_LOOPS
            elif param in self.parameters.called:
                limit = max(limit, _LIMIT_FOR_ONE_CALL)
        return limit

    def obstacle(self, callee: Variable, clause: Clause, known: _Known) -> str | None:
        """Why this copy is not to be made, in the words of a remark; None if it is."""
        size, limit = self.size(clause), self.size_limit(known)
        if self.original(clause.params[0]) in self.under_way:
            return "each copy would need another"
        if size > limit:
            return f"too big by {size - limit} (size {size}, limit {limit})"
        if limit == _LIMIT_FOR_CONSTANTS and self.variety(callee, clause) > _MOST_CONSTANT_CHOICES:
            return "it is called with too many different constants"
        return None if self.budget.allows(size) else "the program has grown enough"

    def size(self, clause: Clause) -> int:
        if clause not in self.sizes:
            self.sizes[clause] = size_of(clause.body)
        return self.sizes[clause]

    def variety(self, callee: Variable, clause: Clause) -> int:
        """How many copies the calls of this clause would need."""
        if clause not in self.varieties:
            calls = self.census.calls[self.original(callee)]
            choices = [self.known_arguments(call, clause) for call in calls]
            self.varieties[clause] = len({_key(clause, known) for known in choices if known})
        return self.varieties[clause]

    def make_copy(self, key: Hashable, callee: Variable, clause: Clause, known: _Known) -> None:
        """Copy `clause` without its known parameters, and rewrite the calls in the copy.

        The copy's name is recorded first, so that its recursive calls find it.
        """
        self.budget.spend(self.size(clause))
        procedure = self.census.procedures[callee]
        needed = [callee, *[value.variable for value in known.values() if type(value) is Ref]]
        home = max([self.homes[variable] for variable in needed], key=lambda home: home.rank)
        name = self.copies[key] = Variable(callee.name, all(each.top_level for each in needed))

        cloner = Cloner(known)
        copy = Lambda((cloner.clause(clause),), procedure.name, procedure.position, procedure.inner)
        self.originals.update({new: self.original(old) for old, new in cloner.renamed.items()})
        source = self.original(clause.params[0])
        self.under_way.add(source)
        home.added.append((name, self.rewrite(copy)))
        self.under_way.remove(source)

    def describe(self, known: _Known) -> str:
        """The known procedures, for a remark; or the constants, if there is no procedure."""
        names = []
        for value in known.values():
            if type(value) is Ref:
                procedure = self.census.procedures[value.variable]
                line, column = procedure.position.line, procedure.position.column
                names.append(procedure.name or f"the lambda at {line}:{column}")
        if not names:
            for param, value in known.items():
                assert type(value) is Const
                text = write_datum(value.value)
                is_short = len(text) <= _LONGEST_CONSTANT_SHOWN
                names.append(f"{param.name} = {text}" if is_short else f"a constant {param.name}")
        return " and ".join(names)


def _key(clause: Clause, known: _Known) -> Hashable:
    return clause, *[(param, _identity(value)) for param, value in known.items()]


def _identity(argument: Expr) -> Hashable:
    """A key that two arguments share only if nothing can tell them apart."""
    if type(argument) is Ref:
        return argument.variable
    assert type(argument) is Const
    value = argument.value
    # In Python 1 == 1.0 == True, and 0.0 == -0.0.
    if isinstance(value, int | Special | Symbol | Char):
        return isinstance(value, bool), value
    return struct.pack("d", value) if isinstance(value, float) else id(value)
