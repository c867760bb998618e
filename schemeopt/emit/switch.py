"""Find the chains of `eq?` tests that `case` leaves, to write each as one C `switch`.

if eq?(x, 'a) then k1, else if eq?(x, 'b) then k2, ...   =>   switch (key(x)) { case ... }
"""

from __future__ import annotations

from typing import NamedTuple

from schemeopt.cps.graph import predecessors, successors
from schemeopt.cps.ir import Branch, Continuation
from schemeopt.kform.ir import Const, Var
from schemeopt.primitives import primitive, types

_FEWEST_CASES = 4
_EQ = primitive("eq?")
# Each maps the values of one type to consecutive numbers, and every other value elsewhere.
_KEYS = {types.SYMBOL: "scm_symbol_key", types.CHAR: "scm_char_key", types.FIXNUM: "scm_fixnum_key"}


class Switch(NamedTuple):
    subject: Var
    key: str
    cases: list[tuple[Const, Continuation]]
    default: Continuation


def find_switches(
    order: list[Continuation],
) -> tuple[dict[Continuation, Switch], set[Continuation]]:
    """Each switch, by the continuation that it ends; and the continuations that are then needless.

    A chain compares one variable with constants of one type. A later test can join it only if its
    continuation does nothing else and is reached from nowhere else, since that one is dropped.
    """
    sources = predecessors(order, successors)
    switches = {}
    replaced: set[Continuation] = set()
    for block in order:
        test = _test(block)
        if test is None or block in replaced:
            continue
        links: list[Continuation] = []
        cases: list[tuple[Const, Continuation]] = []
        rest = block
        while type(rest.end) is Branch and _test(rest) == test:
            if links and (rest.steps or len(sources[rest]) > 1):
                break
            assert type(rest.end.args[1]) is Const
            links.append(rest)
            cases.append((rest.end.args[1], rest.end.then))
            rest = rest.end.otherwise
        # C refuses a repeated case, which the earlier one would shadow.
        if len(cases) >= _FEWEST_CASES and len({const.value for const, _ in cases}) == len(cases):
            switches[block] = Switch(*test, cases, rest)
            replaced.update(links[1:])
    return switches, replaced


def _test(block: Continuation) -> tuple[Var, str] | None:
    """If `block` ends by comparing a variable with a constant: the variable, and the key macro."""
    match block.end:
        case Branch(predicate, (Var() as subject, Const(value))) if predicate is _EQ:
            key = _KEYS.get(types.type_of(value))
            return (subject, key) if key else None
    return None
