"""Turns a list or vector of constants into static data, if it is only ever read.

    (vector-ref (vector 31 28 31) month)  =>  (vector-ref '#(31 28 31) month)

All evaluations then share one immutable object. That is right unless the object is *exposed*: it,
or a tail of it, may reach a use that could change it, keep it, or compare it with another. The
analysis follows a value into the parameters of known calls, and through primitives that share its
tail, such as `cdr`. Any use that it does not follow or know to only read exposes the value. Each
variable is visited once. The allocation is left for `sweep` to remove.
"""

from __future__ import annotations

from collections import defaultdict

from schemeopt.base.datum import Pair, Vector
from schemeopt.base.graphs import reachable
from schemeopt.base.options import Build
from schemeopt.kform.ir import Check, Const, Op, Return, Var
from schemeopt.kform.lift.census import Census, Use, receiving_parameter
from schemeopt.primitives.row import Flag


def lift_constants(census: Census, build: Build) -> bool:
    """Put a constant in place of each use of a structure that qualifies.

    A list is built from its end, and the operations are taken in order. So once a list's last pair
    is a constant, the `cons` before it has only constant operands too, and follows.
    """
    operations = [step for block in census.parents for step in block.steps if isinstance(step, Op)]
    makers = {op.target: op for op in operations if op.target and _may_make_constant(op)}
    # A handler, or a module's host, can get the operands of an operation that fails.
    failures_expose = build.options.module or any(
        op.primitive.has(Flag.SHOWS_IRRITANTS) for op in operations
    )
    exposed = _exposed(census, list(makers), failures_expose)
    changed = False
    for target, op in makers.items():
        if target not in exposed and (constant := _constant_made(op)):
            for node, position, _ in census.uses.get(target, ()):
                # Returning the value, or calling it, would have exposed it.
                assert not isinstance(node, Return) and position is not None
                node.args = (*node.args[:position], constant, *node.args[position + 1 :])
            text = "these constants are only read, so they are static data"
            build.remarks.add(op.site.position, "static-data", text)
            changed = True
    return changed


def _may_make_constant(op: Op) -> bool:
    """Only the first operand is tested, since the cdr of a pair may yet become a constant."""
    builds = op.primitive.name in ("cons", "vector")
    return builds and len(op.args) > 0 and isinstance(op.args[0], Const)


def _constant_made(op: Op) -> Const | None:
    """The result of a `cons` or `vector`, if all its operands are constants."""
    parts = [arg.value for arg in op.args if isinstance(arg, Const)]
    if len(parts) < len(op.args):
        return None
    return Const(Pair(*parts) if op.primitive.name == "cons" else Vector(parts))


def _exposed(census: Census, variables: list[Var], failures_expose: bool) -> set[Var]:
    """Which of `variables`, and of the variables that their values flow to, are exposed.

    A forward search finds the uses that expose a value. Exposure then spreads back to its sources.
    """
    exposed: set[Var] = set()
    sources: defaultdict[Var, list[Var]] = defaultdict(list)
    seen, pending = set(variables), list(variables)
    while pending:
        variable = pending.pop()
        for use in census.uses.get(variable, ()):
            if carrier := _carrier(use):
                sources[carrier].append(variable)
                if carrier not in seen:
                    seen.add(carrier)
                    pending.append(carrier)
            elif not _only_reads(use, failures_expose):
                exposed.add(variable)
    return reachable(exposed, sources)


def _carrier(use: Use) -> Var | None:
    """The variable that gets the used value, or shares a tail with it, if the use is followed."""
    if isinstance(use.node, Op) and use.position == use.node.primitive.shares_tail:
        return use.node.target
    return receiving_parameter(use)


def _only_reads(use: Use, failures_expose: bool) -> bool:
    """Is the use a type test or an inspection, which cannot give the value to a handler?"""
    match use.node:
        case Op(primitive=row):
            may_fail = not row.has(Flag.INFALLIBLE)
        case Check(predicate=row):
            may_fail = True
        case _:
            return False
    return (row.tests is not None or row.has(Flag.INSPECTS)) and not (may_fail and failures_expose)
