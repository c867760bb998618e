"""The invariants of K-normal form: scope, single binding, calls that fit, and types that agree.

A constant or a call's result must lie wholly within the type that receives it. A variable need
only overlap it, since a test on the way may have narrowed it. Every value is a tagged word.
"""

from __future__ import annotations

from collections.abc import Iterable

from schemeopt.kform.ir import (
    Abort,
    Atom,
    Block,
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
from schemeopt.primitives import lowered, types
from schemeopt.primitives.types import ANY, Type, type_name


def check(program: Program) -> None:
    checker = _Checker()
    checker.block(program.body, ANY)
    for call in checker.known_calls:
        assert call.callee in checker.clauses, f"{call} calls a clause that is gone"


def _check_fit(atom: Atom, wanted: Type) -> None:
    given = atom.type if isinstance(atom, Var) else ANY
    if isinstance(atom, Const):
        given = types.type_of(atom.value)
    assert given & wanted, f"{atom} is never a {type_name(wanted)}"


class _Checker:
    def __init__(self) -> None:
        self.bound: set[Var] = set()
        self.in_scope: set[Var] = set()
        self.clauses: dict[object, Var] = {}
        self.procedures: set[Atom | None] = set()
        self.known_calls: list[Call] = []

    def use(self, atoms: Iterable[Atom | None]) -> None:
        for atom in atoms:
            assert not isinstance(atom, Var) or atom in self.in_scope, f"{atom} is out of scope"
            assert not isinstance(atom, Global), f"{atom} is used as a value"

    def block(self, block: Block, result: Type, params: Iterable[Var] = ()) -> None:
        own: list[Var] = []

        def bind(variables: Iterable[Var | None]) -> None:
            for variable in filter(None, variables):
                assert variable not in self.bound, f"{variable} is bound twice"
                assert variable.type and not variable.type & ~ANY, f"{variable} is not a word"
                possible = variable.hint == ANY or not variable.hint & ~variable.type
                assert possible, f"{variable} has a hint beyond its type"
                self.bound.add(variable)
                self.in_scope.add(variable)
                own.append(variable)

        bind(params)
        for step in block.steps:
            if isinstance(step, Fix):
                bind([procedure.variable for procedure in step.procedures])
                self.fix(step)
            elif isinstance(step, Let):
                self.end(step.value, step.target.type if step.target else ANY)
                bind([step.target])
            elif isinstance(step, Check):
                assert step.predicate.result == types.BOOLEAN
                self.use(step.args)
            else:
                self.op(step)
                bind([step.target])
        self.end(block.end, result)
        self.in_scope.difference_update(own)

    def fix(self, fix: Fix) -> None:
        for procedure in fix.procedures:
            assert procedure.variable.type == types.PROCEDURE
            self.procedures.add(procedure.variable)
            self.clauses.update(dict.fromkeys(procedure.clauses, procedure.variable))
        for procedure in fix.procedures:
            for clause in procedure.clauses:
                self.block(clause.body, clause.result, clause.params)

    def op(self, op: Op) -> None:
        row = op.primitive
        assert row.accepts(len(op.args)), f"{op} has a wrong count"
        names_slot = row is lowered.GLOBAL or row is lowered.SET_GLOBAL
        assert not names_slot or isinstance(op.args[0], Global), f"{op} names no slot"
        self.use(op.args[names_slot:])
        if op.target:
            assert not op.target.type & ~row.result, f"{op} cannot return its target's type"
            if row is lowered.COPY:
                _check_fit(op.args[0], op.target.type)

    def end(self, end: End, result: Type) -> None:
        if isinstance(end, Return):
            self.use([end.value])
            _check_fit(end.value, result)
        elif isinstance(end, Abort):
            assert end.op.primitive.result == types.NOTHING
            self.op(end.op)
        elif isinstance(end, If):
            self.block(end.test, ANY)
            self.block(end.then, result)
            self.block(end.otherwise, result)
        else:
            self.use([end.operator, *end.args])
            if isinstance(end.callee, Clause):
                self.known_call(end, end.callee, result)

    def known_call(self, call: Call, callee: Clause, result: Type) -> None:
        self.known_calls.append(call)
        assert call.operator is not None
        _check_fit(call.operator, types.PROCEDURE)
        if call.operator in self.procedures:
            assert self.clauses.get(callee) is call.operator, f"{call} names another's clause"
        assert len(call.args) == len(callee.params), f"{call} has a wrong count"
        for arg, param in zip(call.args, callee.params, strict=True):
            _check_fit(arg, param.type)
        assert not callee.result & ~result, f"{call} returns more than a {type_name(result)}"
