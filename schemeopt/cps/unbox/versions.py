"""Split a function's arithmetic into a fast version that trusts its guesses and a generic one.

    y = +(x, 1); z = *(y, y)  =>  guard %fixnum?(x) and no overflow, else A;  y = %fx-add(x, 1)
                                  guard no overflow, else B;                  z = %fx-multiply(y, y)
                              A:  y = +(x, 1)     B:  z = *(y, y)

Each fast operation gets *guards* that test its guess. When one fails, control goes to a generic
copy of the same operation. Both versions assign the same variables, so control may pass from either
to the same point of the other, and the result is right wherever that happens. The analyses here
decide only how fast it is.

The aim is that refine.py can remove most of the guards, as it removes the test that `y` is a fixnum
above. It could not if A went straight back to the fast version, with a `y` of any type. So the
generic version goes on for as long as it has a variable of unsure type that the fast one would rely
on. It rejoins at the next call at the latest.

A loop is *tight* if it can turn without a call. It tests its variables once, at an entrance that
chooses the version. Its generic version goes back through such an entrance at every turn, so one
bignum does not slow all the turns after it.

After Chevalier-Boisvert and Feeley's basic block versioning, with two versions at most.
"""

from __future__ import annotations

import copy
from collections.abc import Iterable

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
    variables_read,
)
from schemeopt.cps.ir import Branch, Continuation, Function, Jump, Return, Step
from schemeopt.cps.unbox.guess import Guess, TypeTest
from schemeopt.cps.unbox.out_of_line import move_out_of_line
from schemeopt.cps.unbox.refine import Refinement
from schemeopt.kform.ir import Op, Var
from schemeopt.primitives import lowered, primitive
from schemeopt.primitives.row import Flag
from schemeopt.primitives.types import EXACT_INTEGER, FIXNUM, FLONUM

_PREDICATES = {FIXNUM: primitive("%fixnum?"), FLONUM: primitive("%flonum?")}
# Outside tight loops, testing a variable again costs less than copying more steps than this.
_LONGEST_COPIED = 6
# A return this short is copied too, so that the generic version's poll stays off the fast path.
_LONGEST_COPIED_RETURN = 4

# The continuations that get a generic copy, each with the successors whose copies it leads to.
# Its other edges rejoin the fast version.
_Region = dict[Continuation, list[Continuation]]


def split_versions(function: Function, guesses: dict[Op | Branch, Guess]) -> None:
    split_edges(function)
    _Versions(function, guesses).build()


