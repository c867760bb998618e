"""Build each continuation's frame: store what must outlive a call, and load it when next needed.

    (begin (f 1) (f 2) (cons a b))   =>   frame[1] = a; frame[2] = b; frame[3] = f; call f(1)
                                          f = frame[3]; call f(2)
                                          a = frame[1]; b = frame[2]; cons(a, b)

A variable's value may be *at hand* in its C variable, *saved* in its frame slot, in a callee-save
register, or in several of these. The pass follows each path with a record of these whereabouts.
Its invariant is that every live variable is somewhere, and that every place on record holds the
variable's current value. A call loses what is at hand, but leaves the frame as it was. So
successive calls share one frame, and each stores only what is new. For the collector, each call
lists only the slots that are live after it, so a dead value in another slot is not kept alive.

Where paths meet, one record is chosen for the join, and each path gets the loads and stores that
make it true. Any choice is right that has every live variable somewhere; the rules below only
try to make the moves few. A loop's record is chosen before its body is seen, so one pass is enough.

The caller's value of each claimed register (see targeting.py) is treated as one more variable. It
is live everywhere, starts in its register, and must be there again when the function leaves.
"""

from __future__ import annotations

from schemeopt.base.plain import plain
from schemeopt.cps.closure.clobbers import Clobbers, Registers
from schemeopt.cps.closure.slots import assign_slots, free_slots
from schemeopt.cps.closure.targeting import Targets
from schemeopt.cps.graph import (
    continuations,
    definitions,
    find_loops,
    in_order,
    makes_call,
    nodes,
    predecessors,
    successors,
    variables_read,
)
from schemeopt.cps.ir import Abort, Call, Continuation, Frame, Function, Move, Place, Poll, Step
from schemeopt.cps.liveness import find_liveness, live_after, step_back
from schemeopt.kform.ir import Op, Var


@plain
class _Whereabouts:
    """Where the current values of variables are, at one point of a function."""

    at_hand: set[Var]
    saved: set[Var]
    # What each register holds, or None if that is not needed.
    registers: list[Var | None]

    def copy(self) -> _Whereabouts:
        return _Whereabouts(set(self.at_hand), set(self.saved), list(self.registers))

    def define(self, variable: Var) -> None:
        """The variable has a new value, so any copy of it is out of date."""
        self.at_hand.add(variable)
        self.saved.discard(variable)
        if variable in self.registers:
            self.registers = [None if held is variable else held for held in self.registers]


def build_frames(function: Function, callee_saves: int, clobbers: Clobbers) -> Registers:
    """Add the function's Moves, and the Frames of its calls and polls. Its edges must be split.

    Returns the callee-save registers that it uses.
    """
    framer = _Framer(function, callee_saves, clobbers)
    framer.run()
    return framer.targets.used


