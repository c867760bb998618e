"""The `subdivide` pass: cut a huge function into pieces of bounded size, loops and all.

The later passes and the C compiler both take more than linear time in the size of a function. So
this comes before `numbers`, and a huge loop becomes a circle of tail calls. A loop of ordinary size
is never cut. A long `case` stays one `switch`, and each of its clauses becomes a piece.
"""

from __future__ import annotations

from schemeopt.base.options import Build
from schemeopt.cps.graph import continuations, dominators, find_loops, successors
from schemeopt.cps.ir import Branch, Continuation, Program
from schemeopt.cps.large.effort import weight
from schemeopt.cps.large.pieces import cut_pieces, split_long_blocks
from schemeopt.cps.liveness import find_liveness
from schemeopt.kform.ir import Const
from schemeopt.primitives import primitive

# By `weight`: the largest function or loop that is left whole, and the size to aim at for a piece.
_LARGEST = 2000
_PIECE_SIZE = 500
_EQ = primitive("eq?")


def subdivide(program: Program, build: Build) -> Program:
    for function in program.functions:
        order = continuations(function)
        if sum(map(weight, order)) > _LARGEST:
            split_long_blocks(order, _PIECE_SIZE // 4)
            order = continuations(function)
            tops = _choose_tops(order)
            program.procedures += cut_pieces(function, order, tops, find_liveness(order))
    return program


def _choose_tops(order: list[Continuation]) -> set[Continuation]:
    """Goes up the dominator tree, and cuts off each subtree that has become big enough."""
    parents = dominators(order, successors)
    sizes = {block: weight(block) for block in order}
    loops = find_loops(order).values()
    whole = set().union(*[body for body in loops if sum([sizes[b] for b in body]) <= _LARGEST])
    tops = _clauses_of_long_cases(order, parents, dict(sizes)) - whole
    for block in reversed(order[1:]):
        if block in tops or (sizes[block] >= _PIECE_SIZE and block not in whole):
            tops.add(block)
            sizes[block] = 1
        sizes[parents[block]] += sizes[block]
    return tops


def _clauses_of_long_cases(
    order: list[Continuation],
    parents: dict[Continuation, Continuation],
    sizes: dict[Continuation, int],
) -> set[Continuation]:
    """If such a chain of tests were cut by size alone, its last clause would be many calls away."""
    for block in reversed(order[1:]):
        sizes[parents[block]] += sizes[block]
    clauses: set[Continuation] = set()
    seen: set[Continuation] = set()
    for block in order:
        chain = []
        while block not in seen and _is_case_test(block):
            assert type(block.end) is Branch
            seen.add(block)
            chain.append(block.end.then)
            block = block.end.otherwise
        if sum([sizes[clause] for clause in set(chain)]) > _LARGEST and len(chain) > 1:
            clauses.update([clause for clause in chain if sizes[clause] > 2])
    return clauses


def _is_case_test(block: Continuation) -> bool:
    end = block.end
    return type(end) is Branch and end.predicate is _EQ and type(end.args[1]) is Const
