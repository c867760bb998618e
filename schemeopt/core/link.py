"""Give a definition to every use of a primitive that the back end cannot compile by itself.

    (map car x)  =>  (letrec* (($map (lambda ...)) (car (lambda (a) (car a)))) ($map car x))

Afterwards each PrimRef is the operator of a direct call. A primitive has one definition however
often it is used, so it keeps its identity. Only the library code that is reached comes along.
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import Protocol, TypeAlias

from schemeopt.base.options import Build
from schemeopt.base.source import Site
from schemeopt.core.forms import NOWHERE, map_children
from schemeopt.core.ir import Call, Clause, Expr, Lambda, Letrec, PrimRef, Ref, Set, Variable
from schemeopt.core.letrec import split_letrec
from schemeopt.core.validate import guard_letrec
from schemeopt.primitives.row import Primitive

Definition: TypeAlias = tuple[Variable, Expr]


class Implementations(Protocol):
    """The libraries that define primitives in Scheme. The front end loads them on demand."""

    def variable_of(self, row: Primitive) -> Variable:
        """The variable that holds the row's definition. Its library is loaded, if it was not."""

    def loaded(self) -> Sequence[Sequence[Definition]]:
        """The definitions of each library, in the order in which they were loaded."""


def link_library(program: Expr, build: Build, libraries: Implementations) -> Expr:
    linker = _Linker(libraries)
    program = linker.rewrite(program)
    definitions = linker.definitions()
    if not definitions:
        return program
    linked = Letrec(tuple(definitions), program, ordered=True)
    return split_letrec(guard_letrec(linked, build), build)


class _Linker:
    def __init__(self, libraries: Implementations) -> None:
        self.libraries = libraries
        self.variables: dict[Primitive, Variable] = {}
        self.wrappers: list[Definition] = []
        # The loaded definitions that nothing has reached yet, each with its library's index.
        self.unused: dict[Variable, tuple[int, Expr]] = {}
        self.loaded: Sequence[Sequence[Definition]] = ()
        # The definitions reached, rewritten; and the variables that each refers to.
        self.used: dict[Variable, Expr] = {}
        self.needs: dict[Variable, list[Variable]] = {}
        self.references: list[Variable] = []

    def rewrite(self, expr: Expr) -> Expr:
        if type(expr) is PrimRef:
            expr = Ref(self.variable_for(expr.primitive), NOWHERE)
        if type(expr) is Ref or type(expr) is Set:
            if expr.variable.top_level:
                self.references.append(expr.variable)
        elif (
            type(expr) is Call
            and type(expr.operator) is PrimRef
            and expr.operator.primitive.is_direct(len(expr.operands))
        ):
            operands = [self.rewrite(operand) for operand in expr.operands]
            return Call(expr.operator, tuple(operands), expr.site)
        return map_children(self.rewrite, expr)

    def variable_for(self, row: Primitive) -> Variable:
        if row not in self.variables:
            if row.library is None:
                variable = Variable(row.name, top_level=True)
                self.wrappers.append((variable, _wrapper(row)))
            else:
                variable = self.implementation(row)
            self.variables[row] = variable
        return self.variables[row]

    def implementation(self, row: Primitive) -> Variable:
        defined = self.libraries.variable_of(row)
        known, self.loaded = len(self.loaded), self.libraries.loaded()
        for library in range(known, len(self.loaded)):
            for variable, value in self.loaded[library]:
                self.unused[variable] = (library, value)
        return defined

    def definitions(self) -> list[Definition]:
        """All that the rewritten code needs, in an order in which it can run."""
        pending, entered = self.references, set()
        while pending:
            variable = pending.pop()
            if variable in self.unused:
                library, value = self.unused.pop(variable)
                self.references = self.needs[variable] = []
                self.used[variable] = self.rewrite(value)
                pending += self.references
                if library not in entered:
                    # A library's expressions run if anything of it is used.
                    entered.add(library)
                    pending += [other for other, _ in self.loaded[library] if not other.top_level]
        return [*self.wrappers, *self.in_order()]

    def in_order(self) -> list[Definition]:
        """Procedures first. Libraries may use each other's primitives, so no order of whole
        libraries will do for the rest: each comes after those that it can reach."""
        ordered: list[Variable] = []
        seen: set[Variable] = set()

        def visit(variable: Variable) -> None:
            if variable in self.used and variable not in seen:
                seen.add(variable)
                for needed in self.needs[variable]:
                    visit(needed)
                ordered.append(variable)

        for definitions in self.loaded:
            for variable, value in definitions:
                if type(value) is not Lambda:
                    visit(variable)
        procedures = [item for item in self.used.items() if type(item[1]) is Lambda]
        others = [(variable, self.used[variable]) for variable in ordered]
        return procedures + [item for item in others if type(item[1]) is not Lambda]


def _wrapper(row: Primitive) -> Lambda:
    """(case-lambda ((a) (row a)) ((a b) (row a b)) ...), for each count that the row takes."""
    assert row.c_name is not None and row.rest is None, f"{row.name} needs a library"
    site = Site(NOWHERE.position, row.name)
    clauses = []
    for count in range(len(row.params), len(row.params) + len(row.optional) + 1):
        params = tuple([Variable(f"x{index + 1}") for index in range(count)])
        call = Call(PrimRef(row), tuple([Ref(param, site) for param in params]), site)
        clauses.append(Clause(params, None, call))
    return Lambda(tuple(clauses), row.name, site.position)
