"""The table of folders, and what a folder is given.

A folder takes a call and its operands, whose number the primitive accepts. It returns None to
leave the call alone. Otherwise it absorbs the call, mostly through a method of `PrimitiveCall`, and
returns the code that replaces it. Those methods keep the effects of the operands that the code does
not use, so a folder may look at an operand's result alone.

A folder must look at operands only through `visit`. It may decline, or an attempt around it may
fail, and the operand must not then be simplified a second time. Unless a folder is registered as
unsafe, a call that would have failed must still fail.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from enum import Enum, auto
from typing import NamedTuple, TypeVar

from schemeopt.base.datum import Datum, list_items
from schemeopt.base.source import Site
from schemeopt.core.cp0.operands import visit
from schemeopt.core.cp0.results import result_of
from schemeopt.core.cp0.state import Application, Context, Operand, Round, Scope
from schemeopt.core.forms import FALSE, TRUE, call_primitive, called_primitive
from schemeopt.core.ir import Call, Clause, Const, Expr, Lambda, Variable
from schemeopt.primitives.row import CannotFold, Primitive
from schemeopt.primitives.types import type_of


class PrimitiveCall(NamedTuple):
    """The call that a folder is asked to rewrite, and the means to do so."""

    row: Primitive
    application: Application
    scope: Scope

    @property
    def context(self) -> Context:
        return self.application.outer

    @property
    def site(self) -> Site:
        return self.application.site

    def becomes(self, result: Expr, using: Sequence[Operand] = ()) -> Expr:
        """Absorb the call. Operands that `result` is not `using` are kept for their effects."""
        used = set(using)
        unused = [operand for operand in self.application.operands if operand not in used]
        self.application.absorb(using, unused)
        return result

    def answers(self, truth: bool) -> Expr:
        return self.becomes(TRUE if truth else FALSE)

    def is_defined_as(self, params: Sequence[Variable], body: Expr) -> Expr:
        """Absorb the call by inlining (lambda params body) in place of the primitive.

        The variables must come from `temporary`. The body is simplified, so calls in it can be
        inlined in this same round.
        """
        procedure = Lambda((Clause(tuple(params), None, body),), "", self.site.position, inner=True)
        return self.scope.for_output().simplify(procedure, self.application)

    def primitive(self, name: str, *operands: Expr) -> Call:
        return call_primitive(name, operands, self.site)

    def temporary(self, name: str, *, shared: bool = False, assigned: bool = False) -> Variable:
        return self.scope.round.temporary(name, shared=shared, assigned=assigned)


class When(Enum):
    """The rounds in which a folder runs: those before the library is linked, or those after."""

    ALWAYS = auto()
    # The folder calls primitives that need the library, so linking must still be to come.
    UNLINKED = auto()
    # Chez Scheme lacks the folder, so the two rounds that mirror it go without.
    LINKED = auto()


class Folder(NamedTuple):
    function: Callable[..., Expr | None]
    when: When
    unsafe: bool
    # What `explain` says. Without it, only a constant result is reported.
    remark: str

    def applies(self, round: Round) -> bool:
        excluded = When.UNLINKED if round.linked else When.LINKED
        return self.when is not excluded and (round.options.unsafe or not self.unsafe)


# By the primitive's name, in the order in which they are tried.
FOLDERS: dict[str, list[Folder]] = {}

Function = TypeVar("Function", bound=Callable[..., Expr | None])


def folder(
    *names: str, when: When = When.ALWAYS, unsafe: bool = False, remark: str = ""
) -> Callable[[Function], Function]:
    """Register a folder. An `unsafe` one may assume that the arguments are valid."""

    def register(function: Function) -> Function:
        for name in names:
            FOLDERS.setdefault(name, []).append(Folder(function, when, unsafe, remark))
        return function

    return register


def evaluate(row: Primitive, arguments: Sequence[Datum | None]) -> Datum | None:
    """The primitive's result, if every argument is known and the call is sure to succeed.

    None stands for an unknown argument, and for no result.
    """
    if None in arguments or row.fold is None or not row.accepts(len(arguments)):
        return None
    for index, argument in enumerate(arguments):
        if argument is None or not type_of(argument) & row.param_type(index):
            return None
    try:
        return row.fold(*arguments)
    except CannotFold:
        return None


def arguments_of(operand: Operand, constructor: str) -> Sequence[Expr] | None:
    """If the operand's result is a call of this primitive, the arguments.

    It does not look through variables. So nothing else can reach the new object, to change it or
    to compare it, and a folder is free not to build it.
    """
    result = result_of(visit(operand))
    if type(result) is Call and called_primitive(result) == constructor:
        return result.operands
    return None


def elements_of(operand: Operand) -> Sequence[Expr] | None:
    """If the operand is a constant list or a call of `list`, the elements."""
    result = result_of(visit(operand))
    if type(result) is Const and (items := list_items(result.value)) is not None:
        return [Const(item) for item in items]
    return arguments_of(operand, "list")
