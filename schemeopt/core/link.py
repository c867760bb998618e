"""Give a definition to every use of a primitive that the back end cannot compile by itself.

    (map car x)  =>  (letrec* (($map (lambda ...)) (car (lambda (a) (car a)))) ($map car x))

The definition comes from the library that the primitive's row names, or else it is a lambda around
a direct call. Afterwards each PrimRef is the operator of a call that the back end compiles
directly. A primitive has one definition however often it is used, so (eq? car car) stays true.
Only the library code that the program can reach comes along.
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple, Protocol

from schemeopt.base.options import Build
from schemeopt.base.source import Site
from schemeopt.core.forms import NOWHERE, map_children
from schemeopt.core.ir import (
    Call,
    Clause,
    Definition,
    Expr,
    Lambda,
    Letrec,
    PrimRef,
    Ref,
    Set,
    Variable,
)
from schemeopt.core.letrec import split_letrec
from schemeopt.core.validate import guard_letrec
from schemeopt.primitives.row import Primitive


class Implementations(Protocol):
    """The libraries that define primitives in Scheme. The front end loads them on demand."""

    def variable_of(self, row: Primitive) -> Variable:
        """The variable that holds the row's definition. Its library is loaded, if it was not."""

    def loaded(self) -> Sequence[Sequence[Definition]]:
        """The definitions of each library, in the order in which they were loaded."""


def link_library(program: Expr, build: Build, libraries: Implementations) -> Expr:
    """Put the definitions in a `letrec*` around the program, and guard and split it like any."""
    linker = _Linker(libraries)
    program, needs = linker.link(program)
    definitions = linker.definitions_for(needs)
    if not definitions:
        return program
    linked = Letrec(tuple(definitions), program, ordered=True)
    return split_letrec(guard_letrec(linked, build), build)


class _Linked(NamedTuple):
    """Code whose primitives have been replaced, and the top-level variables that it mentions."""

    value: Expr
    needs: list[Variable]


class _Linker:
    def __init__(self, libraries: Implementations) -> None:
        self._libraries = libraries
        self._loaded: Sequence[Sequence[Definition]] = ()
        # The variable that stands for each primitive that has needed one.
        self._variables: dict[Primitive, Variable] = {}
        self._wrappers: list[Definition] = []
        # The loaded definitions that nothing has reached yet, each with its library's index.
        self._unreached: dict[Variable, tuple[int, Expr]] = {}
        self._reached: dict[Variable, _Linked] = {}
        # The top-level variables that the code being rewritten has mentioned so far.
        self._mentioned: list[Variable] = []

    def link(self, expr: Expr) -> _Linked:
        self._mentioned = []
        value = self._rewrite(expr)
        return _Linked(value, self._mentioned)

    def _rewrite(self, expr: Expr) -> Expr:
        """Replace each primitive by its variable, unless it is the operator of a direct call."""
        if type(expr) is PrimRef:
            expr = Ref(self._variable_for(expr.primitive), NOWHERE)
        if type(expr) is Ref or type(expr) is Set:
            if expr.variable.top_level:
                self._mentioned.append(expr.variable)
        elif (
            type(expr) is Call
            and type(expr.operator) is PrimRef
            and expr.operator.primitive.is_direct(len(expr.operands))
        ):
            operands = [self._rewrite(operand) for operand in expr.operands]
            return Call(expr.operator, tuple(operands), expr.site)
        return map_children(self._rewrite, expr)

    def _variable_for(self, row: Primitive) -> Variable:
        if row not in self._variables:
            if row.library is None:
                variable = Variable(row.name, top_level=True)
                self._wrappers.append((variable, _wrapper(row)))
            else:
                variable = self._libraries.variable_of(row)
                self._note_new_libraries()
            self._variables[row] = variable
        return self._variables[row]

    def _note_new_libraries(self) -> None:
        first_new = len(self._loaded)
        self._loaded = self._libraries.loaded()
        for library in range(first_new, len(self._loaded)):
            for variable, value in self._loaded[library]:
                self._unreached[variable] = (library, value)

    def definitions_for(self, needs: list[Variable]) -> list[Definition]:
        """The wrappers, and all the library definitions that `needs` leads to, in running order.

        Linking a definition may load further libraries. Each definition is linked at most once.
        """
        pending = list(needs)
        entered: set[int] = set()
        while pending:
            variable = pending.pop()
            if variable in self._unreached:
                library, value = self._unreached.pop(variable)
                linked = self._reached[variable] = self.link(value)
                pending += linked.needs
                if library not in entered:
                    # A library's expressions run if any of its definitions is used. They are
                    # bound to dummy variables, which are not marked as top-level.
                    entered.add(library)
                    pending += [other for other, _ in self._loaded[library] if not other.top_level]
        return [*self._wrappers, *self._in_running_order()]

    def _in_running_order(self) -> list[Definition]:
        """The reached definitions: first the lambdas, which run no code, and then the others.

        Libraries may use each other's primitives, so no order of whole libraries will do for the
        others. A depth-first search puts each after those that it can reach, cycles aside.
        """
        postorder: list[Variable] = []
        seen: set[Variable] = set()

        def visit(variable: Variable) -> None:
            if variable in self._reached and variable not in seen:
                seen.add(variable)
                for needed in self._reached[variable].needs:
                    visit(needed)
                postorder.append(variable)

        for definitions in self._loaded:
            for variable, value in definitions:
                if type(value) is not Lambda:
                    visit(variable)
        values = {variable: linked.value for variable, linked in self._reached.items()}
        lambdas = [variable for variable in values if type(values[variable]) is Lambda]
        others = [variable for variable in postorder if type(values[variable]) is not Lambda]
        return [(variable, values[variable]) for variable in lambdas + others]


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
