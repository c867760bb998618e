"""Which variables of a core program are assigned, and which belong in static root slots."""

from __future__ import annotations

from dataclasses import dataclass, field

from schemeopt.core import ir as core
from schemeopt.primitives.row import Flag


@dataclass(slots=True)
class Usage:
    assigned: set[core.Variable] = field(default_factory=set)
    static: set[core.Variable] = field(default_factory=set)


def find_usage(program: core.Expr) -> Usage:
    """A top-level variable is static if a procedure refers to it, so it is never a free variable.

    So is `n` in (define next (let ((n 0)) (lambda () ...))), which lives as long as `next`,
    unless a continuation could bind it a second time.
    """
    usage = Usage()
    outermost: set[core.Variable] = set()
    held_by_definitions: set[core.Variable] = set()
    captures = False

    def use(variable: core.Variable, owner: core.Variable | bool) -> None:
        if owner and variable in outermost:
            if variable.top_level:
                usage.static.add(variable)
            elif owner is not True:
                held_by_definitions.add(variable)

    def bind(variable: core.Variable, value: core.Expr, owner: core.Variable | bool) -> None:
        defines = not owner and variable.top_level and isinstance(value, core.Lambda)
        walk(value, variable if defines else owner)

    def walk(expr: core.Expr, owner: core.Variable | bool) -> None:
        """`owner` is the top-level procedure we are in, or else whether we are in any."""
        nonlocal captures
        if isinstance(expr, core.Ref):
            use(expr.variable, owner)
        elif isinstance(expr, core.Call):
            clause = let_clause(expr)
            if clause is None:
                walk(expr.operator, owner)
                for operand in expr.operands:
                    walk(operand, owner)
                return
            for param, operand in zip(clause.params, expr.operands, strict=False):
                bind(param, operand, owner)
            for operand in expr.operands[len(clause.params) :]:
                walk(operand, owner)
            if not owner:
                outermost.update(clause.params)
            walk(clause.body, owner)
        elif isinstance(expr, core.If):
            walk(expr.test, owner)
            walk(expr.then, owner)
            walk(expr.otherwise, owner)
        elif isinstance(expr, core.Seq):
            walk(expr.first, owner)
            walk(expr.second, owner)
        elif isinstance(expr, core.Lambda):
            for clause in expr.clauses:
                walk(clause.body, owner or True)
        elif isinstance(expr, core.Letrec):
            for variable, value in expr.bindings:
                bind(variable, value, owner)
            walk(expr.body, owner)
        elif isinstance(expr, core.Set):
            usage.assigned.add(expr.variable)
            use(expr.variable, owner)
            walk(expr.value, owner)
        elif isinstance(expr, core.PrimRef) and expr.primitive.has(Flag.CAPTURES):
            captures = True

    walk(program, False)
    if not captures:
        usage.static |= held_by_definitions
    usage.static |= {variable for variable in usage.assigned & outermost if variable.top_level}
    return usage


def let_clause(call: core.Call) -> core.Clause | None:
    """The clause that runs, if the operator is a lambda that accepts the operands."""
    if isinstance(call.operator, core.Lambda):
        for clause in call.operator.clauses:
            if clause.accepts(len(call.operands)):
                return clause
    return None
