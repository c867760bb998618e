"""Turns a list or vector of constants into static data, if it is only ever read.

    t = vector(31, 28, 31); vector-ref(t, month)  =>  vector-ref('#(31 28 31), month)

Any other use might change it, or tell one made now from one made before.
"""

from __future__ import annotations

from collections import defaultdict

from schemeopt.base.datum import Pair, Vector
from schemeopt.base.options import Build
from schemeopt.kform.ir import Call, Check, Clause, Const, Op, Return, Var
from schemeopt.kform.lift.census import Census, Use, reachable
from schemeopt.primitives.row import Flag


def lift_constants(census: Census, build: Build) -> bool:
    operations = [step for block in census.parents for step in block.steps if isinstance(step, Op)]
    makers = [
        op
        for op in operations
        if op.primitive.name in ("cons", "vector") and op.args and isinstance(op.args[0], Const)
    ]
    failures_expose = build.options.module or any(
        op.primitive.has(Flag.SHOWS_IRRITANTS) for op in operations
    )
    exposed = _exposed(census, [op.target for op in makers if op.target], failures_expose)
    changed = False
    for op in makers:
        parts = [arg.value for arg in op.args if isinstance(arg, Const)]
        if op.target and op.target not in exposed and len(parts) == len(op.args):
            constant = Const(Pair(*parts) if op.primitive.name == "cons" else Vector(parts))
            for node, position, _ in census.uses.get(op.target, ()):
                assert not isinstance(node, Return) and position is not None
                node.args = (*node.args[:position], constant, *node.args[position + 1 :])
            text = "these constants are only read, so they are static data"
            build.remarks.add(op.site.position, "static-data", text)
            changed = True
    return changed


def _exposed(census: Census, variables: list[Var], failures_expose: bool) -> set[Var]:
    """Those whose value, or a tail of it, may meet anything but a reader."""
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
    """The variable in which the value, or a tail of it, goes on."""
    match use:
        case Use(Call(callee=Clause(params)), int(position), _):
            return params[position]
        case Use(Op(target, row), int(position), _) if position == row.shares_tail:
            return target
    return None


def _only_reads(use: Use, failures_expose: bool) -> bool:
    match use.node:
        case Op(primitive=row):
            may_fail = not row.has(Flag.INFALLIBLE)
        case Check(predicate=row):
            may_fail = True
        case _:
            return False
    return (row.tests is not None or row.has(Flag.INSPECTS)) and not (may_fail and failures_expose)
