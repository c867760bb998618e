"""The `loops` pass: give each counted loop a *bare* copy, whose tests are made once beforehand.

    loop(i): if i = n, leave                entrance(i): last = n - 1
             check vector?(v)          =>     unless i <= last, vector?(v), and both i and last
             check %vector-index?(v, i)       are indexes of v: jump loop(i)
             ...; jump loop(i + 1)          bare(i): ...; if i = last, entrance(n), else bare(i + 1)

The entrance counts the turns that are sure not to leave by a comparison of linear terms (see
terms.py). For those turns it makes each test whose operands are linear, and computes each invariant
term. The bare copy does the rest of their work, in the same order.

The original loop stays. It takes over after those turns, or at once if a test fails, so an error
comes in the same turn and after the same effects as before. The copy assigns the same variables as
the original, so wherever a turn leaves its usual path it goes on in the original's code.

It runs after `numbers`, which has made the tests of types and of overflow explicit.
"""

from __future__ import annotations

import copy
from typing import NamedTuple

from schemeopt.base.options import Build
from schemeopt.base.source import Position
from schemeopt.cps.graph import (
    continuations,
    find_loops,
    makes_call,
    nodes,
    redirect,
    reverse_postorder,
    size,
    successors,
)
from schemeopt.cps.ir import Branch, Continuation, End, Function, Jump, Program, Step
from schemeopt.cps.loops.entrance import RULES, Entrance
from schemeopt.cps.loops.lanes import add_lanes
from schemeopt.cps.loops.terms import MULTIPLY, Change, Term, Terms, is_movable
from schemeopt.cps.loops.turn import usual_successors, usual_turn
from schemeopt.cps.tidy import drop_dead_steps, tidy
from schemeopt.cps.unbox.refine import Refinement
from schemeopt.kform.ir import Atom, Check, Const, Op, Var
from schemeopt.kform.types.conditions import OPPOSITE, REVERSED
from schemeopt.primitives import PRIMITIVES, lowered, types
from schemeopt.primitives.row import Flag, Primitive
from schemeopt.primitives.unboxed import COPY_DOUBLE, FIXNUMS_DIFFER, TURNS_BELOW, TURNS_UP_TO

# For each comparison of fixnums, by name: how its first operand relates to its second, or to zero.
_RELATIONS = {
    row.on_fixnums.fast.name: row.relation or row.sign
    for row in PRIMITIVES.values()
    if row.on_fixnums and (row.relation or row.sign)
}
_LESS, _AT_MOST = RULES["%fx-less"].fast, RULES["%fx-at-most"].fast
_MINIMUM = RULES["%fx-min"].fast

# Fewer turns than this do not repay the entrance's tests.
_FEWEST_TURNS = 4
# In a module the bare loop returns to its entrance after this many turns, to poll for Ctrl-C.
_MOST_TURNS_UNPOLLED = 2**16
# In nodes: the longest turn that is copied, and what may be added beyond a share of the program.
_LONGEST_TURN = 400
_ALLOWANCE = 800
_GROWTH = 0.03
# A turn must lose one test or load for this many nodes. A call of the runtime cancels one.
_NODES_PER_SAVING = 16


class _Loop(NamedTuple):
    function: Function
    header: Continuation
    body: set[Continuation]
    depth: int


class _Limit(NamedTuple):
    """The loop goes on while `low` is below `high`, or if not `strict` at most `high`."""

    low: Term
    high: Term
    strict: bool
    # How much nearer they come in each turn.
    rate: Term


def free_counted_loops(program: Program, build: Build) -> Program:
    """The most deeply nested loops go first, in case the program cannot grow enough for all."""
    orders = {function: continuations(function) for function in program.functions}
    budget = _ALLOWANCE + _GROWTH * sum([size(order) for order in orders.values()])
    loops = [loop for function in orders for loop in _innermost_loops(function)]
    entrances: dict[Function, list[tuple[_Loop, Entrance]]] = {}
    for loop in sorted(loops, key=lambda loop: -loop.depth):
        bare = _BareLoop(loop, build)
        obstacle = bare.build() if budget > 0 else "the program has grown enough"
        bare.remark(obstacle)
        if obstacle is None:
            budget -= bare.added_size()
            entrances.setdefault(loop.function, []).append((loop, bare.entrance))
    for function, found in entrances.items():
        _connect(orders[function], found)
        Refinement(function).apply()
        drop_dead_steps(function)
        tidy(function)
    return program