class _Versions:
    def __init__(self, function: Function, guesses: dict[Op | Branch, Guess]) -> None:
        self.function = function
        self.guesses = guesses
        # The operations whose guess may be wrong, each by the continuation that holds only it.
        self.guarded: dict[Continuation, Op | Branch] = {}
        for block in continuations(function):
            self.isolate(block)
        self.order = continuations(function)
        loops = find_loops(self.order)
        self.tight = {header: body for header, body in loops.items() if _is_tight(header, body)}
        self.in_tight_loops = set().union(*self.tight.values())
        # The generic version always rejoins at the header of a loop that is not tight.
        self.other_headers = loops.keys() - self.tight.keys()
        self.demanded: dict[Continuation, set[Var]] = {block: set() for block in self.order}
        self.generic: dict[Continuation, Continuation] = {}

    def build(self) -> None:
        """Copy the generic version first, and then specialize the original in place."""
        self.find_demands()
        self.copy_region(self.find_generic_region())
        accumulators = self.flonum_accumulators()
        for block, node in self.guarded.items():
            self.specialize(block, node)
        headers = [header for header in self.tight if header in self.generic]
        if headers:
            refinement = Refinement(self.function, assumed_flonums=accumulators)
            for header in headers:
                self.guard_loop(header, self.steady_types(header, refinement))

    def isolate(self, block: Continuation) -> None:
        """Give each operation whose guess may be wrong a continuation of its own.

        A guard then has a place to jump to. An operation whose guess is certain is specialized at
        once, for both versions.
        """
        steps, end = block.steps, block.end
        block.steps = []
        for step in steps:
            if type(step) is not Op or step not in self.guesses:
                block.steps.append(step)
            elif self.guesses[step].is_certain(step):
                block.steps += self.guesses[step].rewrite(step)
            else:
                rest = Continuation([], [], end)
                alone = Continuation([], [step], Jump(rest))
                self.guarded[alone] = step
                block.end = Jump(alone)
                block = rest
        if type(end) is Branch and end in self.guesses:
            if self.guesses[end].is_certain(end):
                block.steps += self.guesses[end].rewrite(end)
            else:
                alone = Continuation([], [], end)
                self.guarded[alone] = end
                block.end = Jump(alone)

    def find_demands(self) -> None:
        """Find at each continuation the variables whose types the fast version would like to know.

        A variable is *demanded* if a guarded operation reads it, or a copy of it, before any call.
        So is an integer that a tight loop stores, since a fixnum needs no write barrier.
        This is liveness for those reads alone. The sets only grow, so the iteration ends.
        """
        changed = True
        while changed:
            changed = False
            for block in reversed(self.order):
                demanded = self.demands_of(block)
                changed |= demanded != self.demanded[block]
                self.demanded[block] = demanded

    def demands_of(self, block: Continuation) -> set[Var]:
        """What is demanded once the block's parameters are bound, given its successors' demands."""
        demanded: set[Var] = set()
        if len(block.steps) <= _LONGEST_COPIED or block in self.in_tight_loops:
            for target in _successors_without_call(block):
                if target not in self.other_headers:
                    demanded |= _before_edge(block, target, self.demanded[target])
        for step in reversed(block.steps):
            if type(step) is Op and step.target in demanded:
                demanded.discard(step.target)
                if step.primitive is lowered.COPY:
                    demanded.update(variables_read(step))
            elif block in self.in_tight_loops and (stored := _stored_integer(step)):
                demanded.add(stored)
        if block in self.guarded:
            demanded.update(variables_read(self.guarded[block]))
        return demanded

    def find_generic_region(self) -> _Region:
        """Follow the generic version from each place where it starts, until it may rejoin.

        It starts at each guarded operation, and at each tight loop that demands anything. It stays
        apart along an edge that carries a variable which is both unsure and demanded. One pass is
        enough: an edge back to a tight header brings only demanded variables, and those all count
        as unsure there from the start.
        """
        unsure = {each: set(self.demanded[each]) for each in self.tight if self.demanded[each]}
        region: _Region = {}
        for block in self.order:
            if block in self.guarded or block in unsure:
                region[block] = []
                at_end = self.unsure_after(block, unsure.get(block, set()))
                for target in _successors_without_call(block):
                    carried = _after_edge(block, at_end) & self.demanded[target]
                    if (carried and target not in self.other_headers) or _is_short_return(target):
                        region[block].append(target)
                        unsure.setdefault(target, set()).update(carried)
        return region

    def unsure_after(self, block: Continuation, on_entry: set[Var]) -> set[Var]:
        """The variables that may not have their guessed types, after the block's generic copy.

        The operands and the result of a guarded operation become unsure, and so does a copy of a
        variable that is.
        """
        unsure = set(on_entry)
        is_guarded = block in self.guarded
        if is_guarded:
            unsure.update(variables_read(self.guarded[block]))
        for step in block.steps:
            if type(step) is Op and step.target is not None:
                copies_unsure = step.primitive is lowered.COPY and step.args[0] in unsure
                if is_guarded or copies_unsure:
                    unsure.add(step.target)
        return unsure

    def copy_region(self, region: _Region) -> None:
        """Make the generic copies. They bind the same variables as their originals."""
        for block in region:
            steps = [copy.copy(step) for step in block.steps]
            generic = Continuation([*block.params], steps, copy.copy(block.end), "generic")
            move_out_of_line(generic)
            self.generic[block] = generic
        for block, targets in region.items():
            redirect(self.generic[block].end, {each: self.generic[each] for each in targets})

    def specialize(self, block: Continuation, node: Op | Branch) -> None:
        """Replace a guarded operation by its type tests, its rule's guard and its fast form."""
        guess, generic = self.guesses[node], self.generic[block]
        # These come first, because `rewrite` changes a Branch in place.
        tests, guard = guess.type_tests(node), guess.guard(node)
        conversions, operands = guess.operands(node)
        fast = Continuation([], guess.rewrite(node), block.end)
        if guard is not None:
            test = Branch(guard, tuple(operands), node.site, fast, generic, True)
            fast = Continuation([], conversions, test)
        block.steps, block.end = [], Jump(_test_types(tests, node.site, fast, generic))

    def flonum_accumulators(self) -> set[Var]:
        """The parameters of tight loops that are guessed to be flonums, but may be fixnums.

            (do ((i 0 (+ i 1)) (sum 0 (+ sum (vector-ref flonums i)))) ...)

        A loop is planned as if these were flonums from the start. Here the first turn then runs in
        the generic version, and the others keep `sum` raw.
        """
        guessed = {
            test.variable
            for node in self.guarded.values()
            for test in self.guesses[node].type_tests(node)
            if test.kind == FLONUM
        }
        params = [param for header in self.tight for param in header.params]
        return {param for param in params if param in guessed and param.type == FIXNUM | FLONUM}

    def steady_types(self, header: Continuation, refinement: Refinement) -> list[TypeTest]:
        """The tests for a loop's entrance.

        A demanded variable is tested if it is a fixnum at the end of every fast turn, or a flonum
        at the end of every one. With the test, it has that type on every path to the header.
        """
        edges = [refinement.on_edge.get(block, {}) for block in self.tight[header]]
        turns = [known[header] for known in edges if header in known]
        tests = []
        for variable in in_order(self.demanded[header]):
            kinds = {known.type_of(variable) for known in turns}
            if kinds in ({FIXNUM}, {FLONUM}):
                tests.append(TypeTest(variable, kinds.pop()))
        return tests

    def guard_loop(self, header: Continuation, tests: list[TypeTest]) -> None:
        """Let only the fast version's own turns reach the loop's header without the tests.

        The code outside the loop and the generic version get an entrance each, so that what is
        known before the loop can remove tests from the first.
        """
        outside = [block for block in self.order if block not in self.tight[header]]
        self.add_entrance(header, tests, outside)
        self.add_entrance(header, tests, self.generic.values())

    def add_entrance(
        self, header: Continuation, tests: list[TypeTest], sources: Iterable[Continuation]
    ) -> None:
        """Send the sources' jumps to either version of the header through tests that choose one."""
        generic, params = self.generic[header], tuple(header.params)
        to_fast = Continuation([], [], Jump(header, params))
        to_generic = Continuation([], [], Jump(generic, params))
        first_test = _test_types(tests, self.function.site, to_fast, to_generic, True)
        entrance = Continuation([*params], [], Jump(first_test))
        for block in sources:
            redirect(block.end, {header: entrance, generic: entrance})


