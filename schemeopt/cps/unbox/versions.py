"""Split a function's arithmetic into a fast version that trusts its guesses and a generic one.

    y = +(x, 1); z = *(y, y)  =>  guard %fixnum?(x) and no overflow, else A;  y = %fx-add(x, 1)
                                  guard no overflow, else B;                  z = %fx-multiply(y, y)
                              A:  y = +(x, 1)     B:  z = *(y, y)

Both versions assign the same variables. The generic one rejoins the fast one as soon as that costs
the fast one no knowledge, and at the latest at the next call. A loop without calls tests its
variables once, on the way in, and its generic version tries that way in at every turn.
After Chevalier-Boisvert and Feeley's basic block versioning, with two versions at most.
"""

from __future__ import annotations

import copy
from collections import defaultdict
from dataclasses import replace

from schemeopt.base.source import Site
from schemeopt.cps.graph import (
    continuations,
    find_loops,
    in_order,
    makes_call,
    redirect,
    reverse_postorder,
    split_edges,
    successors,
)
from schemeopt.cps.ir import Branch, Continuation, Function, Jump, Return, Step
from schemeopt.cps.unbox.guess import Guess
from schemeopt.cps.unbox.refine import Refinement, type_in
from schemeopt.kform.ir import Atom, Op, Var
from schemeopt.primitives import PRIMITIVES, lowered, primitive
from schemeopt.primitives.row import Flag
from schemeopt.primitives.types import FIXNUM, FLONUM, Type

_TESTS = {FIXNUM: primitive("%fixnum?"), FLONUM: primitive("%flonum?")}
# Outside loops, testing a variable again costs less than copying a block longer than this.
_LONGEST_COPIED = 6
# A return this short is copied too, so that the generic version's poll stays off the fast path.
_LONGEST_COPIED_RETURN = 4
# Arithmetic without its inline test for fixnums, for code that runs once or rarely.
_OUT_OF_LINE = {
    row: replace(row, c_name=f"{row.c_name}_slowly")
    for row in PRIMITIVES.values()
    if row.has(Flag.HAS_SLOW_TWIN)
}


def move_out_of_line(block: Continuation) -> None:
    for step in block.steps:
        if type(step) is Op:
            step.primitive = _OUT_OF_LINE.get(step.primitive, step.primitive)
    if type(block.end) is Branch:
        block.end.predicate = _OUT_OF_LINE.get(block.end.predicate, block.end.predicate)


def split_versions(function: Function, guesses: dict[Op | Branch, Guess]) -> None:
    split_edges(function)
    _Versions(function, guesses).build()


def _carried(variables: set[Var], sources: list[Atom], targets: list[Atom]) -> set[Var]:
    """The set after each of `targets` has taken the place of its counterpart in `sources`."""
    pairs = zip(sources, targets, strict=True)
    return {target for source, target in pairs if source in variables and type(target) is Var}


def _guard(
    tests: list[tuple[Atom, Type]], site: Site, then: Continuation, otherwise: Continuation
) -> Continuation:
    for atom, kind in reversed(tests):
        then = Continuation([], [], Branch(_TESTS[kind], (atom,), site, then, otherwise, True))
    return then


