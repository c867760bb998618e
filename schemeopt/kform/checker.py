"""The invariants of K-normal form: scope, single binding, and calls that fit their callees."""

from __future__ import annotations

from collections.abc import Iterable

from schemeopt.kform.ir import (
    Abort,
    Atom,
    Block,
    Check,
    Clause,
    End,
    Fix,
    If,
    Let,
    Program,
    Return,
    Var,
)
from schemeopt.primitives import types


def check(program: Program) -> None:
    _Checker().block(program.body)


class _Checker:
    def __init__(self) -> None:
        self.bound: set[Var] = set()
        self.in_scope: set[Var] = set()

    def use(self, atoms: Iterable[Atom | None]) -> None:
        for atom in atoms:
            assert not isinstance(atom, Var) or atom in self.in_scope, f"{atom} is out of scope"

    def block(self, block: Block, params: Iterable[Var] = ()) -> None:
        own: list[Var] = []

        def bind(variables: Iterable[Var | None]) -> None:
            for variable in filter(None, variables):
                assert variable not in self.bound, f"{variable} is bound twice"
                self.bound.add(variable)
                self.in_scope.add(variable)
                own.append(variable)

        bind(params)
        for step in block.steps:
            if isinstance(step, Fix):
                bind([procedure.variable for procedure in step.procedures])
                for procedure in step.procedures:
                    for clause in procedure.clauses:
                        self.block(clause.body, clause.params)
            elif isinstance(step, Let):
                self.end(step.value)
                bind([step.target])
            elif isinstance(step, Check):
                assert step.predicate.result == types.BOOLEAN
                self.use(step.args)
            else:
                assert step.primitive.accepts(len(step.args)), f"{step} has a wrong count"
                self.use(step.args)
                bind([step.target])
        self.end(block.end)
        self.in_scope.difference_update(own)

    def end(self, end: End) -> None:
        if isinstance(end, Return):
            self.use([end.value])
        elif isinstance(end, Abort):
            assert end.op.primitive.result == types.NOTHING
            self.use(end.op.args)
        elif isinstance(end, If):
            for block in (end.test, end.then, end.otherwise):
                self.block(block)
        else:
            self.use([end.operator, *end.args])
            if isinstance(end.callee, Clause):
                assert len(end.args) == len(end.callee.params), f"{end} has a wrong count"
