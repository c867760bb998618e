"""Warn of calls that must fail if they are reached, by the count or the types of their operands.

    (car 5)    (let ((f (lambda (x) x))) (f))

It runs on the program as written, so that optimization has no say in which warnings appear. It
knows the types of constants, lambdas and the results of primitives, and of the unassigned variables
that are bound directly to one of these. Anything else may have any type, and draws no warning.
"""

from __future__ import annotations

from collections.abc import Sequence

from schemeopt.base.options import Build
from schemeopt.base.source import Position, excerpt
from schemeopt.core.forms import assigned_in, children, let_clause
from schemeopt.core.ir import Call, Const, Expr, If, Lambda, Letrec, PrimRef, Ref, Variable
from schemeopt.primitives import types
from schemeopt.primitives.row import Primitive
from schemeopt.primitives.types import Type

# A type is described by the first entry that contains it, so the narrowest come first.
_DESCRIPTIONS = (
    (types.NULL, "the empty list"),
    (types.EXACT_INTEGER, "an exact integer"),
    (types.RATNUM, "a fraction"),
    (types.FLONUM, "an inexact number"),
    (types.COMPNUM, "a complex number"),
    (types.REAL, "a real number"),
    (types.NUMBER, "a number"),
    (types.BOOLEAN, "a boolean"),
    (types.NUMERIC_VECTOR, "a numeric vector"),
    (types.RECORD, "a record"),
    (types.EOF, "the end-of-file object"),
    (types.UNSPECIFIED, "an unspecified value"),
    (types.LIST, "a list"),
)


def warn(program: Expr, build: Build) -> Expr:
    build.warnings += [show_warning(*found, build) for found in find_warnings(program)]
    return program


def find_warnings(program: Expr) -> list[tuple[Position, str]]:
    """Shipped procedures are not walked: there are many, and they get no warnings.

    What they assign is thus unseen, which is safe while no library exports such a variable.
    """
    assert type(program) is Letrec
    code = [value for _, value in program.bindings if not _is_shipped_procedure(value)]
    code.append(program.body)
    checker = _Checker({variable for expr in code for variable in assigned_in(expr)})
    for variable, value in program.bindings:
        checker.bind(variable, value)
    for expr in code:
        checker.visit(expr, in_test=False)
    return [(position, cause) for position, cause in sorted(checker.faults) if not position.library]


def _is_shipped_procedure(value: Expr) -> bool:
    return type(value) is Lambda and value.position.library


def show_warning(position: Position, cause: str, build: Build) -> str:
    return f"{position}: warning: {cause}\n{excerpt(position, build.sources)}"


class _Checker:
    """One walk in the order of the text, which collects the `faults`."""

    def __init__(self, assigned: set[Variable]) -> None:
        self.assigned = assigned
        # The initializer of each unassigned `let` or `letrec` variable.
        self.values: dict[Variable, Expr] = {}
        # The variables seen so far in the test of an `if`. The test may keep a variable's value
        # from the call that would fail on it: (let ((x #f)) (if x (car x))).
        self.tested: set[Variable] = set()
        self.faults: set[tuple[Position, str]] = set()

    def visit(self, expr: Expr, in_test: bool) -> None:
        """Check the calls in `expr`. `in_test` says that it lies within the test of an `if`."""
        if type(expr) is Letrec:
            for variable, value in expr.bindings:
                self.bind(variable, value)
        elif type(expr) is Call:
            if clause := let_clause(expr):
                for variable, value in zip(clause.params, expr.operands, strict=True):
                    self.bind(variable, value)
            elif cause := self.fault(expr):
                self.faults.add((expr.site.position, cause))
        elif in_test and type(expr) is Ref:
            self.tested.add(expr.variable)
        for child in children(expr):
            self.visit(child, in_test or (type(expr) is If and child is expr.test))

    def bind(self, variable: Variable, value: Expr) -> None:
        if variable not in self.assigned:
            self.values[variable] = value

    def value(self, expr: Expr) -> Expr:
        """The initializer of a variable, if it is known and can be relied on, or else `expr`."""
        if type(expr) is not Ref:
            return expr
        value = self.values.get(expr.variable, expr)
        return expr if expr.variable in self.tested and type(value) is not Lambda else value

    def type_of(self, expr: Expr) -> Type:
        expr = self.value(expr)
        if type(expr) is Const:
            return types.type_of(expr.value)
        if type(expr) is Call and type(expr.operator) is PrimRef:
            return expr.operator.primitive.result or types.ANY
        return types.PROCEDURE if isinstance(expr, Lambda | PrimRef) else types.ANY

    def fault(self, call: Call) -> str | None:
        """The message that says why this call must fail, or None if it may succeed."""
        operator, count = self.value(call.operator), len(call.operands)
        if type(operator) is PrimRef:
            return self.primitive_fault(operator.primitive, call.operands)
        if type(operator) is Lambda:
            if not any([clause.accepts(count) for clause in operator.clauses]):
                counts = [len(clause.params) for clause in operator.clauses if not clause.rest]
                least = [len(clause.params) for clause in operator.clauses if clause.rest]
                return _wrong_count(operator.name, counts, min(least, default=None), count)
        elif not self.type_of(call.operator) & types.PROCEDURE:
            return f"this calls {_describe(self.type_of(call.operator))}, which is not a procedure"
        return None

    def primitive_fault(self, row: Primitive, operands: Sequence[Expr]) -> str | None:
        if not row.accepts(len(operands)):
            least = len(row.params)
            if row.rest is not None:
                return _wrong_count(row.name, [], least, len(operands))
            counts = range(least, least + len(row.optional) + 1)
            return _wrong_count(row.name, counts, None, len(operands))
        for index, operand in enumerate(operands):
            wanted, given = row.param_type(index), self.type_of(operand)
            if not wanted & given:
                place = f" as argument {index + 1}" if len(operands) > 1 else ""
                needed = "a small exact integer" if wanted == types.FIXNUM else _describe(wanted)
                return f"`{row.name}` needs {needed}{place}, but gets {_describe(given)}"
        return None


def _wrong_count(name: str, counts: Sequence[int], least: int | None, given: int) -> str:
    """The message for a procedure that takes one of `counts` arguments, or `least` or more."""
    choices = [str(count) for count in sorted(set(counts)) if least is None or count < least]
    if least is not None:
        choices.append(f"at least {least}")
    *others, last = choices or ["no number of"]
    takes = f"{', '.join(others)} or {last}" if others else last
    noun = "argument" if takes in ("1", "at least 1") else "arguments"
    return f"{f'`{name}`' if name else 'this procedure'} takes {takes} {noun}, but gets {given}"


def _describe(type_: Type) -> str:
    if type_ in types.INLINE_TESTS and type_ != types.FIXNUM:
        return types.INLINE_TESTS[type_][1]
    for whole, description in _DESCRIPTIONS:
        if type_ & whole == type_:
            return description
    return "a value of type " + types.type_name(type_).replace("|", " or ")