class _Versions:
    def __init__(self, function: Function, guesses: dict[Op | Branch, Guess]) -> None:
        self.function = function
        self.guesses = guesses
        self.sites: dict[Continuation, Op | Branch] = {}
        for block in continuations(function):
            self.isolate(block)
        self.order = continuations(function)
        self.loops = find_loops(self.order)
        self.tight = {
            header: body for header, body in self.loops.items() if _is_tight(header, body)
        }
        self.demanded = self.find_demands()
        self.generic: dict[Continuation, Continuation] = {}

    def isolate(self, block: Continuation) -> None:
        """Give each operation whose guess may be wrong a continuation of its own."""
        steps, end, block.steps = block.steps, block.end, []

        def follow(*content: Step) -> Continuation:
            following = Continuation([], list(content), end)
            block.end = Jump(following)
            return following

        for step in steps:
            if type(step) is not Op or step not in self.guesses:
                block.steps.append(step)
            elif self.guesses[step].is_certain(step):
                block.steps += self.guesses[step].rewrite(step)
            else:
                block = follow(step)
                self.sites[block] = step
                block = follow()
        if type(end) is Branch and end in self.guesses:
            if self.guesses[end].is_certain(end):
                block.steps += self.guesses[end].rewrite(end)
            else:
                self.sites[follow()] = end

    def find_demands(self) -> dict[Continuation, set[Var]]:
        """At each continuation, the variables that guessed operations will read before any call."""
        demanded: dict[Continuation, set[Var]] = {block: set() for block in self.order}
        turning = set().union(*self.tight.values())
        changed = True
        while changed:
            changed = False
            for block in reversed(self.order):
                wanted: set[Var] = set()
                for target in () if makes_call(block) else successors(block):
                    if target not in self.loops or target in self.tight:
                        wanted |= demanded[target].difference(target.params)
                        if type(block.end) is Jump:
                            wanted |= _carried(
                                demanded[target], [*target.params], [*block.end.args]
                            )
                if len(block.steps) > _LONGEST_COPIED and block not in turning:
                    wanted.clear()
                for step in reversed(block.steps):
                    if type(step) is Op and step.target in wanted:
                        wanted.discard(step.target)
                        if step.primitive is lowered.COPY and type(step.args[0]) is Var:
                            wanted.add(step.args[0])
                if block in self.sites:
                    wanted.update([arg for arg in self.sites[block].args if type(arg) is Var])
                changed |= len(wanted) > len(demanded[block])
                demanded[block] |= wanted
        return demanded

    def flonum_sums(self) -> set[Var]:
        """Loop variables that are used as flonums, but may start as an exact 0 or 1."""
        tested = {
            atom
            for node in self.sites.values()
            for atom, kind in self.guesses[node].type_tests(node)
            if kind == FLONUM
        }
        params = [param for header in self.tight for param in header.params]
        return {param for param in params if param in tested and param.type == FIXNUM | FLONUM}

    def build(self) -> None:
        sums = self.flonum_sums()
        self.copy_generic_paths()
        for block, node in self.sites.items():
            self.specialize(block, node)
        headers = [header for header in self.tight if header in self.generic]
        if headers:
            refinement = Refinement(self.function, trial=sums)
            for header in headers:
                self.guard_loop(header, refinement)

    def copy_generic_paths(self) -> None:
        # The variables that a failed guard, or a generic operation, leaves of unknown type.
        unsure: dict[Continuation, set[Var]] = defaultdict(set)
        for header in self.tight:
            if self.demanded[header]:
                unsure[header] = set(self.demanded[header])
        stays_generic: dict[Continuation, set[Continuation]] = {}
        for block in self.order:
            if block not in self.sites and block not in unsure:
                continue
            variables = unsure[block]
            if block in self.sites:
                variables.update([arg for arg in self.sites[block].args if type(arg) is Var])
            for step in block.steps:
                if type(step) is Op and step.target is not None:
                    is_copy = step.primitive is lowered.COPY and step.args[0] in variables
                    variables.update([step.target] if is_copy or block in self.sites else [])
            stays_generic[block] = set()
            for target in () if makes_call(block) else successors(block):
                passed = set(variables)
                if type(block.end) is Jump:
                    passed |= _carried(variables, [*block.end.args], [*target.params])
                passed &= self.demanded[target]
                is_entered = target in self.loops and target not in self.tight
                if (passed and not is_entered) or _is_short_return(target):
                    unsure[target] |= passed
                    stays_generic[block].add(target)
        for block in stays_generic:
            steps = [copy.copy(step) for step in block.steps]
            self.generic[block] = Continuation(
                [*block.params], steps, copy.copy(block.end), "generic"
            )
            move_out_of_line(self.generic[block])
        for block, targets in stays_generic.items():
            redirect(self.generic[block].end, {each: self.generic[each] for each in targets})

    def specialize(self, block: Continuation, node: Op | Branch) -> None:
        guess, generic = self.guesses[node], self.generic[block]
        operands = node.args
        tests, guard = guess.type_tests(node), guess.guard(node)
        fast = Continuation([], guess.rewrite(node), block.end)
        if guard is not None:
            fast = Continuation([], [], Branch(guard, operands, node.site, fast, generic, True))
        block.steps, block.end = [], Jump(_guard(tests, node.site, fast, generic))

    def guard_loop(self, header: Continuation, refinement: Refinement) -> None:
        """Test on the way in for the types that the fast version has at every turn."""
        body, generic = self.tight[header], self.generic[header]
        turns = [refinement.on_edge.get(block, {}).get(header) for block in body]
        tests: list[tuple[Atom, Type]] = []
        for variable in in_order(self.demanded[header]):
            kinds = {type_in(known, variable) for known in turns if known is not None}
            if len(kinds) == 1 and kinds <= _TESTS.keys():
                tests.append((variable, kinds.pop()))
        params = tuple(header.params)

        def way_in() -> Continuation:
            fast, slow = (Continuation([], [], Jump(each, params)) for each in (header, generic))
            return Continuation([*params], [], Jump(_guard(tests, self.function.site, fast, slow)))

        outside = [block for block in self.order if block not in body]
        for blocks in (outside, self.generic.values()):
            entrance = way_in()
            for block in blocks:
                redirect(block.end, {header: entrance, generic: entrance})


def _is_tight(header: Continuation, body: set[Continuation]) -> bool:
    """Can the loop turn without a call?"""

    def onward(block: Continuation) -> list[Continuation]:
        return [] if makes_call(block) else [each for each in successors(block) if each in body]

    return any(header in onward(block) for block in reverse_postorder(header, onward))


def _is_short_return(block: Continuation) -> bool:
    return type(block.end) is Return and len(block.steps) <= _LONGEST_COPIED_RETURN