def _test_types(
    tests: list[TypeTest],
    site: Site,
    then: Continuation,
    otherwise: Continuation,
    enters_loop: bool = False,
) -> Continuation:
    """A chain of guards that leads to `then` if all the tests pass."""
    for variable, kind in reversed(tests):
        branch = Branch(_PREDICATES[kind], (variable,), site, then, otherwise, True, enters_loop)
        then = Continuation([], [], branch)
    return then


def _stored_integer(step: Step) -> Var | None:
    """The variable that the step stores, if it may be a fixnum or a bignum, and only those."""
    if type(step) is Op and step.primitive.has(Flag.HAS_BARRIER):
        stored = step.args[-1]
        if type(stored) is Var and stored.type == EXACT_INTEGER:
            return stored
    return None


def _successors_without_call(block: Continuation) -> tuple[Continuation, ...]:
    return () if makes_call(block) else successors(block)


def _before_edge(block: Continuation, target: Continuation, variables: set[Var]) -> set[Var]:
    """The target's variables as the block knows them: each parameter becomes its argument."""
    before = variables.difference(target.params)
    if type(block.end) is Jump:
        pairs = zip(target.params, block.end.args, strict=True)
        before.update([arg for param, arg in pairs if param in variables and type(arg) is Var])
    return before


def _after_edge(block: Continuation, variables: set[Var]) -> set[Var]:
    """The variables, and the parameters to which the block's jump passes one of them."""
    if type(block.end) is not Jump:
        return variables
    pairs = zip(block.end.target.params, block.end.args, strict=True)
    return variables.union([param for param, arg in pairs if arg in variables])


def _is_tight(header: Continuation, body: set[Continuation]) -> bool:
    """Can the loop turn without a call?"""

    def onward(block: Continuation) -> list[Continuation]:
        return [each for each in _successors_without_call(block) if each in body]

    return any(header in onward(block) for block in reverse_postorder(header, onward))


def _is_short_return(block: Continuation) -> bool:
    return type(block.end) is Return and len(block.steps) <= _LONGEST_COPIED_RETURN