class _Framer:
    def __init__(self, function: Function, callee_saves: int, clobbers: Clobbers) -> None:
        """Decide what each call keeps and where, before any move is placed."""
        self.order = continuations(function)
        self.sources = predecessors(self.order, successors)
        self.loops = find_loops(self.order)
        self.live_in = find_liveness(self.order)
        self.targets = Targets(
            function, self.order, self.loops, self.live_in, callee_saves, clobbers
        )
        for live in self.live_in.values():
            live.update(self.targets.callers)
        # By the continuation that ends in the call: what is live after it, and in no register.
        self.kept_in_frame = {
            block: live_after(block, self.live_in).difference(self.targets.at_call(block))
            for block in filter(makes_call, self.order)
        }
        self.slots = self.choose_slots()
        self.will_be_saved = self.find_future_saves()
        self.on_exit: dict[Continuation, _Whereabouts] = {}

    def choose_slots(self) -> dict[Var, int]:
        """Slots are filled only for calls and joins, so only variables live at one can clash."""
        stored = set(self.targets.callers).union(*self.kept_in_frame.values())
        at_calls = [live_after(block, self.live_in) for block in self.kept_in_frame]
        at_joins = [self.live_in[block] for block in self.order if len(self.sources[block]) > 1]
        # The frames themselves add no clash, but they give their variables an earlier choice.
        return assign_slots(stored, [*self.kept_in_frame.values(), *at_calls, *at_joins])

    def find_future_saves(self) -> dict[Continuation, set[Var]]:
        """The variables live at each continuation that some later call keeps in the frame.

        A second round carries them once round each loop. To miss one costs only a load and a store.
        """
        future = {
            block: self.live_in[block].intersection(self.kept_in_frame.get(block, ()))
            for block in self.order
        }
        for _ in range(2 if self.loops else 1):
            for block in reversed(self.order):
                for successor in successors(block):
                    future[block] |= future[successor] & self.live_in[block]
        return future

    def run(self) -> None:
        """Rewrite each continuation in turn, then make every path to a join fit its record."""
        at_joins: dict[Continuation, _Whereabouts] = {}
        for block in self.order:
            sources = self.sources[block]
            if not sources:
                state = self.callers_state()
            elif len(sources) == 1:
                state = self.on_exit[sources[0]].copy()
            else:
                at_joins[block] = self.agree(block)
                state = at_joins[block].copy()
            for param in block.params:
                state.define(param)
            self.rewrite_steps(block, state)
            self.on_exit[block] = self.rewrite_end(block, state)
        for join, wanted in at_joins.items():
            for source in self.sources[join]:
                self.conform(self.on_exit[source], wanted, source.steps)

    def callers_state(self) -> _Whereabouts:
        """What holds on entry, and must hold again on the way out."""
        return _Whereabouts(at_hand=set(), saved=set(), registers=list(self.targets.on_entry))

    def agree(self, join: Continuation) -> _Whereabouts:
        """Choose where the live variables are at a join, apart from its parameters.

        Start from what needs no move, and adjust that to the code ahead. Then complete it, so that
        every live variable is somewhere: a caller's value that is not in its register waits in the
        frame, and any other variable with no place is at hand.
        """
        state = self.common_to_arrivals(join)
        if join in self.loops:
            self.prepare_for_loop(join, state)
        else:
            # If such a variable were at hand here, some path would load it only for a later call
            # to store it again.
            state.saved |= self.will_be_saved[join].difference(state.at_hand, state.registers)
        state.saved |= set(self.targets.callers).difference(state.registers)
        state.at_hand |= self.live_in[join].difference(state.saved, state.registers)
        return state

    def common_to_arrivals(self, join: Continuation) -> _Whereabouts:
        """The places of live variables that are the same on every forward path to the join."""
        live = self.live_in[join]
        states = [self.on_exit[source] for source in self.sources[join] if source in self.on_exit]
        return _Whereabouts(
            at_hand=live.intersection(*[state.at_hand for state in states]),
            saved=live.intersection(*[state.saved for state in states]),
            registers=[
                held[0] if held[0] in live and len(set(held)) == 1 else None
                for held in zip(*[state.registers for state in states], strict=True)
            ],
        )

    def prepare_for_loop(self, header: Continuation, state: _Whereabouts) -> None:
        """Put each variable where the body wants it, so that it is moved once and not every turn.

        In a loop with calls, that is where the calls keep it. In a loop without, whatever the body
        reads is at hand, and the rest stay where they are. A variable that the body assigns has no
        copy in the frame or a register, since each turn would put that out of date.
        """
        body, live = self.loops[header], self.live_in[header]
        unchanging = live - definitions(body)
        frames = [self.kept_in_frame[block] for block in body if makes_call(block)]
        if frames:
            state.at_hand = set()
            state.registers = list(self.targets.in_loop(body, unchanging))
            state.saved = state.saved.difference(state.registers).union(*frames)
        else:
            reads = [variables_read(node) for block in body for node in nodes(block)]
            state.at_hand = live & set().union(*reads)
            state.registers = [held if held in unchanging else None for held in state.registers]
        state.saved &= unchanging

    def load(self, variable: Var, state: _Whereabouts, steps: list[Step]) -> None:
        """Bring a variable to hand, from a register if it is in one."""
        if variable not in state.at_hand:
            if variable in state.registers:
                place = Place(state.registers.index(variable), is_register=True)
            else:
                place = Place(self.slots[variable])
            steps.append(Move(variable, place, stores=False))
            state.at_hand.add(variable)

    def conform(self, state: _Whereabouts, wanted: _Whereabouts, steps: list[Step]) -> None:
        """Add the moves that lead from `state` to `wanted`, which supersedes it.

        All loads come first, since a store may overwrite the only copy of another variable.
        """
        stores = [
            Move(variable, Place(self.slots[variable]), stores=True)
            for variable in in_order(wanted.saved - state.saved)
        ]
        stores += [
            Move(variable, Place(index, is_register=True), stores=True)
            for index, variable in enumerate(wanted.registers)
            if variable is not None and variable is not state.registers[index]
        ]
        for variable in [*in_order(wanted.at_hand), *[store.variable for store in stores]]:
            self.load(variable, state, steps)
        steps += stores

    def rewrite_steps(self, block: Continuation, state: _Whereabouts) -> None:
        """Load each operand just before the step that reads it, and give each poll its frame."""
        live_at_polls = self.find_live_at_polls(block)
        steps: list[Step] = []
        for step in block.steps:
            for variable in variables_read(step):
                self.load(variable, state, steps)
            steps.append(step)
            if type(step) is Op and step.target is not None:
                state.define(step.target)
            elif type(step) is Poll:
                self.describe_poll(step, live_at_polls[step], state)
        block.steps = steps

    def rewrite_end(self, block: Continuation, state: _Whereabouts) -> _Whereabouts:
        """Add the moves that the block's end needs. Returns what holds for its successors."""
        end = block.end
        for variable in variables_read(end):
            self.load(variable, state, block.steps)
        if type(end) is Call and end.then is not None:
            kept, registers = self.kept_in_frame[block], self.targets.at_call(block)
            end.frame = Frame({each: self.slots[each] for each in in_order(kept)}, registers)
            during_call = _Whereabouts(at_hand=set(), saved=kept, registers=list(registers))
            self.conform(state, during_call, block.steps)
            block.steps += self.targets.clearings(block, registers)
            return during_call
        if type(end) is not Abort and not successors(block):
            self.conform(state, self.callers_state(), block.steps)
            block.steps += self.targets.clearings(block, self.targets.on_entry)
        return state

    def find_live_at_polls(self, block: Continuation) -> dict[Poll, set[Var]]:
        live = live_after(block, self.live_in)
        live.update(self.targets.callers, variables_read(block.end))
        found = {}
        for step in reversed(block.steps):
            if type(step) is Poll:
                found[step] = set(live)
            step_back(step, live)
        return found

    def describe_poll(self, poll: Poll, live: set[Var], state: _Whereabouts) -> None:
        """Say what the poll must store and load if it collects, which may move any object.

        Its frame has the live variables that are saved. Those that are only at hand borrow free
        slots, and are not saved afterwards: usually the poll does nothing. All that are at hand
        are loaded again. The registers are roots, so those that hold dead values are cleared.
        """
        state.at_hand &= live
        state.saved &= live
        state.registers = [held if held in live else None for held in state.registers]
        poll.stale = tuple(
            [index for index in sorted(self.targets.used) if not state.registers[index]]
        )
        poll.reloaded = tuple(in_order(state.at_hand))
        poll.spilled = tuple([each for each in poll.reloaded if each not in state.saved])
        slots = {variable: self.slots[variable] for variable in in_order(state.saved)}
        borrowed = free_slots(len(poll.spilled), set(slots.values()))
        poll.frame = Frame(slots | dict(zip(poll.spilled, borrowed, strict=True)))