def _innermost_loops(function: Function) -> list[_Loop]:
    """Only the usual edges count. With the others, a loop can be entered in its middle."""
    bodies = find_loops(reverse_postorder(function.entry, usual_successors), usual_successors)
    found = []
    for header, body in bodies.items():
        if len(body.intersection(bodies)) == 1:
            depth = sum([header in each for each in bodies.values()])
            found.append(_Loop(function, header, body, depth))
    return found


def _connect(order: list[Continuation], found: list[tuple[_Loop, Entrance]]) -> None:
    """Sends the jumps into each loop through its entrance, even those from another's bare copy."""
    starts = {loop.header: entrance.start for loop, entrance in found}
    inside = {loop.header: {*loop.body, entrance.to_original} for loop, entrance in found}
    root = Continuation([], [], Jump(order[0]))
    roots = [order[0], *starts.values()]
    for block in reverse_postorder(root, lambda b: roots if b is root else successors(b)):
        for target in successors(block):
            if target in starts and block not in inside[target]:
                redirect(block.end, {target: starts[target]})


class _BareLoop:
    """Builds one loop's entrance and bare copy. Nothing leads to them until `_connect`."""

    def __init__(self, loop: _Loop, build: Build) -> None:
        self.body = loop.body
        self.turn = usual_turn(loop.header, loop.body)
        self.options = build.options
        self.remarks = build.remarks
        self.header = loop.header
        # The tests that the entrance makes, and how many of the turn's loads.
        self.moved: set[Step | End] = set()
        self.moved_loads = 0
        self.uses_lanes = False

    @property
    def tests(self) -> list[Check | Branch]:
        found = [node for block in self.turn.blocks for node in nodes(block)]
        return [node for node in found if isinstance(node, (Check, Branch))]

    def build(self) -> str | None:
        """None if it succeeds. Otherwise what prevents it, in the words of a remark."""
        if any(map(makes_call, self.body)):
            return "it calls a procedure"
        if size(self.body) > _LONGEST_TURN:
            return "it is too long"
        self.terms = Terms(self.turn)
        if assumed := [block.end for block in self.turn.blocks if self.tests_for_the_end(block)]:
            self.turn = usual_turn(self.header, self.body, assumed)
            self.terms = Terms(self.turn)
        blocks = self.turn.blocks
        limits = {
            block.end: limit
            for block in blocks
            if block in self.turn.always
            and (limit := self.limit_of(block.end, self.staying_outcome(block)))
        }
        if not limits:
            return "it does not count up or down to a limit"
        self.entrance = Entrance(self.terms, self.tests[0].site)
        self.count_turns(list(limits.values()))
        self.moved.update(limits)
        for block in self.expected_blocks():
            self.move_work(block)
        self.copy_turn(_counter(self.terms, next(iter(limits.values()))))
        # A module is also spared a poll in each turn.
        saved = len(self.moved) - 1 + self.moved_loads + self.options.module
        helpers = [op for op in self.terms.results if not op.primitive.has(Flag.INFALLIBLE)]
        is_worthwhile = saved - len(helpers) >= size(blocks) / _NODES_PER_SAVING
        return None if is_worthwhile or self.uses_lanes else "too little would be saved"

    def added_size(self) -> int:
        return self.entrance.size + size(self.turn.blocks) * (1 + 2 * self.uses_lanes)

    def staying_outcome(self, block: Continuation) -> bool | None:
        """If the block ends in a branch that may leave the turn, the outcome that does not."""
        onward = self.turn.onward[block]
        if type(block.end) is not Branch or len(onward) != 1:
            return None
        return onward[0] is block.end.then

    def tests_for_the_end(self, block: Continuation) -> bool:
        """Does it branch as (if (< (+ i 1) n) ...) does, one way until the last few turns?

        The bare loop then takes only that way, and leaves the last turns to the original.
        """
        end = block.end
        if type(end) is not Branch or len(self.turn.onward[block]) < 2:
            return False
        limit = self.limit_of(end, stays=True)
        is_order = _RELATIONS.get(end.predicate.name) != "="
        return bool(limit and is_order and limit.low.integer is limit.high.integer is None)

    def limit_of(self, branch: End, stays: bool | None) -> _Limit | None:
        """The limit that a branch sets, if it compares linear terms that draw together.

        Going on while they differ is treated as going on while the lower one is still lower.
        """
        terms = self.terms
        if type(branch) is not Branch or stays is None:
            return None
        relation, args = _RELATIONS.get(branch.predicate.name), terms.operands[branch]
        if relation is None or terms.change_of_all(args) is not Change.LINEAR:
            return None
        relation = relation if stays else OPPOSITE[relation]
        left, right = (*args, terms.of_atom(Const(0)))[:2]
        for low, high, holds in ((left, right, relation), (right, left, REVERSED[relation])):
            if holds in ("<", "<=", "!=") and (rate := self.rate(low, high)):
                return _Limit(low, high, holds != "<=", rate)
        return None

    def rate(self, low: Term, high: Term) -> Term | None:
        """What `low` gains on `high` in each turn, if that is known and may be positive."""
        terms = self.terms
        rising, falling = terms.slope(low), terms.slope(high)
        if rising is None or falling is None:
            return terms.steps.get(low.atom) if low.atom and falling == 0 else None
        is_usable = rising > falling and types.type_of(rising - falling) == types.FIXNUM
        return terms.of_atom(Const(rising - falling)) if is_usable else None

    def count_turns(self, limits: list[_Limit]) -> None:
        entrance = self.entrance
        counts: list[Atom] = []
        for limit in limits:
            low, high = entrance.value(limit.low), entrance.value(limit.high)
            # This is how the loop usually ends, after its bare turns.
            entrance.test(_LESS if limit.strict else _AT_MOST, low, high, is_guard=False)
            rate = entrance.value(limit.rate)
            if limit.rate.integer is None or limit.rate.integer < 1:
                entrance.test(_LESS, Const(0), rate)
            counts.append(
                entrance.apply(TURNS_BELOW if limit.strict else TURNS_UP_TO, low, high, rate)
            )
        later, *others = counts + [Const(_MOST_TURNS_UNPOLLED - 1)] * self.options.module
        for other in others:
            later = entrance.apply(_MINIMUM, later, other)
        entrance.test(_AT_MOST, Const(_FEWEST_TURNS - 1), later)
        entrance.later_turns = later
        for limit in limits:
            # The count is right only if neither term overflows on the way.
            entrance.value(limit.low, in_last_turn=True)
            entrance.value(limit.high, in_last_turn=True)

    def expected_blocks(self) -> list[Continuation]:
        """The blocks whose tests are likely to pass in every turn, whether it reaches them or not.

        That is not so of the check in (if (> i 0) (vector-ref v (- i 1))).
        """
        doubtful: set[Continuation] = set()
        for block in self.turn.blocks:
            if block in self.turn.always:
                doubtful.discard(block)
            onward = self.turn.onward[block]
            change = self.terms.change_of_all(self.terms.operands[block.end])
            if block in doubtful or (len(onward) == 2 and change is not Change.VARIES):
                doubtful.update(onward)
        return [block for block in self.turn.blocks if block not in doubtful]

    def move_work(self, block: Continuation) -> None:
        """Has the entrance compute the block's invariant terms, and make the tests that it can."""
        for step in block.steps:
            if type(step) is Check:
                self.move_test(step, holds=True)
            elif type(step) is Op and step.target:
                term = self.terms.results[step]
                if term.row and self.terms.change(term) is Change.INVARIANT:
                    self.moved_loads += bool(step.primitive.slot or step.primitive.requires)
                    self.entrance.value(term)
        stays = self.staying_outcome(block)
        if type(block.end) is Branch and stays is not None and block.end not in self.moved:
            self.move_test(block.end, stays)

    def move_test(self, test: Check | Branch, holds: bool) -> None:
        row, args = test.predicate, self.terms.operands[test]
        changes = [self.terms.change(arg) for arg in args]
        if Change.VARIES in changes or not is_movable(row):
            return
        if not any(changes) or _accepts_interval(row, changes, holds):
            self.entrance.test_in_every_turn(row, args, holds)
            self.moved.add(test)

    def copy_turn(self, counter: Var) -> None:
        """Makes the bare loop, and ends the entrance with a jump to it."""
        entrance, params = self.entrance, self.header.params
        last = entrance.value(self.terms.of_atom(counter), in_last_turn=True)
        stop = entrance.advanced(counter, Const(1), start=last)
        copies = {block: self.copy_block(block) for block in self.turn.blocks}
        first = copies[self.header]
        first.name, first.is_bounded = "bare", True
        done, again = [
            Continuation([], [], Jump(to, tuple(params))) for to in (entrance.start, first)
        ]
        latch = Continuation(
            [*params],
            [],
            Branch(FIXNUMS_DIFFER, (counter, stop), entrance.site, again, done, guard=True),
        )
        for block, copied in copies.items():
            redirect(copied.end, {each: copies[each] for each in self.turn.onward[block]})
            redirect(copied.end, {self.header: latch})
        entrance.last.end = Jump(first, tuple(params))
        if all([test in self.moved for test in self.tests]):
            self.uses_lanes = add_lanes(entrance, counter, first)

    def copy_block(self, block: Continuation) -> Continuation:
        steps = [self.copy_step(step) for step in block.steps if step not in self.moved]
        end = Jump(self.turn.onward[block][0]) if block.end in self.moved else copy.copy(block.end)
        return Continuation([*block.params], steps, end)

    def copy_step(self, step: Step) -> Step:
        if type(step) is Op and step.target and self.entrance.has(term := self.terms.results[step]):
            row = COPY_DOUBLE if step.target.type == types.DOUBLE else lowered.COPY
            if term.row and (term.row.result == types.DOUBLE) == (row is COPY_DOUBLE):
                return Op(step.target, row, (self.entrance.value(term),), step.site)
        return copy.copy(step)

    def remark(self, obstacle: str | None) -> None:
        """Says what became of each check. Only a loop that checks an index is told why not."""
        if not self.remarks.wanted:
            return
        checks = [test for test in self.tests if type(test) is Check]
        if obstacle and any(check.predicate.has(Flag.TESTS_INDEX) for check in checks):
            text = f"this loop keeps its checks: {obstacle}"
            self.remarks.add(self.place(), "loop-checked", text)
        elif not obstacle:
            moved = len(self.moved.intersection(checks))
            text = f"this loop makes {moved} of its {len(checks)} checks once, beforehand"
            if checks:
                self.remarks.add(self.place(), "loop-freed", text)
            if self.uses_lanes:
                self.remarks.add(self.place(), "vectorized", "this loop uses vector instructions")

    def place(self) -> Position:
        return self.tests[0].site.user_position


def _accepts_interval(row: Primitive, changes: list[Change], holds: bool) -> bool:
    """If the test has this outcome in two turns, must it have it in all the turns between them?"""
    if row.name in _RELATIONS:
        return holds or _RELATIONS[row.name] != "="
    if row is RULES[MULTIPLY].guard:
        return holds and Change.INVARIANT in changes
    is_range = row.has(Flag.TESTS_INDEX) or row.tests_range or row.tests == types.FIXNUM
    return holds and bool(is_range or row.name in ("%fx-can-add", "%fx-can-subtract"))


def _counter(terms: Terms, limit: _Limit) -> Var:
    """A parameter that the limit depends on, and which therefore differs in every turn."""
    pending = [limit.high, limit.low]
    while True:
        term = pending.pop()
        if type(term.atom) is Var and term.atom in terms.steps:
            return term.atom
        pending += [arg for arg in term.args if terms.change(arg) is Change.LINEAR]
