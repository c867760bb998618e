"""Asserts the invariants of K-normal form: scope, single binding, and calls and types that fit.

The result of an operation may be given a narrower type than its row's, but no wider one. A known
callee's result must lie wholly within the type that receives it. An atom that is passed, copied or
returned need only overlap that type, since a test on the way may have narrowed it.
"""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager

from schemeopt.kform.ir import (
    Abort,
    Atom,
    Call,
    Check,
    Clause,
    Const,
    End,
    Fix,
    Global,
    If,
    Let,
    Op,
    Program,
    Return,
    Var,
)
from schemeopt.kform.walk import Fold, Reader
from schemeopt.primitives import lowered, types
from schemeopt.primitives.types import ANY, Type, type_name


def check(program: Program) -> None:
    checker = _Checker()
    checker.visit_block(program.body)
    for call in checker.known_calls:
        assert call.callee in checker.procedure_of, f"{call} calls a clause that is gone"


def _check_overlap(atom: Atom, wanted: Type) -> None:
    given = atom.type if isinstance(atom, Var) else ANY
    if isinstance(atom, Const):
        given = types.type_of(atom.value)
    assert given & wanted, f"{atom} is never a {type_name(wanted)}"


class _Checker(Fold):
    def __init__(self) -> None:
        self.bound: set[Var] = set()
        # In order of binding, so that leaving a scope pops its variables.
        self.in_scope: dict[Var, None] = {}
        # The type that receives the value of the current block.
        self.result = ANY
        self.procedure_of: dict[object, Var] = {}
        self.procedures: set[Atom] = set()
        self.known_calls: list[Call] = []

    @contextmanager
    def scope(self, result: Type) -> Iterator[None]:
        """Within it, values go to the type `result`. What is bound within it ends with it."""
        outer_result, outer_count = self.result, len(self.in_scope)
        self.result = result
        yield
        self.result = outer_result
        while len(self.in_scope) > outer_count:
            self.in_scope.popitem()

    def use(self, node: Reader, atoms: tuple[Atom, ...]) -> None:
        if isinstance(node, Op) and node.primitive in (lowered.GLOBAL, lowered.SET_GLOBAL):
            assert isinstance(atoms[0], Global), f"{node} names no slot"
            atoms = atoms[1:]
        for atom in atoms:
            assert not isinstance(atom, Var) or atom in self.in_scope, f"{atom} is out of scope"
            assert not isinstance(atom, Global), f"{atom} is used as a value"

    def bind(self, variable: Var) -> None:
        assert variable not in self.bound, f"{variable} is bound twice"
        assert variable.type and not variable.type & ~ANY, f"{variable} is not a word"
        possible = variable.hint == ANY or not variable.hint & ~variable.type
        assert possible, f"{variable} has a hint beyond its type"
        self.bound.add(variable)
        self.in_scope[variable] = None

    def visit_op(self, op: Op) -> None:
        assert op.primitive.accepts(len(op.args)), f"{op} has a wrong count"
        super().visit_op(op)
        if op.target:
            possible = not op.target.type & ~op.primitive.result
            assert possible, f"{op} cannot return its target's type"
            if op.primitive is lowered.COPY:
                _check_overlap(op.args[0], op.target.type)

    def visit_check(self, check: Check) -> None:
        assert check.predicate.result == types.BOOLEAN
        super().visit_check(check)

    def visit_let(self, let: Let) -> None:
        with self.scope(let.target.type if let.target else ANY):
            self.visit_end(let.value)
        if let.target:
            self.bind(let.target)

    def visit_fix(self, fix: Fix) -> None:
        for procedure in fix.procedures:
            assert procedure.variable.type == types.PROCEDURE
            self.procedures.add(procedure.variable)
            self.procedure_of.update(dict.fromkeys(procedure.clauses, procedure.variable))
        super().visit_fix(fix)

    def visit_clause(self, clause: Clause) -> None:
        with self.scope(clause.result):
            super().visit_clause(clause)

    def visit_end(self, end: End) -> None:
        assert not isinstance(end, Abort) or end.op.primitive.result == types.NOTHING
        super().visit_end(end)

    def visit_return(self, end: Return) -> None:
        super().visit_return(end)
        _check_overlap(end.value, self.result)

    def visit_if(self, end: If) -> None:
        with self.scope(ANY):
            self.visit_block(end.test)
        for branch in (end.then, end.otherwise):
            with self.scope(self.result):
                self.visit_block(branch)

    def visit_call(self, call: Call) -> None:
        super().visit_call(call)
        if isinstance(call.callee, Clause):
            self.check_known_call(call, call.callee)

    def check_known_call(self, call: Call, callee: Clause) -> None:
        self.known_calls.append(call)
        assert call.operator is not None
        _check_overlap(call.operator, types.PROCEDURE)
        if call.operator in self.procedures:
            assert self.procedure_of.get(callee) is call.operator, f"{call} names another's clause"
        assert len(call.args) == len(callee.params), f"{call} has a wrong count"
        for arg, param in zip(call.args, callee.params, strict=True):
            _check_overlap(arg, param.type)
        fits = not callee.result & ~self.result
        assert fits, f"{call} returns more than a {type_name(self.result)}"
