"""Specialize arithmetic to fixnums and raw flonums, on the hints that inference left.

Known functions take and return raw doubles where inference proved a flonum. Then each function is
split into versions, loses the tests that are decided, and has its flonums unboxed.
"""

from __future__ import annotations

from schemeopt.base.options import Build
from schemeopt.cps.graph import continuations, find_loops, split_edges
from schemeopt.cps.ir import Branch, Call, Function, Kind, Program
from schemeopt.cps.tidy import straighten, tidy
from schemeopt.cps.unbox.flonums import Signatures, unbox_flonums
from schemeopt.cps.unbox.guess import Guess, make_guesses, row_of
from schemeopt.cps.unbox.refine import Refinement
from schemeopt.cps.unbox.results import closed_families
from schemeopt.cps.unbox.versions import move_out_of_line, split_versions
from schemeopt.kform.ir import Op
from schemeopt.primitives.types import ANY, DOUBLE, FLONUM


def unbox_numbers(program: Program, build: Build) -> Program:
    signatures = _choose_signatures(program)
    for function in program.functions:
        order = continuations(function)
        if function.procedure is program.procedures[0]:
            repeated = set().union(*find_loops(order).values())
            for block in set(order) - repeated:
                move_out_of_line(block)
            order = [block for block in order if block in repeated]
        guesses = make_guesses(order)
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


def _choose_signatures(program: Program) -> Signatures:
    for family in closed_families(program):
        if all(function.results == (FLONUM,) for function in family.functions):
            for function in family.functions:
                function.results = (DOUBLE,)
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
    ends = [block.end for block in continuations(function)]
    callees = [end.callee for end in ends if type(end) is Call and type(end.callee) is Function]
    return any(
        DOUBLE in (*signatures[each], *each.results) for each in [function, *callees]
    ) or any(DOUBLE in (*rule.fast.params, rule.fast.result) for rule, _ in guesses.values())


def _remark(guesses: dict[Op | Branch, Guess], build: Build) -> None:
    for node, guess in guesses.items() if build.remarks.wanted else ():
        if DOUBLE in guess.rule.fast.params:
            text = f"{row_of(node).name} works on unboxed flonums"
            build.remarks.add(node.site.position, "unboxed", text)
