"""The `numbers` pass: specialize arithmetic to fixnums and raw flonums.

    z = *(x, x), where x is likely a flonum  =>  guard %flonum?(x), else do as before
                                                 z = %fl-multiply(x, x), on raw doubles

First the functions that never escape are given raw doubles as parameters and results, where
inference proved a flonum. Then each function is split into a fast and a generic version, loses the
tests that are decided, and has its flonums unboxed. Afterwards a variable may have an assignment in
each version, so no later pass may assume that it has only one.
"""

from __future__ import annotations

from schemeopt.base.options import Build, Effort
from schemeopt.cps.graph import blocks_in_loops, continuations, nodes, split_edges
from schemeopt.cps.ir import Branch, Call, Continuation, Function, Kind, Program
from schemeopt.cps.large.effort import arithmetic_in
from schemeopt.cps.tidy import straighten, tidy
from schemeopt.cps.unbox.families import closed_families
from schemeopt.cps.unbox.flonums import Signatures, unbox_flonums
from schemeopt.cps.unbox.guess import Guess, is_flonum, make_guesses, row_of
from schemeopt.cps.unbox.out_of_line import move_out_of_line
from schemeopt.cps.unbox.refine import Refinement
from schemeopt.cps.unbox.versions import split_versions
from schemeopt.kform.ir import Op
from schemeopt.primitives.types import ANY, DOUBLE, FLONUM


def unbox_numbers(program: Program, build: Build) -> Program:
    """Signatures are chosen for the whole program first, since both ends of a call must agree."""
    _make_results_raw(program)
    signatures = _choose_signatures(program)
    for function in program.functions:
        order = continuations(function)
        guesses = _affordable(make_guesses(order), order, function)
        _remark(guesses, build)
        if guesses:
            split_versions(function, guesses)
        Refinement(function).apply()
        if _handles_doubles(function, guesses, signatures):
            straighten(function)
            split_edges(function)
            unbox_flonums(function, Refinement(function), signatures)
        tidy(function)
    return program


def _affordable(
    guesses: dict[Op | Branch, Guess], order: list[Continuation], function: Function
) -> dict[Op | Branch, Guess]:
    """The guesses that are worth their code.

    Code that runs once calls the runtime for all its arithmetic. A function over the budget keeps
    the runtime's inline test for fixnums, which needs no second version of the code around it.
    """
    if function.runs_once:
        in_loops = blocks_in_loops(order)
        for block in [block for block in order if block not in in_loops]:
            for node in arithmetic_in(nodes(block)):
                guesses.pop(node, None)
            move_out_of_line(block)
    if function.effort < Effort.FULL:
        # Flonums have no inline path, so they stay if the function plainly has some.
        has_flonums = any(is_flonum(arg) for node in guesses for arg in node.args)
        return {
            node: guess
            for node, guess in guesses.items()
            if guess.is_certain(node) or (has_flonums and FLONUM in guess.kinds)
        }
    return guesses


def _make_results_raw(program: Program) -> None:
    """A closed family returns a raw double if every member is proved to return a flonum."""
    for family in closed_families(program):
        if all(function.results == (FLONUM,) for function in family.functions):
            for function in family.functions:
                function.results = (DOUBLE,)


def _choose_signatures(program: Program) -> Signatures:
    """A parameter is raw if it is proved a flonum, and all the function's calls are in sight."""
    return {
        function: [
            DOUBLE if param.type == FLONUM and function.kind is not Kind.ESCAPING else ANY
            for param in function.entry.params
        ]
        for function in program.functions
    }


def _handles_doubles(
    function: Function, guesses: dict[Op | Branch, Guess], signatures: Signatures
) -> bool:
    """Does the function take, return, pass, receive or compute any raw double?"""
    ends = [block.end for block in continuations(function)]
    callees = [end.callee for end in ends if type(end) is Call and type(end.callee) is Function]
    if any(DOUBLE in (*signatures[each], *each.results) for each in [function, *callees]):
        return True
    rows = [guess.rule.fast for guess in guesses.values()]
    return any(DOUBLE in (*row.params, row.result) for row in rows)


def _remark(guesses: dict[Op | Branch, Guess], build: Build) -> None:
    if not build.remarks.wanted:
        return
    for node, guess in guesses.items():
        if DOUBLE in guess.rule.fast.params:
            text = f"{row_of(node).name} works on unboxed flonums"
            build.remarks.add(node.site.position, "unboxed", text)
